"""Find where a table leaves a field blank.

`Page.text` has no line for an empty cell. Without one, a blank field would take the next cell's
text, and in a table with headings across the top, every later value would slip by a column.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from selectolax.lexbor import LexborNode

from lab.methods.profiles.ours.patterns.fields import ATTRIBUTE_LABEL, HEADING, LABEL
from lab.methods.profiles.ours.values import folded
from lab.pages.page import Page, visible_text
from lab.text.normalise import unspaced

MAX_LABEL = 30  # characters
_MARK = "\ufdd2"  # no character, so no page has a use for it


def blank_cells(page: Page) -> Counter[int]:
    """Count the blank fields that stand just before each line of `Page.text`, by its number."""
    if not page.dom.body or next(_blank_fields(page.dom.body), None) is None:
        return Counter()
    body = page.dom.body.clone()
    for cell in list(_blank_fields(body)):
        cell.insert_child(_MARK)

    n_blank_before: Counter[int] = Counter()
    n_lines = 0
    for line in visible_text(body).split("\n"):
        if line == _MARK:
            n_blank_before[n_lines] += 1
        else:
            n_lines += 1
    return n_blank_before


def _blank_fields(body: LexborNode) -> Iterator[LexborNode]:
    """Yield the empty cells that belong to a label. Any other is only a spacer."""
    is_below_headings = False
    for element in body.css("tr,dl"):
        row = list(element.iter())
        texts = [unspaced(cell.text()) for cell in row]
        is_label = list(map(_is_label, texts))
        is_headings = element.tag == "tr" and _are_headings(texts, is_label)
        for column, cell in enumerate(row):
            follows_label = column > 0 and is_label[column - 1]
            ends_field = column + 1 == len(row) or is_label[column + 1]
            if not texts[column] and (is_below_headings or (follows_label and ends_field)):
                yield cell
        is_below_headings = is_headings


def _are_headings(texts: list[str], is_label: list[bool]) -> bool:
    """Whether a row has labels side by side, and not each before its value."""
    return all(texts) and (True, True) in pairwise(is_label)


def _is_label(text: str) -> bool:
    if not text or len(text) > MAX_LABEL:
        return False
    line = folded(text) + "\n"
    return bool(
        LABEL.fullmatch(line) or ATTRIBUTE_LABEL.match(line) or HEADING.fullmatch(line[:-1])
    )
