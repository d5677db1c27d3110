"""A whole site's tree as a page that folds and searches. It draws only what is open."""

import pandas as pd

from lab.display.templates import templates

MARKER = '<meta name="generator" content="lab-tree">'


def tree_page(tree: pd.DataFrame) -> str:
    """From a table with `id, parent, label`."""
    parents = pd.Index(tree["id"]).get_indexer(tree["parent"]).tolist()
    nodes = list(zip(tree["id"], tree["label"], parents, strict=True))
    return templates.get_template("tree.html").render(marker=MARKER, nodes=nodes)
