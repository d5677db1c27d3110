"""`lab.browse` and `lab.export_items`: a task's items, without any method."""

import filecmp
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from lab.data.loading import load
from lab.data.outputs import write_rows
from lab.display.browser import Browser, browse_data
from lab.errors import LabError, require_choice
from lab.evaluate.items.base import Exported, items_of
from lab.evaluate.items.given import require_unique_ids
from lab.evaluate.tasks.choosing import Data, as_task, task_to_label
from lab.paths import from_home

_README = """\
The items of the task {task}.

Answer every row of {tests}, and save all the answers in one table with the columns
id and answer. An answer is {answer}.
Then score it with: lab.compare({{"mine": "answers.csv"}}, task)

{training}
An id may give the answer away, as a file's folder does, so never show one to a model.
"""
_ONE_SPLIT = "Learn only from train.{format}."
_FOLDS = (
    "Answer each folder's test.{format} with a model that has learnt only from the train.{format}\n"
    "beside it. Another folder's training rows hold the right answers."
)
_NO_TRAINING = "There is nothing to train on."


def browse(
    data: Data, gold: str | list[str] | Path | None = None, *, limit: int | None = 300
) -> Browser:
    """Show items one at a time, to label them or to check their gold. See `Result.browse` too.

    Parameters
    ----------
    data
        A task, a DataFrame, a data set's name, or the path of your own files.
    gold
        The column to fill in, which the table need not have yet: "label", "text" for bodies,
        "parent", or a list of a profile's fields. Or the file that an earlier view saved.
    limit
        The most items to show, or None for all. Those without gold come first.

    Returns
    -------
    Browser
        A notebook shows it, and its `save(path)` writes one HTML file.

    Examples
    --------
    >>> import pandas as pd
    >>> titles = pd.DataFrame({"title": ["主队获胜", "股市上涨"]})
    >>> lab.browse(titles, gold="label").save("to_label.html")
    """
    if isinstance(data, str | Path):
        data = load(data)
    items = items_of(task_to_label(data, gold))
    if items.data.empty:
        raise LabError("There are no items to show. For a task of your own, use result.browse().")
    for column in gold if isinstance(gold, list) else ():
        require_choice("field", column, items.gold_columns)
    return browse_data(items, limit)


def export_items(
    data: Data, folder: str | Path, *, gold: str | None = None, seed: int = 0, format: str = "jsonl"
) -> list[Path]:
    """Write a task's training and test items with their ids, to be answered on another machine.

    The test items lack their gold. A task that is cross-validated gets a folder for each fold.
    README.txt says what an answer is. `lab.compare` takes the file of answers as a method.

    Parameters
    ----------
    data, gold, seed
        As for `lab.compare`. Give it the same ones later, so that it tests the same items.
    folder
        Where to write. No other export's files are replaced.
    format
        "jsonl" or "csv".

    Returns
    -------
    list of Path
        The files.

    Examples
    --------
    >>> task = lab.benchmark("title_classification", sample=True).task
    >>> [path.name for path in lab.export_items(task, "items")]
    ['README.txt', 'test.jsonl', 'train.jsonl']
    """
    require_choice("format", format, ("jsonl", "csv"))
    task = as_task(data, seed, gold)
    items = items_of(task)
    exported = items.exported()
    require_unique_ids(items.ids())
    folder = Path(from_home(folder))
    with TemporaryDirectory() as scratch:
        staging = Path(scratch)
        for name, table in _tables_of(exported).items():
            write_rows(_records(table), list(table), staging / f"{name}.{format}")
        readme = _readme(exported, type(task).__name__, format)
        (staging / "README.txt").write_text(readme, encoding="utf-8")
        names = sorted(path.relative_to(staging) for path in staging.rglob("*.*"))
        _require_no_other_export(folder, staging, names)
        shutil.copytree(staging, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return [folder / name for name in names]


def _tables_of(exported: Exported) -> dict[str, pd.DataFrame]:
    """Return every table, by its path without the suffix."""
    tables = dict(exported.shared)
    for number, fold in enumerate(exported.folds, 1):
        prefix = f"fold-{number}/" if len(exported.folds) > 1 else ""
        tables[f"{prefix}test"] = fold.test
        if fold.train is not None:
            tables[f"{prefix}train"] = fold.train
    return tables


def _records(table: pd.DataFrame) -> list[dict[str, object]]:
    """Return the rows, with any array as a list."""
    plain = table.astype(object).map(lambda cell: getattr(cell, "tolist", lambda: cell)())
    return plain.to_dict("records")


def _readme(exported: Exported, task: str, format: str) -> str:
    if exported.folds[0].train is None:
        training = _NO_TRAINING
    else:
        training = _FOLDS if len(exported.folds) > 1 else _ONE_SPLIT
    for name in exported.shared:
        training += f"\n{name}.{format} has the sites' pages."
    tests = f"each fold-N/test.{format}" if len(exported.folds) > 1 else f"test.{format}"
    training = training.format(format=format)
    return _README.format(task=task, tests=tests, answer=exported.answer, training=training)


def _require_no_other_export(folder: Path, staging: Path, names: list[Path]) -> None:
    """Refuse to replace a file that differs, or to leave an earlier export's folds among ours."""
    earlier = [
        path.relative_to(folder)
        for pattern in ("fold-*/test.*", "test.jsonl", "test.csv")
        for path in folder.glob(pattern)
    ]
    for name in [*names, *earlier]:
        path = folder / name
        is_same = name in names and path.is_file() and filecmp.cmp(path, staging / name, False)
        if path.exists() and not is_same:
            raise LabError(f"{path} exists, and is not of this export; choose another folder.")
