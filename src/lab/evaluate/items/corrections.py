"""A table of corrected gold, such as the view of items saves, laid over a task's own.

A row replaces the gold of the item with its id. Items that have no row keep theirs.
"""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lab.data.loading import table_by_id
from lab.errors import LabError
from lab.evaluate.contract import ids_of, short_repr
from lab.evaluate.items.base import as_text, items_of
from lab.evaluate.items.given import as_list, as_number, none_if_empty, require_unique_ids
from lab.evaluate.labels import match_labels

CHECKED_COLUMN = "checked"  # in which the view says which rows a person has looked at
MAX_UNCHECKED_CHANGES = 0.2  # of the unchecked rows, which may have been edited in a spreadsheet
_USUAL_HEADINGS = ["label", "parent", "body"]  # by the readers' names, for which `text` is `body`

log = logging.getLogger("lab")


def read_corrections(source: pd.DataFrame | str | Path) -> pd.DataFrame:
    """Read a table of ids and gold. Its index says where each row is."""
    table = table_by_id(source, _USUAL_HEADINGS)
    return table if "text" in table else table.rename(columns={"body": "text"})


def corrected_task(task: Any, corrections: pd.DataFrame) -> Any:
    """Return the task with the corrected gold, and the same splits."""
    items = items_of(task)
    if not items.gold_columns:
        raise LabError(f"The gold of the task {type(task).__name__} cannot be replaced by a file.")
    columns = [column for column in items.gold_columns if column in corrections]
    if not columns:
        raise LabError(f"The gold file needs a column {' or '.join(items.gold_columns)}.")
    return items.with_data(corrected_table(items.data, corrections, columns, items.ids()))


def corrected_table(
    table: pd.DataFrame,
    corrections: pd.DataFrame,
    columns: Sequence[str],
    ids: pd.Series | None = None,
) -> pd.DataFrame:
    """Return the table with these columns corrected. `ids` name its rows, if `id` does not."""
    ids = ids_of(table) if ids is None else ids
    positions = _positions(corrections["id"], ids)
    table = table.copy()
    is_changed = np.zeros(len(table), dtype=bool)
    is_overruled = is_changed.copy()  # where the table had gold of its own
    for column in columns:
        old = table[column] if column in table else pd.Series(None, table.index, dtype=object)
        new = old.to_numpy(dtype=object, copy=True)
        for position, value in zip(positions, _in_type_of(corrections[column], old), strict=True):
            # A file cannot hold the white space around a text, so that is no change.
            if _trimmed(value) != _trimmed(new[position]):
                is_overruled[position] |= bool(_trimmed(new[position]))
                new[position] = value
                is_changed[position] = True
        table[column] = pd.Series(new, table.index).infer_objects()
        if column == "label":
            _warn_of_new_classes(table[column], old)
    if CHECKED_COLUMN in corrections:
        states = corrections[CHECKED_COLUMN].map(as_text).to_numpy()
        _require_same_rows(is_overruled[positions][states == ""])
        # So that a view of this table knows which rows were checked before.
        checked = zip(map(as_text, ids.iloc[positions]), states, strict=True)
        table.attrs[CHECKED_COLUMN] = {item: state for item, state in checked if state}
    log.info("The gold file changes %d of %d rows.", is_changed.sum(), len(table))
    return table


def _warn_of_new_classes(labels: pd.Series, before: pd.Series) -> None:
    new_classes = set(labels.dropna()) - set(before.dropna())
    if new_classes and before.notna().any():
        names = ", ".join(sorted(map(as_text, new_classes)))
        log.warning(
            "The gold file has classes that the data has not, which may be slips: %s.", names
        )


def _require_same_rows(is_overruled: np.ndarray) -> None:
    """Refuse a file whose unchecked rows contradict the data that they were copied from."""
    if is_overruled.sum() > max(2, MAX_UNCHECKED_CHANGES * len(is_overruled)):
        raise LabError(
            f"In {is_overruled.sum():,} rows that are not marked as checked, the gold file "
            "contradicts the data. Its ids may be those of other rows, as after reset_index(). If "
            f"you meant every change, delete its column {CHECKED_COLUMN}."
        )


def _trimmed(value: object) -> list[str]:
    return as_text(value).replace("\xa0", " ").strip().splitlines()


def _positions(named: pd.Series, ids: pd.Series) -> np.ndarray:
    """Return the row of each id that is named. An unknown or a repeated one is refused."""
    require_unique_ids(ids)
    matched = pd.Index(match_labels(named, ids), dtype=object)
    faults = {"is not in the data": matched.isna(), "is listed twice": matched.duplicated()}
    for fault, is_at_fault in faults.items():
        for place, item in named[is_at_fault].items():
            raise LabError(f"{place}: the id {short_repr(item)} {fault}.")
    return pd.Index(ids, dtype=object).get_indexer(matched)


def _in_type_of(cells: pd.Series, gold: pd.Series) -> list[object]:
    """Read a file's texts as the gold is written: as its numbers, its labels or its lists."""
    values = list(map(none_if_empty, cells))
    known = gold.dropna()
    if known.map(pd.api.types.is_list_like).any():
        return list(map(as_list, values))
    labels = match_labels(values, known.unique().tolist())
    if pd.api.types.is_numeric_dtype(known.infer_objects()):
        values = list(map(as_number, values))
        for place, value in zip(cells.index, values, strict=True):
            if isinstance(value, str) and match_labels([value], known.unique())[0] is None:
                raise LabError(f"{place}: {short_repr(value)} is no number, as the other gold is.")
    return [value if label is None else label for value, label in zip(values, labels, strict=True)]
