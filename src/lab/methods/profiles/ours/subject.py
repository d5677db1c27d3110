"""Whom a page may be about: each name that it introduces, someone unnamed, or nobody."""

import re
from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from lab.methods.profiles.fields import Candidate, Field, flags, steps
from lab.methods.profiles.ours import patterns
from lab.methods.profiles.ours.reading import Reading
from lab.text.normalise import unspaced
from lab.text.segment import known_words

UNNAMED = Field("", "", 0)
NEAR = 200  # characters between a name and the facts that vouch for it
OPENING = 1000  # a subject is introduced no further than this after the first fact
MAX_NAMES = 40
_TAGS = {"nr": "name", "ns": "place"}
_GAPS = {"": "none", "\n": "line", " ": "space", "、": "list"}


def subjects(reading: Reading) -> list[Candidate]:
    """Nobody first, whose field is None; then the others, if the page states any fact at all."""
    text = reading.text
    if not (first := patterns.FACT.search(text)):
        return [Candidate(None, [])]
    end = first.start() + OPENING
    facts = list(patterns.FACT.finditer(text, first.start(), end + NEAR))
    places, kinds = [fact.start() for fact in facts], [fact.lastgroup for fact in facts]
    starts = patterns.BEFORE_NAME.finditer(text, 0, end)
    leads = {match.end(): match.lastgroup or "heading" for match in starts}
    leads |= {1: "start"} | {at: "label" for kind, at in reading.table.places if kind == "name"}
    names: list[Candidate] = []
    alike = defaultdict[str, set[str]](set)  # a list introduces all its people in one way
    closing = patterns.CLOSING.search(text, first.end(), end)
    for at, lead in sorted(leads.items()):
        aside = closing and closing.start() < at and any(alike.values())  # such as one's team
        before = bisect_left(places, at)
        near = set(kinds[before : bisect(places, at + NEAR)])
        for name, cues, way in _names(reading, at, lead) if near or at == 1 else ():
            cues += steps("kinds of fact after", len(near), 2, 3)
            cues += steps("next fact", places[before] - at if near else NEAR, 10, 30, 80)
            cues += steps("facts before", before, 2, 8)
            cues += steps("sentences before", text.count("。", 0, at), 1, 3)
            names.append(Candidate(name, cues))
            alike[way].update([name.value[:2]] * ("introduced" in cues and not aside))
        if len(names) > MAX_NAMES:
            break
    titled = any("titled" in cues and "length 4" not in cues for _, cues, _ in names)
    headings = (1, text.rfind("\n", 0, first.start()) + 1)
    nobody = flags(
        event_in_title=patterns.EVENT.search(reading.title),
        headline=patterns.HEADLINE.search(reading.title)
        or (not titled and patterns.LONG_PART.search(reading.title)),
        home=not titled and patterns.HOME.search(reading.title),
        notice_heading=any(patterns.NOTICE_HEADING.match(text, at) for at in headings),
        organisation=patterns.ORGANISATION.search(text, first.start() - 60, first.end() + 30),
        no_career=all(fact[0] in ("@", "从事") for fact in facts),
        story_first=patterns.STORY.search(text, 0, first.end() + 30),
    )
    asked = set(patterns.NOTICE.findall(text, first.start() - 60, first.end() + NEAR))
    nobody += steps("notice words", len(asked), 2, 3)
    lists = "\n".join(line for line in reading.above_links if len(line) < 20)
    nobody += steps("ranks above links", len(set(patterns.RANK_OR_ROLE.findall(lists))), 1, 2)
    nobody += steps("people", max(map(len, alike.values()), default=0), 2, 3, 5)
    nobody += steps("story words", len(set(patterns.STORY.findall(text, 0, end))), 1, 2, 4)
    nobody += steps("repeated label", max(map(text[:end].count, ("姓名", "职称", "职务"))), 2, 3)
    unnamed = flags(titled=reading.title) + steps("first fact", first.start(), 15, 50, 200)
    unnamed += flags(card=text.count("职称", 0, first.end() + NEAR) == 1)
    unnamed += steps("kinds of fact", len(set(kinds[: bisect(places, places[0] + NEAR)])), 2, 3)
    return [
        Candidate(None, ["nobody", *(f"nobody: {cue}" for cue in nobody)]),
        Candidate(UNNAMED, ["unnamed", *(f"unnamed: {cue}" for cue in unnamed)]),
        *names,
    ]


def _names(reading: Reading, at: int, lead: str) -> Iterator[tuple[Field, list[str], str]]:
    """Each with its cues, and what follows it. Run on to the next word, it may end anywhere."""
    text, surname = reading.text, patterns.SURNAME.match(reading.text, at)
    most = patterns.NAME.match(text, at)
    if not most or (lead in ("space", "sentence") and not surname):
        return
    foreign, opens = "·" in most[0] or "•" in most[0], lead in ("start", "line")
    for end in range(most.end() if foreign else at + 2, most.end() + 1):
        value, after = unspaced(text[at:end]), patterns.AFTER_NAME.match(text, end)
        assert after  # all of its parts are optional
        follows = "other" if after.lastgroup == "gap" else str(after.lastgroup)
        gap = "alias" if after["alias"] else _GAPS.get(after["gap"][:1], "stop")
        sure = follows == "personal" or lead == "label" or foreign
        carded = follows in ("style", "heading", "calling")
        if lead == "post":  # a heading, and not a mention in passing
            likely = len(value) < 5 and (gap == "line" or (gap != "none" and carded))
        elif lead == "self":
            likely = gap != "none" and len(value) < 5
        elif surname:
            likely = gap != "none" or follows != "other" or lead in ("start", "heading")
        else:
            likely = gap != "none" and carded and len(value) < 4
        if not (sure or likely) or text[end - 1] == " " or patterns.NOT_NAME.search(value):
            continue
        in_a_phrase = gap == "none" and follows in ("calling", "employer", "other")
        known, spelling = _spelling(value, text[end : end + 3] * in_a_phrase)
        length = "foreign" if foreign else len(value) - bool(surname and surname["compound"])
        if gap != "none" and patterns.SPELT_OUT.fullmatch(value) and known in ("name", "unknown"):
            length, spelling = "foreign", []
        plausible = surname and length in (2, 3) and known != "word" and not in_a_phrase
        mentioned = value in unspaced(reading.title)
        titled = mentioned and re.search(patterns.TITLE_PART % " ?".join(value), reading.title)
        cues = flags(
            opens_a_biography=opens and follows == "personal",
            heads_a_card=opens and gap != "none" and follows == "style" and surname and length == 2,
            introduced=plausible and (sure or (opens and carded) or lead == "post"),
            a_word_in_a_phrase=in_a_phrase and known != "unknown",
            a_bare_word=known == "word" and follows == "other",
            repeated=known != "word" and text.count(text[at:end], max(0, at - NEAR), at + NEAR) > 1,
            titled=titled and (known != "word" or len(value) < 3),
            in_a_headline=mentioned and not titled,
            below_a_label=lead == "line" and patterns.CELL.search(text, at - 8, at),
            above_a_name=follows == "other" and patterns.NAME_LINE.match(text, end),
        )
        cues += [f"after {lead}", f"gap {gap}", f"then {follows}", f"length {length}", *spelling]
        cues += [f"{'run on to' if gap in ('none', 'list') else 'apart from'} {follows}"]
        cues += [f"surname {surname.lastgroup if surname else 'none'}", f"dictionary {known}"]
        written = reading.written[at:end]
        yield Field(unspaced(written), written, at), cues, after["heading"] or follows


def _spelling(value: str, following: str) -> tuple[str, list[str]]:
    """What the dictionary takes it for, and how its words lie across it. None are invented."""
    words = known_words(value + following)
    first, tag = words[0]
    return _TAGS.get(tag[:2], "word") if first == value else "unknown", flags(
        cuts_a_word=len(value) not in accumulate(len(word) for word, _ in words),
        starts_with_a_word=1 < len(first) < len(value) and tag[:2] != "nr",
        ends_in_a_word=len(value) > 2 and len(known_words(value[-2:])) == 1,
    )
