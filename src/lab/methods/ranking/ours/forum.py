"""Ranking the topics of a user's table of threads, which may lack times, replies or counts.

The threads always have a `time` column. If the user's table had none, it holds `NO_TIME`.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.methods.ranking.activity import thread_activity
from lab.methods.ranking.features import topic_features
from lab.methods.ranking.paper import TopicRanker

# Current comments alone are hard to beat. Of a grid of weights, only these did so on the early
# days of every data set in the forum_topics experiment. They serve any table: `forum_features`
# fills in what it lacks, so without times the topic with most threads and comments comes first.
DEFAULT_WEIGHTS = {"current": 1.0, "latest": 0.25, "main": 0.1, "comments": 0.1}
NO_TIME = pd.Timestamp(0)
FEATURES_NEEDING_TIMES = ("latest", "earliest", "main", "growth", "average", "current")


def forum_features(
    threads: pd.DataFrame, topics: np.ndarray, moment: pd.Timestamp, period: pd.Timedelta
) -> pd.DataFrame:
    """Give each topic's scaled features, from whatever the threads show of its activity.

    Without dated replies, a thread and its comments, or else its clicks, count as comments that
    were made when it was posted.
    """
    if _has_dated_replies(threads):
        return topic_features(thread_activity(threads, topics), moment, period)
    counts = threads.reindex(columns=["comments", "clicks"]).fillna(0)
    response_column = "comments" if _has_counts(threads, "comments") else "clicks"
    counts["comments"] = 1 + counts[response_column]
    activity = counts.assign(topic=topics, time=threads["time"], posts=1)
    return topic_features(activity.sort_values("time", kind="stable"), moment, period)


def describe_activity(threads: pd.DataFrame, moment: pd.Timestamp) -> str:
    """Say what `forum_features` counts for these threads, in words for the user."""
    as_of_moment = f"as of {moment:%Y-%m-%d %H:%M}"
    if _has_dated_replies(threads):
        return f"replies, {as_of_moment}"

    if _has_counts(threads, "comments"):
        counted = "threads and their comments"
    elif _has_counts(threads, "clicks"):
        counted = "threads and their clicks"
    else:
        counted = "threads"
    if not _has_times(threads):
        return counted
    return f"{counted}, dated when each thread was posted, {as_of_moment}"


def missing_features_by_cause(threads: pd.DataFrame) -> dict[str, list[str]]:
    """List the features that the threads cannot supply, by the cause in words for the user."""
    causes = {}
    if not _has_counts(threads, "clicks"):
        causes["there are no click counts as of the moment (a total has no date)"] = ["clicks"]
    if not (_has_dated_replies(threads) or _has_counts(threads, "comments")):
        causes["there are no replies or comment counts as of the moment"] = ["comments", "average"]
    if not _has_times(threads):
        causes["there is no time column"] = list(FEATURES_NEEDING_TIMES)
    elif not _has_dated_replies(threads):
        causes["there are no replies with times"] = ["growth", "current"]
    return causes


def require_usable_weights(weights: Mapping[str, float], threads: pd.DataFrame) -> None:
    """Refuse a user's weight on a feature that the threads cannot supply.

    `forum_features` would fill it in with a stand-in, which is not what the user asked for.
    """
    for cause, features in missing_features_by_cause(threads).items():
        weighted = [feature for feature in features if weights.get(feature)]
        if weighted:
            raise LabError(f"Cannot rank by {', '.join(weighted)}: {cause}. Leave that weight out.")


def require_nonzero_scores(ranker: TopicRanker, features: pd.DataFrame) -> None:
    """Refuse weights under which every topic scores 0, as the list would have no hottest."""
    if len(features) <= 1 or ranker.predict(features).any():
        return
    weighted = ", ".join(ranker.weights_.index[ranker.weights_ > 0])
    cause = f"all have the same {weighted} as of the moment" if weighted else "every weight is 0"
    raise LabError(f"These weights cannot rank the topics: {cause}.")


def _has_counts(threads: pd.DataFrame, column: str) -> bool:
    return column in threads and bool(threads[column].any())


def _has_dated_replies(threads: pd.DataFrame) -> bool:
    return "reply_times" in threads and any(map(len, threads["reply_times"]))


def _has_times(threads: pd.DataFrame) -> bool:
    return bool((threads["time"] != NO_TIME).any())
