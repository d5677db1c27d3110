"""A candidate answer, and the two ways of making its cues.

A cue is a binary feature, and a candidate lists the names of those that hold for it. The model file
stores each weight under its cue's name, so a cue that is renamed counts for nothing until the model
is fitted again.
"""

from typing import NamedTuple

from lab.methods.profiles.fields import Field


class Candidate(NamedTuple):
    """One possible answer. Its `field` is None if it stands for giving no answer.

    Of the candidates that score above no answer, only those of the highest `priority` compete.
    """

    field: Field | None
    cues: list[str]
    priority: int = 0


def threshold_cues(name: str, number: int, *thresholds: int) -> list[str]:
    """Turn a number into cues: one for each threshold that it reaches.

    >>> threshold_cues("distance", 45, 12, 30, 100)
    ['distance 12', 'distance 30']
    """
    return [f"{name} {threshold}" for threshold in thresholds if number >= threshold]


def true_cues(**conditions: object) -> list[str]:
    """The names of the conditions that hold, with spaces for their underscores.

    >>> true_cues(before_the_name=True, repeated=False)
    ['before the name']
    """
    return [name.replace("_", " ") for name, holds in conditions.items() if holds]
