"""Refusing input that would take too much time or memory.

The limits are far above any real page or archive. Each check raises a `LabError` that names its
limit. A "style" here is a formatting tag with its attributes, such as `<font color="red">`.
"""

import re
from collections import Counter
from pathlib import Path

from lab.errors import LabError

MAX_PAGE_BYTES = 20_000_000
MAX_DEPTH = 5_000  # elements nested in one another
MAX_TAGS = 500_000
MAX_OPEN_STYLES = 300  # different styles that are never closed
MAX_EXPANSION = 500  # times the archive's size; the most repetitive real site packs 160 to 1
EXPANSION_ALLOWED_ANYWAY = 200_000_000  # bytes that any archive may expand to

_MIN_TAGS_TO_COUNT_STYLES = 4 * MAX_OPEN_STYLES
_SNIFFED_CHARS = 2000  # of a page's start, which tell binary data from text
_MAX_NULS = 5  # among those characters
_CONTROL_CHAR = re.compile("[\0-\x07\x0e-\x1a]")  # without white space and the escape
# Packed bytes are about a tenth control characters. Text may have a few, and one in so many more.
_STRAY_CONTROLS = 2
_CHARS_PER_CONTROL = 30

_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*)")  # "</div" gives ("/", "div")
# Empty elements, and those that the next of their kind closes.
_NEVER_NEST = set(
    "a area base br col embed hr img input link meta option p param source td th tr wbr "  # noqa: SIM905
    "path rect circle line polygon use stop".split()
)
_FLAT_TAGS = ("</", "<a ", "<img ", "<p>", "<br>", "<td>")  # the commonest that add no depth
# Pairs in which the second element closes the first.
_SIBLINGS = {("li", "li"), ("dd", "dd"), ("dd", "dt"), ("dt", "dd"), ("dt", "dt")}
# The lookahead at the first letter passes over other tags quickly.
_STYLE_NAME = "(?=[bcefistuBCEFISTU])(?i:b|i|u|s|em|strong|font|big|small|code|tt|strike)\\b"
_STYLE_START = re.compile(f"<{_STYLE_NAME}[^<>]{{0,200}}")  # <font color="red"
_STYLE_END = re.compile(f"</{_STYLE_NAME}")  # </font


def require_page_size(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise LabError(f"larger than the limit of {MAX_PAGE_BYTES // 10**6} MB a page")


def require_parsable(html: str) -> None:
    """Refuse a page that is empty, binary, or too costly to parse.

    The parser's time grows with the square of the depth, so this looks only at the page's text.
    """
    require_page_size(len(html))
    if _is_binary(html[:_SNIFFED_CHARS]):
        raise LabError("binary data, not a page")
    if not html or html.isspace():
        raise LabError("the page is empty")
    n_tags = html.count("<")
    if n_tags > MAX_TAGS:
        raise LabError(f"more than the limit of {MAX_TAGS:,} tags")
    if _has_tags_enough_to_be_too_deep(html, n_tags) and _is_too_deep(html):
        raise LabError(f"nested deeper than the limit of {MAX_DEPTH:,} elements")
    if n_tags > _MIN_TAGS_TO_COUNT_STYLES and _count_open_styles(html) > MAX_OPEN_STYLES:
        raise LabError(f"more than the limit of {MAX_OPEN_STYLES} different styles left unclosed")


def require_safe_expansion(archive: Path, expanded: int) -> None:
    """Refuse an archive whose contents, of `expanded` bytes so far, are out of all proportion."""
    if expanded > EXPANSION_ALLOWED_ANYWAY and expanded > MAX_EXPANSION * archive.stat().st_size:
        raise LabError(
            f"{archive} expands to over {MAX_EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it and give the folder."
        )


def _is_binary(start: str) -> bool:
    if "\0\0" in start or start.count("\0") > _MAX_NULS:
        return True
    n_controls = len(_CONTROL_CHAR.findall(start))
    return n_controls > _STRAY_CONTROLS + len(start) / _CHARS_PER_CONTROL


def _has_tags_enough_to_be_too_deep(html: str, n_tags: int) -> bool:
    """Whether the page has more tags that can nest than the limit. This count is cheap."""
    for tag in _FLAT_TAGS:
        if n_tags <= MAX_DEPTH:
            break
        n_tags -= html.count(tag)
    return n_tags > MAX_DEPTH


def _is_too_deep(html: str) -> bool:
    """Whether elements nest past the limit, found by following the tags with a stack."""
    stack = [""]  # the document, and then each open element
    n_open = Counter[str]()
    for closing, name in _TAG.findall(html.lower()):
        if closing:
            # An end tag closes its element, and all that were left open inside it.
            while n_open[name]:
                innermost = stack.pop()
                n_open[innermost] -= 1
                if innermost == name:
                    break
        elif name not in _NEVER_NEST and (stack[-1], name) not in _SIBLINGS:
            stack.append(name)
            n_open[name] += 1
            if len(stack) > MAX_DEPTH + 1:
                return True
    return False


def _count_open_styles(html: str) -> int:
    """Return an upper bound on the different styles left unclosed.

    The parser copies each of these into every later paragraph.
    """
    start_tags = _STYLE_START.findall(html)
    n_different = len(set(start_tags))
    if n_different <= MAX_OPEN_STYLES:
        return n_different
    n_unclosed = len(start_tags) - len(_STYLE_END.findall(html))
    return min(n_unclosed, n_different)
