"""Reading text files that have no header: one text a line, perhaps with an id or a label.

The id or label stands before or after a tab, and a line that has one is a "pair". In fastText's
format a label is instead a word such as `__label__sport`.
"""

import csv
import logging
import re
from itertools import islice
from pathlib import Path

from lab.errors import LabError
from lab.jobs.inputs import grids
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.header_rows import PlacedRows
from lab.jobs.inputs.headings import SURE
from lab.jobs.inputs.streams import first_bytes

# The sides of the tab, as indexes of a line's cells.
_BEFORE = 0
_AFTER = -1

_SAMPLE_LINES = 5000  # from which the file's layout is told
_SAMPLE_CELL_CHARS = 200  # that are compared of each cell
_MAX_TITLE_LINES = 3  # above the first pair
_PAIRS_AFTER_TITLES = 10  # lines below the titles that must all be pairs
_ROWS_ABOVE_HEADER = 2  # that must be narrower than a header
_MIN_SHARE_AS_WIDE = 0.75  # of the rows below a header that is not the first line
_MAX_FEW_PAIRS = 20  # among so few, cells that all differ must also look like ids to be ids
_MIN_IDS_IF_LABELLED = 3  # fewer different cells are labels, where a label is needed
_LINES_PER_LABEL = 5  # above this mean, a label that only the first line has may be a heading
_ASCII_WORD = re.compile("[!-~]+")
_LIKE_AN_ID = re.compile(r"\d|://")  # has a digit, or is an address

_FASTTEXT_SNIFFED_BYTES = 100_000  # of the first line
_OTHER_FORMAT_SUFFIX = re.compile(r"\.([sx]?html?|zip|tar|tgz|warc|csv|jsonl?)\b")
# "__label__sport", perhaps with a comma after it, as in "__label__sport , text".
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+?),?(?:\s+,(?=\s)|(?!\S))")
_SPACE_BETWEEN_NON_ASCII = re.compile(r"(?<=[^\0-\x7f]) +(?=[^\0-\x7f])")

log = logging.getLogger("lab")


def is_fasttext(path: Path) -> bool:
    """Whether a file's first line has a fastText label. Such files have any name, as news.train."""
    if _OTHER_FORMAT_SUFFIX.search(path.name.lower()) or not path.is_file():
        return False
    start = first_bytes(path, _FASTTEXT_SNIFFED_BYTES).replace(b"\0", b"")  # NULs, if UTF-16
    first_line = start.lstrip().partition(b"\n")[0]
    return b"__label__" in first_line


def is_headerless(path: Path, separator: str, wanted: WantedColumns) -> bool:
    """Whether a text file is a list of texts or pairs, and not a table with a header."""
    rows = [next(csv.reader([line], delimiter=separator)) for line in grids.head_lines(path)]
    n_wider_than_pairs = sum(len(cells) - cells.count("") > 2 for cells in rows)
    if separator == "\t" and n_wider_than_pairs > len(rows) / 2:
        return False
    return not any(_is_header(rows, index, separator, wanted) for index in range(len(rows)))


def _is_header(rows: list[list[str]], index: int, separator: str, wanted: WantedColumns) -> bool:
    """Whether a row has headings, is the first of its width, and most after it are as wide."""
    likeness = wanted.likeness(rows[index])
    width = len(rows[index])
    if not likeness:
        return False
    rows_below = rows[index + 1 :]
    n_as_wide = sum(len(cells) >= width for cells in rows_below)
    if n_as_wide < len(rows_below) / 2:
        return False
    if index == 0:
        return True

    rows_above = rows[max(0, index - _ROWS_ABOVE_HEADER) : index]
    if width <= 1 or any(len(cells) >= width for cells in rows_above):
        return False
    if separator == "\t":
        return bool(rows_below)
    # Any text may have commas. So without tabs, most of the cells must be sure headings, with only
    # titles above them and rows of just their width below.
    n_of_its_width = sum(len(cells) == width for cells in rows_below)
    heads_a_table = index <= _MAX_TITLE_LINES and n_of_its_width > _MIN_SHARE_AS_WIDE * len(
        rows_below
    )
    return heads_a_table and likeness > SURE * width / 2


def headerless_rows(path: Path, wanted: WantedColumns) -> PlacedRows:
    """Yield each line's place and its `text`, with its `id` or `label` if it has one."""
    needs_label = any(list(group) == ["label"] for group in wanted.needed)
    if is_fasttext(path):
        return _fasttext_rows(path, needs_label)
    return _tabbed_rows(path, needs_label)


def _filled_lines(path: Path) -> grids.Grid:
    """Yield the file's lines as cells, without blank cells or blank lines."""
    for number, cells in grids.tab_separated_lines(path):
        filled = [cell for cell in cells if cell.strip()]
        if filled:
            yield number, filled


def _tabbed_rows(path: Path, needs_label: bool) -> PlacedRows:
    sample = [cells for _, cells in islice(_filled_lines(path), _SAMPLE_LINES)]
    pairs = [cells for cells in sample if len(cells) > 1]
    n_titles = _count_title_lines(sample, pairs)
    side, column = _find_id_or_label(pairs, path, needs_label)

    if pairs:
        layout = f"the {column} is {'after' if side == _AFTER else 'before'} the tab"
    else:
        layout = "one text a line"
    if n_titles:
        layout += f"; {sample[0][0][:20]!r} is a title"
    log.log(logging.WARNING if pairs else logging.INFO, "%s has no header: %s.", path, layout)

    for number, cells in islice(_filled_lines(path), n_titles, None):
        place = f"{path}, line {number}"
        if needs_label and (len(cells) == 1 or column == "id"):
            raise LabError(f"{place} has no tab between its text and a label.")
        if len(cells) == 1:
            yield place, {"text": cells[0]}
        else:
            id_or_label = cells.pop(side)
            yield place, {"text": "\t".join(cells), column: id_or_label}


def _count_title_lines(lines: list[list[str]], pairs: list[list[str]]) -> int:
    """Count the lines above the first pair, if they are few and a run of pairs follows them."""
    if not pairs:
        return 0
    n_above = lines.index(pairs[0])
    next_lines = lines[n_above : n_above + _PAIRS_AFTER_TITLES]
    pairs_follow = len(pairs) > n_above and all(len(cells) > 1 for cells in next_lines)
    return n_above if n_above <= _MAX_TITLE_LINES and pairs_follow else 0


def _wordiness(cells: list[str]) -> tuple[int, int]:
    """Return the cells' total length and, to break ties, the number of different ones.

    An ASCII word counts as one character, as a Chinese character does.
    """
    length = sum(len(_ASCII_WORD.sub("x", cell)) for cell in cells)
    return length, len(set(cells))


def _find_id_or_label(pairs: list[list[str]], path: Path, needs_label: bool) -> tuple[int, str]:
    """Return the side of the tab with fewer words, and whether that holds an "id" or a "label".

    Values that all differ, as a001, a002 and a003 do, are ids. Values that repeat, as 体育, 财经
    and 体育 do, are labels. So are a few different words, which may be one line of each class.
    """
    before = [cells[_BEFORE].strip()[:_SAMPLE_CELL_CHARS] for cells in pairs]
    after = [cells[_AFTER].strip()[:_SAMPLE_CELL_CHARS] for cells in pairs]
    side = _BEFORE if _wordiness(before) <= _wordiness(after) else _AFTER
    values, texts = (before, after) if side == _BEFORE else (after, before)

    n_different = len(set(values))
    could_be_ids = len(pairs) > _MAX_FEW_PAIRS or all(map(_LIKE_AN_ID.search, values))
    min_ids = _MIN_IDS_IF_LABELLED if needs_label else 1
    if could_be_ids and n_different == len(pairs) and n_different >= min_ids:
        return side, "id"

    # Labels repeat, so they should not be more varied than their texts.
    if n_different > len(set(texts)) and (needs_label or not could_be_ids):
        raise LabError(
            f"{path} could have its text on either side of the tab; "
            "say which is which, as in --column text=2 --column label=1."
        )
    labels_repeat = len(values) > _LINES_PER_LABEL * n_different
    if needs_label and labels_repeat and values.count(values[0]) == 1:
        raise LabError(
            f"{path} starts with the label {values[0]!r}, which no other line has. If that line is "
            "a header, name its columns with --column text=HEADING --column label=HEADING."
        )
    return side, "label"


def _fasttext_rows(path: Path, needs_label: bool) -> PlacedRows:
    log.info("%s is in fastText's format: the label follows __label__.", path)
    for number, cells in _filled_lines(path):
        place = f"{path}, line {number}"
        line = " ".join(cells)
        labels = set(_FASTTEXT_LABEL.findall(line))
        if needs_label and len(labels) > 1:
            raise LabError(f"{place} has {len(labels)} labels; a text takes one.")
        text = _FASTTEXT_LABEL.sub("", line)
        # The spaces between Chinese words are fastText's need, and no part of the text.
        text = _SPACE_BETWEEN_NON_ASCII.sub("", text)
        yield place, {"text": text, "label": min(labels, default="")}
