"""Ranking a table of threads that may lack times, replies or counts."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.methods.ranking.activity import thread_activity
from lab.methods.ranking.features import topic_features
from lab.methods.ranking.paper import TopicRanker

# Current comments are hard to beat. Of a grid, only these did so on every contest's early days.
DEFAULT_WEIGHTS = {"current": 1.0, "latest": 0.25, "main": 0.1, "comments": 0.1}


def _has(threads: pd.DataFrame, count: str) -> bool:
    return count in threads and bool(threads[count].any())


def _has_replies(threads: pd.DataFrame) -> bool:
    return "reply_times" in threads and any(map(len, threads["reply_times"]))


def _has_times(threads: pd.DataFrame) -> bool:
    return bool((threads["time"] != pd.Timestamp(0)).any())


def lacking(threads: pd.DataFrame) -> dict[str, list[str]]:
    """The features that the threads cannot supply, by cause."""
    causes = {}
    if not _has(threads, "clicks"):
        causes["there are no click counts as of the moment (a total has no date)"] = ["clicks"]
    if not (_has_replies(threads) or _has(threads, "comments")):
        causes["there are no replies or comment counts as of the moment"] = ["comments", "average"]
    if not _has_times(threads):
        causes["there is no time column"] = [
            "latest",
            "earliest",
            "main",
            "growth",
            "average",
            "current",
        ]
    elif not _has_replies(threads):
        causes["there are no replies with times"] = ["growth", "current"]
    return causes


def forum_features(
    threads: pd.DataFrame, topics: np.ndarray, moment: pd.Timestamp, period: pd.Timedelta
) -> pd.DataFrame:
    """Without dated replies, a thread and its comments, or else its clicks, count as comments
    made when it was posted."""
    if _has_replies(threads):
        return topic_features(thread_activity(threads, topics), moment, period)
    counts = threads.reindex(columns=["comments", "clicks"]).fillna(0)
    counts["comments"] = 1 + counts["comments" if _has(threads, "comments") else "clicks"]
    activity = counts.assign(topic=topics, time=threads["time"], posts=1)
    return topic_features(activity.sort_values("time", kind="stable"), moment, period)


def basis(threads: pd.DataFrame, moment: pd.Timestamp) -> str:
    """What `forum_features` goes by, in words."""
    when = f"as of {moment:%Y-%m-%d %H:%M}"
    if _has_replies(threads):
        return f"replies, {when}"
    counts = [count for count in ("comments", "clicks") if _has(threads, count)]
    what = " and their ".join(["threads", *counts[:1]])
    return f"{what}, dated when each thread was posted, {when}" if _has_times(threads) else what


def require_usable(weights: Mapping[str, float], threads: pd.DataFrame) -> None:
    for cause, features in lacking(threads).items():
        if named := [feature for feature in features if weights.get(feature)]:
            raise LabError(f"Cannot rank by {', '.join(named)}: {cause}. Leave that weight out.")


def require_order(ranker: TopicRanker, features: pd.DataFrame) -> None:
    """A list in which every topic scores 0 would have no hottest."""
    if len(features) > 1 and not ranker.predict(features).any():
        used = ", ".join(ranker.weights_.index[ranker.weights_ > 0])
        cause = f"all have the same {used} as of the moment" if used else "every weight is 0"
        raise LabError(f"These weights cannot rank the topics: {cause}.")
