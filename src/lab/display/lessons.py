"""What a lesson shows: demonstrations and tables, in the language that it chooses."""

from lab.display.demos.classes import beta, headline, page_blocks
from lab.display.demos.forum import hot_list
from lab.display.demos.graphs import convergence, rounds
from lab.display.demos.people import biography
from lab.display.glosses import glossed, table
from lab.language import use_language

__all__ = [
    "beta",
    "biography",
    "convergence",
    "glossed",
    "headline",
    "hot_list",
    "page_blocks",
    "rounds",
    "table",
    "use_language",
]
