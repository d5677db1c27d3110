"""A whole site's tree as one HTML page that folds and searches. It draws only what is open."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

import pandas as pd

from lab.display.templates import templates
from lab.text.normalise import simplified

MARKER = '<meta name="generator" content="lab-tree">'  # tells our page from a user's own file
_NO_PARENT = -1
_ESCAPED_NON_ASCII = re.compile("(?:%[89a-f][0-9a-f])+", re.IGNORECASE)
_CHINESE_CODE_POINTS = range(0x3400, 0xA000)  # the unified ideographs, and their extension A


class _Node(NamedTuple):
    """A node as the script of tree.html reads it, by position."""

    id: str  # empty for a level that has no saved page
    label: str
    title: str
    parent: int  # its place in the list of nodes
    link: str = ""  # that opens the page


def tree_page(tree: pd.DataFrame) -> str:
    """Return the page for a table with `id`, `parent` and `label`.

    The table may also have `title`, which is searched too, and `between`: the names of the levels
    between a page and its parent that have no saved page. Each is a node without an address.
    With `link`, a page can be opened: it is a web address, or a path from the view's own folder.
    """
    template = templates.get_template("tree.html")
    return template.render(marker=MARKER, nodes=_nodes(tree), folds=_traditional_and_simplified())


def _nodes(tree: pd.DataFrame) -> list[_Node]:
    """Return a node for each page, in the table's order, and then one for each unsaved level."""
    pages = tree.to_dict("records")
    place_of_page = {page["id"]: place for place, page in enumerate(pages)}
    place_of_level: dict[tuple[int, str], int] = {}  # by the level's parent and name
    page_nodes = []
    for page in pages:
        parent = place_of_page.get(page["parent"], _NO_PARENT)
        for name in page.get("between", ()):
            next_free_place = len(pages) + len(place_of_level)
            parent = place_of_level.setdefault((parent, name), next_free_place)
        shown_id = _readable(page["id"])
        label = shown_id if page["label"] == page["id"] else page["label"]
        page_nodes.append(
            _Node(shown_id, label, page.get("title", ""), parent, page.get("link", ""))
        )
    level_nodes = [_Node("", name, "", parent) for parent, name in place_of_level]
    return page_nodes + level_nodes


def _readable(address: str) -> str:
    """Return an address with its Chinese spelt out, as a browser shows it.

    >>> _readable("/%E8%8C%B6/%B2%E8.html?a=1%262")
    '/茶/茶.html?a=1%262'
    """

    def decoded(escapes: re.Match[str]) -> str:
        for encoding in ("utf-8", "gb18030"):
            with suppress(UnicodeDecodeError):
                return unquote(escapes[0], encoding, errors="strict")
        return escapes[0]

    return _ESCAPED_NON_ASCII.sub(decoded, address)


@cache
def _traditional_and_simplified() -> tuple[str, str]:
    """Return the traditional characters, and their simplified forms in the same order.

    With them, the page's search finds a word in whichever form the reader types it.
    """
    characters = [chr(code) for code in _CHINESE_CODE_POINTS]
    # The spaces stop neighbours from being converted as one word.
    converted = simplified(" ".join(characters)).split()
    changed = {old: new for old, new in zip(characters, converted, strict=True) if old != new}
    return "".join(changed), "".join(changed.values())
