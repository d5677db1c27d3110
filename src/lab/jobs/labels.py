"""A user's labels: which say nothing, which are one class, and which folders give them."""

import logging
import re

import pandas as pd

from lab.text.normalise import canonical

# What spreadsheets, databases, R and Python write for nothing. 无 and "none" may well be classes.
_NO_LABEL = r"(?i:#?n/?a|<na>|nan|null|\\n|#[a-z/0]+[!?])|None|[-—–]{2,}|[—/?？]|"
_PART = re.compile(
    r"(?<![a-z])(train(ing)?|test(ing)?|dev|val|valid(ation)?|eval)(set|data)?(?![a-z])"
    "|训练|测试|验证|开发集"
)
_TRAINING = re.compile("train|训练")
log = logging.getLogger("lab")


def classes_of(labels: pd.Series) -> pd.Series:
    """Each label's class, or "" if it has none.

    Labels that differ only in case, width, script or a number's spare zeros take the commonest
    form: a spreadsheet saves 01 as 1.
    """
    labels = labels.fillna("").str.replace("[\u200b-\u200f\ufeff]", "", regex=True)
    nothing = _NO_LABEL if (labels == "+").any() else _NO_LABEL + "|-"
    labels = labels.mask(labels.map(lambda label: bool(re.fullmatch(nothing, label))), "")
    forms = labels.value_counts().index.to_series()
    keys = (
        forms.map(canonical).str.casefold().str.replace(r"(?<=\d)\.0$|^0+(?=\d+$)", "", regex=True)
    )
    usual = forms.groupby(keys).transform("first")
    for form in forms[forms != usual]:
        log.warning("The label %r was read as %r.", form, usual[form])
    return labels.map(usual)


def only_labelled(pages: pd.DataFrame) -> pd.DataFrame:
    pages = pages.assign(label=classes_of(pages["label"]))
    if bare := list(pages["id"][pages["label"] == ""]):
        ids = ", ".join(bare[:10]) + ", ..." * (len(bare) > 10)
        log.warning("%d of %d have no label, and were left out: %s.", len(bare), len(pages), ids)
    return pages[pages["label"] != ""].reset_index(drop=True)


def class_folders(ids: pd.Series) -> list[str]:
    """Each file's folder, at the first level that has more than one: archives add a top folder.

    A level that only parts the files for training and testing is looked through.
    """
    paths = [name.split("/")[:-1] for name in ids]
    for depth in range(max(map(len, paths), default=0)):
        level = [path[depth] if depth < len(path) else "" for path in paths]
        names = {canonical(name).lower() for name in level} - {""}
        others = [name for name in names if not _PART.search(name)]
        is_split = len(others) < 2 and (not others or any(map(_TRAINING.match, names)))
        if len(names) > 1 and not is_split:
            return level
    last = [path[-1] if path else "" for path in paths]
    return ["" if _PART.search(name.lower()) else name for name in last]
