"""English for the sample's Chinese class names, words and titles."""

import csv
from functools import cache

import pandas as pd
from IPython.display import HTML

from lab import paths
from lab.display import tables
from lab.language import in_english


@cache
def _glossary() -> dict[str, str]:
    with (paths.SAMPLE / "glossary.tsv").open(encoding="utf-8", newline="") as file:
        return dict(csv.reader(file, delimiter="\t"))


def gloss(text: str) -> str:
    """Empty if the glossary lacks the text, or if the reader reads Chinese."""
    return _glossary().get(text, "") if in_english() else ""


def glossed(text: str) -> str:
    """With English in brackets: after the whole text, or else after each of its words."""
    parts = [text] if gloss(text) else text.split(" ")
    return " ".join(f"{part} ({gloss(part)})" if gloss(part) else part for part in parts)


def with_glosses(frame: pd.DataFrame) -> pd.DataFrame:
    shown = frame.copy()
    for name, cells in frame.select_dtypes(["str", "object"]).items():
        shown[name] = cells.map(lambda cell: glossed(cell) if isinstance(cell, str) else cell)
    return shown


def table(frame: pd.DataFrame) -> HTML:
    """A table for a lesson. In English, the sample's Chinese is glossed."""
    return HTML(tables.to_html(with_glosses(frame)))
