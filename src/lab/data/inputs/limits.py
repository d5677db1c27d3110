"""Limits on input, far above any real page or archive."""

import re
from collections import Counter
from pathlib import Path

from lab.errors import LabError

PAGE_BYTES = 20_000_000
DEPTH = 5_000
TAGS = 500_000
EXPANSION = 500  # times the archive's size; the most repetitive real site packs 160 to 1
EXPANSION_ALLOWED_ANYWAY = 200_000_000

_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*)")
# Empty elements, and those that the next of their kind closes.
_NEVER_NEST = re.compile(
    "a|area|base|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|param|source|td|th|tr|wbr|"
    "path|rect|circle|line|polygon|use|stop"
)


def require_page_size(size: int) -> None:
    if size > PAGE_BYTES:
        raise LabError(f"larger than the limit of {PAGE_BYTES // 10**6} MB a page")


def require_parsable(html: str) -> None:
    """Checked before parsing, whose time grows with the square of the depth."""
    require_page_size(len(html))
    if "\0\0" in html[:2000] or html.count("\0", 0, 2000) > 5:
        raise LabError("binary data, not a page")
    if not html.strip():
        raise LabError("the page is empty")
    if (tags := html.count("<")) > TAGS:
        raise LabError(f"more than the limit of {TAGS:,} tags")
    if tags <= DEPTH:
        return
    depth, unclosed = 0, Counter[str]()
    for closing, name in _TAG.findall(html.lower()):
        if not _NEVER_NEST.fullmatch(name) and (unclosed[name] or not closing):
            step = -1 if closing else 1
            unclosed[name] += step
            if (depth := depth + step) > DEPTH:
                raise LabError(f"nested deeper than the limit of {DEPTH:,} elements")


def require_expansion(archive: Path, expanded: int) -> None:
    if expanded > max(EXPANSION_ALLOWED_ANYWAY, EXPANSION * archive.stat().st_size):
        raise LabError(
            f"{archive} expands to over {EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it and give the folder."
        )
