"""What a lesson uses: demonstrations, and the check of an exercise."""

from lab.display.demos.classes import beta, headline, page_blocks
from lab.display.demos.forum import hot_list
from lab.display.demos.graphs import convergence, rounds
from lab.display.demos.people import biography
from lab.display.exercises import check

__all__ = [
    "beta",
    "biography",
    "check",
    "convergence",
    "headline",
    "hot_list",
    "page_blocks",
    "rounds",
]
