"""The lesson's demonstration: the rounds of the paper's worked example."""

from lab.display.demo import Demo, macros, slider, tick_box
from lab.display.style import GREY
from lab.language import say
from lab.methods.hierarchy import reduce_links
from lab.methods.hierarchy.paper import Reduction
from lab.pages.site import Site
from lab.papers.common.drawing import BLUE, RED, draw_site

_PARENT_FILL = "#a6d3f0"  # blue
_MEMBER_FILL = "#a8e0cd"  # green
_SHARED_FILL = "#dddddd"  # grey


def rounds(site: Site) -> Demo:
    """Step through the rounds of Deng, Zheng and Peng's method, beside the hierarchy so far.

    Each round marks its seeds, their parent, the members of their clusters, the pages that the
    members share, and the links that it deletes.

    Parameters
    ----------
    site
        The paper's example of twelve pages, from `lab.papers.site_hierarchy.example`.

    Returns
    -------
    Demo
        A notebook shows it with a slider for the round, and a tick box for the repair that lets the
        method go on where it stalls.

    Examples
    --------
    >>> from lab.display import lessons
    >>> from lab.papers.site_hierarchy import example
    >>> demo = lessons.rounds(example())
    >>> demo.controls["round"].value = 5
    >>> "Stuck: nothing links to a seed" in demo.picture()
    True
    """

    def draw(round: int, repair: bool) -> str:
        reduction = reduce_links(site.outlinks, repair=repair)
        links = dict.fromkeys(_links_before(reduction, round), GREY)
        tree_links = dict.fromkeys(_hierarchy_after(reduction, round), BLUE)
        tree = draw_site(say("The hierarchy so far"), site, tree_links, fills={})

        if round > len(reduction.rounds):
            if reduction.remaining:
                title = say("Stuck: nothing links to a seed")
            else:
                title = say("Every link is used")
            return draw_site(title, site, links, fills={}) + tree

        current = reduction.rounds[round - 1]
        links |= dict.fromkeys(current.deleted, RED)
        fills = dict.fromkeys(current.shared, _SHARED_FILL)
        fills |= dict.fromkeys(current.children, _MEMBER_FILL)
        fills[current.parent] = _PARENT_FILL
        title = say("Round {round}", round=round)
        key = say("Ringed: seed. Blue: parent. Green: member. Grey: shared. Dashed: deleted links.")
        return draw_site(title, site, links, fills, rings=current.seeds) + tree + macros.note(key)

    return Demo(draw, round=slider(1, low=1, high=5), repair=tick_box(False))


def _links_before(reduction: Reduction, number: int) -> list[tuple[str, str]]:
    """Return the links that are left when the round of this number begins. The first is 1."""
    links = list(reduction.remaining)
    for later_round in reduction.rounds[number - 1 :]:
        links.extend(later_round.deleted)
    return links


def _hierarchy_after(reduction: Reduction, number: int) -> list[tuple[str, str]]:
    """Return the (parent, child) pairs made up to this round that are in the final hierarchy."""
    finished = reduction.rounds[:number]
    pairs = [(step.parent, member) for step in finished for member in step.children]
    for step in finished:
        for member, children in step.children.items():
            pairs.extend((member, child) for child in children)
    return [(parent, child) for parent, child in pairs if parent in reduction.parents[child]]
