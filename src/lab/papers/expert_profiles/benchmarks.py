"""The benchmark of the experiment on expert profiles, for `lab.benchmark`."""

from dataclasses import replace
from functools import partial

from lab.methods.profiles import paper_profile
from lab.papers.expert_profiles import paper_task
from lab.workbench.benchmarks import Benchmark, Setting, chosen


def fields(run: Setting) -> Benchmark:
    """Fill in the paper's five fields on the main pages.

    The `setup` is the experiment's wider task, with the sixth field and the staff pages.
    """
    wider = paper_task(run.load("expert-pages"), None if run.own else run.load("staff-pages"))
    pages = wider.pages[wider.pages["set"] == "main"]
    pages = pages.drop(columns="supervisor_role", errors="ignore")
    return Benchmark(
        replace(wider, pages=pages, first_metric="recall"),
        partial(paper_profile, **chosen(run, "limit drops feature_words menus segmenter")),
        "The share of stated fields that are right, which is the paper's accuracy in the report's "
        'table measures. It does not charge for invented values, so read table("f1") too.',
        setup=wider,
    )
