"""What happened to each topic, and when it became known.

An activity table has `topic, time, posts, comments, clicks`. A row with `posts` is something
written at that time. A row without is a total that was only read then, such as a click count.
"""

import numpy as np
import pandas as pd

_COUNTS = ["posts", "comments", "clicks"]


def as_of(threads: pd.DataFrame, moment: pd.Timestamp) -> pd.DataFrame:
    """The threads as they stood at `moment`. Undated totals go, unless nothing happened later."""
    if moment >= last_time(threads):
        return threads
    past = threads[threads["time"] <= moment].drop(columns=["clicks", "comments"], errors="ignore")
    if "reply_times" not in past:
        return past
    seen = [np.flatnonzero(times <= moment.to_datetime64()) for times in past["reply_times"]]
    return past.assign(
        replies=[
            [texts[i] for i in rows] for texts, rows in zip(past["replies"], seen, strict=True)
        ],
        reply_times=[times[rows] for times, rows in zip(past["reply_times"], seen, strict=True)],
    )


def last_time(threads: pd.DataFrame) -> pd.Timestamp:
    replies = (times.max() for times in threads.get("reply_times", ()) if len(times))
    return pd.Timestamp(max([threads["time"].max(), *replies]))


def thread_activity(threads: pd.DataFrame, topics: np.ndarray | pd.Series) -> pd.DataFrame:
    """From `time` and any of `reply_times`, `comments` and `clicks`, and each thread's topic."""
    topics = np.asarray(topics)
    parts = [pd.DataFrame({"topic": topics, "time": threads["time"].to_numpy(), "posts": 1})]
    totals = threads.filter(["comments", "clicks"]).reset_index(drop=True)
    if "reply_times" in threads:
        counts = threads["reply_times"].map(len).to_numpy()
        replies = {
            "topic": topics.repeat(counts),
            "time": np.concatenate(list(threads["reply_times"])),
        }
        parts.append(pd.DataFrame(replies).assign(posts=1, comments=1))
        if "comments" in totals:  # only those that the replies do not already account for
            totals["comments"] = (totals["comments"] - counts).clip(lower=0)
    if len(totals.columns):
        parts.append(totals.assign(topic=topics, time=last_time(threads)))
    return _filled(pd.concat(parts, ignore_index=True))


def snapshot_activity(snapshots: pd.DataFrame) -> pd.DataFrame:
    """From rows of `time, topic` and the running totals `comments` and `clicks`."""
    rows = snapshots.sort_values("time", kind="stable", ignore_index=True)
    topic = rows["topic"]
    totals = rows[["comments", "clicks"]].groupby(topic).cummax().groupby(topic).ffill()
    gains = totals.groupby(topic).diff()
    when = rows[["topic", "time"]]
    written = when.join(gains).assign(posts=gains["comments"].where(topic.duplicated(), 1))
    # What a topic had gathered before it was first seen has no date.
    return _filled(pd.concat([written, when.join(totals.where(gains.isna()))], ignore_index=True))


def _filled(activity: pd.DataFrame) -> pd.DataFrame:
    whole = activity.reindex(columns=["topic", "time", *_COUNTS]).fillna(dict.fromkeys(_COUNTS, 0))
    return whole[whole[_COUNTS].any(axis=1)].sort_values("time", kind="stable", ignore_index=True)
