"""The lesson's demonstration: the rounds of the paper's worked example."""

from lab.display.demo import Demo, parts, slider, tick_box
from lab.display.style import GREY
from lab.language import say
from lab.methods.hierarchy import reduce_links
from lab.pages.site import Site
from lab.papers.common.drawing import BLUE, RED, draw_site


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
        tree = draw_site(say("The hierarchy so far"), site, kept, {})
        if not ahead:
            stalled, finished = say("Stuck: nothing links to a seed"), say("Every link is used")
            return draw_site(stalled if result.remaining else finished, site, links, {}) + tree
        now = ahead[0]
        fills = (
            dict.fromkeys(now.shared, "#dddddd")
            | dict.fromkeys(now.children, "#a8e0cd")
            | {now.parent: "#a6d3f0"}
        )
        key = say("Ringed: seed. Blue: parent. Green: member. Grey: shared. Dashed: deleted links.")
        links |= dict.fromkeys(now.deleted, RED)
        title = say("Round {round}", round=round)
        return draw_site(title, site, links, fills, now.seeds) + tree + parts.note(key)

    return Demo(draw, round=slider(1, 1, 5), repair=tick_box(False))
