"""The thesis's eight features of a topic at a given moment.

Time is counted back from the moment in periods, such as days. The current period is the one that
ends at the moment.

    latest     the age of the topic's last post
    earliest   the age of its first post
    main       the age of its median post, which stands for the thesis's main time
    clicks     all its clicks
    comments   all its comments
    growth     its comments in the current period, less those in the period before
    average    its comments for each period since its first post
    current    its comments in the current period
"""

import numpy as np
import pandas as pd

FEATURES = ["latest", "earliest", "main", "clicks", "comments", "growth", "average", "current"]
AGE_FEATURES = ["latest", "earliest", "main"]  # for these, less is hotter


def topic_features(
    activity: pd.DataFrame, moment: pd.Timestamp, period: pd.Timedelta
) -> pd.DataFrame:
    """Give every topic's eight features at a moment, each scaled from 0 to 1 among the topics.

    `latest`, `earliest` and `main` say how recent its last, first and median posts are. `clicks`
    and `comments` are its totals. `current` is its comments in the period that ends at the moment,
    `growth` is their gain on the period before, and `average` is its comments for each period.

    Parameters
    ----------
    activity
        What `thread_activity` or `snapshot_activity` gives.
    moment
        Nothing after this time is read.
    period
        The length of a period.

    Returns
    -------
    DataFrame
        Indexed by topic, with the columns `FEATURES`. In each, the hottest topic has 1 and the
        coldest has 0, on a log scale. A feature in which all topics are equal is 0.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.ranking import thread_activity, topic_features
    >>> days = pd.date_range("2024-05-01", periods=2)
    >>> threads = pd.DataFrame({"time": days, "clicks": [900, 40]})
    >>> activity = thread_activity(threads, ["old", "new"])
    >>> topic_features(activity, days[-1], pd.Timedelta(days=1))[["latest", "clicks", "current"]]
           latest  clicks  current
    topic
    new       1.0     0.0      0.0
    old       0.0     1.0      0.0
    """
    return scale_features(raw_features(activity, moment, period))


def raw_features(
    activity: pd.DataFrame, moment: pd.Timestamp, period: pd.Timedelta
) -> pd.DataFrame:
    """The unscaled features of each topic that had begun by `moment`. Ages are in periods."""
    past = activity[activity["time"] <= moment]
    past = past.assign(age=(moment - past["time"]) / period)
    totals = past.groupby("topic")[["clicks", "comments"]].sum()

    posts = past[past["posts"] > 0]  # the other rows are undated totals
    by_topic = posts.groupby("topic")
    first_post_age = by_topic["age"].max()
    # The rows are in time order, so the median post is the first to bring the count to half.
    has_reached_half = 2 * by_topic["posts"].cumsum() >= by_topic["posts"].transform("sum")
    median_post_age = posts[has_reached_half].groupby("topic")["age"].first()
    current_comments = _comments_in_period(posts, periods_ago=0)
    previous_comments = _comments_in_period(posts, periods_ago=1)

    features = {
        "latest": by_topic["age"].min(),
        "earliest": first_post_age,
        "main": median_post_age,
        "clicks": totals["clicks"],
        "comments": totals["comments"],
        "growth": current_comments - previous_comments,
        "average": totals["comments"] / first_post_age.clip(lower=1),
        "current": current_comments,
    }
    return pd.DataFrame(features)


def _comments_in_period(posts: pd.DataFrame, periods_ago: int) -> pd.Series:
    """Each topic's number of comments in one period, which is 0 if it had none."""
    is_in_period = posts["age"] // 1 == periods_ago
    return posts["comments"].where(is_in_period, 0).groupby(posts["topic"]).sum()


def scale_features(raw: pd.DataFrame) -> pd.DataFrame:
    """Scale each feature from 0 for the coldest of these topics to 1 for the hottest."""
    # Logs stop one giant from flattening the rest. The sign is kept, as growth can be negative.
    logs = np.sign(raw) * np.log1p(raw.abs())
    logs[AGE_FEATURES] *= -1
    scaled = (logs - logs.min()) / (logs.max() - logs.min())
    return scaled.fillna(0)  # a feature in which all topics are equal
