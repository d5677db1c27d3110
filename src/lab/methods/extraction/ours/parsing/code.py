"""Code listings: their lines as the reader sees them, without line numbers.

Highlighters end a line with a newline, a <br> or an element for each line. They put the numbers in
a column before or after the code, or at the start of each line. Numbers are known by counting the
code's lines, and not by the classes of any highlighter.
"""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from selectolax.lexbor import LexborNode

from lab.methods.extraction.ours.parsing.hints import BIT
from lab.methods.extraction.ours.parsing.layout import Layout

Line = list[str]  # the texts of its nodes

_LINE_TAGS = frozenset(["div", "li", "tr", "pre", "code"])  # each begins a line
_UNREAD_TAGS = frozenset(["-comment", "button", "script", "style", "svg", "textarea"])
_PROSE = "p, h1, h2, h3, form"  # a <pre> that holds these is a page's frame, or was never closed
_NAMES_CODE = re.compile(r"\b(?:blockcode|code-?block|code|dp-highlighter)(?: |$)", re.IGNORECASE)
_NUMBER = re.compile(r"\s*(\d{1,6})[.:]?\s*")
_NO_BREAK_SPACE = "\xa0"
_BLANK_LINES_AT_THE_ENDS = 2  # which a column of numbers may count, though the code has lost them


def is_one_listing(pre: LexborNode) -> bool:
    return pre.css_first(_PROSE) is None


def is_listing_as_a_list(ol: LexborNode) -> bool:
    """Whether an <ol> has a line of code in each item, as in forums. A box around it says so."""
    parent = ol.parent
    boxes = [parent, parent.parent] if parent is not None else []
    return any(box and _NAMES_CODE.search(box.attributes.get("class") or "") for box in boxes)


def listing_text(pre: LexborNode) -> str:
    """Return the text of a <pre>, or of an <ol> that is a listing.

    >>> html = "<pre><div><i>1</i>if x:</div><div><i>2</i>    go()</div></pre>"
    >>> print(listing_text(lab.Page(html).dom.css_first("pre")))
    if x:
        go()
    """
    if pre.tag == "ol":
        lines = [[item.text().strip("\r\n")] for item in pre.iter()]
    else:
        lines = _without_leading_numbers(_without_number_column(_lines_of(pre)))
    texts = ["".join(line).replace(_NO_BREAK_SPACE, " ").rstrip("\u200b \t\r") for line in lines]
    text = "\n".join(texts).strip("\n")
    return text if text.strip() else ""


def indentation(raw_text: str) -> str:
    """Return the spaces that indent a line of code outside a <pre>, which are no-break spaces."""
    line = raw_text.lstrip()
    return " " * raw_text[: len(raw_text) - len(line)].count(_NO_BREAK_SPACE)


def _lines_of(pre: LexborNode) -> list[Line]:
    lines: list[Line] = [[]]
    for node in pre.traverse(include_text=True):
        if node.is_text_node:
            if node.parent is not None and node.parent.tag in _UNREAD_TAGS:
                continue
            for position, piece in enumerate((node.text_content or "").split("\n")):
                if position > 0:
                    lines.append([])
                if piece:
                    lines[-1].append(piece)
        elif node.tag == "br" or _is_next_row(node) or (lines[-1] and _begins_a_line(node)):
            lines.append([])
    return lines


def _is_next_row(element: LexborNode) -> bool:
    """Such a row begins a line even if the one before it is blank."""
    return element.tag in ("li", "tr") and element.prev is not None and not element.prev.text()


def _begins_a_line(element: LexborNode) -> bool:
    if element.tag == "code":  # WeChat has one for each line, with nothing between them
        return element.prev is not None and element.prev.tag == "code"
    return element.tag in _LINE_TAGS


def _count_up(texts: list[str]) -> bool:
    """Whether the texts are numbers, each one more than the last."""
    matches = [_NUMBER.fullmatch(text) for text in texts]
    numbers = [int(match[1]) for match in matches if match]
    if len(numbers) < len(texts) or not numbers:
        return False
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _numbers_fit(n_numbers: int, n_lines: int) -> bool:
    return 0 < n_lines <= n_numbers <= n_lines + _BLANK_LINES_AT_THE_ENDS


def _without_number_column(lines: list[Line]) -> list[Line]:
    """Remove the first or last lines, if they only number the others."""
    texts = ["".join(line) for line in lines]
    filled = [position for position, text in enumerate(texts) if text.strip()]
    is_number = [_NUMBER.fullmatch(texts[position]) is not None for position in filled]
    if all(is_number):
        return lines
    n_leading = is_number.index(False)
    n_trailing = is_number[::-1].index(False)
    n_before_trailing = len(filled) - n_trailing
    for numbers, rest in [
        (filled[:n_leading], filled[n_leading:]),
        (filled[n_before_trailing:], filled[:n_before_trailing]),
    ]:
        code = lines[rest[0] : rest[-1] + 1]
        if _count_up([texts[line] for line in numbers]) and _numbers_fit(len(numbers), len(code)):
            return code
    return lines


def _without_leading_numbers(lines: list[Line]) -> list[Line]:
    """Remove each line's first node, if those nodes number the lines."""
    first_nodes = [line[0] for line in lines if "".join(line).strip()]
    rests = ["".join(line[1:]) for line in lines if "".join(line[1:]).strip()]
    if len(first_nodes) < 2 or not rests or not _count_up(first_nodes):
        return lines
    # A space may part the number from the code.
    n_parting = 1 if all(rest.startswith(" ") for rest in rests) else 0
    return [["".join(line[1:])[n_parting:]] for line in lines]


def without_line_numbers(layout: Layout) -> Layout:
    """Remove the blocks that only number the lines of the code that is beside them."""
    is_number = [
        text[-1].isdigit() and text.replace("\n", "").replace(" ", "").isdecimal()
        for text in layout.texts
    ]
    keep = np.ones(len(layout.texts), bool)
    for numbers in _runs(is_number):
        if _numbers_code(layout, numbers):
            keep[numbers] = False
    return layout if keep.all() else layout.only(keep)


def _runs(flags: list[bool]) -> Iterator[range]:
    start = 0
    for flag, run in groupby(flags):
        end = start + len(list(run))
        if flag:
            yield range(start, end)
        start = end


def _numbers_code(layout: Layout, blocks: range) -> bool:
    """Whether these blocks, which hold only numbers, count the lines of the code beside them."""

    def has(block: int, name: str) -> bool:
        is_on_page = 0 <= block < len(layout.texts)
        return is_on_page and bool(layout.box_hints[layout.own_boxes[block]] & BIT[name])

    def n_lines(block: int) -> int:
        return layout.texts[block].count("\n") + 1 if has(block, "code") else 0

    numbers = "\n".join(layout.texts[block] for block in blocks).split()
    if not _count_up(numbers):
        return False
    # A program's output may be a listing of numbers too. It follows the code, and is in no table.
    is_listing = has(blocks.start, "code")
    if (
        not is_listing
        and len(numbers) > 1
        and _numbers_fit(len(numbers), n_lines(blocks.start - 1))
    ):
        return True
    if len(numbers) == 1 and not (is_listing and has(blocks.start, "cell")):
        return False  # it may number a table's row

    n_following = 0
    block = blocks.stop
    while n_following < len(numbers) and has(block, "code"):
        n_following += n_lines(block)
        block += 1
    if block - blocks.stop > 1:  # there is a block for each line, but none for a blank one
        return 2 * n_following > len(numbers)
    return _numbers_fit(len(numbers), n_following)
