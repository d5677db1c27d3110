"""The benchmarks of the experiment on bodies and titles, for `lab.benchmark`."""

from functools import partial

from lab.methods.title_bayes import title_classifier
from lab.papers.title_classification.extraction_tables import papers_page
from lab.papers.title_classification.system import System
from lab.workbench.benchmarks import Benchmark, Setting, chosen


def _system(run: Setting) -> System:
    return System(
        run.load("sina-football-pages"),
        keep_links=run.parameters["links"] == "keep",
        title_tags=not run.own,  # a user's title tags may end in the class's name
        **chosen(run, "test_size seed"),
    )


def classes(run: Setting) -> Benchmark:
    """Classify the held-back pages by their titles. The `setup` is the `System`."""
    system = _system(run)
    return Benchmark(
        system.task,
        title_classifier(**chosen(run, "selection features vocabulary segmenter trained_on")),
        "Accuracy on the held-back Sina pages, as in the report's table accuracy.",
        setup=system,
    )


def bodies(run: Setting) -> Benchmark:
    """Extract the bodies of the same pages."""
    system = _system(run)
    return Benchmark(
        system.bodies,
        partial(papers_page, keep_links=system.keep_links),
        "The F1 of the held-back Sina pages' bodies, as in the report's table paragraphs.",
    )
