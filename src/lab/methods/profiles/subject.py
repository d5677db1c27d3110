"""Whom a page may be about: each name that it introduces, someone unnamed, or nobody."""

import re
from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

import rjieba

from lab.methods.profiles import patterns
from lab.methods.profiles.fields import Candidate, Field, flags, steps
from lab.methods.profiles.reading import Reading
from lab.methods.profiles.tables import Table
from lab.text.normalise import unspaced

UNNAMED = Field("", "", 0)
NEAR = 200  # characters between a name and the facts that vouch for it
OPENING = 1000  # a subject is introduced no further than this after the first fact
MAX_NAMES = 40
_TAGS = {"nr": "name", "ns": "place"}
_GAPS = {"": "none", "\n": "line", " ": "space", "、": "list"}


def subjects(reading: Reading, table: Table) -> list[Candidate]:
    """Nobody first, whose field is None; then the others, if the page states any fact at all."""
    text, title = reading.text, reading.title
    if not (first := patterns.FACT.search(text)):
        return [Candidate(None, [])]
    end = first.start() + OPENING
    facts = list(patterns.FACT.finditer(text, first.start(), end + NEAR))
    places, kinds = [fact.start() for fact in facts], [fact.lastgroup for fact in facts]
    starts = patterns.BEFORE_NAME.finditer(text, 0, end)
    leads = {match.end(): match.lastgroup or "heading" for match in starts}
    leads |= {1: "start"} | {at: "label" for kind, at in table.places if kind == "name"}
    names: list[Candidate] = []
    for at, lead in sorted(leads.items()):
        before = bisect_left(places, at)
        near = set(kinds[before : bisect(places, at + NEAR)])
        if (near or at == 1) and len(names) < MAX_NAMES:
            for name, cues in _names(reading, at, lead):
                cues += steps("kinds of fact after", len(near), 2, 3)
                cues += steps("next fact", places[before] - at if near else NEAR, 10, 30, 80)
                cues += steps("facts before", before, 2, 8)
                cues += steps("sentences before", text.count("。", 0, at), 1, 3)
                cues += flags(guest=patterns.GUEST.search(text, max(0, at - 40), at))
                names.append(Candidate(name, cues))
    alike = defaultdict(set)  # a list introduces all its people in one way
    for name, cues, _ in names:
        if name and "introduced" in cues:
            then = next(cue for cue in cues if cue.startswith("then"))
            label = unspaced(text[name.end : name.end + 4])[:2] * (then == "then heading")
            alike[then, label].add(name.value[:2])
    people = max(map(len, alike.values()), default=0)
    page = [
        "always",
        *steps("people", people, 2, 3, 5),
        *steps("kinds of fact", len(set(kinds)), 2, 3, 4),
        *steps("story words", len(set(patterns.STORY.findall(text, 0, end))), 1, 2, 4),
        *steps("repeated label", max(map(text[:end].count, ("姓名", "职称", "职务"))), 2, 3),
        *flags(
            event_in_title=patterns.EVENT.search(title),
            headline=max(map(len, re.split("[-_|—]", title))) > 16,
            guest=patterns.GUEST.search(text, 0, first.end()),
            organisation=patterns.ORGANISATION.search(text, 0, first.end() + 30),
            story_first=patterns.STORY.search(text, 0, first.end() + 30),
        ),
    ]
    opening = set(kinds[: bisect(places, first.start() + NEAR)])
    unnamed = [
        *steps("first fact", first.start(), 15, 50, 200),
        *steps("kinds of fact", len(opening), 2, 3),
        *steps("people", people, 1),
        *(f"opens with {kind}" for kind in sorted(map(str, opening))),
        *flags(titled=title),
    ]
    return [
        Candidate(None, [f"nobody: {cue}" for cue in page]),
        Candidate(UNNAMED, [f"unnamed: {cue}" for cue in ("always", *unnamed)]),
        *names,
    ]


def _names(reading: Reading, at: int, lead: str) -> Iterator[tuple[Field, list[str]]]:
    """Where nothing parts a name from the next word, it may end at any of its characters."""
    text, surname = reading.text, patterns.SURNAME.match(reading.text, at)
    if (lead in ("space", "sentence") and not surname) or not (
        most := patterns.NAME.match(text, at)
    ):
        return
    foreign = "·" in most[0] or "•" in most[0]
    for end in range(most.end() if foreign else at + 2, most.end() + 1):
        value, after = unspaced(text[at:end]), patterns.AFTER_NAME.match(text, end)
        assert after  # all of its parts are optional
        follows = "other" if after.lastgroup == "gap" else after.lastgroup
        gap = "alias" if after["alias"] else _GAPS.get(after["gap"][:1], "stop")
        sure = follows == "personal" or lead == "label" or foreign
        if surname:
            likely = gap != "none" or follows != "other" or lead in ("start", "heading")
        else:
            likely = gap != "none" and len(value) < 4 and follows in ("style", "heading", "calling")
        if not (sure or likely) or text[end - 1] == " " or patterns.NOT_NAME.search(value):
            continue
        in_a_phrase = gap == "none" and follows in ("calling", "employer", "other")
        words = rjieba.tag(value + text[end : end + 3 * in_a_phrase], False)  # no words invented
        whole = _TAGS.get(words[0][1][:2], "word") if words[0][0] == value else "unknown"
        cuts = len(value) not in accumulate(len(word) for word, _ in words)
        length = "foreign" if foreign else len(value) - bool(surname and surname["compound"])
        plausible = surname and length in (2, 3) and whole != "word" and not (cuts or in_a_phrase)
        titled = value in reading.title and re.search(patterns.TITLE_PART % value, reading.title)
        cues = [
            "name",
            f"after {lead}",
            f"gap {gap}",
            f"then {follows}",
            f"{'run on to' if gap in ('none', 'list') else 'apart from'} {follows}",
            f"length {length}",
            f"surname {surname.lastgroup if surname else 'none'}",
            f"dictionary {whole}",
            *flags(
                opens_a_biography=follows == "personal" and lead in ("start", "line"),
                a_word_in_a_phrase=in_a_phrase and whole != "unknown",
                a_bare_word=whole == "word" and follows == "other",
                cuts_a_word=cuts,
                stops_short=gap == "none" and end < most.end() and _ends_well(text, end + 1),
                starts_with_a_word=1 < len(words[0][0]) < len(value) and words[0][1][:2] != "nr",
                ends_in_a_word=len(value) > 2 and len(rjieba.cut(value[-2:], False)) == 1,
                repeated=whole != "word"
                and text.count(text[at:end], max(0, at - NEAR), at + NEAR) > 1,
                titled=titled,
                in_a_headline=value in reading.title and not titled,
                below_a_label=lead == "line" and patterns.CELL.search(text, max(0, at - 8), at),
                above_a_name=follows == "other" and patterns.NAME_LINE.match(text, end),
                introduced=plausible
                and (
                    sure
                    or (follows in ("style", "heading", "calling") and lead in ("start", "line"))
                ),
            ),
        ]
        yield Field(unspaced(reading.written[at:end]), reading.written[at:end], at), cues


def _ends_well(text: str, end: int) -> bool:
    after = patterns.AFTER_NAME.match(text, end)
    return bool(after and after[0] and after.lastgroup not in ("calling", "employer"))
