"""Limits on input, far above any real page or archive."""

import re
from collections import Counter
from pathlib import Path

from lab.errors import LabError

PAGE_BYTES = 20_000_000
DEPTH = 5_000
TAGS = 500_000
STYLES = 300
EXPANSION = 500  # times the archive's size; the most repetitive real site packs 160 to 1
EXPANSION_ALLOWED_ANYWAY = 200_000_000

_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*)")
# Empty elements, and those that the next of their kind closes.
_NEVER_NEST = set(
    "a area base br col embed hr img input link meta option p param source td th tr wbr "  # noqa: SIM905
    "path rect circle line polygon use stop".split()
)
_FLAT = ("</", "<a ", "<img ", "<p>", "<br>", "<td>")  # the commonest tags that add no depth
_SIBLINGS = {("li", "li"), ("dd", "dd"), ("dd", "dt"), ("dt", "dd"), ("dt", "dt")}
_STYLES = "(?=[bcefistuBCEFISTU])(?i:b|i|u|s|em|strong|font|big|small|code|tt|strike)\\b"
_OPENED, _CLOSED = re.compile(f"<{_STYLES}[^<>]{{0,200}}"), re.compile(f"</{_STYLES}")


def require_page_size(size: int) -> None:
    if size > PAGE_BYTES:
        raise LabError(f"larger than the limit of {PAGE_BYTES // 10**6} MB a page")


def require_parsable(html: str) -> None:
    """Checked before parsing, whose time grows with the square of the depth."""
    require_page_size(len(html))
    if "\0\0" in html[:2000] or html.count("\0", 0, 2000) > 5 or _is_noise(html[:2000]):
        raise LabError("binary data, not a page")
    if not html.strip():
        raise LabError("the page is empty")
    if (tags := html.count("<")) > TAGS:
        raise LabError(f"more than the limit of {TAGS:,} tags")
    if tags > DEPTH and tags - sum(map(html.count, _FLAT)) > DEPTH and _too_deep(html):
        raise LabError(f"nested deeper than the limit of {DEPTH:,} elements")
    if tags > 4 * STYLES and _styles_left_open(html) > STYLES:
        raise LabError(f"more than the limit of {STYLES} different styles left unclosed")


def _is_noise(text: str) -> bool:
    """Packed bytes are about a tenth control characters."""
    return len(re.findall("[\0-\x07\x0e-\x1a]", text)) > 2 + len(text) / 30


def _too_deep(html: str) -> bool:
    stack, opened = [""], Counter[str]()
    for closing, name in _TAG.findall(html.lower()):
        if closing:
            while opened[name]:
                opened[top := stack.pop()] -= 1
                if top == name:
                    break
        elif name not in _NEVER_NEST and (stack[-1], name) not in _SIBLINGS:
            stack.append(name)
            opened[name] += 1
            if len(stack) > DEPTH + 1:
                return True
    return False


def _styles_left_open(html: str) -> int:
    """At most. The parser copies each of these into every later paragraph."""
    opened = _OPENED.findall(html)
    if (different := len(set(opened))) <= STYLES:
        return different
    return min(len(opened) - len(_CLOSED.findall(html)), different)


def require_expansion(archive: Path, expanded: int) -> None:
    if expanded > EXPANSION_ALLOWED_ANYWAY and expanded > EXPANSION * archive.stat().st_size:
        raise LabError(
            f"{archive} expands to over {EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it and give the folder."
        )
