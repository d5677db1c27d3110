"""Activity tables, which say what happened to each topic, and when it became known.

An activity table has the columns `topic, time, posts, comments, clicks`, and is in time order.
Opening posts and replies both count as `posts`; replies count as `comments` too. A row with posts
is something written at that time. A row without is an undated total, such as a click count, and
its time is when the total was read.
"""

import numpy as np
import pandas as pd

_COUNTS = ["posts", "comments", "clicks"]


def as_of(threads: pd.DataFrame, moment: pd.Timestamp) -> pd.DataFrame:
    """Give the threads as they stood at a moment, without anything that was posted later.

    Parameters
    ----------
    threads
        A table with `time`, and perhaps `replies` with their `reply_times`.
    moment
        What was posted at this very time is kept.

    Returns
    -------
    DataFrame
        The threads begun by then, with the replies that they had. The totals `clicks` and
        `comments` have no dates, so they are dropped unless nothing was posted later.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.ranking import as_of
    >>> times = pd.to_datetime(["2024-05-01", "2024-05-03"])
    >>> threads = pd.DataFrame({"id": ["a", "b"], "time": times, "clicks": [70, 20]})
    >>> as_of(threads, pd.Timestamp("2024-05-02"))
      id       time
    0  a 2024-05-01
    """
    if moment >= last_time(threads):
        return threads
    past = threads[threads["time"] <= moment].drop(columns=["clicks", "comments"], errors="ignore")
    if "reply_times" not in past:
        return past

    past_replies = []
    past_reply_times = []
    for replies, reply_times in zip(past["replies"], past["reply_times"], strict=True):
        positions = np.flatnonzero(reply_times <= moment.to_datetime64())
        past_replies.append([replies[position] for position in positions])
        past_reply_times.append(reply_times[positions])
    return past.assign(replies=past_replies, reply_times=past_reply_times)


def last_time(threads: pd.DataFrame) -> pd.Timestamp:
    """The time of the latest opening post or reply."""
    last_replies = [times.max() for times in threads.get("reply_times", ()) if len(times)]
    return pd.Timestamp(max([threads["time"].max(), *last_replies]))


def thread_activity(threads: pd.DataFrame, topics: np.ndarray | pd.Series) -> pd.DataFrame:
    """List what happened to each topic of a forum, and when.

    Parameters
    ----------
    threads
        A table with `time`, and any of `reply_times` (an array for each thread) and the totals
        `comments` and `clicks`.
    topics
        Each thread's topic, in the table's order.

    Returns
    -------
    DataFrame
        With `topic, time, posts, comments, clicks`, in time order. Each opening post and each reply
        has a row. So do a thread's totals, which have no posts and are dated at the forum's last
        time.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.ranking import thread_activity
    >>> days = pd.date_range("2024-05-01", periods=2).to_numpy()
    >>> threads = pd.DataFrame({"time": days[:1], "reply_times": [days[1:]], "clicks": [70]})
    >>> thread_activity(threads, ["water"])
       topic       time  posts  comments  clicks
    0  water 2024-05-01    1.0       0.0     0.0
    1  water 2024-05-02    1.0       1.0     0.0
    2  water 2024-05-02    0.0       0.0    70.0
    """
    topics = np.asarray(topics)
    opening_posts = pd.DataFrame({"topic": topics, "time": threads["time"].to_numpy(), "posts": 1})
    parts = [opening_posts]
    totals = threads.filter(["comments", "clicks"]).reset_index(drop=True)

    if "reply_times" in threads:
        n_replies = threads["reply_times"].map(len).to_numpy()
        reply_times = np.concatenate(list(threads["reply_times"]))
        replies = pd.DataFrame({"topic": topics.repeat(n_replies), "time": reply_times})
        parts.append(replies.assign(posts=1, comments=1))
        if "comments" in totals:  # only those that the replies do not already account for
            totals["comments"] = (totals["comments"] - n_replies).clip(lower=0)

    if len(totals.columns):
        parts.append(totals.assign(topic=topics, time=last_time(threads)))
    return _activity_table(parts)


def snapshot_activity(snapshots: pd.DataFrame) -> pd.DataFrame:
    """List what happened to each topic of a hot list, from snapshots of its running totals.

    Parameters
    ----------
    snapshots
        Rows of `time`, `topic`, and the totals `comments` and `clicks` so far, which may be NaN.

    Returns
    -------
    DataFrame
        With `topic, time, posts, comments, clicks`, in time order. A topic's first snapshot counts
        as one post, and each later one has what was gained since the last. What a topic had
        gathered before it was first seen has no date, so it is in a row without posts.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.ranking import snapshot_activity
    >>> days = pd.date_range("2024-05-01", periods=2)
    >>> totals = {"comments": [500, 530], "clicks": [1000, 1800]}
    >>> snapshot_activity(pd.DataFrame({"time": days, "topic": "water", **totals}))
       topic       time  posts  comments  clicks
    0  water 2024-05-01    1.0       0.0     0.0
    1  water 2024-05-01    0.0     500.0  1000.0
    2  water 2024-05-02   30.0      30.0   800.0
    """
    snapshots = snapshots.sort_values("time", kind="stable", ignore_index=True)
    topic = snapshots["topic"]
    # A total never falls, and one that is missing is taken to be the last that was known.
    totals = snapshots[["comments", "clicks"]].groupby(topic).cummax()
    totals = totals.groupby(topic).ffill()
    gains = totals.groupby(topic).diff()  # NaN until a topic's second known total

    topic_and_time = snapshots[["topic", "time"]]
    is_first_snapshot = ~topic.duplicated()
    dated = topic_and_time.join(gains).assign(posts=gains["comments"].mask(is_first_snapshot, 1))
    undated = topic_and_time.join(totals.where(gains.isna()))
    return _activity_table([dated, undated])


def _activity_table(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Join rows in time order, with 0 for each missing count. Rows that count nothing go."""
    activity = pd.concat(parts, ignore_index=True).reindex(columns=["topic", "time", *_COUNTS])
    activity = activity.fillna(dict.fromkeys(_COUNTS, 0))
    has_counts = activity[_COUNTS].any(axis=1)
    return activity[has_counts].sort_values("time", kind="stable", ignore_index=True)
