"""`lab classify --unsure`: the rows most worth labelling next, as a table for `lab train`."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from lab.data import outputs
from lab.jobs.inputs.tables import Source, is_table
from lab.jobs.pagewise import Record
from lab.text.fields import FIELDS
from lab.text.normalise import canonical, unspaced

LEADING = ["id", "label", "guess", "score"]
# Rows of which nothing is known may be a new class, or may be junk without end.
UNKNOWN_SHARE = 0.2


def unsure_rows(rows: Iterable[Record], most: int, explain: bool) -> tuple[list[Record], list[str]]:
    """Those whose best two classes are nearest (margin sampling), and their columns.

    `label` is left empty, so that no guess is trained on unread. Of copies, only the first counts.
    """
    unknown, seen = count(), set()

    def candidates() -> Iterator[Record]:
        for row in rows:
            text = unspaced(canonical("".join(row.get("page", {}).get(f, "") for f in FIELDS)))
            if any(map(str.isalpha, text)) and (key := hash(text)) not in seen:
                seen.add(key)
                yield row

    def lead(row: Record) -> float:
        return row["lead"] if "lead" in row else float(next(unknown) >= UNKNOWN_SHARE * most)

    chosen = [
        row | {"label": "", "guess": row.get("label"), "title": None} | row["page"]
        for row in heapq.nsmallest(most, candidates(), key=lead)
    ]
    fields = [field for field in FIELDS if any(row.get(field) for row in chosen)]
    return chosen, [*LEADING, *fields, *["words"] * explain]


def is_unsure_table(source: Source) -> bool:
    if not isinstance(source, str | Path):
        return list(source)[: len(LEADING)] == LEADING
    is_file = is_table(source) and Path(source).is_file()
    return is_file and outputs.heading_of(Path(source))[: len(LEADING)] == LEADING
