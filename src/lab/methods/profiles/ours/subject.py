"""List whom a page may be about: nobody, someone unnamed, or any name that it introduces.

A fact is a word that says something of a person, such as 教授 (professor) or 毕业于 (graduated
from). A page's opening runs from its start to a little after its first fact. The subject is looked
for there, and a name is the likelier for having facts soon after it.
"""

import re
from bisect import bisect, bisect_left
from collections import defaultdict

from lab.methods.profiles.fields import Field
from lab.methods.profiles.ours.candidates import Candidate, threshold_cues, true_cues
from lab.methods.profiles.ours.cleaning import TEXT_START, CleanPage
from lab.methods.profiles.ours.name_mentions import names_at
from lab.methods.profiles.ours.patterns.names import BEFORE_NAME
from lab.methods.profiles.ours.patterns.pages import (
    CLOSING_LINE,
    EVENT,
    FACT,
    HEADLINE,
    HOME_PAGE,
    LONG_TITLE_PART,
    NOTICE_HEADING,
    NOTICE_WORD,
    ORGANISATION_WORD,
    RANK_OR_ROLE,
    STORY_WORD,
)

UNNAMED = Field("", "", 0)  # the subject of a page that is about a person but does not name them
MAX_NAMES = 40  # the search for names stops once it has more than this

# Distances and lengths, in characters.
NEAR = 200  # between a name and the facts that vouch for it
OPENING = 1000  # a subject is introduced no further than this after the first fact
# The wording around the first fact shows whether it is said of a person at all.
BEFORE_FIRST_FACT = 60
AFTER_FIRST_FACT = 30
MAX_LIST_HEADING = 20  # a line this long is not the heading of the links below it

_CARD_LABELS = ("姓名", "职称", "职务")  # name, rank and post: each person's card has them once
_WEAK_FACTS = ("@", "从事")  # a firm, too, has an address and is "engaged in" something


class _Opening:
    """Where a page's opening ends, and the facts that are in it or near its end."""

    def __init__(self, text: str, first_fact: re.Match[str]) -> None:
        self.first_fact = first_fact
        self.end = first_fact.start() + OPENING
        self.facts = list(FACT.finditer(text, first_fact.start(), self.end + NEAR))
        self.fact_starts = [fact.start() for fact in self.facts]

    def n_facts_before(self, position: int) -> int:
        return bisect_left(self.fact_starts, position)

    def n_kinds_of_fact_after(self, position: int) -> int:
        """How many kinds of fact start at this position, or at most `NEAR` after it."""
        first = self.n_facts_before(position)
        last = bisect(self.fact_starts, position + NEAR)
        return len({fact.lastgroup for fact in self.facts[first:last]})


def subject_candidates(page: CleanPage) -> list[Candidate]:
    """The candidates for a page's subject: nobody, then `UNNAMED`, then the names in their order.

    Nobody's field is None. It is the only candidate if the page states no fact at all.
    """
    first_fact = FACT.search(page.text)
    if not first_fact:
        return [Candidate(None, [])]
    opening = _Opening(page.text, first_fact)
    names, n_people = _name_candidates(page, opening)

    nobody_cues = _title_cues(page.title, names) + _not_a_profile_cues(page, opening, n_people)
    nobody = Candidate(None, _prefixed("nobody", nobody_cues))
    unnamed = Candidate(UNNAMED, _prefixed("unnamed", _unnamed_cues(page, opening)))
    return [nobody, unnamed, *names]


def _prefixed(prefix: str, cues: list[str]) -> list[str]:
    """Keep one candidate's cues apart from the others'. The prefix alone is its intercept."""
    return [prefix, *(f"{prefix}: {cue}" for cue in cues)]


def _name_candidates(page: CleanPage, opening: _Opening) -> tuple[list[Candidate], int]:
    """The names in the opening, and the size of the largest group that is introduced alike.

    "王强，教授" and "李敏，讲师" are a group of two, as a rank follows each name. A list of staff
    has a large group, and a profile has none.
    """
    candidates = []
    introduced_alike: defaultdict[str, set[str]] = defaultdict(set)
    closing = CLOSING_LINE.search(page.text, opening.first_fact.end(), opening.end)
    for start, lead in _name_starts(page, opening.end):
        n_kinds_of_fact = opening.n_kinds_of_fact_after(start)
        if n_kinds_of_fact == 0 and start != TEXT_START:
            continue
        # People who come after the subject and a closing line, such as their team, make no list.
        is_aside = closing and closing.start() < start and len(introduced_alike) > 0
        for name in names_at(page, start, lead):
            cues = name.cues + _position_cues(page.text, opening, start, n_kinds_of_fact)
            candidates.append(Candidate(name.field, cues))
            if "introduced" in cues and not is_aside:
                introduced_alike[name.followed_by].add(person_key(name.field))
        if len(candidates) > MAX_NAMES:
            break
    n_people = max(map(len, introduced_alike.values()), default=0)
    return candidates, n_people


def person_key(name: Field) -> str:
    """A name's first two characters, by which 沈砚 and 沈砚舟 count as one person."""
    return name.value[:2]


def _name_starts(page: CleanPage, end: int) -> list[tuple[int, str]]:
    """Each position at which a name may start, in order, with its lead: what it comes after."""
    leads = {}
    for match in BEFORE_NAME.finditer(page.text, 0, end):
        leads[match.end()] = match.lastgroup or "heading"
    leads[TEXT_START] = "start"
    for start in page.labels.value_starts("name"):
        leads[start] = "label"
    return sorted(leads.items())


def _position_cues(text: str, opening: _Opening, start: int, n_kinds_of_fact: int) -> list[str]:
    """Cues for where a name stands among the page's facts and sentences."""
    n_facts_before = opening.n_facts_before(start)
    to_next_fact = opening.fact_starts[n_facts_before] - start if n_kinds_of_fact else NEAR
    return [
        *threshold_cues("kinds of fact after", n_kinds_of_fact, 2, 3),
        *threshold_cues("next fact", to_next_fact, 10, 30, 80),
        *threshold_cues("facts before", n_facts_before, 2, 8),
        *threshold_cues("sentences before", text.count("。", 0, start), 1, 3),
    ]


def _title_cues(title: str, names: list[Candidate]) -> list[str]:
    """Signs in its title that a page is a notice, a story or a home page."""
    names_a_person = any("titled" in name.cues and "length 4" not in name.cues for name in names)
    return true_cues(
        event_in_title=EVENT.search(title),
        headline=HEADLINE.search(title) or (not names_a_person and LONG_TITLE_PART.search(title)),
        home=not names_a_person and HOME_PAGE.search(title),
    )


def _not_a_profile_cues(page: CleanPage, opening: _Opening, n_people: int) -> list[str]:
    """Signs in its text that a page is a notice, a story, a list or an organisation's."""
    text = page.text
    first_fact = opening.first_fact
    window_start = first_fact.start() - BEFORE_FIRST_FACT
    window_end = first_fact.end() + AFTER_FIRST_FACT
    first_fact_line = text.rfind("\n", 0, first_fact.start()) + 1
    cues = true_cues(
        notice_heading=(
            NOTICE_HEADING.match(text, TEXT_START) or NOTICE_HEADING.match(text, first_fact_line)
        ),
        organisation=ORGANISATION_WORD.search(text, window_start, window_end),
        no_career=all(fact[0] in _WEAK_FACTS for fact in opening.facts),
        story_first=STORY_WORD.search(text, 0, window_end),
    )

    notice_words = set(NOTICE_WORD.findall(text, window_start, first_fact.end() + NEAR))
    list_headings = [line for line in page.lines_above_links if len(line) < MAX_LIST_HEADING]
    ranks_above_links = set(RANK_OR_ROLE.findall("\n".join(list_headings)))
    story_words = set(STORY_WORD.findall(text, 0, opening.end))
    n_cards = max(text.count(label, 0, opening.end) for label in _CARD_LABELS)
    return [
        *cues,
        *threshold_cues("notice words", len(notice_words), 2, 3),
        *threshold_cues("ranks above links", len(ranks_above_links), 1, 2),
        *threshold_cues("people", n_people, 2, 3, 5),
        *threshold_cues("story words", len(story_words), 1, 2, 4),
        *threshold_cues("repeated label", n_cards, 2, 3),
    ]


def _unnamed_cues(page: CleanPage, opening: _Opening) -> list[str]:
    """Cues for whether a page describes one person without naming them."""
    first_fact = opening.first_fact
    n_rank_labels = page.text.count("职称", 0, first_fact.end() + NEAR)
    n_kinds_of_fact = opening.n_kinds_of_fact_after(opening.fact_starts[0])
    return [
        *true_cues(titled=page.title),
        *threshold_cues("first fact", first_fact.start(), 15, 50, 200),
        *true_cues(card=n_rank_labels == 1),
        *threshold_cues("kinds of fact", n_kinds_of_fact, 2, 3),
    ]
