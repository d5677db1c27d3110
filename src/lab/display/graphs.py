"""pyvis views. They carry their own script, so they draw offline, and page text stays text."""

import html
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyvis
from jinja2 import FileSystemLoader
from pyvis.network import Network

from lab.ancestry import ancestors
from lab.display.glosses import gloss
from lab.display.style import COLOURS, GREY
from lab.language import say

_TEMPLATES = [Path(__file__).parent / "templates", Path(pyvis.__file__).parent / "lib"]


@dataclass(frozen=True, repr=False)
class View:
    """A whole HTML page. A notebook shows it in a sandboxed frame of its own."""

    page: str
    height: int = 560

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts" style="width:100%;height:{self.height}px;'
            f'border:1px solid #ddd" srcdoc="{html.escape(self.page)}">'
            f"{say('Run this cell again to draw the graph.')}</iframe>"
        )


def clipped(text: str, width: int = 22) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def network_view(network: Network, options: dict[str, Any], key: str) -> View:
    network.options = options
    # pyvis's own template loads Bootstrap from the web, and can run tooltips as HTML.
    network.templateEnv.loader = FileSystemLoader(_TEMPLATES)
    network.templateEnv.globals.update(key=key, say=say)
    network.path = "graph.html"
    return View(network.generate_html(), 520)


def tree_view(tree: pd.DataFrame, depth: int = 2, branches: int = 5, glosses: bool = False) -> View:
    """The top of a `categories` table: `depth` levels, and each node's largest `branches`.

    With `glosses`, the sample's names get their English.
    """
    parents = tree.dropna(subset="parent").set_index("id")["parent"].to_dict()
    sizes = Counter(above for page in tree["id"] for above in ancestors(parents, page))
    labels = {
        page: f"{clipped(label)} {gloss(label) * glosses}".strip()
        for page, label in zip(tree["id"], tree["label"], strict=True)
    }
    network = Network(directed=True)

    def add(pages: list[str], parent: str | None, level: int) -> None:
        ranked = sorted(pages, key=lambda page: -sizes[page])
        shown = branches if level < depth else 3
        nodes = [(page, labels[page], COLOURS[level]) for page in ranked[:shown]]
        if hidden := len(ranked[shown:]):
            nodes.append((f"below {parent}", say("{count} more", count=hidden), GREY))
        for page, label, colour in nodes:
            text = f"{label} ({sizes[page]})" if sizes[page] else label
            look = {"border": colour, "background": "white"}
            network.add_node(page, text, "box", look, title=page, level=level, borderWidth=2)
            if parent is not None:
                network.add_edge(parent, page, color="#bbbbbb")
            if sizes[page] and level < depth:
                add(tree["id"][tree["parent"] == page].tolist(), page, level + 1)

    add(tree["id"][tree["parent"].isna()].tolist(), None, 0)
    layout = {
        "direction": "LR",
        "sortMethod": "directed",
        "nodeSpacing": 34,
        "levelSeparation": 300,
    }
    key = say("Each level has a colour. A number counts the pages below. Grey: pages not drawn.")
    options = {"layout": {"hierarchical": layout}, "physics": {"enabled": False}}
    return network_view(network, options, key)


def link_view(
    links: Any,
    scores: np.ndarray,
    labels: Sequence[str],
    marked: Container[int],
    most: int = 16,
    meaning: str = "marked",
) -> View:
    """The `most` best pages and a few `marked` ones, in blue, sized by score.

    `meaning` names them in the key. Menus make cliques, so each page shows only three of its links.
    """
    ranked = np.argsort(-scores, kind="stable")
    shown = np.append(ranked[:most], [page for page in ranked[most:] if page in marked][:8]).astype(
        int
    )
    network = Network(directed=True)
    for page in shown.tolist():
        size = 5 + 28 * float(np.sqrt(scores[page] / (scores.max() or 1)))
        label = clipped(labels[page], 16) or " "
        colour = COLOURS[0] if page in marked else COLOURS[4]
        network.add_node(
            page, label, color=colour, size=size, title=f"{labels[page]}\n{scores[page]:.4f}"
        )
    for source, row in enumerate(links[shown][:, shown].toarray()):
        following = np.roll(shown, -source)[np.roll(row, -source) > 0]
        for target in following[:3].tolist():
            network.add_edge(int(shown[source]), target)
    options = {
        "layout": {"randomSeed": 0},
        "nodes": {"font": {"size": 18, "strokeWidth": 4}},
        "edges": {"color": "#bbbbbb", "smooth": False, "arrows": {"to": {"scaleFactor": 0.4}}},
        "physics": {
            "solver": "repulsion",
            "repulsion": {"nodeDistance": 150, "springConstant": 0.005},
        },
    }
    key = f"Blue: {meaning}. Orange: the rest. A larger page has a higher score."
    return network_view(network, options, key)
