"""Tables for Wen (2009): ranking a forum's topics."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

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
    require_order,
    require_usable,
)
from lab.workbench.experiment import Experiment
from lab.workbench.studies import compare

DAY = pd.Timedelta(days=1)
HUGE = 1000  # replies


def contests(
    run: Experiment, forum: pd.DataFrame, judgements: str, fit_share: float
) -> dict[str, Ranking]:
    how: dict[str, Any] = {"weighted": judgements == "by gap", "fit_share": fit_share}
    return {name: replace(task, **how) for name, task in _contests(run, forum).items()}


def against_one_feature(tasks: Mapping[str, Ranking], seed: int) -> pd.DataFrame:
    """The thesis's two rivals. Its claims are corrected as one family, apart from ours."""
    wanted, tables = ("learnt weights", "last update", "clicks"), {}
    for name, task in tasks.items():
        methods = {key: ranker for key, ranker in rankers(task).items() if key in wanted}
        tables[name] = compare(methods, task, seed=seed).table()
    return stack(tables, "contest")


def _contests(run: Experiment, forum: pd.DataFrame) -> dict[str, Ranking]:
    """A user's forum makes one if it has a week of replies."""
    if run.own:
        enough = run.has("replies") and forum["time"].max() - forum["time"].min() >= 7 * DAY
        return {"forum": Ranking.of_threads(forum)} if enough else {}
    hot_list = Ranking.of_hot_list(run.load("weibo-hotlist-2018"))
    return {
        "forum": Ranking.of_threads(forum),
        "forum, no huge threads": Ranking.of_threads(forum[forum["replies"].map(len) < HUGE]),
        "hot list, comments": replace(hot_list, target="outcome"),
        "hot list, heat": hot_list,
    }


def rankers(task: Ranking) -> dict[str, ranking.TopicRanker]:
    """Clicks compete only where they have dates."""
    return {
        "learnt weights": ranking.TopicRanker(),
        "equal weights": ranking.TopicRanker(dict.fromkeys(ranking.FEATURES, 1)),
        "current comments": ranking.TopicRanker({"current": 1}),
        "last update": ranking.TopicRanker({"latest": 1}),
    } | ({"clicks": ranking.TopicRanker({"clicks": 1})} if task.cases["clicks"].any() else {})


def default_and_baseline() -> dict[str, ranking.TopicRanker]:
    weights = {"current comments": {"current": 1.0}, "our default": DEFAULT_WEIGHTS}
    return {name: ranking.TopicRanker(each) for name, each in weights.items()}


def learnt_weights(tasks: Mapping[str, Ranking]) -> pd.DataFrame:
    weights = {name: task.fitted(ranking.TopicRanker()).weights_ for name, task in tasks.items()}
    return pd.DataFrame(weights).reset_index(names="feature")


@dataclass(frozen=True, eq=False)
class HotList:
    """The top ten `topics`, each one's score in `parts`, and its `daily` posts."""

    topics: pd.DataFrame
    parts: pd.DataFrame
    daily: pd.DataFrame


def moment_of(run: Experiment, forum: pd.DataFrame, typed: str) -> pd.Timestamp:
    """As typed; else a user's last time, or a late one of our forum, which goes on for months."""
    if typed:
        if (moment := read_moment(typed)) < forum["time"].min():
            span = f"{forum['time'].min():%Y-%m-%d %H:%M} to {last_time(forum):%Y-%m-%d %H:%M}"
            raise LabError(f"Nothing had been posted by {typed}: this forum runs from {span}.")
        return moment
    return last_time(forum) if run.own else forum["time"].quantile(0.8).ceil("D")


def hot_list(threads: pd.DataFrame, now: pd.Timestamp, detector: Pipeline, typed: str) -> HotList:
    """Under the `typed` weights, or else those of `lab topics`."""
    if threads.empty:
        raise LabError(f"The cleaning rules keep no thread at {now}; choose a later moment.")
    require_usable(weights := read_weights(typed), threads)
    found = detector.fit_predict(threads)
    activity = ranking.thread_activity(threads, found)
    features = forum_features(threads, found, now, DAY)
    ranker = ranking.TopicRanker(weights or DEFAULT_WEIGHTS).fit(features)
    if weights:
        require_order(ranker, features)
    described = topics.describe_topics(threads, found)
    hot = described.assign(score=ranker.predict(features)).nlargest(10, "score")
    ranked = enumerate(hot["keywords"].items(), 1)
    labels = {topic: f"{rank}. {clipped(words, 16)}" for rank, (topic, words) in ranked}
    parts = ranker.contributions(features).loc[hot.index, ranker.weights_ > 0]
    days = activity["time"].dt.floor("D")
    daily = pd.crosstab(activity["topic"], days, activity["posts"], aggfunc="sum")
    daily = daily.loc[hot.index].T.asfreq("D").fillna(0).T
    return HotList(hot, parts.rename(labels), daily.rename(labels))
