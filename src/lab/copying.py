"""Copies that can be changed at any depth without touching the original."""

from copy import deepcopy
from dataclasses import is_dataclass
from typing import Any, TypeVar, cast

Value = TypeVar("Value")
_IMMUTABLE = frozenset([str, bytes, int, float, bool, type(None)])


def private_copy(value: Value) -> Value:
    """Copy a value and all that it holds. Texts are shared, so that this is quick.

    Unlike `copy.deepcopy`, it also copies the lists inside a pandas table. An object that equals
    only itself, such as an open file, is not copied unless its class has a `__deepcopy__`: the
    copy would no longer be equal to it.
    """
    return cast(Value, _copied(value))


def _copied(value: Any) -> Any:
    kind = type(value)
    if kind in _IMMUTABLE:
        return value
    if kind in (list, tuple):
        is_flat = _IMMUTABLE.issuperset(map(type, value))
        return kind(value if is_flat else map(_copied, value))
    if kind is dict:
        return {key: _copied(item) for key, item in value.items()}
    if hasattr(kind, "iloc"):  # pandas, which is slow to import
        return _copied_column(value) if value.ndim == 1 else _copied_table(value)
    equals_only_itself = kind.__eq__ is object.__eq__
    if equals_only_itself and not (is_dataclass(kind) or hasattr(kind, "__deepcopy__")):
        return value
    return deepcopy(value)


def _copied_column(column: Any) -> Any:
    if column.dtype != object:
        return column.copy()
    cells = column.to_numpy(copy=True)
    for position, cell in enumerate(cells):
        cells[position] = _copied(cell)
    return type(column)(cells, column.index, dtype=object, name=column.name)


def _copied_table(table: Any) -> Any:
    copy = table.copy()
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            copy.isetitem(position, _copied_column(table.iloc[:, position]))
    return copy
