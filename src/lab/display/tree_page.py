"""A whole site's tree as a page that folds and searches. It draws only what is open."""

from functools import cache

import pandas as pd

from lab.display.templates import templates
from lab.text.normalise import simplified

MARKER = '<meta name="generator" content="lab-tree">'


def tree_page(tree: pd.DataFrame) -> str:
    """From a table with `id, parent, label`, and perhaps `title` and `between`.

    Each level in `between`, which has no saved page, is drawn as a node without an address.
    """
    pages = tree.to_dict("records")
    rows = {page["id"]: row for row, page in enumerate(pages)}
    nodes, levels = [], dict[tuple[int, str], int]()
    for page in pages:
        parent = rows.get(page["parent"], -1)
        for name in page.get("between", ()):
            parent = levels.setdefault((parent, name), len(pages) + len(levels))
        nodes.append((page["id"], page["label"], page.get("title", ""), parent))
    nodes += [("", name, "", parent) for parent, name in levels]
    return templates.get_template("tree.html").render(marker=MARKER, nodes=nodes, folds=_folds())


@cache
def _folds() -> tuple[str, str]:
    """Traditional characters and their simplified forms, for the words that a reader will type."""
    chars = [chr(code) for code in range(0x3400, 0xA000)]
    pairs = zip(chars, simplified(" ".join(chars)).split(), strict=True)
    changed = {old: new for old, new in pairs if old != new}
    return "".join(changed), "".join(changed.values())
