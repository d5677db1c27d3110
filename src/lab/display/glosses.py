"""English for the sample's Chinese class names, words and titles.

A gloss is a short translation that is shown beside the Chinese, as in 体育 (sport). The glosses are
in the sample's glossary.tsv, and are shown only while the lessons' language is English.
"""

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
    """Return the text's English, or "" if the glossary lacks it or the reader reads Chinese."""
    return _glossary().get(text, "") if in_english() else ""


def glossed(text: str) -> str:
    """Add English in brackets to a Chinese text of the sample, unless the language is Chinese.

    Parameters
    ----------
    text
        A class name, a title, or words with spaces between them.

    Returns
    -------
    str
        The text with English after the whole of it, or else after each word that has any.

    Examples
    --------
    >>> from lab.display import lessons
    >>> lessons.glossed("体育 2008")
    '体育 (sport) 2008'
    """
    pieces = [text] if gloss(text) else text.split(" ")
    return " ".join(f"{piece} ({gloss(piece)})" if gloss(piece) else piece for piece in pieces)


def with_glosses(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a copy of the table in which every cell of text is `glossed`."""
    shown = frame.copy()
    for name, cells in frame.select_dtypes(["str", "object"]).items():
        shown[name] = cells.map(lambda cell: glossed(cell) if isinstance(cell, str) else cell)
    return shown


def table(frame: pd.DataFrame) -> HTML:
    """Show a table in a lesson, with its numbers rounded and the sample's Chinese `glossed`.

    Parameters
    ----------
    frame
        Any table. Its index is not shown.

    Returns
    -------
    IPython.display.HTML
        A notebook shows it as a table.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.display import lessons
    >>> html = lessons.table(pd.DataFrame({"label": ["体育"], "recall": [2 / 3]})).data
    >>> "体育 (sport)" in html and "0.667" in html
    True
    """
    return HTML(tables.to_html(with_glosses(frame)))
