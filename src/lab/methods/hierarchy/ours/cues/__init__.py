"""Cues: the kinds of evidence that one page is another's parent.

A cue is a function from a `Survey` of the site to its `Evidence`. It only proposes parents, and
`learning` finds out what each feature is worth. The thresholds in these modules were set by hand,
on the sites that `docs/evidence.md` names. A new feature has no weight until `make models` is run.
"""

import re
from collections.abc import Callable

from lab.methods.hierarchy.ours.cues.addresses import url
from lab.methods.hierarchy.ours.cues.evidence import Evidence
from lab.methods.hierarchy.ours.cues.lists import backlinks, listing, siblings
from lab.methods.hierarchy.ours.cues.menus import menu, nesting
from lab.methods.hierarchy.ours.cues.titles import names, order
from lab.methods.hierarchy.ours.survey import Survey

CUES: dict[str, Callable[[Survey], Evidence]] = {
    cue.__name__: cue for cue in (url, listing, siblings, backlinks, menu, nesting, order, names)
}
EXTRA_PAGES = 20  # added to a site's size: on a site of a few pages, any list holds most of them
# Pages that list others by something else than their place in the tree.
_ASIDE = re.compile(
    r"(?<![a-z])(tags?|author|brands?|manufacturers?|archives?|search|sitemap)(?![a-z])", re.I
)


def parent_features(survey: Survey, pairs: list[tuple[str, str]]) -> dict[str, list[float]]:
    """What speaks for or against a parent, whichever cue proposed it.

    Each feature has one value for each of the `pairs` of child and parent.
    """
    aside = {page for page in survey.pages if _ASIDE.search(page)}
    size = len(survey.pages) + EXTRA_PAGES
    return {
        "home": [parent == survey.home for _, parent in pairs],
        "aside": [parent in aside for _, parent in pairs],
        "lists most": [
            0 if parent == survey.home else survey.n_listed[parent] / size for _, parent in pairs
        ],
        "same address shape": [
            survey.shape[child] == survey.shape[parent] and parent not in survey.main_menu
            for child, parent in pairs
        ],
        "in main menu": [
            parent in survey.main_menu and parent not in survey.wider_lists[child]
            for child, parent in pairs
        ],
    }
