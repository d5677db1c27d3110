"""Turning what a user passes as `data` and `gold` into a task."""

import logging
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeAlias

import pandas as pd

from lab.data.loading import load
from lab.errors import LabError
from lab.evaluate.contract import GUESSED_BODIES, ids_of
from lab.evaluate.items.corrections import (
    CHECKED_COLUMN,
    corrected_table,
    corrected_task,
    read_corrections,
)
from lab.evaluate.labels import match_labels
from lab.evaluate.protocols import Task
from lab.evaluate.tasks.answers import Answers
from lab.evaluate.tasks.classification import Classification

# For each task, the sets of columns that could be its gold. A task goes by how a user would make
# it, which is also how the catalogue and the messages name it.
_GOLD_COLUMNS = {
    "Trees": [{"html", "parent"}],
    "Profiles": [{"html", "name"}],
    "Extraction": [{"html", "text"}],
    "Classification.without_copies": [{"label", "title"}, {"label", "text"}],
    "Clustering": [{"label", "replies"}],
    "Ranking.of_threads": [{"reply_times"}],
    "Ranking.of_hot_list": [{"heat"}],
}
# Which of those columns holds the right answers, where a person could write them.
_GOLD_ITSELF = {
    "Trees": "parent",
    "Profiles": "name",
    "Extraction": "text",
    "Classification.without_copies": "label",
    "Clustering": "label",
}

Data: TypeAlias = Task | pd.DataFrame | str | Path
Gold: TypeAlias = str | Path | pd.DataFrame | None
log = logging.getLogger("lab")


def as_task(data: Data, seed: int = 0, gold: Gold = None) -> Task:
    """Return the task for a data set's name, a path or a table. A task is returned as it is.

    If `gold` names a column, the task is `Answers`. Otherwise the table's columns choose it. If
    `gold` is a table of ids and right answers, or its path, those replace the data's own.
    """
    if isinstance(data, str | Path):
        data = load(data)
    if not isinstance(data, pd.DataFrame):
        return _with_gold(data, gold)
    if gold is None:
        return _make_task(_choose_task(data), data, seed)
    if not _is_gold_table(gold, data):
        return Answers(data, gold, seed=seed)  # type: ignore[arg-type]

    corrections = read_corrections(gold)
    table, name, columns = _corrected(data, corrections)
    if name == "Profiles":  # in which an empty field is an answer: the page does not state it
        is_listed = ids_of(table).isin(match_labels(corrections["id"], ids_of(table)))
        table = _only(table, is_listed | ("name" in data))
    elif name not in ("Trees", "Extraction"):  # which themselves pass over a page without gold
        table = _only(table, table[columns[0]].notna())
    return _make_task(name, table, seed) if name else Answers(table, columns[0], seed=seed)


def task_to_label(data: Task | pd.DataFrame, gold: Any) -> Task:
    """Return a task on all of a table's rows, with its gold in these columns, which may be new."""
    if not isinstance(data, pd.DataFrame):
        return _with_gold(data, gold)
    if gold is None:
        name = _choose_task(data)
        table = data
    elif isinstance(gold, list) or not _is_gold_table(gold, data):
        columns = gold if isinstance(gold, list) else [gold]
        table, name, columns = _corrected(data, pd.DataFrame(columns=["id", *columns]))
    else:
        table, name, columns = _corrected(data, read_corrections(gold))
    if name == "Classification.without_copies":
        return Classification(table)
    return _make_task(name, table, seed=0) if name else Answers(table, columns[0])


def _is_gold_table(gold: object, data: pd.DataFrame) -> bool:
    """Whether `gold` is a table or a file's path, and not the name of a column."""
    if isinstance(gold, str):
        return gold not in data and bool(Path(gold).suffix)
    return isinstance(gold, Path | pd.DataFrame)


def _with_gold(task: Any, gold: Any) -> Task:
    if not hasattr(task, "predict"):
        hint = " For a benchmark, pass its .task." if hasattr(task, "task") else ""
        raise LabError(f"data must be a data set's name, a DataFrame or a task.{hint}")
    if gold is None:
        return task
    if not _is_gold_table(gold, pd.DataFrame()):
        raise LabError("gold= names a column only of a table. A task has its own gold.")
    return corrected_task(task, read_corrections(gold))


def _corrected(data: pd.DataFrame, gold: pd.DataFrame) -> tuple[pd.DataFrame, str, list[str]]:
    """Lay a table of gold over the data. Return that, its task's name, and its columns of gold.

    The name is empty if no task but `Answers` has its gold in such a column.
    """
    given = [column for column in gold if column not in ("id", CHECKED_COLUMN)]
    if not given:
        raise LabError("The gold file has ids, and no column of right answers.")
    if data.attrs.get(GUESSED_BODIES) and given == ["text"]:
        data = data.drop(columns="text")
        data.attrs[GUESSED_BODIES] = False

    names = [name for name in _fitting_tasks({*data, *given}) if _GOLD_ITSELF.get(name) in given]
    if len(names) > 1 and data.attrs.get("task") in names:
        names = [data.attrs["task"]]
    _require_one(names)
    if not names and len(given) > 1:
        raise LabError(f"No task has its gold in all of {', '.join(given)}; keep one of them.")
    name = names[0] if names else ""
    columns = given if name in ("", "Profiles") else [_GOLD_ITSELF[name]]

    if name == "Trees":  # whose ids may name their site, and whose parents must be pages
        trees = _make_task(name, data.assign(parent=data.get("parent")), seed=0)
        return corrected_task(trees, gold).pages, name, columns
    return corrected_table(data, gold, columns), name, columns


def _only(table: pd.DataFrame, has_gold: pd.Series) -> pd.DataFrame:
    if not has_gold.any():
        raise LabError("No row has any gold, in the data or in the gold file.")
    if not has_gold.all():
        log.warning("%d of %d rows have no gold, and are left out.", (~has_gold).sum(), len(table))
    return table[has_gold]


def _fitting_tasks(columns: set[str]) -> list[str]:
    return [
        name
        for name, column_sets in _GOLD_COLUMNS.items()
        if any(needed <= columns for needed in column_sets)
    ]


def _require_one(candidates: list[str]) -> None:
    if len(candidates) > 1:
        choices = " or ".join(f"{name}(table)" for name in candidates)
        raise LabError(
            f"This table's columns fit {len(candidates)} tasks. Say which you mean: in its place, "
            f"pass {choices}, from lab.evaluate.tasks."
        )


def _choose_task(table: pd.DataFrame) -> str:
    """Return the name of the task whose gold the table has.

    Where its columns fit several tasks, only the catalogue may choose among them, by the mark that
    `lab.load` leaves on a table.
    """
    candidates = _fitting_tasks(set(table))
    if table.attrs.get("task") in candidates:
        return table.attrs["task"]
    _require_one(candidates)
    if not candidates:
        raise LabError(
            f"No task has its gold in the columns {', '.join(map(str, table))}; name yours with "
            "gold= and score it with metric=, or pass a task from lab.evaluate.tasks."
        )
    return candidates[0]


def _make_task(name: str, table: pd.DataFrame, seed: int) -> Task:
    if name == "Classification.without_copies":
        return Classification.without_copies(table, seed=seed)
    constructor = resolve_name(f"lab.evaluate.tasks:{name}")
    task = constructor(table)
    return replace(task, seed=seed) if hasattr(task, "seed") else task
