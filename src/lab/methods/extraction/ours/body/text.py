"""The text of a body's blocks."""

import re
from html import unescape

from lab.methods.extraction.ours.body.filler import is_hidden
from lab.methods.extraction.ours.features.repeats import prose
from lab.methods.extraction.ours.features.writing import SENTENCE_SIZE
from lab.methods.extraction.ours.page_in_lot import PageInLot
from lab.methods.extraction.ours.parsing.layout import Layout
from lab.pages.page import Page

_EDITOR = re.compile(r"[(（\[【]? ?(?:责任编辑|責任編輯|责编)[：:] ?[\w ]{0,20}[)）\]】]?$")
_MAX_EDITOR_LENGTH = 60
_SENTENCE_ENDS = ("。", "！", "？", "”")
_FILE_OR_HOST = re.compile(r"\.\w")
_SCRIPT_ESCAPE = re.compile(r"\\x([0-7][0-9a-f])")


def body_lines(layout: Layout, blocks: list[int]) -> dict[int, str]:
    """Return each block's text. The last is without what sites append to an article."""
    lines = {block: layout.texts[block] for block in blocks}
    if blocks:
        last = blocks[-1]
        text = _without_editor(_without_closing_link(layout, last))
        if text:
            lines[last] = text
        else:
            del lines[last]
    return lines


def _without_closing_link(layout: Layout, block: int) -> str:
    """Remove a link that follows the last full stop, such as 返回首页, unless it is an address."""
    text = layout.texts[block]
    if not layout.linked_lengths[block]:
        return text
    links = (words.strip() for number, _, words in reversed(layout.links) if number == block)
    link = next(links, "")
    rest = text.removesuffix(link).rstrip(" ")
    return rest if rest.endswith(_SENTENCE_ENDS) and not _FILE_OR_HOST.search(link) else text


def _without_editor(text: str) -> str:
    editor = _EDITOR.search(text, max(len(text) - _MAX_EDITOR_LENGTH, 0))
    return text[: editor.start()].rstrip() if editor else text


def declared_body(page: PageInLot) -> str:
    """Return the text of a post that only scripts would show, or else "".

    Such a post, as WeChat's picture posts are, is whole in its description.
    """
    shown_prose = page.column(prose)[~page.column(is_hidden)].sum()
    if not page.head.social_title or shown_prose > SENTENCE_SIZE:
        return ""
    html = _SCRIPT_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), page.head.description)
    return Page(unescape(html).replace("\n", "<br>")).text
