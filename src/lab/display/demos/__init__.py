"""Live demonstrations for the notebooks."""

from lab.display.demos.classes import beta, headline, page_blocks
from lab.display.demos.forum import hot_list
from lab.display.demos.graphs import convergence, rounds
from lab.display.demos.people import biography

__all__ = ["beta", "biography", "convergence", "headline", "hot_list", "page_blocks", "rounds"]
