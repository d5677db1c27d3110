"""The day of publication is one of the dates that the page shows or declares, or none of them."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from math import log, log1p, sqrt
from typing import get_args

from lab.methods.extraction.ours.analysis import Analysis
from lab.methods.extraction.ours.features import posts, writing
from lab.methods.extraction.ours.features.table import columns_of
from lab.methods.extraction.ours.fields.mentions import Label, Mention, mentions
from lab.methods.extraction.ours.model import linear_score
from lab.methods.extraction.ours.page_in_lot import FRAME
from lab.methods.extraction.ours.parsing.days import days_in
from lab.methods.extraction.ours.parsing.head import DatePlace
from lab.pages.page import Page

Evidence = dict[str, float]

NO_DATE = ""

_DATE_VARIABLE = re.compile(
    r"var (?:(?:create|publish|pub|post)_?(?:[tT]ime|[dD]ate)|ct) ?= ?['\"]"
    r"(?:(?P<seconds>1\d{9})|(?P<date>\d{4}\D[^'\"]{3,20}))['\"]"
)
_CHINA = timezone(timedelta(hours=8))
_ABOVE_PENALTY = 1.5  # a date above the headline counts as this much further away
_BESIDE_HEADLINE = range(-1, 5)  # in blocks below it
_LABEL_REACH = 3 * FRAME  # a table of a document's particulars may be this long
_MIN_HEADLINE_SIZE = 30
_MAX_AGREEING = 3


@dataclass
class Candidate:
    """A day, and all that the page says of it."""

    analysis: Analysis
    places: set[DatePlace] = field(default_factory=set)
    shown: Mention | None = None  # the nearest to the headline
    is_first_below: bool = False
    n_mentions: int = 0
    is_earliest: bool = False


def publication_date(analysis: Analysis) -> str:
    """Return the page's date as YYYY-MM-DD, or "" if it has none."""
    shown = list(mentions(analysis))
    if labelled := _labelled_as_published(shown):
        return labelled
    evidence = evidence_by_day(analysis, shown)
    return max(evidence, key=lambda day: linear_score(analysis.model.date, evidence[day]))


def date_in_scripts(page: Page) -> str:
    """Return the day in a variable such as `publishTime`, from which a dateline is filled."""
    for script in page.dom.tags("script"):
        if match := _DATE_VARIABLE.search(script.text()):
            if match["seconds"]:
                return datetime.fromtimestamp(int(match["seconds"]), _CHINA).date().isoformat()
            return next((found.day for found in days_in(match["date"])), NO_DATE)
    return NO_DATE


def _labelled_as_published(shown: list[Mention]) -> str:
    """A page is believed if, near its headline, it labels just one day as that of publication."""
    near = [mention for mention in shown if abs(mention.distance) <= _LABEL_REACH]
    days = {mention.day for mention in near if mention.label == "published"}
    return days.pop() if len(days) == 1 else NO_DATE


def evidence_by_day(analysis: Analysis, shown: list[Mention]) -> dict[str, Evidence]:
    """Return the features of each candidate day, and lastly of `NO_DATE`."""
    evidence = {}
    for day, candidate in _candidates(analysis, shown).items():
        features = _OF_ANY_DAY + _OF_A_SHOWN_DAY if candidate.shown else _OF_ANY_DAY
        evidence[day] = columns_of(features, candidate)
    return evidence | {NO_DATE: {"no_date": 1.0}}


def _candidates(analysis: Analysis, shown: list[Mention]) -> dict[str, Candidate]:
    nearest_first = sorted(shown, key=_remoteness)
    counts = Counter(declared.day for declared in analysis.head.days)
    counts.update(mention.day for mention in nearest_first)
    candidates = {day: Candidate(analysis, n_mentions=count) for day, count in counts.items()}
    for declared in analysis.head.days:
        candidates[declared.day].places.add(declared.place)

    first_below = next((mention for mention in shown if mention.distance > 0), None)
    for mention in nearest_first:
        if candidates[mention.day].shown is None:
            candidates[mention.day].shown = mention
            candidates[mention.day].is_first_below = mention is first_below

    if of_postings := [day for day, each in candidates.items() if _is_of_a_posting(each)]:
        candidates[min(of_postings)].is_earliest = True
    return candidates


def _remoteness(mention: Mention) -> float:
    return log1p(abs(mention.distance)) * (1 if mention.distance > 0 else _ABOVE_PENALTY)


def _is_of_a_posting(candidate: Candidate) -> bool:
    if candidate.places & {"published", "address"}:
        return True
    shown = candidate.shown
    return shown is not None and (shown.has_a_clock or shown.label == "published")


# The features of any day


def declared_as(candidate: Candidate) -> Evidence:
    return {place: place in candidate.places for place in get_args(DatePlace)}


def agreeing_mentions(candidate: Candidate) -> float:
    return sqrt(min(candidate.n_mentions - 1, _MAX_AGREEING))


def is_earliest_posting(candidate: Candidate) -> bool:
    """Later ones are those of replies and edits."""
    return candidate.is_earliest


# The features of a day that the text shows


def _shown(candidate: Candidate) -> Mention:
    assert candidate.shown is not None
    return candidate.shown


def is_shown(candidate: Candidate) -> bool:
    return True


def blocks_below_headline(candidate: Candidate) -> float:
    return log1p(max(_shown(candidate).distance, 0)) / 2


def blocks_above_headline(candidate: Candidate) -> float:
    return log1p(max(-_shown(candidate).distance, 0)) / 2


def is_beside_headline(candidate: Candidate) -> bool:
    return _shown(candidate).distance in _BESIDE_HEADLINE


def is_first_below_headline(candidate: Candidate) -> bool:
    return candidate.is_first_below


def is_just_below_body(candidate: Candidate) -> bool:
    body = candidate.analysis.body
    return bool(body) and 0 <= _shown(candidate).block - body[-1] <= FRAME


def probability_of_body(candidate: Candidate) -> float:
    return float(candidate.analysis.probability[_shown(candidate).block])


def has_a_clock(candidate: Candidate) -> bool:
    return _shown(candidate).has_a_clock


def labelled(candidate: Candidate) -> Evidence:
    return {label: _shown(candidate).label == label for label in get_args(Label)}


def is_in_a_long_link(candidate: Candidate) -> float:
    """Such a link leads to another article, whose date this is."""
    block = _shown(candidate).block
    if candidate.analysis.size[block] <= _MIN_HEADLINE_SIZE:
        return 0
    return float(candidate.analysis.link_share[block])


def twins(candidate: Candidate) -> float:
    return log(candidate.analysis.n_alike()[_shown(candidate).block]) / 3


def block(candidate: Candidate) -> Evidence:
    """Some of the features by which the body is chosen."""
    analysis = candidate.analysis
    number = _shown(candidate).block
    features = [writing.log_size, posts.in_a_card, posts.in_a_post]
    return {feature.__name__: float(analysis.column(feature)[number]) for feature in features}


def inside(candidate: Candidate) -> Evidence:
    number = _shown(candidate).block
    hints = ["byline", "header", "comment", "footer", "aside", "hidden"]
    return {hint: float(candidate.analysis.inside(hint)[number]) for hint in hints}


DateFeature = Callable[[Candidate], float | Evidence]
_OF_ANY_DAY: list[DateFeature] = [declared_as, agreeing_mentions, is_earliest_posting]
_OF_A_SHOWN_DAY: list[DateFeature] = [
    is_shown,
    blocks_below_headline,
    blocks_above_headline,
    is_beside_headline,
    is_first_below_headline,
    is_just_below_body,
    probability_of_body,
    has_a_clock,
    labelled,
    is_in_a_long_link,
    twins,
    block,
    inside,
]
