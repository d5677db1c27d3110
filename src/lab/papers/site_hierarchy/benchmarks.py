"""The benchmark of the experiment on site hierarchies, for `lab.benchmark`."""

from functools import partial

from lab.methods.hierarchy import paper_tree
from lab.papers.site_hierarchy import parent_task
from lab.workbench.benchmarks import Benchmark, Setting, chosen


def parents(run: Setting) -> Benchmark:
    """Find each page's parent, on sites whose breadcrumbs are masked."""
    return Benchmark(
        parent_task(run.load("sites"), run.parameters["site_set"]),
        partial(paper_tree, **chosen(run, "k clustering shared_by page_order repair")),
        'Parent accuracy, as in the report\'s table stopping, for "paper, repaired".',
    )
