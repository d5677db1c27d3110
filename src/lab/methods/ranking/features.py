"""The thesis's eight features of a topic at a given moment."""

import numpy as np
import pandas as pd

FEATURES = ["latest", "earliest", "main", "clicks", "comments", "growth", "average", "current"]


def raw_features(
    activity: pd.DataFrame, moment: pd.Timestamp, period: pd.Timedelta
) -> pd.DataFrame:
    """A row for each topic begun by `moment`. The three times are ages, in periods."""
    past = activity[activity["time"] <= moment]
    past = past.assign(age=(moment - past["time"]) / period)
    posts = past[past["posts"] > 0]
    by_topic, totals = posts.groupby("topic"), past.groupby("topic")[["clicks", "comments"]].sum()
    later_half = posts[2 * by_topic["posts"].cumsum() >= by_topic["posts"].transform("sum")]

    def comments_aged(periods: int) -> pd.Series:
        return (posts["comments"] * (posts["age"] // 1 == periods)).groupby(posts["topic"]).sum()

    features = {
        "latest": by_topic["age"].min(),
        "earliest": by_topic["age"].max(),
        "main": later_half.groupby("topic")["age"].first(),
        "clicks": totals["clicks"],
        "comments": totals["comments"],
        "growth": comments_aged(0) - comments_aged(1),
        "average": totals["comments"] / by_topic["age"].max().clip(lower=1),
        "current": comments_aged(0),
    }
    return pd.DataFrame(features)


def scaled(raw: pd.DataFrame) -> pd.DataFrame:
    """From 0 to 1, the hottest of these topics. Logs stop one giant flattening the rest."""
    logs = np.sign(raw) * np.log1p(raw.abs())
    logs[["latest", "earliest", "main"]] *= -1
    return ((logs - logs.min()) / (logs.max() - logs.min())).fillna(0)


def topic_features(
    activity: pd.DataFrame, moment: pd.Timestamp, period: pd.Timedelta
) -> pd.DataFrame:
    """The scaled features of every topic. Nothing after `moment` is read."""
    return scaled(raw_features(activity, moment, period))
