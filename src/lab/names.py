"""Keeping a user's names apart from ours, where both head the columns of one table."""

from collections.abc import Container


def unused_name(wanted: str, taken: Container[object]) -> str:
    """The wanted name, with as many trailing underscores as it needs to be new."""
    while wanted in taken:
        wanted += "_"
    return wanted
