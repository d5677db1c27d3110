"""`lab classify --unsure`: the rows most worth labelling next, as a table for `lab train`.

They are chosen by margin sampling. A row's margin is the score of its best class less that of its
second best, and the rows with the smallest margins are taken.
"""

import heapq
from collections.abc import Iterable, Iterator
from pathlib import Path

from lab.data import outputs
from lab.jobs.inputs.tables import Source, is_table
from lab.jobs.pagewise import Record
from lab.text.fields import FIELDS
from lab.text.normalise import canonical, unspaced

LEADING_COLUMNS = ["id", "label", "guess", "score"]  # by which such a table is recognised
# The share of the table that may go to rows in which the model knows nothing. They may be of a new
# class, or may be junk without end.
UNKNOWN_SHARE = 0.2


def unsure_rows(
    rows: Iterable[Record], n_wanted: int, explain: bool
) -> tuple[list[Record], list[str]]:
    """Return the classified rows with the smallest margins, and the names of their columns."""
    candidates = _with_margins(_distinct_texts(rows), max_unknown=UNKNOWN_SHARE * n_wanted)
    closest = heapq.nsmallest(n_wanted, candidates, key=lambda row: row["margin"])
    chosen = [_row_to_label(row) for row in closest]

    filled_fields = [field for field in FIELDS if any(row.get(field) for row in chosen)]
    columns = LEADING_COLUMNS + filled_fields
    if explain:
        columns.append("words")
    return chosen, columns


def _distinct_texts(rows: Iterable[Record]) -> Iterator[Record]:
    """Yield the rows whose text has a letter or a Chinese character. Of copies, only the first."""
    seen_hashes = set()
    for row in rows:
        fields = row.get("fields", {})  # a row that failed has none
        joined = "".join(fields.get(field, "") for field in FIELDS)
        text = unspaced(canonical(joined))
        if any(map(str.isalpha, text)) and hash(text) not in seen_hashes:
            seen_hashes.add(hash(text))
            yield row


def _with_margins(rows: Iterable[Record], max_unknown: float) -> Iterator[Record]:
    """Yield the rows, with a margin also for those in which the model knows nothing.

    The first `max_unknown` of those get the smallest margin there is, and the rest the largest.
    """
    n_unknown = 0
    for row in rows:
        if "margin" not in row:
            row["margin"] = 0.0 if n_unknown < max_unknown else 1.0
            n_unknown += 1
        yield row


def _row_to_label(row: Record) -> Record:
    """Return the row with its texts as columns, and with the model's answer in `guess`.

    `label` is left empty, so that no guess is trained on unread. So is a title that was only made
    from the text's first line.
    """
    return row | {"label": "", "guess": row.get("label"), "title": None} | row["fields"]


def is_unsure_table(source: Source) -> bool:
    """Whether a file or a DataFrame begins with the columns that `unsure_rows` gives."""
    if not isinstance(source, str | Path):
        headings = list(source)
    elif is_table(source) and Path(source).is_file():
        headings = outputs.column_names_of(Path(source))
    else:
        return False
    return headings[: len(LEADING_COLUMNS)] == LEADING_COLUMNS
