"""Text files without a header: one text a line, perhaps with an id or a label."""

import csv
import logging
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from lab.errors import LabError
from lab.jobs.inputs import grids
from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.streams import start_of

_LABEL = re.compile(r"(?<!\S)__label__(\S+?),?(?:\s+,(?=\s)|(?!\S))")
_BY_NUMBER = "say which is which, as in --column text=2 --column label=1"
log = logging.getLogger("lab")


def is_fasttext(path: Path) -> bool:
    """Such files have any name, as news.train has."""
    other = re.search(r"\.([sx]?html?|zip|tar|tgz|warc|csv|jsonl?)\b", path.name.lower())
    start = b"" if other or not path.is_file() else start_of(path, 100_000)
    return b"__label__" in start.replace(b"\0", b"").lstrip().partition(b"\n")[0]


def is_bare(path: Path, separator: str, shape: Shape) -> bool:
    """A header is the first line of its width, and most lines after it are as wide."""
    lines = (line[:5000] for line in islice(grids.lines_of(path), grids.HEAD) if line.strip())
    rows = [next(csv.reader([line], delimiter=separator)) for line in lines]
    widths = [len(cells) for cells in rows]
    if separator == "\t" and 2 * sum(len(row) - row.count("") > 2 for row in rows) > len(rows):
        return False
    return not any(
        shape.likeness(cells)
        and (at == 0 or len(cells) > 1)
        and not any(width >= len(cells) for width in widths[max(0, at - 2) : at] if width > 1)
        and 2 * sum(width >= len(cells) for width in widths[at + 1 :]) >= len(widths[at + 1 :])
        and (at == 0 or 2 * shape.likeness(cells) > 3 * len(cells) or separator == "\t")
        for at, cells in enumerate(rows)
    )


def _lines(path: Path) -> grids.Grid:
    filled = ((n, [cell for cell in cells if cell.strip()]) for n, cells in grids.typed_lines(path))
    return ((number, cells) for number, cells in filled if cells)


def rows(path: Path, shape: Shape) -> Iterator[tuple[str, dict[str, str]]]:
    needs_label = ["label"] in map(list, shape.needed)
    if is_fasttext(path):
        yield from _fasttext(path, needs_label)
        return
    head = [cells for _, cells in islice(_lines(path), 5000)]
    pairs = [cells for cells in head if len(cells) > 1]
    titles = head.index(pairs[0]) if pairs else 0
    if not (titles <= 3 and len(pairs) > titles and all(len(c) > 1 for c in head[titles:][:10])):
        titles = 0
    side, other = _beside_the_text(pairs, path, needs_label)
    told = f"the {other} is {'after' if side else 'before'} the tab" if pairs else "one text a line"
    told += f"; {head[0][0][:20]!r} is a title" * bool(titles) if head else ""
    log.log(logging.WARNING if pairs else logging.INFO, "%s has no header: %s.", path, told)
    for number, cells in islice(_lines(path), titles, None):
        if needs_label and (len(cells) == 1 or other == "id"):
            raise LabError(f"{path}, line {number} has no tab between its text and a label.")
        beside = {other: cells.pop(side)} if len(cells) > 1 else {}
        yield f"{path}, line {number}", {"text": "\t".join(cells)} | beside


def _beside_the_text(pairs: list[list[str]], path: Path, needs_label: bool) -> tuple[int, str]:
    """The side of the tab with fewer words, and whether that holds an "id" or a "label"."""
    sides = {side: [cells[side].strip()[:200] for cells in pairs] for side in (0, -1)}
    sizes = {
        side: (sum(len(re.sub("[!-~]+", "x", cell)) for cell in cells), len(set(cells)))
        for side, cells in sides.items()
    }
    side = min(sizes, key=lambda side: sizes[side])
    beside, distinct = sides[side], sizes[side][1]
    numbered = len(pairs) > 20 or all(re.search(r"\d|://", cell) for cell in beside)
    if numbered and distinct == len(pairs) > 2 * needs_label:
        return side, "id"
    if distinct > sizes[-1 - side][1] and (needs_label or not numbered):
        raise LabError(f"{path} could have its text on either side of the tab; {_BY_NUMBER}.")
    if needs_label and len(beside) > 5 * distinct and beside.count(beside[0]) == 1:
        raise LabError(
            f"{path} starts with the label {beside[0]!r}, which no other line has. If that line is "
            "a header, name its columns with --column text=HEADING --column label=HEADING."
        )
    return side, "label"


def _fasttext(path: Path, needs_label: bool) -> Iterator[tuple[str, dict[str, str]]]:
    log.info("%s is in fastText's format: the label follows __label__.", path)
    for number, cells in _lines(path):
        labels = set(_LABEL.findall(line := " ".join(cells)))
        if needs_label and len(labels) > 1:
            raise LabError(f"{path}, line {number} has {len(labels)} labels; a text takes one.")
        # The spaces between Chinese words are fastText's need, and no part of the text.
        text = re.sub(r"(?<=[^\0-\x7f]) +(?=[^\0-\x7f])", "", _LABEL.sub("", line))
        yield f"{path}, line {number}", {"text": text, "label": min(labels, default="")}
