"""Find the value that belongs to a label, such as 职称 (rank).

A value stands beside its label, or one row below it. `Page.text` gives each cell of a table a line
of its own. So under a header row of four labels, each value is four lines after its label.
"""

import re
from typing import NamedTuple

from lab.methods.profiles.fields import Field
from lab.methods.profiles.ours.patterns.common import any_word_padded
from lab.methods.profiles.ours.patterns.fields import (
    ANY_LABEL,
    ATTRIBUTE_LABEL,
    END_OF_VALUE,
    ENGLISH_GLOSS,
    HEADING,
    LABEL,
    LABELLED_VALUE,
)
from lab.methods.profiles.ours.values import folded
from lab.pages.page import Page
from lab.text.normalise import HAN, unspaced

MAX_COLUMNS = 12  # bounds the labels that are tried as a header, and the lines of a row
MAX_CELL = 200  # characters
MAX_SHORT_LABEL = 3  # characters. Prose may hold so short a label by chance
# 博士学位 ends as a label does, and 教授 学历： has a value before its label.
_STARTS_WITH_A_VALUE = re.compile(rf".{{0,6}}[博硕学]士|[{HAN}]{{2,}} [{HAN}]|[男女]")
_SHORT_LABEL = re.compile(rf"(?![男女])[{HAN}]{{2,4}}(?<![博硕学]士学[历位])[:：]")


class _Label(NamedTuple):
    kind: str  # of its value: a key of `LABELLED_VALUE`
    end: int  # just after its colon or line break


class Labels:
    r"""The labels in a cleaned text, and where their values start.

    >>> text = "\n姓名\n性别\n职称\n岑屿\n男\n讲师\n"
    >>> [text[start:].split()[0] for start in Labels(text).value_starts("title")]
    ['讲师']
    """

    def __init__(self, text: str) -> None:
        self._text = text
        labels = [_Label(str(match.lastgroup), match.end()) for match in LABEL.finditer(text)]
        self._n_columns, self._header = self._find_header(labels)
        self._value_starts: dict[str, list[int]] = {}
        for label in labels:
            start = self._value_start(label.end)
            if label.kind == "research" or not self._is_next_label(start):  # a topic tests itself
                self._value_starts.setdefault(label.kind, []).append(start)

    def value_starts(self, kind: str) -> list[int]:
        """For each label of this kind, the position at which its value may start."""
        return self._value_starts.get(kind, [])

    def _is_next_label(self, start: int) -> bool:
        """Whether another field's label stands where a value should, as after a blank field.

        Straight after its label, a value may be run on to the next, and so look like part of it.
        """
        if not self._is_line_start(start):
            return _SHORT_LABEL.match(self._text, start) is not None
        label = ANY_LABEL.match(self._text, start) or ATTRIBUTE_LABEL.match(self._text, start)
        return bool(label) and not _STARTS_WITH_A_VALUE.match(self._text, start)

    def _find_header(self, labels: list[_Label]) -> tuple[int, list[_Label]]:
        """The number of columns and the labels of the header rows; (0, []) if there are none.

        Values are taken to stand below their labels if that explains more of the labels. Each cell
        is a line of the text, so in a table of n columns a value is n lines after its label. A
        research label is no evidence, since any words would do as its value.
        """
        cells = [
            label for label in labels if self._is_line_start(label.end) and label.kind != "research"
        ]
        n_to_beat = max(len(self._explained(cells, 0)), 1)  # one fit may be chance
        if n_to_beat >= len(cells):
            return 0, []
        n_columns = max(range(MAX_COLUMNS), key=lambda n: len(self._explained(cells, n)))
        header = self._explained(cells, n_columns)
        if len(header) <= n_to_beat:
            return 0, []
        return n_columns, header

    def _explained(self, labels: list[_Label], n_lines: int) -> list[_Label]:
        """The labels that find a value of their own kind, if `n_lines` after them are skipped."""
        explained = []
        for label in labels[:MAX_COLUMNS]:
            start = self._skip_lines(label.end, n_lines)
            is_value = LABELLED_VALUE[label.kind].match(self._text, start)
            if is_value and not HEADING.match(self._text, start):
                explained.append(label)
        return explained

    def _value_start(self, label_end: int) -> int:
        """Where a label's value starts: a row down if it is in the header, and else next to it."""
        if self._is_in_header(label_end):
            return self._skip_lines(label_end, self._n_columns)
        return label_end

    def _is_in_header(self, label_end: int) -> bool:
        """Whether a label is less than a row's length away from one of the header's."""
        for label in self._header:
            start, end = sorted((label_end, label.end))
            if end - start < MAX_CELL and self._text.count("\n", start, end) < self._n_columns:
                return True
        return False

    def _is_line_start(self, position: int) -> bool:
        return self._text[position - 1] == "\n"

    def _skip_lines(self, position: int, n_lines: int) -> int:
        """Move down from the start of a line. A line too long to be a cell is not passed."""
        if not self._is_line_start(position):
            return position
        for _ in range(n_lines):
            line_break = self._text.find("\n", position, position + MAX_CELL)
            if line_break == -1:
                break
            position = line_break + 1
        return position

    def value_of(self, label: str, page: Page, original: str, start: int, end: int) -> Field | None:
        """The value of any label that a user names, which is all the text up to the next label.

        The label is looked for between `start` and `end`. The value is quoted from `original`.
        """
        match = self._search(label, start, end)
        if match is None:
            return None
        value_start = self._value_start(match.end())
        is_below = value_start > match.end()
        if self._is_line_start(value_start) and _has_empty_cell(page, match[0], is_below):
            return None

        limit = value_start + MAX_CELL
        stop = END_OF_VALUE.search(self._text, value_start, limit)
        value_end = stop.start() if stop else limit
        value = original[value_start:value_end].rstrip(" ，,")
        if not value.strip("_") or value[-1] in ":：":  # what ends in a colon is the next label
            return None
        return Field(value, value, value_start)

    def _search(self, label: str, start: int, end: int) -> re.Match[str] | None:
        for pattern in _label_patterns(label):
            if match := re.compile(pattern, re.I).search(self._text, start, end):
                return match
        return None


def _label_patterns(label: str) -> list[str]:
    """The ways in which a page may write a user's label, the surest first."""
    label = unspaced(folded(label)).rstrip(":：")
    padded = any_word_padded(label)
    word = rf"(?<![A-Za-z]){padded}{ENGLISH_GLOSS}[】）)]?"
    with_colon = rf"{word}(?: ?/ ?[{HAN}]{{2,6}})? ?[:：]\s?"
    patterns = [
        rf"(?<![{HAN}]){with_colon}",  # a whole label: 电话：
        rf"(?<=[\s【]){word}\s",  # a cell of its own, without a colon
        with_colon,  # the end of a longer label: 家庭电话：
    ]
    if len(label) > MAX_SHORT_LABEL or HEADING.fullmatch(label):
        # Run on to its value: 办公地点水利馆.
        patterns.append(rf"{padded}(?![\W的是为]|[{HAN}]{{1,3}}[:：])")
    return patterns


def _has_empty_cell(page: Page, label: str, is_below: bool) -> bool:
    """Whether the cell for this label's value is empty, and so has no line in the page's text."""
    rows = [list(row.iter()) for row in page.dom.css("tr,dl")]
    next_rows = [*rows[1:], []]
    for row, next_row in zip(rows, next_rows, strict=False):
        value_cells = next_row if is_below else row[1:]
        for label_cell, value_cell in zip(row, value_cells, strict=False):
            if folded(unspaced(label_cell.text())).endswith(unspaced(label)):
                return not value_cell.text().strip()
    return False
