"""Describing a group of readings by a few cases, such as "menus stay and the seed is 1".

A *case* fixes the values of some choices. It describes a group if every reading that has those
values is in the group.
"""

from itertools import combinations

import pandas as pd

# A sentence with more cannot be read.
MOST_CASES = 3
MOST_CHOICES = 3  # in one case

Case = tuple[tuple[str, object], ...]  # each pair is a choice and its value


def cases_of(group: set[int], readings: pd.DataFrame) -> tuple[list[Case], bool]:
    """Return a few short cases that describe the group, and whether they cover all of it.

    `readings` has a row for each reading, and a column for each choice. `group` has some of its
    index.

    >>> readings = pd.DataFrame({"menus": ["keep", "keep", "drop", "drop"], "seed": list("0101")})
    >>> cases_of({0, 1, 3}, readings)
    ([(('menus', 'keep'),), (('seed', '1'),)], True)
    """
    covered_by = _describing_cases(group, readings)
    left = set(group)
    chosen: list[Case] = []
    while len(chosen) < MOST_CASES:
        useful = [case for case, members in covered_by.items() if members & left]
        if not useful:
            break
        best = max(useful, key=lambda case: (len(covered_by[case] & left), -len(case)))
        chosen.append(best)
        left -= covered_by[best]
    return chosen, not left


def _describing_cases(group: set[int], readings: pd.DataFrame) -> dict[Case, set[int]]:
    """Return the shortest cases that describe each reading of the group, with what they cover."""
    having = {
        (str(choice), value): set(index)
        for choice in readings
        for value, index in readings.groupby(choice).groups.items()
    }
    found: dict[Case, set[int]] = {}
    for reading in sorted(group):
        options = [option for option, members in having.items() if reading in members]
        for size in range(1, MOST_CHOICES + 1):
            cases = {
                case: set.intersection(*(having[option] for option in case))
                for case in combinations(options, size)
            }
            describing = {case: members for case, members in cases.items() if members <= group}
            if describing:
                found |= describing
                break
    return found
