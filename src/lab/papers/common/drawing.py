"""Drawing the twelve-page site of Deng, Zheng and Peng, which two lessons use."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lab.display.demo import parts
from lab.display.style import COLOURS
from lab.pages.site import Site

LETTERS = "ABCDEFGHIJKL"
# No link passes near a third page, so none can be mistaken for another.
PLACES = np.array(
    [(240, 35), (280, 125), (135, 125), (35, 125), (445, 215), (340, 215),
     (225, 215), (55, 215), (125, 215), (395, 305), (225, 305), (135, 305)]
)  # fmt: skip
BLUE, RED = COLOURS[:2]


def draw_site(
    title: str,
    site: Site,
    links: Mapping[tuple[str, str], str],
    fills: Mapping[str, str],
    rings: Iterable[str] = (),
    radii: Any = 15,
) -> str:
    """The site as SVG. `links` and `fills` give colours, and `rings` the pages to ring."""
    place = dict(zip(site.ids, PLACES, strict=True))
    radius = dict(zip(site.ids, np.broadcast_to(radii, len(PLACES)), strict=True))
    arrows = []
    for (source, target), colour in links.items():
        along = (place[target] - place[source]) / np.linalg.norm(place[target] - place[source])
        aside = 3 * np.array([-along[1], along[0]])  # keeps a link apart from its reverse
        tail = place[source] + radius[source] * along + aside
        tip = place[target] - (radius[target] + 2) * along + aside
        head = (tip, tip - 9 * along + 1.3 * aside, tip - 9 * along - 1.3 * aside)
        arrows.append(
            (np.r_[tail, tip].round(1), np.concatenate(head).round(1), colour, colour == RED)
        )
    nodes = [
        (letter, *place[page], round(radius[page], 1), fills.get(page, "white"), page in rings)
        for letter, page in zip(LETTERS, site.ids, strict=True)
    ]
    return parts.graph(title, nodes, arrows)
