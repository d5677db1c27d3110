"""The benchmarks of the experiment on forum topics, for `lab.benchmark`."""

from dataclasses import replace
from functools import partial

from lab.evaluate.tasks import Ranking
from lab.methods.ranking import TopicRanker
from lab.methods.topics import Cleaning, paper_detector
from lab.papers.forum_topics import labelled_sets
from lab.workbench.benchmarks import Benchmark, Setting, chosen


def detection(run: Setting) -> Benchmark:
    """Group the held-out threads into topics. The `setup` is every labelled set, by its name."""
    rules = chosen(run, "drop_pictures nouns_only drop_frequent drop_quiet trim_flooding")
    weights = chosen(run, "title_weight comment_weight")
    detector = partial(paper_detector, **weights, cleaning=Cleaning(*rules.values()))
    sets = labelled_sets(run, detector, **chosen(run, "thresholds seed"))
    *_, with_comments = sets.values()  # Weibo, or the user's own threads
    return Benchmark(
        with_comments.tasks["held out"],
        with_comments.single_pass(),
        "B-cubed F1 on the held-out half of the Weibo posts, as in the report's table comments. "
        'Tune on .setup["Weibo"].tasks["development"], as the baseline\'s threshold was.',
        setup=sets,
    )


def ranking(run: Setting) -> Benchmark:
    """Rank the forum's threads by the replies that they will get on the next day."""
    task = Ranking.of_threads(run.load("s1-games-2022"))
    is_weighted = run.parameters["judgements"] == "by gap"
    return Benchmark(
        replace(task, weighted=is_weighted, fit_share=run.parameters["fit_share"]),
        TopicRanker(),
        "NDCG@10 on the forum's later days, as in the report's table ranking, for learnt weights.",
    )
