"""Find the names that may start at a position in a page, and describe each with cues.

Chinese has no spaces, so a name that is run on to the next word may end anywhere. In 沈砚舟流体力学
each of 沈砚, 沈砚舟 and 沈砚舟流 is a span that might be the name. The words that describe a span:

lead
    What it comes after: the page's "start", a "label" such as 姓名, a "heading", or a group of
    `BEFORE_NAME` ("line", "sentence", "post", "self", "space").
gap
    What parts it from the next word: "none", "line", "space", "list" (the comma 、), "stop" (other
    punctuation) or "alias" (the name in Latin letters).
follower
    What kind of word comes next: a group of `AFTER_NAME` ("personal", "style", "heading", "year",
    "verb", "calling", "employer"), or "other".
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from lab.methods.profiles.fields import Field
from lab.methods.profiles.ours.candidates import true_cues
from lab.methods.profiles.ours.cleaning import CleanPage
from lab.methods.profiles.ours.names import PERSON_TAG, PLACE_TAG
from lab.methods.profiles.ours.patterns.names import (
    AFTER_NAME,
    GENDER_NEXT,
    GIVEN_NAME_LIKE_A_GENDER,
    LABEL_LINE_END,
    NAME,
    NAME_LINE,
    NOT_NAME,
    TRANSLITERATED_NAME,
    name_as_title_part,
)
from lab.text.normalise import unspaced
from lab.text.segment import tag_by_dictionary
from lab.text.surnames import SURNAME

# Lengths and distances, in characters.
MIN_NAME = 2
MAX_NAME = 4  # after a post or "I am"
MAX_NAME_WITHOUT_SURNAME = 3
REPEAT_WINDOW = 200  # on each side of a name, in which a second mention of it counts
LABEL_WINDOW = 8  # before a name, in which the end of a label is looked for
WORD_OVERHANG = 3  # after a span, that the dictionary is shown in case a word runs past its end

_GAPS = {"": "none", "\n": "line", " ": "space", "、": "list"}  # any other is a "stop"
_DICTIONARY_CLASSES = {PERSON_TAG: "name", PLACE_TAG: "place"}  # any other is a "word"


class NameMention(NamedTuple):
    field: Field
    cues: list[str]
    followed_by: str  # the heading after it, such as 职称, or else its follower


@dataclass(slots=True)
class _Span:
    """A run of characters that may be a name, and what stands around it."""

    value: str  # folded, and without spaces
    start: int
    end: int
    surname: re.Match[str] | None
    has_dot: bool  # as a foreign name has: 阿依娜·砚木
    lead: str
    gap: str
    follower: str

    @property
    def is_set_apart(self) -> bool:
        return self.gap != "none"

    @property
    def opens_a_line(self) -> bool:
        return self.lead in ("start", "line")

    @property
    def is_surely_a_name(self) -> bool:
        return self.follower == "personal" or self.lead == "label" or self.has_dot

    @property
    def is_on_a_card(self) -> bool:
        """Whether a rank, a heading or a profession comes next, as on a person's card."""
        return self.follower in ("style", "heading", "calling")

    @property
    def is_in_a_phrase(self) -> bool:
        """Whether it runs on into words that it may itself be a part of."""
        return not self.is_set_apart and self.follower in ("calling", "employer", "other")


def names_at(page: CleanPage, start: int, lead: str) -> Iterator[NameMention]:
    """Yield each name that may start at this position of the cleaned text, the shortest first."""
    text = page.text
    longest = NAME.match(text, start)
    surname = SURNAME.match(text, start)
    if not longest or (lead in ("space", "sentence") and not surname):
        return
    has_dot = "·" in longest[0] or "•" in longest[0]
    first_end = longest.end() if has_dot else start + MIN_NAME
    for end in range(first_end, longest.end() + 1):
        after = AFTER_NAME.match(text, end)
        assert after  # all of its parts are optional
        gap = "alias" if after["alias"] else _GAPS.get(after["gap"][:1], "stop")
        follower = "other" if after.lastgroup == "gap" else str(after.lastgroup)
        span = _Span(unspaced(text[start:end]), start, end, surname, has_dot, lead, gap, follower)
        if not _may_be_a_name(span) or text[end - 1] == " " or NOT_NAME.search(span.value):
            continue
        is_label = not surname and lead != "label" and after["gap"].startswith((":", "："))
        if (is_label and not has_dot) or _stops_inside_a_name(span, page):
            continue
        evidence = page.original[start:end]
        field = Field(unspaced(evidence), evidence, start)
        yield NameMention(field, _cues(span, page), after["heading"] or follower)


def _may_be_a_name(span: _Span) -> bool:
    """Whether its surroundings make a span worth scoring. One without a surname needs more."""
    if span.is_surely_a_name:
        return True
    if span.lead == "post":  # a heading, and not a mention in passing
        is_heading = span.gap == "line" or (span.is_set_apart and span.is_on_a_card)
        return is_heading and len(span.value) <= MAX_NAME
    if span.lead == "self":
        return span.is_set_apart and len(span.value) <= MAX_NAME
    if span.surname:
        return span.is_set_apart or span.follower != "other" or span.lead in ("start", "heading")
    return span.is_set_apart and span.is_on_a_card and len(span.value) <= MAX_NAME_WITHOUT_SURNAME


def _stops_inside_a_name(span: _Span, page: CleanPage) -> bool:
    """Whether the 男 or 女 after a span is the name's last character, and not a gender."""
    is_run_on_to_gender = span.follower == "personal" and page.text[span.end] in "男女"
    if not is_run_on_to_gender or _length(span) != MIN_NAME:
        return False
    longer = page.text[span.start : span.end + 1]
    has_other_gender = page.labels.value_starts("gender") or GENDER_NEXT.match(
        page.text, span.end + 1
    )
    return (
        bool(has_other_gender)
        or longer in page.title
        or GIVEN_NAME_LIKE_A_GENDER.search(longer) is not None
    )


def _cues(span: _Span, page: CleanPage) -> list[str]:
    """All the cues that a span has by itself and by its immediate surroundings."""
    overhang = page.text[span.end : span.end + WORD_OVERHANG] if span.is_in_a_phrase else ""
    word_class, spelling_cues = _look_up(span.value, overhang)
    length = _length(span)
    if _is_transliterated(span, word_class):
        length = "foreign"
        spelling_cues = []
    joining = "run on to" if span.gap in ("none", "list") else "apart from"
    surname_class = span.surname.lastgroup if span.surname else "none"
    return [
        *_context_cues(span, page, word_class, length),
        f"after {span.lead}",
        f"gap {span.gap}",
        f"then {span.follower}",
        f"length {length}",
        *spelling_cues,
        f"{joining} {span.follower}",
        f"surname {surname_class}",
        f"dictionary {word_class}",
    ]


def _length(span: _Span) -> int | str:
    """The number of characters, with a compound surname counted as one; or else "foreign"."""
    if span.has_dot:
        return "foreign"
    if span.surname and span.surname["compound"]:
        return len(span.value) - 1
    return len(span.value)


def _is_transliterated(span: _Span, word_class: str) -> bool:
    if not span.is_set_apart or word_class not in ("name", "unknown"):
        return False
    return TRANSLITERATED_NAME.fullmatch(span.value) is not None


def _context_cues(span: _Span, page: CleanPage, word_class: str, length: int | str) -> list[str]:
    """The cues that combine several signs, or that look at the title and the nearby lines."""
    text = page.text
    is_word = word_class == "word"

    looks_like_a_name = span.surname and length in (2, 3) and not is_word
    opens_a_card = span.opens_a_line and span.is_on_a_card
    is_presented = span.is_surely_a_name or opens_a_card or span.lead == "post"
    opens_with_style = span.opens_a_line and span.is_set_apart and span.follower == "style"

    is_in_title = span.value in unspaced(page.title)
    is_title_part = is_in_title and re.search(name_as_title_part(span.value), page.title)

    window_start = max(0, span.start - REPEAT_WINDOW)
    n_mentions = text.count(text[span.start : span.end], window_start, span.start + REPEAT_WINDOW)

    return true_cues(
        opens_a_biography=span.opens_a_line and span.follower == "personal",
        heads_a_card=opens_with_style and span.surname and length == 2,
        introduced=looks_like_a_name and is_presented and not span.is_in_a_phrase,
        a_word_in_a_phrase=span.is_in_a_phrase and word_class != "unknown",
        a_bare_word=is_word and span.follower == "other",
        repeated=not is_word and n_mentions > 1,
        titled=is_title_part and (not is_word or len(span.value) < 3),
        in_a_headline=is_in_title and not is_title_part,
        below_a_label=(
            span.lead == "line"
            and LABEL_LINE_END.search(text, span.start - LABEL_WINDOW, span.start)
        ),
        above_a_name=span.follower == "other" and NAME_LINE.match(text, span.end),
    )


def _look_up(value: str, overhang: str) -> tuple[str, list[str]]:
    """What the dictionary takes a span for, and cues for how known words lie across it.

    The first is "name", "place", "word" or "unknown". The segmenter guesses at no new words.
    """
    words = tag_by_dictionary(value + overhang)
    first_word, tag = words[0]
    word_class = _DICTIONARY_CLASSES.get(tag[:2], "word") if first_word == value else "unknown"
    word_ends = accumulate(len(word) for word, _ in words)
    cues = true_cues(
        cuts_a_word=len(value) not in word_ends,
        starts_with_a_word=1 < len(first_word) < len(value) and not tag.startswith(PERSON_TAG),
        ends_in_a_word=len(value) > 2 and len(tag_by_dictionary(value[-2:])) == 1,
    )
    return word_class, cues
