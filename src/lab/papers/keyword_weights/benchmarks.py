"""The benchmark of the experiment on keyword weights, for `lab.benchmark`."""

from lab.methods.keyword_weights import keyword_classifier
from lab.papers.keyword_weights import sets
from lab.workbench.benchmarks import Benchmark, Setting, chosen


def classes(run: Setting) -> Benchmark:
    """Classify pages by all five of their fields. The `setup` is the experiment's `Sets`."""
    all_sets = sets(
        run, **chosen(run, "classes hard_classes pages_per_class test_share folds seed")
    )
    all_sets = all_sets.read_as(**chosen(run, "stand_in boilerplate"))
    settings = chosen(run, "beta theta update dictionary a b c d segmenter")
    return Benchmark(
        next(iter(all_sets.marked_up.values())),  # Sina, or the user's own pages
        keyword_classifier(**settings, random_state=run.parameters["seed"]),
        "Cross-validated accuracy on the Sina pages, as in the report's table overall.",
        setup=all_sets,
    )
