"""List the candidates for each of a person's fields, with the cues that tell them apart.

Only the subject's passage is read. It runs from just above their name to the footer, or to where
the next person is introduced. A mention is one place in it that gives a value for a field.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from lab.methods.profiles.fields import Field
from lab.methods.profiles.ours.candidates import Candidate, threshold_cues, true_cues
from lab.methods.profiles.ours.cleaning import BLANK, CleanPage
from lab.methods.profiles.ours.patterns.fields import (
    AFTER_VALUE,
    CLAUSE_WORD,
    LABELLED_VALUE,
    RUN_ON_WORD,
    VALUE_IN_PROSE,
    WRITE_TO_ME,
    YEAR,
)
from lab.methods.profiles.ours.patterns.pages import CLOSING_LINE
from lab.methods.profiles.ours.subject import person_key
from lab.methods.profiles.ours.values import field_from_match

MAX_MENTIONS = 12  # that are taken from each pattern

# Distances, in characters.
ABOVE_NAME = 150  # a card may give other cells before the name
MAX_CLAUSE = 60  # how far back the clause before a value is read
BESIDE_NAME = 7  # a value is beside the name if so many characters before it hold the name
NEXT_IN_LIST = 3  # a rank that starts less than this after another is the next in a list
# How far after the name prose is searched for the fields that open a biography.
MAX_DISTANCE = {"gender": 1000, "birth": 1000, "birthplace": 1000}

# Some candidates outrank the others of their field, by its definition. Of degrees and of roles, the
# highest counts.
PRIORITY_OF_VALUE = {"硕士": 1, "博士": 2, "硕士生导师": 1, "博士生导师": 2}
PRIORITY_CUES = {
    "title labelled",  # a labelled rank, before one in prose
    "born",  # where someone was born, before their native place
    "research labelled",  # what someone is said to work on, before topics mentioned in passing
    "research way 0",  # likewise, by the first of the patterns in VALUE_IN_PROSE["research"]
}
# A rank's seniority is that of the first of these words that it holds, so the order matters.
_SENIORITY = {
    "级高": 4,  # 教授级高级工程师, a senior engineer of a professor's rank
    "正高": 4,  # 正高级工程师, the same
    "助教": 0,  # a teaching assistant
    "助理": 1,  # 助理研究员, an assistant researcher
    "副": 3,  # 副教授, an associate professor
    "高": 2,  # 高级工程师, a senior engineer
    "主任": 4,  # 主任医师, a chief physician
    "师": 1,  # 讲师, a lecturer
}
_TOP_SENIORITY = 4  # full professors and their like hold none of the words

Mentions = dict[Field, list[str]]  # each with cues for its kind, and for the ways it was found


@dataclass(frozen=True)
class Passage:
    """The span of a cleaned page that is about its subject, and the name that introduces it."""

    page: CleanPage
    name: Field
    start: int
    end: int


def find_passage(page: CleanPage, subject: Field, subjects: list[Candidate]) -> Passage:
    """The passage about `subject`, given all the candidates for the page's subject."""
    name = subject
    boundaries = []  # where another biography begins, before or after this one, or the text ends
    if subject.value:
        name = _introduction_of(subject, subjects)
        boundaries = _other_biographies(subject, subjects)
    closing = CLOSING_LINE.search(page.text, name.end)
    boundaries.append(closing.start() + 1 if closing else len(page.text))

    follows_someone_else = min(boundaries) < name.start
    start = name.start if follows_someone_else else max(0, name.start - ABOVE_NAME)
    end = min(position for position in boundaries if position > name.start)
    return Passage(page, name, start, end)


def _introduction_of(subject: Field, subjects: list[Candidate]) -> Field:
    """The first mention of the subject's name that is not a side menu's."""
    for name, cues, _ in subjects:
        if name and name.value == subject.value:
            # In a menu, a name has 80 characters or more before the next fact, or a name below it.
            may_be_in_menu = "next fact 80" in cues or "above a name" in cues
            if not may_be_in_menu:
                return name
    return subject


def _other_biographies(subject: Field, subjects: list[Candidate]) -> list[int]:
    """The positions at which other people are introduced with their gender, birth or the like."""
    starts = []
    for name, cues, _ in subjects:
        opens_a_biography = "introduced" in cues and "then personal" in cues
        if name and opens_a_biography and person_key(name) != person_key(subject):
            starts.append(name.start)
    return starts


def field_candidates(passage: Passage, field: str) -> list[Candidate]:
    """The candidates for one field: first no answer, and then each mention in the page's order."""
    mentions = _find_mentions(passage, field)
    in_order = sorted(mentions, key=lambda mention: mention.start)
    candidates: list[Candidate] = []
    for mention in in_order:
        has_priority_cue = not PRIORITY_CUES.isdisjoint(mentions[mention])
        priority = PRIORITY_OF_VALUE.get(mention.value, int(has_priority_cue))
        n_earlier_rivals = sum(earlier.priority >= priority for earlier in candidates)
        cues = mentions[mention] + _context_cues(passage, mention)
        cues += true_cues(a_cell=f"{field} labelled" in cues and "a line to itself" in cues)
        cues += threshold_cues("order", n_earlier_rivals, 1, 2, 4)
        candidates.append(Candidate(mention, cues, priority))
    if field == "title":
        _add_career_cues(passage, in_order, candidates)
    return [Candidate(None, []), *candidates]


def _find_mentions(passage: Passage, field: str) -> Mentions:
    mentions: Mentions = {}
    kinds = ("born", "native") if field == "birthplace" else (field,)
    for kind in kinds:
        for way, matches in _searches(passage, field, kind):
            values = (field_from_match(kind, match, passage.page.original) for match in matches)
            first_values = islice(filter(None, values), MAX_MENTIONS)
            for value in dict.fromkeys(first_values):
                mentions.setdefault(value, [kind]).append(way)
    if field == "email":
        mentions |= _emails_in_links(passage)
    if field == "gender":
        mentions = {
            mention: cues
            for mention, cues in mentions.items()
            if "gender labelled" in cues or not _ends_a_word(passage, mention)
        }
    return mentions


def _ends_a_word(passage: Passage, gender: Field) -> bool:
    """Whether 男 or 女 only ends a word or a name, as in 子女 and 顾亚男."""
    before = passage.page.original[max(0, gender.start - BESIDE_NAME) : gender.start]
    follows_the_name = bool(passage.name.value) and before.endswith(passage.name.evidence)
    return not follows_the_name and RUN_ON_WORD.search(before) is not None


def _searches(
    passage: Passage, field: str, kind: str
) -> Iterator[tuple[str, Iterable[re.Match[str] | None]]]:
    """Yield each way of finding a kind of value: the name of its cue, and its matches."""
    text = passage.page.text
    starts = passage.page.labels.value_starts(kind)
    in_passage = [start for start in starts if passage.start <= start < passage.end]
    yield f"{kind} labelled", (LABELLED_VALUE[kind].match(text, start) for start in in_passage)

    end = passage.end
    if field in MAX_DISTANCE:
        end = min(end, passage.name.end + MAX_DISTANCE[field])
    for number, pattern in enumerate(VALUE_IN_PROSE[kind]):
        yield f"{kind} way {number}", pattern.finditer(text, passage.start, end)


def _emails_in_links(passage: Passage) -> Mentions:
    """The addresses that only a link holds. The link's text is their evidence."""
    page = passage.page
    labelled_starts = set(page.labels.value_starts("email"))
    mentions = {}
    for link_text, address in islice(page.hidden_emails.items(), MAX_MENTIONS):
        for link in islice(re.finditer(re.escape(link_text), page.original), MAX_MENTIONS):
            start = link.start()
            if not passage.start <= start < passage.end or page.text[start] == BLANK:
                continue
            if start in labelled_starts or WRITE_TO_ME.fullmatch(link_text):
                mentions[Field(address, link_text, start)] = ["email", "email labelled"]
    return mentions


def _clause_before(passage: Passage, mention: Field) -> str:
    """The text before a mention, back to the start of its sentence or line."""
    start = max(passage.start, mention.start - MAX_CLAUSE)
    return re.split("[。；;\n]", passage.page.text[start : mention.start])[-1]


def _context_cues(passage: Passage, mention: Field) -> list[str]:
    """Cues for where a mention stands, and for the words before and after it."""
    text = passage.page.text
    name = passage.name
    just_before = text[max(0, mention.start - BESIDE_NAME) : mention.start]
    cues = true_cues(
        before_the_name=mention.start < name.end,
        beside_the_name=name.value and name.value in just_before,
        a_line_to_itself=text[mention.start - 1] == text[mention.end] == "\n",
    )
    cues += threshold_cues("distance", abs(mention.start - name.end), 12, 30, 100, 400, 1500)
    cues += threshold_cues("length", len(mention.value), 3, 5)

    clause = _clause_before(passage, mention)
    word_kinds = [match.lastgroup for match in CLAUSE_WORD.finditer(clause)]
    cues += [f"clause {kind}" for kind in dict.fromkeys(word_kinds)]
    if word_kinds:
        cues.append(f"clause ends {word_kinds[-1]}")

    after = AFTER_VALUE.match(text, mention.end)
    cues.append(f"then {after.lastgroup}" if after else "then a stop")
    return cues


def _add_career_cues(passage: Passage, ranks: list[Field], candidates: list[Candidate]) -> None:
    """Give each rank's candidate cues that set it beside the other ranks, by seniority and year.

    Careers are told in any order, so a rank's position does not show whether it is the present one.
    """
    seniority = {rank: _seniority(rank.value) for rank in ranks}
    years = [max(YEAR.findall(_clause_before(passage, rank)), default="") for rank in ranks]
    for rank, year, candidate in zip(ranks, years, candidates, strict=True):
        higher = [other for other, level in seniority.items() if level > seniority[rank]]
        career_cues = true_cues(
            outranked=higher,
            outranked_next=any(0 <= other.start - rank.end < NEXT_IN_LIST for other in higher),
            outranked_and_past=higher and year and "clause present" not in candidate.cues,
            superseded=year and year < max(years),
        )
        candidate.cues.extend(career_cues)


def _seniority(rank: str) -> int:
    """A rank's level, from 0 for a teaching assistant (助教) to 4 for a full professor."""
    for word, level in _SENIORITY.items():
        if word in rank:
            return level
    return _TOP_SENIORITY
