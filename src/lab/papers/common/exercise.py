"""An exercise of a lesson: its right answer, the inputs to try, and hints for wrong answers.

`lab.exercises.check` runs a student's function on the inputs, and compares it with the reference.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

N_CASES = 200  # inputs on which each answer is checked
MAX_CASE_SIZE = 6
Arguments = tuple[Any, ...]  # the positional arguments of one call


@dataclass(frozen=True)
class Exercise:
    """A function for a student to write, with all that is needed to check it.

    Attributes
    ----------
    reference
        The right answer. Its name is the exercise's, and the feedback shows its parameters' names.
    make_case
        Makes one input from a random generator and a size from 1 to `MAX_CASE_SIZE`.
    hint
        What to say of a wrong answer that is none of the `mistakes`.
    mistakes
        Maps a hint to a usual wrong answer. A student whose function agrees with that answer on
        every input gets the hint. Each hint needs its translation in lab/zh.toml.
    ordered
        Whether the order of a list in the result matters.
    must_not_mutate
        Whether the answer must leave its arguments as they were.
    """

    reference: Callable[..., Any]
    make_case: Callable[[Random, int], Arguments]
    hint: str
    mistakes: Mapping[str, Callable[..., Any]]
    ordered: bool = True
    must_not_mutate: bool = False

    @cached_property
    def cases(self) -> list[Arguments]:
        """The seeded inputs, shortest first, so that the first failure is the easiest to read."""
        rng = Random(0)
        cases = [self.make_case(rng, 1 + number % MAX_CASE_SIZE) for number in range(N_CASES)]
        return sorted(cases, key=lambda arguments: len(repr(arguments)))
