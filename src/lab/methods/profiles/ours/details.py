"""The candidates for each of a person's fields, and the cues that tell them apart."""

import re
from itertools import islice

from lab.methods.profiles.fields import Candidate, Field, flags, steps
from lab.methods.profiles.ours import patterns
from lab.methods.profiles.ours.reading import Reading
from lab.methods.profiles.ours.values import read

ABOVE = 150  # a card may give other cells before the name
CONTEXT = 60  # how far back a clause is read
MAX_MENTIONS = 12
REACH = dict.fromkeys(["gender", "birth", "birthplace"], 1000)  # these open a biography
# These outrank the others of their field, by its definition.
RUNGS = {"硕士": 1, "博士": 2, "硕士生导师": 1, "博士生导师": 2, "title labelled": 1, "born": 1}
RUNGS |= {"research labelled": 1, "research way 0": 1}


class Passage:
    """From just above the subject's introduction to the footer, or to the next person's."""

    def __init__(self, reading: Reading, subject: Field, people: list[Candidate]) -> None:
        names = [(name, {*cues}) for name, cues, _ in people if name and subject.value]
        # A name with no fact soon after it may be a side menu's.
        own = (n for n, cues in names if not cues & {"next fact 80", "above a name"})
        self.reading, self.name = (
            reading,
            next((n for n in own if n.value == subject.value), subject),
        )
        others = (n for n, cues in names if cues >= {"introduced", "then personal"})
        ends = [other.start for other in others if other.value[:2] != subject.value[:2]]
        closing, at = patterns.CLOSING.search(reading.text, self.name.end), self.name.start
        ends.append(closing.start() + 1 if closing else len(reading.text))
        self.start = at if min(ends) < at else max(0, at - ABOVE)
        self.end = min(end for end in ends if end > at)

    def candidates(self, field: str) -> list[Candidate]:
        """The first stands for no answer."""
        found, rows = self._mentions(field), [Candidate(None, [])]
        values = sorted(found, key=lambda value: value.start)
        for value in values:
            rung = max(RUNGS.get(mark, 0) for mark in (value.value, *found[value]))
            cues = [*found[value], *self._cues(value)]
            cues += flags(a_cell={f"{field} labelled", "a line to itself"} <= {*cues})
            cues += steps("order", sum(row.rung >= rung for row in rows[1:]), 1, 2, 4)
            rows.append(Candidate(value, cues, rung))
        if field == "title":  # careers are told in any order, so each rank is set beside the others
            levels = [next(n for k, n in patterns.LEVELS.items() if k in v.value) for v in values]
            years = [max(patterns.YEAR.findall(self._clause(v)), default="") for v in values]
            for (_, cues, _), rank, level, year in zip(
                rows[1:], values, levels, years, strict=True
            ):
                higher = [v for v, other in zip(values, levels, strict=True) if other > level]
                cues += flags(
                    outranked=higher,
                    outranked_next=any(0 <= other.start - rank.end < 3 for other in higher),
                    outranked_and_past=higher and year and "clause present" not in cues,
                    superseded=year and year < max(years),
                )
        return rows

    def _mentions(self, field: str) -> dict[Field, list[str]]:
        """Each with its kind, and the ways in which it was found."""
        text, places = self.reading.text, self.reading.table.places
        end = min(self.end, self.name.end + REACH.get(field, self.end))
        found: dict[Field, list[str]] = {}
        for kind in ("born", "native") if field == "birthplace" else [field]:
            cells = (at for label, at in places if label == kind and self.start <= at < self.end)
            ways = {f"{kind} labelled": (patterns.VALUES[kind].match(text, at) for at in cells)}
            for number, pattern in enumerate(patterns.PROSE[kind]):
                ways[f"{kind} way {number}"] = (m for m in pattern.finditer(text, self.start, end))
            for way, matches in ways.items():
                values = filter(None, (read(kind, m, self.reading.written) for m in matches))
                for value in dict.fromkeys(islice(values, MAX_MENTIONS)):
                    found.setdefault(value, [kind]).append(way)
        return found | self._linked() if field == "email" else found

    def _linked(self) -> dict[Field, list[str]]:
        """Addresses that only a link holds. Its text is their evidence."""
        labelled = {at for kind, at in self.reading.table.places if kind == "email"}
        return {
            Field(address, text, link.start()): ["email", "email labelled"]
            for text, address in islice(self.reading.addresses.items(), MAX_MENTIONS)
            for link in islice(re.finditer(re.escape(text), self.reading.written), MAX_MENTIONS)
            if self.start <= link.start() < self.end and self.reading.text[link.start()] != "_"
            if link.start() in labelled or patterns.WRITE_TO_ME.fullmatch(text)
        }

    def _clause(self, value: Field) -> str:
        context = self.reading.text[max(self.start, value.start - CONTEXT) : value.start]
        return re.split("[。；;\n]", context)[-1]

    def _cues(self, value: Field) -> list[str]:
        text, name = self.reading.text, self.name
        said = [match.lastgroup for match in patterns.CLAUSE.finditer(self._clause(value))]
        after = patterns.AFTER_VALUE.match(text, value.end)
        cues = flags(
            before_the_name=value.start < name.end,
            beside_the_name=name.value
            and name.value in text[max(0, value.start - 7) : value.start],
            a_line_to_itself=text[value.start - 1] == text[value.end] == "\n",
        )
        cues += steps("distance", abs(value.start - name.end), 12, 30, 100, 400, 1500)
        cues += steps("length", len(value.value), 3, 5)
        cues += [f"clause {word}" for word in dict.fromkeys(said)]
        cues += [f"clause ends {word}" for word in said[-1:]]
        return [*cues, f"then {after.lastgroup if after else 'a stop'}"]
