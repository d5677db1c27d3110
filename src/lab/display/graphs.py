"""Interactive views of a site's tree and of its links, drawn with pyvis.

A view carries its own script, so it draws offline. Text from a page is never run as HTML.
"""

import html
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyvis
from jinja2 import FileSystemLoader
from pyvis.network import Network
from scipy import sparse

from lab.ancestry import ancestors
from lab.display.glosses import gloss
from lab.display.style import COLOURS, GREY
from lab.language import say

# Our graph.html, and the scripts that pyvis ships, which it includes.
_TEMPLATES = [Path(__file__).parent / "templates", Path(pyvis.__file__).parent / "lib"]
_EDGE_COLOUR = "#bbbbbb"
_MARKED_COLOUR = COLOURS[0]  # blue
_UNMARKED_COLOUR = COLOURS[4]  # orange

_LAST_LEVEL_BRANCHES = 3  # children drawn of each node, on a tree's last level
_MAX_EXTRA_MARKED = 8  # marked pages drawn although they are not among the best
_MAX_LINKS_OUT = 3  # drawn of each page, since menus make cliques


@dataclass(frozen=True, repr=False)
class View:
    """A whole HTML page, which a notebook shows in a sandboxed frame of its own.

    Parameters
    ----------
    page
        The HTML. Write it to a file to open it in a browser.
    height
        The frame's height in pixels.

    Examples
    --------
    >>> from lab.display.graphs import View
    >>> View("<p>Hello</p>", height=80).page
    '<p>Hello</p>'
    """

    page: str
    height: int = 560

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts" style="width:100%;height:{self.height}px;'
            f'border:1px solid #ddd" srcdoc="{html.escape(self.page)}">'
            f"{say('Run this cell again to draw the graph.')}</iframe>"
        )


def clipped(text: str, width: int = 22) -> str:
    """Cut a text short, so that it fits as a label.

    Parameters
    ----------
    text
        The label.
    width
        The most characters that it may have.

    Returns
    -------
    str
        The text itself if it fits, and otherwise its start and an ellipsis.

    Examples
    --------
    >>> from lab.display.graphs import clipped
    >>> clipped("Department of Tea", width=11)
    'Department…'
    """
    return text if len(text) <= width else text[: width - 1] + "…"


def network_view(network: Network, options: Mapping[str, object], key: str) -> View:
    """Turn a pyvis network into a view that draws offline.

    Parameters
    ----------
    network
        The nodes and edges. Its options and template are replaced.
    options
        The options of vis.js's network, such as `layout` and `physics`.
    key
        A sentence under the graph, which says how to read it.

    Returns
    -------
    View

    Examples
    --------
    >>> from pyvis.network import Network
    >>> from lab.display.graphs import network_view
    >>> network = Network()
    >>> network.add_node("home")
    >>> "A site of one page." in network_view(network, {}, "A site of one page.").page
    True
    """
    network.options = options
    # pyvis's own template loads Bootstrap from the web, and can run tooltips as HTML.
    network.templateEnv.loader = FileSystemLoader(_TEMPLATES)
    network.templateEnv.globals.update(key=key, say=say)
    network.path = "graph.html"
    return View(network.generate_html(), height=520)


def tree_view(tree: pd.DataFrame, depth: int = 2, branches: int = 5, glosses: bool = False) -> View:
    """Draw the top of a site's tree, from left to right. A node shows how many pages are below it.

    Parameters
    ----------
    tree
        A row for each page, with its `id`, `parent` and `label`, as `lab.tree` gives them. If
        it has a column `pages`, that is shown in place of the number of rows below.
    depth
        The number of levels to draw below the home page.
    branches
        The most children to draw of each node, largest first. On the last level it is three. One
        grey node stands for the rest.
    glosses
        Whether to add English to the sample's Chinese labels.

    Returns
    -------
    View

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.display.graphs import tree_view
    >>> tree = pd.DataFrame({"id": ["home", "tea", "green"], "parent": [None, "home", "tea"]})
    >>> view = tree_view(tree.assign(label=["Shop", "Tea", "Green tea"]))
    >>> "Shop (2)" in view.page and "Tea (1)" in view.page
    True
    """
    parents = tree.dropna(subset="parent").set_index("id")["parent"].to_dict()
    pages_below = Counter(ancestor for page in tree["id"] for ancestor in ancestors(parents, page))
    if "pages" in tree:
        pages_below = Counter(dict(zip(tree["id"], tree["pages"], strict=True)))
    labels = {}
    for page, label in zip(tree["id"], tree["label"], strict=True):
        english = gloss(label) if glosses else ""
        labels[page] = f"{clipped(label)} {english}".strip()
    network = Network(directed=True)

    def add_box(node: str, label: str, colour: str, parent: str | None, level: int) -> None:
        if pages_below[node]:
            label = f"{label} ({pages_below[node]})"
        colours = {"border": colour, "background": "white"}
        network.add_node(node, label, "box", colours, title=node, level=level, borderWidth=2)
        if parent is not None:
            network.add_edge(parent, node, color=_EDGE_COLOUR)

    def add_subtrees(siblings: list[str], parent: str | None, level: int) -> None:
        largest_first = sorted(siblings, key=lambda page: -pages_below[page])
        n_shown = branches if level < depth else _LAST_LEVEL_BRANCHES
        for page in largest_first[:n_shown]:
            add_box(page, labels[page], COLOURS[level % len(COLOURS)], parent, level)
            if pages_below[page] and level < depth:
                children = tree["id"][tree["parent"] == page].tolist()
                add_subtrees(children, page, level + 1)
        hidden = largest_first[n_shown:]
        if hidden:
            add_box(f"below {parent}", say("{count} more", count=len(hidden)), GREY, parent, level)

    roots = tree["id"][tree["parent"].isna()].tolist()
    add_subtrees(roots, parent=None, level=0)

    layout = {
        "direction": "LR",
        "sortMethod": "directed",
        "nodeSpacing": 34,
        "levelSeparation": 380,
    }
    options = {"layout": {"hierarchical": layout}, "physics": {"enabled": False}}
    key = say("Each level has a colour. A number counts the pages below. Grey: pages not drawn.")
    return network_view(network, options, key)


def link_view(
    links: sparse.csr_array,
    scores: np.ndarray,
    labels: Sequence[str],
    marked: Container[int],
    most: int = 16,
    meaning: str = "marked",
) -> View:
    """Draw the pages of highest score, sized by their score, and some of the links among them.

    Menus make cliques, so each page shows only three of its links.

    Parameters
    ----------
    links : sparse array of shape (n_pages, n_pages)
        Entry (i, j) is positive if page i links to page j.
    scores : ndarray of shape (n_pages,)
        Each page's score, such as its PageRank. None may be negative.
    labels
        Each page's name.
    marked
        The numbers of the pages to draw in blue. Up to eight are drawn even if their score is low.
    most
        How many of the best pages to draw.
    meaning
        What the key says of the marked pages.

    Returns
    -------
    View

    Examples
    --------
    >>> import numpy as np
    >>> from scipy import sparse
    >>> from lab.display.graphs import link_view
    >>> links = sparse.csr_array([[0, 1, 1], [1, 0, 0], [1, 0, 0]])
    >>> labels = ["Front page", "Green tea", "Black tea"]
    >>> view = link_view(links, np.array([0.5, 0.3, 0.2]), labels, marked={2}, most=1)
    >>> [label for label in labels if label in view.page]
    ['Front page', 'Black tea']
    """
    best_first = np.argsort(-scores, kind="stable")
    extra_marked = [page for page in best_first[most:] if page in marked][:_MAX_EXTRA_MARKED]
    shown = np.append(best_first[:most], extra_marked).astype(int)

    network = Network(directed=True)
    for page in shown.tolist():
        share_of_best = scores[page] / (scores.max() or 1)
        network.add_node(
            page,
            clipped(labels[page], 16) or " ",  # pyvis shows the number in place of an empty label
            color=_MARKED_COLOUR if page in marked else _UNMARKED_COLOUR,
            size=5 + 28 * float(np.sqrt(share_of_best)),
            title=f"{labels[page]}\n{scores[page]:.4f}",
        )
    for place, links_out in enumerate(links[shown][:, shown].toarray()):
        # Each page's targets are counted from its own place on, and round to the start.
        targets = np.roll(shown, -place)[np.roll(links_out, -place) > 0]
        for target in targets[:_MAX_LINKS_OUT].tolist():
            network.add_edge(int(shown[place]), target)

    options = {
        "layout": {"randomSeed": 0},
        "nodes": {"font": {"size": 18, "strokeWidth": 4}},
        "edges": {"color": _EDGE_COLOUR, "smooth": False, "arrows": {"to": {"scaleFactor": 0.4}}},
        "physics": {
            "solver": "repulsion",
            "repulsion": {"nodeDistance": 150, "springConstant": 0.005},
        },
    }
    key = say(
        "Blue: {meaning}. Orange: the rest. A larger page has a higher score.", meaning=meaning
    )
    return network_view(network, options, key)
