"""Our method: find the page's subject first, then read only what is said of that person."""

from collections.abc import Collection

from lab.errors import require_choice
from lab.methods.profiles import patterns, subject
from lab.methods.profiles.fields import FIELDS, Field, Profile
from lab.methods.profiles.prose import Passage
from lab.methods.profiles.tables import labelled
from lab.methods.profiles.values import folded
from lab.pages.page import Page

FACTORS = {
    "labels": "a value beside or below its label beats the prose",
    "scope": "read from the subject's name to the footer or the next person",
    "others": "skip what is said of advisers, students, relatives and editors",
    "tense": "the present rank, else the highest, beats the first written",
    "gate": "lists, stories and notices are about nobody",
    "traditional": "read traditional characters as simplified ones",
}
MAX_CHARACTERS = 50_000  # no page introduces its subject later than this
ROW = 60  # a table may give other cells before the name


def profile(page: Page, *, without: Collection[str] = ()) -> Profile:
    """The fields stated of the page's subject; {} if it has none. `without` names `FACTORS`."""
    off = {without} if isinstance(without, str) else set(without)
    for factor in off:
        require_choice("factor", factor, FACTORS)
    written = f"\n{page.text[:MAX_CHARACTERS]}\n"  # so that every line has both its ends
    fold = str if "traditional" in off else folded
    text, title = fold(written), fold(page.title[:MAX_CHARACTERS])
    if "others" not in off:  # blanked rather than cut, to keep positions
        text = patterns.OTHERS.sub(lambda match: "_" * len(match[0]), text)
    cells = [] if "labels" in off else labelled(text, written)
    people = subject.candidates(text, written, title, cells)
    wanted = subject.is_profile(text, title, people) if people else patterns.NAMELESS.match(text)
    if not wanted and "gate" not in off:
        return {}
    person = people[0] if people else {}
    start, end = subject.scope(text, people) if people and "scope" not in off else (0, len(text))
    table = {kind: field for kind, field in reversed(cells) if start - ROW <= field.start < end}
    passage = Passage(text, written, start, end, list(person.values()))
    found = [
        next(iter(person.values()), None),
        table.get("gender") or passage.stated("gender"),
        table.get("title") or passage.title(tense="tense" not in off),
        passage.role(),
        table.get("birth") or passage.lifespan() or passage.stated("birth"),
        table.get("born")
        or passage.stated("born")
        or table.get("native")
        or passage.stated("native"),
    ]
    if not (subject.FIRM & {*person} or any(found[1:]) or "gate" in off):
        return {}  # a word that looks like a name, and nothing said of it
    return {
        key: Field(field.value, field.evidence, field.start - 1)  # less the first line end
        for key, field in zip(FIELDS, found, strict=True)
        if field
    }
