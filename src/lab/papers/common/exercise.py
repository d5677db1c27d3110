"""What an exercise consists of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

CASES = 200
LARGEST = 6
Arguments = tuple[Any, ...]


@dataclass(frozen=True)
class Exercise:
    """`case` makes arguments of a size from 1 to `LARGEST`. `mistakes` maps a hint to the wrong
    answer that earns it, and `hint` is for any other. Without `ordered`, a list is a set.
    With `copies`, the arguments must be left as they were."""

    reference: Callable[..., Any]
    case: Callable[[Random, int], Arguments]
    hint: str
    mistakes: Mapping[str, Callable[..., Any]]
    ordered: bool = True
    copies: bool = False

    @cached_property
    def cases(self) -> list[Arguments]:
        """The smallest first."""
        random = Random(0)
        made = [self.case(random, 1 + number % LARGEST) for number in range(CASES)]
        return sorted(made, key=lambda arguments: len(repr(arguments)))
