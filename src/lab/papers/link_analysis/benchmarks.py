"""The benchmark of the experiment on link analysis, for `lab.benchmark`."""

from lab.papers.link_analysis import rankings
from lab.tasks.search import Search
from lab.workbench.benchmarks import Benchmark, Setting, chosen


def search(run: Setting) -> Benchmark:
    """Find a section's pages from its name. The baseline is HITS."""
    return Benchmark(
        Search(run.load("sites"), **chosen(run, "template_share sections_per_site seed")),
        rankings(**chosen(run, "root_share jump"))["HITS"],
        "The precision of the top ten, as in the report's table precision, for HITS.",
    )
