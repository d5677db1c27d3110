"""Drawing the twelve-page site of Deng, Zheng and Peng (2006), which two lessons use.

This module works out the geometry. The macro `graph` of the template demos.html turns it into SVG.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lab.display.demo import macros
from lab.display.style import COLOURS
from lab.pages.site import Site

LETTERS = "ABCDEFGHIJKL"  # the paper's names for the pages, in the order of `Site.ids`
# Each page's centre, as (x, y) in a picture of 480 by 340. No link passes near a third page, so
# none can be mistaken for another.
CENTRES = np.array(
    [(240, 35), (280, 125), (135, 125), (35, 125), (445, 215), (340, 215),
     (225, 215), (55, 215), (125, 215), (395, 305), (225, 305), (135, 305)]
)  # fmt: skip
BLUE = COLOURS[0]
RED = COLOURS[1]

# An arrow's measures, in the picture's units.
_SIDE_SHIFT = 3  # keeps a link apart from its reverse
_TIP_GAP = 2  # between the tip and the target's circle
_HEAD_LENGTH = 9
_HEAD_SPREAD = 1.3  # half of the head's width, as a multiple of the side shift


class _Node(NamedTuple):
    letter: str
    x: int
    y: int
    radius: float
    fill: str
    ringed: bool


class _Arrow(NamedTuple):
    line: np.ndarray  # x and y of the tail, then of the tip
    head: np.ndarray  # x and y of each of the triangle's three corners
    colour: str
    dashed: bool


def draw_site(
    title: str,
    site: Site,
    links: Mapping[tuple[str, str], str],
    fills: Mapping[str, str],
    rings: Iterable[str] = (),
    radii: ArrayLike = 15,
) -> str:
    """Return HTML that shows the example site as circles and arrows.

    `links` gives the colour of each (source, target) to draw, and a `RED` one is dashed. `fills`
    gives the colour of the pages that are not white, and `rings` lists the pages to ring. `radii`
    is one radius for all the pages, or one for each.
    """
    centre = dict(zip(site.ids, CENTRES, strict=True))
    radius = dict(zip(site.ids, np.broadcast_to(radii, len(CENTRES)), strict=True))
    arrows = [
        _arrow(centre[source], radius[source], centre[target], radius[target], colour)
        for (source, target), colour in links.items()
    ]
    nodes = []
    for letter, page in zip(LETTERS, site.ids, strict=True):
        x, y = centre[page]
        fill = fills.get(page, "white")
        nodes.append(_Node(letter, x, y, round(radius[page], 1), fill, ringed=page in rings))
    return macros.graph(title, nodes, arrows)


def _arrow(
    source: np.ndarray, source_radius: float, target: np.ndarray, target_radius: float, colour: str
) -> _Arrow:
    """Return the arrow from the edge of one circle to the edge of another, given their centres."""
    direction = (target - source) / np.linalg.norm(target - source)
    sideways = _SIDE_SHIFT * np.array([-direction[1], direction[0]])
    tail = source + source_radius * direction + sideways
    tip = target - (target_radius + _TIP_GAP) * direction + sideways
    neck = tip - _HEAD_LENGTH * direction
    corners = [tip, neck + _HEAD_SPREAD * sideways, neck - _HEAD_SPREAD * sideways]
    return _Arrow(
        line=np.concatenate([tail, tip]).round(1),
        head=np.concatenate(corners).round(1),
        colour=colour,
        dashed=colour == RED,
    )
