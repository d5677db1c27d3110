"""The candidates for each of a person's fields, and the cues that tell them apart."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from lab.methods.profiles import patterns
from lab.methods.profiles.fields import Candidate, Field, flags, steps
from lab.methods.profiles.reading import Reading
from lab.methods.profiles.tables import Table
from lab.methods.profiles.values import read

ABOVE = 150  # a card may give other cells before the name
CONTEXT = 60  # how far back a clause is read
MAX_MENTIONS = 12
# These outrank the others of their field, by its definition.
RUNGS = {"硕士": 1, "博士": 2, "硕士生导师": 1, "博士生导师": 2, "title labelled": 1, "born": 1}
RUNGS |= {"research labelled": 1, "research way 0": 1}
_ALIKE = str.maketrans("123456789,;:()", "000000000，；：（）")


@dataclass(frozen=True)
class Passage:
    """The part of a page that is about its subject, who is introduced at `name`."""

    reading: Reading
    table: Table
    name: Field
    start: int
    end: int

    def candidates(self, field: str) -> list[Candidate]:
        """The first stands for no answer."""
        found = self._mentions(field)
        rows: list[Candidate] = []
        for value in sorted(found, key=lambda value: value.start):
            rung = max(RUNGS.get(mark, 0) for mark in (value.value, *found[value]))
            order = steps("order", sum(row.rung >= rung for row in rows), 1, 2, 4)
            rows.append(Candidate(value, [*found[value], *self._cues(value), *order], rung))
        if field == "title":
            self._add_tenses(rows)
        return [Candidate(None, []), *rows]

    def _mentions(self, field: str) -> dict[Field, list[str]]:
        """Each with its kind, and the ways in which it was found."""
        text, written, found = (
            self.reading.text,
            self.reading.written,
            defaultdict[Field, list[str]](list),
        )
        for kind in ("born", "native") if field == "birthplace" else [field]:
            cells = (at for k, at in self.table.places if k == kind and self.start <= at < self.end)
            ways = {f"{kind} labelled": (patterns.VALUES[kind].match(text, at) for at in cells)}
            for number, pattern in enumerate(patterns.PROSE[kind]):
                ways[f"{kind} way {number}"] = pattern.finditer(text, self.start, self.end)
            for way, matches in ways.items():
                values = filter(None, (read(kind, match, written) for match in matches))
                for value in islice(values, MAX_MENTIONS):
                    found[value] = list(dict.fromkeys([*found[value], kind, way]))
        return found

    def _clause(self, value: Field) -> str:
        context = self.reading.text[max(self.start, value.start - CONTEXT) : value.start]
        return re.split("[。；;\n]", context)[-1]

    def _cues(self, value: Field) -> list[str]:
        text, distance = self.reading.text, value.start - self.name.end
        left = text[max(0, value.start - 2) : value.start].translate(_ALIKE)
        right = text[value.end : value.end + 2].translate(_ALIKE)
        said = [str(match.lastgroup) for match in patterns.CLAUSE.finditer(self._clause(value))]
        after = patterns.AFTER_VALUE.match(text, value.end)
        return [
            *steps("distance", abs(distance), 12, 30, 100, 400, 1500),
            *steps("length", len(value.value), 3, 5),
            *flags(
                before_the_name=distance < 0,
                an_office=patterns.OFFICE.match(value.value),
                on_the_name=self.name.value and text.endswith(self.name.evidence, 0, value.start),
                a_line_to_itself=left[-1:] == right[:1] == "\n",
            ),
            f"then {after and after.lastgroup}",
            *(f"clause {word}" for word in sorted(set(said))),
            *(f"clause ends {word}" for word in said[-1:]),
            *(f"«{left[-1:]}", f"«{left}", f"»{right[:1]}", f"»{right}", f"«»{value.value[:2]}"),
        ]

    def _add_tenses(self, rows: list[Candidate]) -> None:
        """Careers are told in any order, so each rank is set beside the others."""
        ranks = [rank for rank, _, _ in rows if rank]
        levels = [next(n for word, n in patterns.LEVELS.items() if word in r.value) for r in ranks]
        years = [max(re.findall(r"(?:19|20)\d\d", self._clause(r)), default="") for r in ranks]
        for row, rank, level, year in zip(rows, ranks, levels, years, strict=True):
            higher = [r for r, other in zip(ranks, levels, strict=True) if other > level]
            row.cues.extend(
                flags(
                    outranked=higher,
                    outranked_next=any(0 <= other.start - rank.end < 3 for other in higher),
                    outranked_and_past=higher and "clause present" not in row.cues and year,
                    superseded=year and year < max(years),
                )
            )


def passage(reading: Reading, table: Table, subject: Field, names: list[Candidate]) -> Passage:
    """From just above the subject's introduction to the footer, or to the next person's."""
    own = [(name, cues) for name, cues, _ in names if name and name.value == subject.value]
    # A name with no fact soon after it may be a side menu's.
    name = next((n for n, cues in own if not {"next fact 80", "above a name"} & {*cues}), subject)
    others = [
        other.start
        for other, cues, _ in names
        if other and name.value and other.value[:2] != name.value[:2]
        if "introduced" in cues and "then personal" in cues
    ]
    closing = patterns.CLOSING.search(reading.text, name.end)
    ends = [closing.start() + 1 if closing else len(reading.text), *others]
    start = name.start if min(ends) < name.start else max(0, name.start - ABOVE)
    return Passage(reading, table, name, start, min(end for end in ends if end > name.start))
