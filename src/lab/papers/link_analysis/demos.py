"""The lesson's demonstration: PageRank and HITS settling on a small site."""

from itertools import islice

import numpy as np

from lab.display.demo import Demo, parts, slider
from lab.language import say
from lab.methods import link_analysis
from lab.pages.site import Site
from lab.papers.common.drawing import LETTERS, draw_site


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
            graphs.append(
                draw_site(name, site, links, fills, radii=np.maximum(34 * np.sqrt(now), 9))
            )
        ranks = next(islice(link_analysis.pagerank_rounds(matrix, jump), round, None))
        key = say(
            "A larger page has a higher score. G and K have {share:.0%} of the PageRank.",
            share=ranks[LETTERS.index("G")] + ranks[LETTERS.index("K")],
        )
        return graphs[0] + graphs[1] + parts.note(key)

    return Demo(draw, round=slider(3, 0, 30), jump=slider(0.15, 0.05, 0.95, 0.05))
