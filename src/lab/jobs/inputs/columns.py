"""Which of a user's columns is which, by the words of its heading and the values below it.

Here a "column" is one of our names, such as `title`, and a "position" is a place in the user's
table, from 0. A "fit" says how well a heading names a column, from `POSSIBLE` up to `NAMED`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from lab.errors import LabError, require_choice
from lab.jobs.inputs.headings import NAMED, SURE, WORDS, fit, is_of_a_reply, words_of
from lab.jobs.inputs.values import LIKE_A_TIME, agree

Cells = Sequence[str]
Fits = dict[str, dict[int, int]]  # for each column, the fit at each position that has one

LONGEST_HEADING = 200  # characters that are read of a cell, which keeps rows of long texts quick
COUNT_COLUMNS = ("clicks", "comments", "pictures")
_REPLYS_OWN = SURE + 1  # the fit of a reply's own heading, which beats its thread's
_COUNT = re.compile(r"[\d.,]+ ?\w?\+?")  # 12, 1,200, 1.2万 or 10k+
_CLOCK = re.compile(r"\d ?[:：点时]")  # 8:05 or 8点
_PANDAS_NUMBERING = re.compile("01[0-9]*|0")  # the headings 0, 1, 2 and so on, joined


class _Rank(NamedTuple):
    """How good a position is for a column. The values count for more than the heading."""

    values_suit: bool
    fit: int


def _values_suit(column: str, cells: Cells) -> bool:
    """Whether the first values could be this column's: 评论 may hold comments, or count them."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if not filled:
        return True
    if column == "id":
        return len(set(filled)) > len(filled) / 2
    if column == "time":
        return any(LIKE_A_TIME.search(cell) for cell in filled)
    if column in COUNT_COLUMNS:
        return sum(bool(_COUNT.fullmatch(cell)) for cell in filled) > len(filled) / 2
    if column == "text":
        return not all(_COUNT.fullmatch(cell) for cell in filled)
    return True


def _is_replys_own(column: str, heading: str) -> bool:
    """Replies may repeat their thread's id, text and time beside their own, as 内容 by 评论内容."""
    return column in ("id", "text", "time") and is_of_a_reply(heading)


def _heading_fit(column: str, heading: str) -> int:
    return fit(column, heading[:LONGEST_HEADING])


def _headed(headings: Cells, wanted: str) -> list[int]:
    """The positions with that heading, whatever its case, width or punctuation."""
    key = "".join(words_of(wanted))
    return [
        position
        for position, heading in enumerate(headings)
        if "".join(words_of(heading[:LONGEST_HEADING])) == key
    ]


def _as_position(given: str, headings: Cells) -> int | None:
    """The position that a user means by a number from 1. None if they mean a heading."""
    if not given.isdecimal() or _PANDAS_NUMBERING.fullmatch("".join(headings)):
        return None
    return int(given) - 1 if 0 < int(given) <= len(headings) else None


def _values_below(header: Cells, rows: Sequence[Cells]) -> list[Cells]:
    """For each position, its values. A short row has empty ones."""
    return [
        [row[position] if position < len(row) else "" for row in rows]
        for position in range(len(header))
    ]


def _first_disagreement(
    column: str, positions: list[int], below: list[Cells]
) -> tuple[int, int] | None:
    """Two of the positions whose values differ, so that it matters which is taken."""
    as_times = column in ("time", "date")
    for one, other in combinations(positions, 2):
        if not agree(below[one], below[other], as_times):
            return one, other
    return None


def _fullest_first(positions: list[int], below: list[Cells]) -> list[int]:
    """A time with a clock comes before one without, and then the fewest empty cells decide."""

    def fullness(position: int) -> tuple[bool, int]:
        has_clock = any(_CLOCK.search(cell) for cell in below[position])
        return has_clock, -below[position].count("")

    return sorted(positions, key=fullness, reverse=True)


def _can_do_without(column: str, rank: _Rank) -> bool:
    """Whether a column is better left unread than asked about, if two positions could be it."""
    return column == "url" or (column in ("id", "date") and rank.fit < SURE)


@dataclass(frozen=True)
class WantedColumns:
    """The columns that a job reads from a table.

    Attributes
    ----------
    columns
        All that it can use.
    needed
        Groups of columns. The table must have one column of each group.
    named
        What the user said of some columns: a heading, a position from 1, or "" for none.
    may_lack_header
        Whether a text file may have no header: one text a line, perhaps with a tab.
    option
        How a user names a column of this table, for messages. Empty if they cannot.
    keeps_others
        Whether the table's other columns are read too, under their own headings.
    sheets
        The sheets of a workbook to read. If it is empty, all are read.
    """

    columns: Sequence[str]
    needed: Sequence[Sequence[str]]
    named: Mapping[str, str | int] = field(default_factory=dict)
    may_lack_header: bool = False
    option: str = "--column "
    keeps_others: bool = False
    sheets: Sequence[str] = ()

    def __post_init__(self) -> None:
        for column in self.named:
            require_choice("column", column, self.columns)

    @property
    def by_position(self) -> bool:
        """Whether the user named any column by a number, as for a file without a header."""
        return any(str(given).isdecimal() for given in self.named.values())

    def likeness(self, cells: Cells) -> int:
        """How much a row is like a header: `SURE` points for each column that it surely names.

        An unsure word counts for nothing, since any text may end in 内容. But a row of nothing but
        words for headings gets one more point, so 简介, 类别 is not taken for data.
        """
        fits = self._fits(cells, trust_positions=False)
        best_fits = [max(found.values(), default=0) for found in fits.values()]
        likeness = sum(best for best in best_fits if best >= SURE)
        all_are_headings = all(any(_heading_fit(name, cell) for name in WORDS) for cell in cells)
        if len(cells) > 1 and all_are_headings and any(best_fits):
            likeness += 1
        return likeness

    def choose(self, header: Cells, rows: Sequence[Cells], place: str) -> dict[str, list[int]]:
        """Find each column in a table, given its header and its first rows.

        A column gets several positions, the fullest first, if those rows agree in them. If they
        differ, or a needed column is not there, that is a `LabError` about `place`.
        """
        below = _values_below(header, rows)
        chosen: dict[str, list[int]] = {}
        for column, ranks in self._candidates(header, below).items():
            if not ranks:
                continue
            best_rank = max(ranks.values())
            best = sorted(position for position, rank in ranks.items() if rank == best_rank)
            if column == "date" and "time" in chosen and chosen["time"][0] in best:
                continue  # the table's only date serves as its time
            rivals = _first_disagreement(column, best, below)
            if rivals is None:
                chosen[column] = _fullest_first(best, below)
            elif not _can_do_without(column, best_rank):
                both = " and ".join(f"{header[at]!r} (column {at + 1})" for at in rivals)
                remedy = self._remedy(column, "rename or delete one")
                raise LabError(
                    f"{place} has two columns that could be the {column}, {both}; {remedy}"
                )
        self._require_needed(chosen, header, place)
        return chosen

    def _fits(self, headings: Cells, trust_positions: bool = True) -> Fits:
        """The user's own choices come first, and the other columns share the remaining positions.

        Any row has a third cell. So to tell a header from a row, turn `trust_positions` off: a
        position then counts only if its heading surely fits too.
        """
        fits: Fits = {column: {} for column in self.columns}
        for column, given in self.named.items():
            if given == "":
                continue
            position = _as_position(str(given), headings)
            if position is None:
                fits[column] = dict.fromkeys(_headed(headings, str(given)), NAMED)
            elif trust_positions or _heading_fit(column, headings[position]) == SURE:
                fits[column] = {position: NAMED}

        taken = {position for found in fits.values() for position in found}
        for column in fits.keys() - self.named.keys():
            for position, heading in enumerate(headings):
                if position not in taken and (how_well := _heading_fit(column, heading)):
                    fits[column][position] = how_well
        return fits

    def _ranks(self, header: Cells, below: list[Cells]) -> dict[tuple[str, int], _Rank]:
        """The rank of each pair of a column and a position that could be it."""
        fits = self._fits(header)
        has_reply_id = any(is_of_a_reply(heading) and fit("id", heading) for heading in header)
        is_table_of_replies = "thread" in self.columns or has_reply_id  # only replies name a thread
        ranks = {}
        for column, found in fits.items():
            for position, how_well in found.items():
                heading = header[position]
                values_suit = how_well == NAMED or _values_suit(column, below[position])
                others = fits.keys() - {column, "date"}
                is_contested = any(position in fits[other] for other in others)
                # A sure heading over odd values stays a candidate, if no other column wants it.
                # The reader can then report the bad cell, and not a missing column.
                if not values_suit and (how_well != SURE or is_contested):
                    continue

                if column in ("id", "page") and words_of(heading) == [column]:
                    rank = _Rank(True, how_well + 1)  # just "id" beats "post id", whatever it holds
                elif is_table_of_replies and _is_replys_own(column, heading):
                    rank = _Rank(values_suit, _REPLYS_OWN)
                else:
                    rank = _Rank(values_suit, how_well)
                ranks[column, position] = rank
        return ranks

    def _candidates(self, header: Cells, below: list[Cells]) -> dict[str, dict[int, _Rank]]:
        """For each column, the positions that suit no other column better, with their ranks."""
        ranks = self._ranks(header, below)
        candidates: dict[str, dict[int, _Rank]] = {column: {} for column in self.columns}
        for (column, position), rank in ranks.items():
            rivals = (other for (_, at), other in ranks.items() if at == position)
            if rank == max(rivals):
                candidates[column][position] = rank
        return candidates

    def _require_needed(self, chosen: Mapping[str, list[int]], header: Cells, place: str) -> None:
        named_by_user = [[column] for column, given in self.named.items() if given != ""]
        for group in [*named_by_user, *self.needed]:
            if chosen.keys().isdisjoint(group):
                missing = " or ".join(repr(self.named.get(column) or column) for column in group)
                seen = ", ".join(repr(heading[:20]) for heading in header[:30])
                remedy = self._remedy(group[0], "rename yours")
                raise LabError(f"{place} has no column {missing} among {seen}; {remedy}")

    def _remedy(self, column: str, without_option: str) -> str:
        if self.option:
            return f"say which with {self.option}{column}=HEADING, or give its number from 1."
        return f"{without_option}."
