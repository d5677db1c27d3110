"""Which of a user's columns is which, by the words of its heading and the values below it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from lab.errors import LabError, require_choice
from lab.jobs.inputs.headings import NAMED, SURE, WORDS, fit, is_of_a_reply, words_of
from lab.jobs.inputs.values import LIKE_A_TIME, agree

Cells = Sequence[str]


def _suits(column: str, cells: Cells) -> bool:
    """Whether the first values could be this column's: 评论 may hold comments, or count them."""
    if not (filled := [cell.strip() for cell in cells if cell.strip()]):
        return True
    if column == "id":
        return 2 * len(set(filled)) > len(filled)
    if column in ("clicks", "comments", "pictures", "text"):
        counts = sum(bool(re.fullmatch(r"[\d.,]+ ?\w?\+?", cell)) for cell in filled)
        return counts < len(filled) if column == "text" else 2 * counts > len(filled)
    return column != "time" or any(map(LIKE_A_TIME.search, filled))


@dataclass(frozen=True)
class Shape:
    """The columns that a job reads. It needs one from each group of `needed`.

    `named` maps any of them to the user's own heading, to a position from 1, or to "" for none.
    With `bare_lines`, a text file may have no header: one text a line, perhaps with a tab.
    """

    columns: Sequence[str]
    needed: Sequence[Sequence[str]]
    named: Mapping[str, str | int] = field(default_factory=dict)
    bare_lines: bool = False
    option: str = "--column "  # how a user names a column of this table, if they can

    def __post_init__(self) -> None:
        for column in self.named:
            require_choice("column", column, self.columns)

    @property
    def by_position(self) -> bool:
        return any(str(given).isdecimal() for given in self.named.values())

    def _fits(self, headings: Cells, positions: bool = True) -> dict[str, dict[int, int]]:
        """For each column, how well the heading at each position fits."""
        found: dict[str, dict[int, int]] = {column: {} for column in self.columns}
        numbered = re.fullmatch("01[0-9]*|0", "".join(headings))  # as pandas heads its columns
        for column, given in ((c, str(given)) for c, given in self.named.items() if given != ""):
            if given.isdecimal() and 0 < int(given) <= len(headings) and not numbered:
                found[column] = (
                    {int(given) - 1: NAMED}
                    if positions or fit(column, headings[int(given) - 1][:200]) == SURE
                    else {}
                )
            else:
                keys = ("".join(words_of(heading[:200])) for heading in headings)
                found[column] = {
                    i: NAMED for i, k in enumerate(keys) if k == "".join(words_of(given))
                }
        used = {at for fits in found.values() for at in fits}
        for column in found.keys() - self.named.keys():
            fits = ((at, fit(column, h[:200])) for at, h in enumerate(headings) if at not in used)
            found[column] = {at: how for at, how in fits if how}
        return found

    def _remedy(self, column: str, otherwise: str) -> str:
        option = f"say which with {self.option}{column}=HEADING, or give its number from 1."
        return option if self.option else f"{otherwise}."

    def likeness(self, cells: Cells) -> int:
        """How much a row is like a header. One unsure word is nothing: any text may end in 内容."""
        best = [max(fits.values(), default=0) for fits in self._fits(cells, False).values()]
        known = len(cells) > 1 and all(any(fit(c, cell[:200]) for c in WORDS) for cell in cells)
        return sum(how for how in best if how >= SURE) + (known and any(best))

    def _ranks(self, header: Cells, below: list[Cells]) -> dict[str, dict[int, tuple[bool, int]]]:
        """For each column, the positions that fit no other column better."""
        fits, ranks = self._fits(header), {}
        # A table of replies may repeat their thread's id, text and time beside their own.
        replies = "thread" in fits or any(is_of_a_reply(h) and fit("id", h) for h in header)
        for column, found in fits.items():
            for at, how in found.items():
                suits = how == NAMED or _suits(column, below[at])
                shared = any(at in fits[other] for other in fits.keys() - {column, "date"})
                if suits or (how == SURE and not shared):  # then a bad value gets its own message
                    literal = column in ("id", "page") and words_of(header[at]) == [column]
                    if replies and column in ("id", "text", "time") and is_of_a_reply(header[at]):
                        how = NAMED
                    ranks[column, at] = suits or literal, how + literal
        tops = {at: max(r for (_, other), r in ranks.items() if other == at) for _, at in ranks}
        return {
            c: {at: r for at, r in tops.items() if ranks.get((c, at)) == r} for c in self.columns
        }

    def choose(self, header: Cells, rows: Sequence[Cells], place: str) -> dict[str, list[int]]:
        """Each column's position; or several, if they agree in the first `rows`."""
        below: list[Cells] = [
            ["".join(row[at : at + 1]) for row in rows] for at in range(len(header))
        ]
        taken: dict[str, list[int]] = {}
        for column, ranks in self._ranks(header, below).items():
            best = [at for at in sorted(ranks) if ranks[at] == max(ranks.values())]
            if not best or (column == "date" and taken.get("time", [None])[0] in best):
                continue
            pairs, timed = combinations(best, 2), column in ("time", "date")
            rivals = next(((a, b) for a, b in pairs if not agree(below[a], below[b], timed)), None)
            if not rivals:  # the fullest first, and one with a clock before one without
                fullness = {at: (":" in "".join(below[at]), -below[at].count("")) for at in best}
                taken[column] = sorted(best, key=fullness.__getitem__, reverse=True)
            elif column != "url" and (column not in ("id", "date") or ranks[best[0]][1] >= SURE):
                twins = " and ".join(f"{header[at]!r} (column {at + 1})" for at in rivals)
                remedy = self._remedy(column, "rename or delete one")
                raise LabError(
                    f"{place} has two columns that could be the {column}, {twins}; {remedy}"
                )
        for group in [*([c] for c, given in self.named.items() if given != ""), *self.needed]:
            if not taken.keys() & set(group):
                wanted = " or ".join(repr(self.named.get(column) or column) for column in group)
                seen = ", ".join(repr(heading[:20]) for heading in header[:30])
                remedy = self._remedy(group[0], "rename yours")
                raise LabError(f"{place} has no column {wanted} among {seen}; {remedy}")
        return taken
