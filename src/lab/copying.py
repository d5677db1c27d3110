"""Copies that can be changed at any depth without touching the original.

Methods are given such copies of their inputs, so that none can spoil the data for the next.
"""

from copy import deepcopy
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import pandas as pd

Value = TypeVar("Value")
_IMMUTABLE = frozenset([str, bytes, int, float, bool, type(None)])


def private_copy(value: Value) -> Value:
    """Copy a value and all that it holds. Texts are shared, so that this is quick.

    Unlike `copy.deepcopy`, it also copies the lists inside a pandas table. An object that equals
    only itself, such as an open file, is not copied unless its class has a `__deepcopy__`: the
    copy would no longer be equal to it.

    >>> original = {"replies": ["好"]}
    >>> private_copy(original)["replies"].append("顶")
    >>> original
    {'replies': ['好']}
    """
    return _copy(value)


def _copy(value: Any) -> Any:
    """Copy by the exact type. Subclasses of the built-in containers are left to `deepcopy`."""
    kind = type(value)
    if kind in _IMMUTABLE:
        return value
    if kind in (list, tuple):
        if _IMMUTABLE.issuperset(map(type, value)):  # much quicker than a call for each item
            return kind(value)
        return kind(map(_copy, value))
    if kind is dict:
        return {key: _copy(item) for key, item in value.items()}
    if hasattr(kind, "iloc"):  # a Series or a DataFrame, told without the slow import of pandas
        return _copy_series(value) if value.ndim == 1 else _copy_table(value)
    equals_only_itself = kind.__eq__ is object.__eq__
    if equals_only_itself and not (is_dataclass(kind) or hasattr(kind, "__deepcopy__")):
        return value
    return deepcopy(value)


def _copy_series(column: "pd.Series") -> "pd.Series":
    if column.dtype != object:
        return column.copy()
    cells = column.to_numpy(copy=True)
    for position, cell in enumerate(cells):
        cells[position] = _copy(cell)
    return type(column)(cells, column.index, dtype=object, name=column.name)


def _copy_table(table: "pd.DataFrame") -> "pd.DataFrame":
    copy = table.copy()
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            copy.isetitem(position, _copy_series(table.iloc[:, position]))
    return copy
