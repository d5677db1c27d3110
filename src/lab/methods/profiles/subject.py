"""Whom a page is about: the one name that it introduces more firmly than any other."""

from collections import defaultdict
from collections.abc import Iterator

from lab.methods.profiles import patterns
from lab.methods.profiles.fields import Field
from lab.methods.profiles.tables import Cell
from lab.methods.profiles.values import read
from lab.text.normalise import unspaced

VOTES = {
    "label": 3,  # 姓名：某某
    "opening": 3,  # 某某，男，…
    "mention": 2,  # a later paragraph starts with the name and tells of a career
    "heading": 1,  # the name has a line to itself
    "card": 2,  # … and the next line is a rank or a personal detail
    "section": 2,  # … or a heading such as 研究方向
    "echo": 2,  # … or it is repeated, and either of those follows soon
    "title": 2,  # the name is a whole part of the page's title; a headline only mentions people
}
ENOUGH = 3
FIRM = {"label", "opening", "card", "echo"}  # ways in which a menu item never passes for a name
NEAR = 150  # characters between a name and the facts that vouch for it
Person = dict[str, Field]  # each way in which a name is introduced, and where first


def introductions(text: str, written: str, cells: list[Cell]) -> Iterator[tuple[str, Field]]:
    for kind, field in cells:
        if kind == "name" and (len(cells) > 1 or patterns.SURNAMED.match(text, field.start)):
            yield "label", field
    for match in patterns.OPENING.finditer(text):
        vouched = match["strong"] and len(match["value"]) < 4  # longer words are seldom names
        plausible = vouched or patterns.SURNAMED.match(match["value"])
        if plausible and (name := read("name", match, written)):
            career = patterns.CAREER.search(text[name.end : name.end + NEAR].partition("\n")[0])
            if match["strong"] or (career and match.start() == 0):
                yield "opening", name
            elif career:
                yield "mention", name
    for match in patterns.HEADING.finditer(text):
        if name := read("name", match, written):
            yield "heading", name
            facts = patterns.SECTION.search(text, name.end, name.end + NEAR)
            if facts and facts.start() == match.end():
                yield "card" if facts["card"] else "section", name
            elif facts and text.find(match["value"], name.end, facts.start()) > 0:
                yield "echo", name


def candidates(text: str, written: str, title: str, cells: list[Cell]) -> list[Person]:
    """The names that have enough votes, best first; of two equals, the earlier."""
    people: dict[str, Person] = defaultdict(dict)
    for way, name in introductions(text, written, cells):
        people[unspaced(text[name.start : name.end])].setdefault(way, name)
    for part in patterns.TITLE_BREAK.split(title):
        if person := people.get(unspaced(part)):
            person["title"] = next(iter(person.values()))
    enough = [person for person in people.values() if votes(person) >= ENOUGH]
    if any("label" in person for person in enough):  # then a line like a name is just a cell
        enough = [person for person in enough if {"label", "opening", "title"} & {*person}]
    return sorted(enough, key=lambda person: (not FIRM & {*person}, -votes(person), start(person)))


def votes(person: Person) -> int:
    return sum(VOTES[way] for way in person)


def start(person: Person) -> int:
    return min(name.start for name in person.values())


def is_profile(text: str, title: str, people: list[Person]) -> bool:
    """False for a list of equals, and for a story or notice that holds a biography."""
    best, at = people[0], start(people[0])
    if "title" in best:
        return True
    if any(FIRM & {*rival} and votes(rival) >= votes(best) for rival in people[1:]):
        return False
    if patterns.EVENT.search(title) or patterns.GUEST.search(text, max(0, at - 40), at):
        return False
    # A story is told before its people are introduced; a banner may hold a sentence too.
    return text.count("。", 0, at) <= (2 if {"label", "heading"} & {*best} else 0)


def scope(text: str, people: list[Person]) -> tuple[int, int]:
    """From the subject's name to the footer or the next person."""
    best, *rivals = people
    # A bare heading may be a side menu's, with more menu between it and the biography.
    anchors = [best[way].start for way in FIRM & {*best}] or [start(best)]
    begin = min(name.start for name in best.values() if name.start > min(anchors) - NEAR)
    closing = patterns.CLOSING.search(text, max(anchors))
    ends = [start(rival) for rival in rivals if FIRM & {*rival} and start(rival) > max(anchors)]
    return begin, min([closing.start() if closing else len(text), *ends])
