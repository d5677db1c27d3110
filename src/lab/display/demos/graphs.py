"""Two demonstrations on the twelve-page site of Deng, Zheng and Peng."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from lab.display.demos.demo import Demo, parts, slider, tick_box
from lab.display.style import COLOURS, GREY
from lab.language import say
from lab.methods import link_analysis
from lab.methods.hierarchy import reduce_links
from lab.pages.site import Site

LETTERS = "ABCDEFGHIJKL"
# No link passes near a third page, so none can be mistaken for another.
PLACES = np.array(
    [(240, 35), (280, 125), (135, 125), (35, 125), (445, 215), (340, 215),
     (225, 215), (55, 215), (125, 215), (395, 305), (225, 305), (135, 305)]
)  # fmt: skip
BLUE, RED = COLOURS[:2]


def _graph(
    title: str,
    site: Site,
    links: Mapping[tuple[str, str], str],
    fills: Mapping[str, str],
    rings: Iterable[str] = (),
    radii: Any = 15,
) -> str:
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


def rounds(site: Site) -> Demo:
    """Step through the rounds, with the seeds, the parent and the deleted links marked."""

    def draw(round: int, repair: bool) -> str:
        result = reduce_links(site.outlinks, repair=repair)
        ahead, done = result.rounds[round - 1 :], result.rounds[:round]
        links = dict.fromkeys(
            [*result.remaining, *(link for r in ahead for link in r.deleted)], GREY
        )
        used = {(r.parent, member): BLUE for r in done for member in r.children}
        used |= {(m, child): BLUE for r in done for m in r.children for child in r.children[m]}
        kept = {link: BLUE for link in used if link[0] in result.parents[link[1]]}
        tree = _graph(say("The hierarchy so far"), site, kept, {})
        if not ahead:
            stalled, finished = say("Stuck: nothing links to a seed"), say("Every link is used")
            return _graph(stalled if result.remaining else finished, site, links, {}) + tree
        now = ahead[0]
        fills = (
            dict.fromkeys(now.shared, "#dddddd")
            | dict.fromkeys(now.children, "#a8e0cd")
            | {now.parent: "#a6d3f0"}
        )
        key = say("Ringed: seed. Blue: parent. Green: member. Grey: shared. Dashed: deleted links.")
        links |= dict.fromkeys(now.deleted, RED)
        title = say("Round {round}", round=round)
        return _graph(title, site, links, fills, now.seeds) + tree + parts.note(key)

    return Demo(draw, round=slider(1, 1, 5), repair=tick_box(False))


def convergence(site: Site) -> Demo:
    """Watch PageRank and HITS settle. A page's area follows its score."""
    matrix = np.array(
        [[target in site.outlinks[source] for target in site.ids] for source in site.ids]
    )
    links = {(source, target): "#bbbbbb" for source in site.ids for target in site.outlinks[source]}

    def draw(round: int, jump: float) -> str:
        histories = {
            "PageRank": link_analysis.pagerank_rounds(matrix, jump),
            say("HITS authority"): (scores[0] for scores in link_analysis.hits_rounds(matrix)),
        }
        graphs = []
        for name, history in histories.items():
            scores = [s / np.linalg.norm(s) for s in islice(history, round + 1)]
            now = scores[-1]
            if round:
                moved = np.linalg.norm(now - scores[-2])
                name = say("{method}: moved by {moved:.4f}", method=name, moved=moved)
            fills = dict.fromkeys(site.ids, "#a6d3f0")
            graphs.append(_graph(name, site, links, fills, radii=np.maximum(34 * np.sqrt(now), 9)))
        ranks = next(islice(link_analysis.pagerank_rounds(matrix, jump), round, None))
        key = say(
            "A larger page has a higher score. G and K have {share:.0%} of the PageRank.",
            share=ranks[LETTERS.index("G")] + ranks[LETTERS.index("K")],
        )
        return graphs[0] + graphs[1] + parts.note(key)

    return Demo(draw, round=slider(3, 0, 30), jump=slider(0.15, 0.05, 0.95, 0.05))
