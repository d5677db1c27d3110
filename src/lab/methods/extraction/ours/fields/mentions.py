"""The dates that a page's text shows, less those that are plainly of something else."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lab.methods.extraction.ours.analysis import Analysis
from lab.methods.extraction.ours.features import links, writing
from lab.methods.extraction.ours.fields.links import DOCUMENT
from lab.methods.extraction.ours.lot import Lot
from lab.methods.extraction.ours.parsing.days import YEAR, FoundDay, days_in

Label = Literal["changed", "published", "unspecific"]

_LABELS: dict[Label, re.Pattern[str]] = {  # the first that fits counts
    "changed": re.compile(
        "(?i)更新|修改|[编編][辑輯]于|最[后後]|成文|生效|updat|modif|edit|review"
    ),
    "published": re.compile("(?i)[发發][布佈表稿]|公开日期|posted|publish"),
    "unspecific": re.compile("时间|時間|日期"),
}
_LABEL_LENGTH = 14  # characters before a date
_OTHER_LABEL = re.compile(
    r"(?i)(?:[注註][册冊]|加入|登[录錄]|今天是|截[止至]|有效期|join|regist|deadline)\D{0,6}$"
)
_PLACE_OF_AN_EVENT = re.compile(".{0,30}地 ?[点點] ?[:：]")
_WEEKDAY = re.compile(r"日? ?[(（]?(?:星期|[周週][一二三四五六日1-6]|[农農][历曆])")
_GOES_ON_AS_A_SENTENCE = re.compile(r"[^()（）]*[，。；]|日?[^ ]{0,6}[前止]")
_MAX_BLOCKS = 20  # that are read, the nearest to the headline first
_MAX_LENGTH = 150  # of a longer block, only so much of its end is read
_MIN_DIGITS = 4
_MAX_PART_LENGTH = 7  # as of "2023-03"
_MIN_LIST_LENGTH = 3
_MIN_MENU_LINKS = 3


@dataclass(frozen=True)
class Mention:
    day: str
    block: int
    distance: int  # in blocks below the headline; negative above it
    label: Label | None
    has_a_clock: bool


def mentions(analysis: Analysis) -> Iterator[Mention]:
    """Yield the dates in the blocks nearest the headline, and at the body's end, in order."""
    top = analysis.headline[-1] if analysis.headline else min(analysis.body, default=0) - 1
    numeric = np.flatnonzero(analysis.column(_may_have_a_date))
    nearest = numeric[np.argsort(abs(numeric - top), kind="stable")[:_MAX_BLOCKS]]
    last = max(analysis.body, default=top)
    for block in sorted({*nearest.tolist(), *range(max(last - 1, 0), last + 1)}):
        for found in days_in(_with_its_other_part(analysis.texts, block)):
            before = _text_before(analysis.texts, block, found)
            label = next((name for name, words in _LABELS.items() if words.search(before)), None)
            mention = Mention(found.day, block, block - top, label, ":" in found.after[:9])
            if not _is_of_something_else(analysis, mention, before, found.after):
                yield mention


def _may_have_a_date(lot: Lot) -> np.ndarray:
    is_short = writing.size(lot) < _MAX_LENGTH
    return writing.has_a_date(lot) | (is_short & (writing.counts(lot)["digits"] >= _MIN_DIGITS))


def _with_its_other_part(texts: list[str], block: int) -> str:
    """Some sites set a date's year, or its day, in a box of its own."""
    text = texts[block]
    if len(text) > _MAX_PART_LENGTH:
        return text[-_MAX_LENGTH:]
    if re.fullmatch(YEAR, text):
        return " ".join(texts[block : block + 2])
    if block > 0 and re.fullmatch(r"\d\d?", texts[block - 1]):
        return f"{text}-{texts[block - 1]}"
    return text


def _text_before(texts: list[str], block: int, found: FoundDay) -> str:
    """Return the text in which a date's label may be: its own line's, or the cell's before it."""
    if found.before or block == 0:
        return found.before[-_LABEL_LENGTH:]
    return texts[block - 1][:_LABEL_LENGTH]


def _is_of_something_else(analysis: Analysis, mention: Mention, before: str, after: str) -> bool:
    if _OTHER_LABEL.search(before):
        return True
    if mention.label == "published":
        return False
    next_line = "".join(analysis.texts[mention.block + 1 : mention.block + 2])
    if _PLACE_OF_AN_EVENT.match(after + next_line):
        return True
    if mention.block in analysis.body and _GOES_ON_AS_A_SENTENCE.match(after):
        return True
    if mention.label is not None:
        return False
    is_in_a_file_name = DOCUMENT.search(after) is not None
    return is_in_a_file_name or _is_listed(analysis, mention) or _is_today(analysis, mention, after)


def _is_listed(analysis: Analysis, mention: Mention) -> bool:
    """A date in a list of links is that of the page to which it leads."""
    block = mention.block
    n_twins = analysis.n_alike("twins")[block]
    if analysis.link_share[block] <= links.MAINLY_LINK or n_twins < _MIN_LIST_LENGTH:
        return False
    next_has_a_date = analysis.column(writing.has_a_date)[block + 1 : block + 2].any()
    return mention.distance != 1 or bool(next_has_a_date)  # a byline's items may be links too


def _is_today(analysis: Analysis, mention: Mention, after: str) -> bool:
    """A site's header may show the day on which the page was saved. It is above the menu."""
    if mention.distance >= 0:
        return False
    between = slice(mention.block, mention.block - mention.distance)
    n_links = sum(between.start <= block < between.stop for block, _, _ in analysis.layout.links)
    has_a_weekday = _WEEKDAY.match(after) is not None
    is_in_header = analysis.inside("header")[mention.block] > 0.5
    return n_links >= _MIN_MENU_LINKS and bool(has_a_weekday or is_in_header)
