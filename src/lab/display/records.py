"""A view that sets each of a few pages beside the record that a method made of it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lab.display.graphs import View
from lab.display.templates import templates

EXCERPT_LENGTH = 360  # characters
LEAD_LENGTH = 30  # characters that are shown before the first mark
HEIGHT = 640  # pixels

Span = tuple[int, int]  # a start and an end in a text


class Answer(NamedTuple):
    """One line of a record. `truth` is None if it is not known, and "" if there is no value."""

    field: str
    value: str
    truth: str | None = None
    is_right: bool = True


class Record(NamedTuple):
    """A page's text, the spans of it that the method used, and what it answered."""

    heading: str
    text: str
    marks: Sequence[Span]
    answers: Sequence[Answer]


def records_view(records: Iterable[Record]) -> View:
    """Lay out the records, each with the part of its text around the first mark."""
    page = templates.get_template("records.html").render(records=records, excerpt=_excerpt)
    return View(page, HEIGHT)


def _excerpt(record: Record) -> list[tuple[str, bool]]:
    """Cut a part of the text into pieces, and say of each whether it is marked.

    >>> _excerpt(Record("", "岑屿，男。", [(3, 4), (0, 2)], []))
    [('岑屿', True), ('，', False), ('男', True), ('。', False)]
    """
    marks = sorted(record.marks)
    position = max(0, marks[0][0] - LEAD_LENGTH) if marks else 0
    end_of_excerpt = position + EXCERPT_LENGTH
    pieces = [("… ", False)] if position else []
    for start, end in marks:
        if position <= start < end_of_excerpt:
            pieces += [(record.text[position:start], False), (record.text[start:end], True)]
            position = end
    pieces.append((record.text[position:end_of_excerpt], False))
    if end_of_excerpt < len(record.text):
        pieces.append((" …", False))
    return [piece for piece in pieces if piece[0]]
