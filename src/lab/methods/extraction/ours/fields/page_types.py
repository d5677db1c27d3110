"""Whether a page tells something, lists other pages, or mainly shows pictures."""

import re
from typing import Literal

from lab.methods.extraction.ours.analysis import Analysis
from lab.methods.extraction.ours.features.links import MAINLY_LINK
from lab.methods.extraction.ours.fields.hubs import (
    HubSigns,
    has_its_own_price,
    hub_evidence,
    is_a_short_list,
    own_size,
)
from lab.methods.extraction.ours.fields.pictures import is_large
from lab.methods.extraction.ours.model import linear_score
from lab.methods.extraction.ours.parsing.layout import Picture
from lab.methods.extraction.ours.parsing.titles import parts_of

PageType = Literal["topic", "hub", "picture"]

_SEARCH_RESULTS = re.compile(r"搜索结果|搜尋結果|检索结果|[Ss]earch [Rr]esults")
_SURE = 0.9
# Sizes in letters
_LONG_BODY = 1000  # with so much that is surely its own, a page is no hub
_CAPTION = 80  # the most that a picture page tells for each large picture


def page_type(analysis: Analysis, pictures: list[Picture]) -> PageType:
    """Return the type of a page whose body has these pictures."""
    if analysis.texts and _is_hub(analysis):
        return "hub"
    is_unlinked = analysis.link_share <= MAINLY_LINK
    told = (analysis.size * is_unlinked)[analysis.body].sum()
    return "picture" if told < _CAPTION * sum(map(is_large, pictures)) else "topic"


def _is_hub(analysis: Analysis) -> bool:
    # Search results can quote at such length that only the title gives them away.
    if any(map(_SEARCH_RESULTS.fullmatch, parts_of(analysis.head.title))):
        return True
    if own_size(analysis)[analysis.probability > _SURE].sum() > _LONG_BODY:
        return False
    if has_its_own_price(analysis):
        return False
    signs = HubSigns(analysis)
    if is_a_short_list(signs):
        return True
    evidence = hub_evidence(signs)
    if evidence["has_a_dateline"] and not evidence["has_words:turns_pages"]:
        return False
    return bool(linear_score(analysis.model.hub, evidence) > 0)
