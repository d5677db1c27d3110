"""Compute a list of features, and keep their values by name."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

Columns = dict[str, np.ndarray]
Feature = Callable[[Any], np.ndarray | Columns]

FEATURE_SCALE = 100  # a table holds whole numbers of hundredths; see `network`
FAMILY_SEPARATOR = ":"


class Table(NamedTuple):
    names: tuple[str, ...]
    hundredths: np.ndarray  # of shape (features, blocks)

    @classmethod
    def of(cls, features: Iterable[Feature], subject: object) -> "Table":
        columns = columns_of(features, subject)
        values = np.array(list(columns.values()), np.float32)
        values *= FEATURE_SCALE
        return cls(tuple(columns), np.rint(values, out=values))

    @classmethod
    def joined(cls, tables: Sequence["Table"]) -> "Table":
        names = tuple(name for table in tables for name in table.names)
        return cls(names, np.concatenate([table.hundredths for table in tables], dtype=np.float32))


def columns_of(features: Iterable[Callable[[Any], Any]], subject: object) -> dict[str, Any]:
    """Apply each feature to its `subject`, such as a lot, and name each column after it."""
    columns = {}
    for feature in features:
        result = feature(subject)
        if isinstance(result, dict):
            for member, column in result.items():
                columns[feature.__name__ + FAMILY_SEPARATOR + member] = column
        else:
            columns[feature.__name__] = result
    return columns
