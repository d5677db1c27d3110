"""Fields stated in running text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lab.methods.profiles import patterns
from lab.methods.profiles.fields import Field
from lab.methods.profiles.values import first, read

OPENING = 400  # details that have no feature word stand this near to the name
CONTEXT = 150  # how far back a sentence is read for its tense
CARD = 30  # a line with only a rank on it belongs to a name this near
ROLES = ["博士生导师", "硕士生导师", "研究生导师"]


@dataclass(frozen=True)
class Passage:
    """The part of a page that is about its subject. `text` is `written`, folded and blanked."""

    text: str
    written: str
    start: int
    end: int
    names: list[Field]

    def stated(self, kind: str) -> Field | None:
        """The first match of the surest pattern."""
        for pattern, anywhere in patterns.PROSE[kind]:
            end = self.end if anywhere else min(self.end, self.start + OPENING)
            if field := first(kind, pattern.finditer(self.text, self.start, end), self.written):
                return field
        return None

    def lifespan(self) -> Field | None:
        """The birth in 某某（1938.2.5- ）."""
        matches = (patterns.LIFESPAN.match(self.text, name.end) for name in self.names)
        return first("birth", matches, self.written)

    def role(self) -> Field | None:
        """The highest level of supervision."""
        found = (read("supervisor_role", m, self.written) for m in self._mentions(patterns.ROLE))
        return min(filter(None, found), key=lambda field: ROLES.index(field.value), default=None)

    def title(self, tense: bool) -> Field | None:
        """The first rank held now; else the highest ever held, as careers are told in any order."""
        held = [
            match
            for match in self._mentions(patterns.RANK)
            if (patterns.RANK_END.match(self.text, match.end()) or self._is_address(match))
            and not patterns.NOT_HELD.search(self.text, max(0, match.start() - 6), match.start())
        ]
        if tense:
            held.sort(key=self._standing, reverse=True)
        return first("title", held, self.written)

    def _is_address(self, match: re.Match[str]) -> bool:
        """某某教授 may be mere courtesy."""
        names = tuple(self.text[name.start : name.end] for name in self.names)
        return self.text.endswith(names, 0, match.start())

    def _standing(self, match: re.Match[str]) -> tuple[int, ...]:
        """2 for the present, 1 for the past and 0 for an aside; then the rank's level and year."""
        context = self.text[max(self.start, match.start() - CONTEXT) : match.start()]
        before = re.split("[。；;\n]", context)[-1].rstrip()
        level = next(level for word, level in patterns.LEVELS.items() if word in match[0])
        if self._is_address(match) or patterns.ASIDE.search(before):
            return 0, level
        now = [present.end() for present in patterns.PRESENT.finditer(before)]
        past = patterns.FORMER.search(before, now[-1]) if now else patterns.PAST.search(before)
        return (1, level, *map(int, patterns.YEAR.findall(before)[-1:])) if past else (2,)

    def _mentions(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Matches, less a menu's: alone on their line, with no name or label before them."""
        for match in pattern.finditer(self.text, self.start, self.end):
            at = match.start()
            alone = self.text[at - 1] == "\n" and self.text.startswith("\n", match.end())
            carded = any(0 <= at - name.end < CARD for name in self.names)
            if not alone or carded or patterns.POST.search(self.text, max(0, at - 12), at):
                yield match
