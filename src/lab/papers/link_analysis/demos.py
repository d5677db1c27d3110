"""The lesson's demonstration: PageRank and HITS settling on a small site."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from lab.display.demo import Demo, macros, slider
from lab.language import say
from lab.methods import link_analysis
from lab.pages.site import Site
from lab.papers.common.drawing import LETTERS, draw_site

LINK_COLOUR = "#bbbbbb"
PAGE_COLOUR = "#a6d3f0"
MAX_RADIUS = 34  # of a page whose score, at unit length, is 1
MIN_RADIUS = 9


def convergence(site: Site) -> Demo:
    """Show PageRank and HITS settling, with sliders for the round and the probability of a jump.

    A page's area follows its score.

    Parameters
    ----------
    site
        A site of twelve pages, which are drawn as A to L.

    Returns
    -------
    Demo
        A notebook shows it when it is a cell's last value.

    Examples
    --------
    In a ring every page has the same rank, so any two have a sixth of it.

    >>> from lab.display import lessons
    >>> ring = {f"{n}.html": f'<a href="{(n + 1) % 12}.html">next</a>' for n in range(12)}
    >>> demo = lessons.convergence(lab.Site(ring, "0.html"))
    >>> "G and K have 17% of the PageRank" in demo.picture()
    True
    """
    links = np.array(
        [[target in site.outlinks[source] for target in site.ids] for source in site.ids]
    )

    def draw(round: int, jump: float) -> str:
        ranks = _up_to_round(link_analysis.pagerank_rounds(links, jump), round)
        hits_scores = _up_to_round(link_analysis.hits_rounds(links), round)
        authorities = [authority for authority, _ in hits_scores]
        pagerank_graph = _draw_last_round(site, "PageRank", ranks)
        hits_graph = _draw_last_round(site, say("HITS authority"), authorities)

        rank = ranks[-1]
        # G and K link only to each other, so they are a sink in which PageRank gathers.
        key = say(
            "A larger page has a higher score. G and K have {share:.0%} of the PageRank.",
            share=rank[LETTERS.index("G")] + rank[LETTERS.index("K")],
        )
        return pagerank_graph + hits_graph + macros.note(key)

    return Demo(
        draw,
        round=slider(3, low=0, high=30),
        jump=slider(0.15, low=0.05, high=0.95, step=0.05),
    )


def _up_to_round(rounds: Iterator[np.ndarray], last_round: int) -> list[np.ndarray]:
    """The starting scores, and those after each round up to `last_round`."""
    return list(islice(rounds, last_round + 1))


def _draw_last_round(site: Site, method: str, history: list[np.ndarray]) -> str:
    """The site as SVG, sized by the last scores. Its title says how far that round moved them."""
    unit_scores = [scores / np.linalg.norm(scores) for scores in history]
    title = method
    if len(history) > 1:
        moved = np.linalg.norm(unit_scores[-1] - unit_scores[-2])
        title = say("{method}: moved by {moved:.4f}", method=method, moved=moved)

    link_colours = {
        (source, target): LINK_COLOUR for source in site.ids for target in site.outlinks[source]
    }
    page_colours = dict.fromkeys(site.ids, PAGE_COLOUR)
    radii = np.maximum(MAX_RADIUS * np.sqrt(unit_scores[-1]), MIN_RADIUS)
    return draw_site(title, site, link_colours, page_colours, radii=radii)
