"""The analyses behind the tables on ranking a forum's topics, for Wen (2009).

A contest is one `Ranking` task. Each of its cases is one topic at one moment, with the topic's
features so far. The outcome to predict is the comments that it gets in the next period, or its heat
then, which is Weibo's own score. A judgement is a pair of topics, the one with the higher outcome
first. No person made those: they are read from what happened, and the weights are learnt from them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain

import pandas as pd
from sklearn.pipeline import Pipeline

from lab.display.graphs import clipped
from lab.errors import LabError
from lab.evaluate.comparison import stack
from lab.evaluate.tasks import Ranking
from lab.jobs.topics import read_moment, read_weights
from lab.methods import ranking, topics
from lab.methods.ranking.activity import last_time
from lab.methods.ranking.ours.forum import (
    DEFAULT_WEIGHTS,
    forum_features,
    missing_features_by_cause,
    require_nonzero_scores,
    require_usable_weights,
)
from lab.workbench.experiment import Experiment
from lab.workbench.studies import compare

DAY = pd.Timedelta(days=1)
HUGE_THREAD_REPLIES = 1000  # a few threads with so many replies drive the forum's figures
MIN_FORUM_SPAN = 7 * DAY  # for a user's forum to make a contest
CLAIMED_RANKERS = ["learnt weights", "last update", "clicks"]  # those that the thesis compares
WITH_CURRENT_COMMENTS = ["learnt weights", "current comments"]
# The shipped forum's replies go on for months after its last thread, so its hot list is made when
# this share of the threads has begun.
HOT_LIST_QUANTILE = 0.8
HOT_LIST_LENGTH = 10  # topics
LABEL_WIDTH = 16  # of a topic's keywords in a plot


def contests(
    run: Experiment, forum: pd.DataFrame, judgements: str, fit_share: float
) -> dict[str, Ranking]:
    """Make the experiment's contests.

    Parameters
    ----------
    run
        What `lab.start` gave.
    forum
        Threads with `id`, `time`, `replies` and `reply_times`.
    judgements
        With "by gap", a judgement weighs as much as its gap in outcome. Otherwise all are equal.
    fit_share
        The share of the moments, the early ones, that weights are learnt on.

    Returns
    -------
    dict
        Each contest, by name. The shipped data makes four. A user's forum makes one if it has
        replies and its threads span a week, and else none.

    Examples
    --------
    >>> from lab.papers import forum_ranking
    >>> run = lab.start("forum_topics", {"data": "sample"})
    >>> list(forum_ranking.contests(run, run.load("s1-games-2022"), "by gap", fit_share=0.4))
    ['forum', 'forum, no huge threads', 'hot list, comments', 'hot list, heat']
    """
    tasks = _user_contests(run, forum) if run.own else _shipped_contests(run, forum)
    return {
        name: replace(task, weighted=judgements == "by gap", fit_share=fit_share)
        for name, task in tasks.items()
    }


def _user_contests(run: Experiment, forum: pd.DataFrame) -> dict[str, Ranking]:
    if run.has("replies") and forum["time"].max() - forum["time"].min() >= MIN_FORUM_SPAN:
        return {"forum": Ranking.of_threads(forum)}
    return {}


def _shipped_contests(run: Experiment, forum: pd.DataFrame) -> dict[str, Ranking]:
    by_heat = Ranking.of_hot_list(run.load("weibo-hotlist-2018"))
    is_huge = forum["replies"].map(len) >= HUGE_THREAD_REPLIES
    return {
        "forum": Ranking.of_threads(forum),
        "forum, no huge threads": Ranking.of_threads(forum[~is_huge]),
        "hot list, comments": replace(by_heat, target="outcome"),  # the comments of the next period
        "hot list, heat": by_heat,
    }


def rankers(task: Ranking) -> dict[str, ranking.TopicRanker]:
    """Make the rankers that compete in a contest.

    Parameters
    ----------
    task
        The contest. Clicks compete only if its cases have them, for which they need dates.

    Returns
    -------
    dict
        Each ranker, by name. The first, with learnt weights, is the thesis's.

    Examples
    --------
    >>> from lab.evaluate.tasks import Ranking
    >>> from lab.papers import forum_ranking
    >>> task = Ranking.of_threads(lab.load("s1-games-2022", sample=True))
    >>> list(forum_ranking.rankers(task))
    ['learnt weights', 'equal weights', 'current comments', 'last update']
    """
    methods = {
        "learnt weights": ranking.TopicRanker(),
        "equal weights": ranking.TopicRanker(dict.fromkeys(ranking.FEATURES, 1)),
        "current comments": ranking.TopicRanker({"current": 1}),
        "last update": ranking.TopicRanker({"latest": 1}),
    }
    if task.cases["clicks"].any():
        methods["clicks"] = ranking.TopicRanker({"clicks": 1})
    return methods


def ranking_scores(tasks: Mapping[str, Ranking], seed: int) -> list[pd.DataFrame]:
    """Score the rankers in each contest, and test learnt weights against single features.

    The tests of the thesis's claims are corrected as one family, apart from our own question.

    Parameters
    ----------
    tasks
        The contests, by name.
    seed
        For the intervals and the tests.

    Returns
    -------
    list of DataFrame
        Three tables with a row for each `contest` and `method`: every ranker's `ndcg`, without
        tests; the tests against the last update and clicks, which are the thesis's two rivals;
        and those against current comments.

    Examples
    --------
    >>> from lab.evaluate.tasks import Ranking
    >>> from lab.papers import forum_ranking
    >>> task = Ranking.of_threads(lab.load("s1-games-2022", sample=True))
    >>> scores, claimed, against_current = forum_ranking.ranking_scores({"forum": task}, seed=0)
    >>> claimed["method"].tolist()
    ['learnt weights', 'last update']
    """
    scores, claimed, against_current = {}, {}, {}
    for contest, task in tasks.items():
        result = compare(rankers(task), task, seed=seed)
        scores[contest] = result.table(baseline=False)
        claimed[contest] = result.table(where=f"method in {CLAIMED_RANKERS}")
        against_current[contest] = result.table(where=f"method in {WITH_CURRENT_COMMENTS}")
    return [stack(tables, "contest") for tables in (scores, claimed, against_current)]


def default_and_baseline() -> dict[str, ranking.TopicRanker]:
    """Make the default ranker of `lab topics`, and the baseline that it is meant to beat.

    Returns
    -------
    dict
        The rankers "current comments" and "our default".

    Examples
    --------
    >>> from lab.papers import forum_ranking
    >>> forum_ranking.default_and_baseline()["current comments"].weights
    {'current': 1.0}
    """
    return {
        "current comments": ranking.TopicRanker({"current": 1.0}),
        "our default": ranking.TopicRanker(DEFAULT_WEIGHTS),
    }


def learnt_weights(tasks: Mapping[str, Ranking]) -> pd.DataFrame:
    """Give the weights that are learnt on the early days of each contest.

    Parameters
    ----------
    tasks
        The contests, by name.

    Returns
    -------
    DataFrame
        A row for each `feature`, and a column of weights for each contest.

    Examples
    --------
    >>> from lab.evaluate.tasks import Ranking
    >>> from lab.papers import forum_ranking
    >>> task = Ranking.of_threads(lab.load("s1-games-2022", sample=True))
    >>> weights = forum_ranking.learnt_weights({"forum": task})
    >>> len(weights), float(weights["forum"].sum().round(6))
    (8, 1.0)
    """
    weights = {name: task.fitted(ranking.TopicRanker()).weights_ for name, task in tasks.items()}
    return pd.DataFrame(weights).reset_index(names="feature")


def thesis_weights(
    tasks: Mapping[str, Ranking], threads: pd.DataFrame, now: pd.Timestamp
) -> dict[str, float]:
    """Give the weights for the thesis's own hot list: those that are learnt on the forum.

    Parameters
    ----------
    tasks
        The contests, by name. Without one called "forum" whose early days are over by `now`, there
        is nothing to learn from, and the features weigh the same.
    threads
        The threads to be ranked. A feature that they cannot supply gets no weight.
    now
        The moment of the list.

    Returns
    -------
    dict
        Each feature's weight.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import forum_ranking
    >>> threads = pd.DataFrame({"time": pd.date_range("2024-05-01", periods=3)})
    >>> forum_ranking.thesis_weights({}, threads, threads["time"].max())
    {'latest': 1.0, 'earliest': 1.0, 'main': 1.0}
    """
    if "forum" in tasks and tasks["forum"].cut <= now:
        return tasks["forum"].fitted(ranking.TopicRanker()).weights_.to_dict()
    missing = set(chain.from_iterable(missing_features_by_cause(threads).values()))
    return {feature: 1.0 for feature in ranking.FEATURES if feature not in missing}


def moment_of(run: Experiment, forum: pd.DataFrame, typed: str) -> pd.Timestamp:
    """Choose the moment at which the hot list is made.

    Parameters
    ----------
    run
        What `lab.start` gave.
    forum
        Threads with `time`.
    typed
        The moment as the user typed it, or "". It may not be before the first thread.

    Returns
    -------
    Timestamp
        The typed moment. Without one, it is the last time of a user's forum, or a late midnight of
        the shipped one.

    Examples
    --------
    >>> from lab.papers import forum_ranking
    >>> run = lab.start("forum_topics", {"data": "sample"})
    >>> forum_ranking.moment_of(run, run.load("s1-games-2022"), "2022-10-15")
    Timestamp('2022-10-15 00:00:00')
    """
    if typed:
        moment = read_moment(typed)
        first_time = forum["time"].min()
        if moment < first_time:
            span = f"{first_time:%Y-%m-%d %H:%M} to {last_time(forum):%Y-%m-%d %H:%M}"
            raise LabError(f"Nothing had been posted by {typed}: this forum runs from {span}.")
        return moment
    if run.own:
        return last_time(forum)
    return forum["time"].quantile(HOT_LIST_QUANTILE).ceil("D")


@dataclass(frozen=True, eq=False)
class HotList:
    """A forum's ten hottest topics, as `hot_list` gives them. Each table has the hottest first.

    Parameters
    ----------
    topics
        Each topic's number of `threads`, its `keywords`, `title` and `score`.
    parts
        Each topic's score, with a column for each feature that has a weight.
    daily
        Each topic's number of posts, with a column for each day.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.topics import topic_detector
    >>> from lab.papers import forum_ranking
    >>> days = pd.date_range("2024-05-01", periods=2)
    >>> threads = pd.DataFrame({"title": ["pipe", "market"], "text": "", "time": days})
    >>> hot = forum_ranking.hot_list(threads, days[-1], topic_detector(), "latest=1")
    >>> hot.parts["latest"].to_dict()
    {'1. market': 1.0, '2. pipe': 0.0}
    """

    topics: pd.DataFrame
    parts: pd.DataFrame
    daily: pd.DataFrame


def hot_list(
    threads: pd.DataFrame,
    now: pd.Timestamp,
    detector: Pipeline,
    typed: str,
    untyped: Mapping[str, float] = DEFAULT_WEIGHTS,
) -> HotList:
    """Detect a forum's topics, and list the ten hottest.

    Parameters
    ----------
    threads
        The threads as they stood at `now`, as `as_of` gives them.
    now
        The moment of the list.
    detector
        Its `fit_predict` gives each thread a topic.
    typed
        The features' weights as the user typed them, such as "current=2,latest=1".
    untyped
        The weights to use if `typed` is "". By default they are those of `lab topics`.

    Returns
    -------
    HotList
        The topics, and the tables behind their plots.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.topics import topic_detector
    >>> from lab.papers import forum_ranking
    >>> days = pd.date_range("2024-05-01", periods=3)
    >>> titles = ["东区水管爆裂停水", "江边夜市开张", "东区水管何时修好"]
    >>> threads = pd.DataFrame({"title": titles, "text": "", "time": days})
    >>> hot = forum_ranking.hot_list(threads, days[-1], topic_detector(), "")
    >>> hot.topics["threads"].tolist()
    [2, 1]
    >>> hot.daily.to_numpy().tolist()
    [[1.0, 0.0, 1.0], [0.0, 1.0, 0.0]]
    """
    if threads.empty:
        raise LabError(f"The cleaning rules keep no thread at {now}; choose a later moment.")
    weights = read_weights(typed)
    require_usable_weights(weights, threads)

    labels = detector.fit_predict(threads)
    activity = ranking.thread_activity(threads, labels)
    features = forum_features(threads, labels, now, DAY)
    ranker = ranking.TopicRanker(weights or dict(untyped)).fit(features)
    if weights:
        require_nonzero_scores(ranker, features)

    described = topics.describe_topics(threads, labels).assign(score=ranker.predict(features))
    hottest = described.nlargest(HOT_LIST_LENGTH, "score")
    parts = ranker.contributions(features).loc[hottest.index, ranker.weights_ > 0]
    daily = _daily_posts(activity, hottest.index)
    plot_labels = {
        topic: f"{rank}. {clipped(keywords, LABEL_WIDTH)}"
        for rank, (topic, keywords) in enumerate(hottest["keywords"].items(), start=1)
    }
    return HotList(hottest, parts.rename(plot_labels), daily.rename(plot_labels))


def _daily_posts(activity: pd.DataFrame, chosen_topics: pd.Index) -> pd.DataFrame:
    """The topics' posts on each day, with shape (n_topics, n_days). No quiet day is skipped."""
    days = activity["time"].dt.floor("D")
    posts = pd.crosstab(activity["topic"], days, activity["posts"], aggfunc="sum")
    by_day = posts.loc[chosen_topics].T
    return by_day.asfreq("D").fillna(0).T
