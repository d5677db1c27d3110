"""Telling which of the names in files' paths are their classes.

A "level" is a depth of folders, from 0. In 2023/体育/1.txt, level 0 is a date and level 1 a class.
"""

import re
from collections import defaultdict

import pandas as pd

from lab.errors import LabError
from lab.text.normalise import canonical

# A folder or file that holds one split of a data set: "train", "val_2020", "testset" or 训练集.
SPLIT_NAME = re.compile(
    r"(?<![a-z])(train(ing)?|test(ing)?|dev|val|valid(ation)?|eval)(set|data)?(?![a-z])"
    "|训练|测试|验证|开发集"
)
_TRAINING_NAME = re.compile("train|训练")
# A folder that says when its files were collected: 2024, 2024-05-06, 5月, 2024Q1, batch2 or 第一批.
_BATCH_NAME = re.compile(
    r"(19|20)\d\d年?([-_. ]?(\d\d?月?|q[1-4])([-_. ]?\d\d?日?)?)?|\d\d?[月日]|"
    r"(batch|part|fold|week|day)[-_ ]?\d+|第?[\d一二三四五六七八九十]+[批期周]"
)

_Folders = list[str]  # those above one file, from the top down


class UnclearLevelError(LabError):
    """Two levels of folders could each name the classes."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause = cause


def class_folders(ids: pd.Series, chosen_level: str | int | None = None) -> list[str]:
    """Return the folder that names each file's class, or "" if there is none. `ids` are paths.

    That is its folder at the first level that has more than one, as archives add a top folder.
    A level that only parts the files for training and testing is looked through, and so is one of
    dates, if there is another. If no level is left, each file's innermost folder serves.
    `chosen_level` is the user's own choice, from 1.

    >>> class_folders(pd.Series(["news/train/体育/1.txt", "news/test/财经/2.txt"]))
    ['体育', '财经']
    >>> class_folders(pd.Series(["2023/体育/1.txt", "2024/财经/2.txt"]))
    ['体育', '财经']
    """
    paths = [path.split("/")[:-1] for path in ids]
    if chosen_level:
        return _folders_at(paths, _read_level(str(chosen_level), paths))

    n_levels = max(map(len, paths), default=0)
    names = [_names_at(paths, level) for level in range(n_levels)]
    varied = [at for at in range(n_levels) if len(names[at]) > 1 and not _are_splits(names[at])]
    # Numbers below a date are its months and days.
    undated = [
        at for at in varied if not _are_batches(names[at], follows_date=_is_dated(names[:at]))
    ]
    if len(undated) > 1 and not all(map(str.isdecimal, names[undated[1]])):
        if len(names[undated[0]] & names[undated[1]]) > 1:  # as in 体育 and 补充/体育
            outer, inner = (_folders_at(paths, level) for level in undated[:2])
            return [name or above for above, name in zip(outer, inner, strict=True)]
        _require_nested(paths, undated[0], undated[1])
    if varied:
        return _folders_at(paths, (undated or varied)[0])
    innermost = [path[-1] if path else "" for path in paths]
    return ["" if SPLIT_NAME.search(folder.lower()) else folder for folder in innermost]


def is_split_or_batch(name: str) -> bool:
    """Whether a folder only says what its files are for, or when they were collected."""
    name = canonical(name).lower()
    return bool(SPLIT_NAME.search(name) or _BATCH_NAME.fullmatch(name))


def _read_level(given: str, paths: list[_Folders]) -> int:
    n_levels = max(map(len, paths), default=0)
    if not given.isdecimal() or not 1 <= int(given) <= n_levels:
        raise LabError(
            f"For folders, --column label= takes the level that names the classes, from 1 to "
            f"{n_levels}, and not {given!r}."
        )
    return int(given) - 1


def _folders_at(paths: list[_Folders], level: int) -> list[str]:
    return [path[level] if level < len(path) else "" for path in paths]


def _names_at(paths: list[_Folders], level: int) -> set[str]:
    return {canonical(folder).lower() for folder in set(_folders_at(paths, level))} - {""}


def _is_dated(names_by_level: list[set[str]]) -> bool:
    return any(_are_batches(names, follows_date=False) for names in names_by_level)


def _are_batches(names: set[str], follows_date: bool) -> bool:
    if follows_date and all(len(name) == len("05") and name.isdecimal() for name in names):
        return True
    return all(map(_BATCH_NAME.fullmatch, names))


def _are_splits(names: set[str]) -> bool:
    """Whether folders of these names are a data set's splits, rather than its classes.

    Beside a folder for training, one name may be unfamiliar, as in "train" and "answer".
    """
    n_unfamiliar = sum(not SPLIT_NAME.search(name) for name in names)
    if n_unfamiliar == 1:
        return any(_TRAINING_NAME.match(name) for name in names)
    return n_unfamiliar == 0


def _require_nested(paths: list[_Folders], outer: int, inner: int) -> None:
    """Raise an `UnclearLevelError` if the inner level's names recur under the outer level's.

    In 体育/足球 and 财经/股票 the inner folders only divide a class. In 新浪/体育 and 搜狐/体育
    they may be the classes.
    """
    pairs = list(zip(_folders_at(paths, outer), _folders_at(paths, inner), strict=True))
    parents = defaultdict(set)
    for parent, name in pairs:
        parents[name].add(parent)
    recurring = sorted(name for name in parents if name and len(parents[name]) > 1)
    n_files_in_recurring = sum(name in recurring for _, name in pairs)
    if len(recurring) < 2 or n_files_in_recurring <= len(paths) / 2:
        return
    outer_names = " and ".join(sorted(parents[recurring[0]])[:2])
    inner_names = " and ".join(recurring[:2])
    raise UnclearLevelError(
        f"The classes could be folders such as {outer_names}, or those in them, {inner_names}.",
        f"Say which, with --column label={outer + 1} or --column label={inner + 1}.",
    )
