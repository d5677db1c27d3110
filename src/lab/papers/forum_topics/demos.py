"""The lesson's demonstration: a forum's hot list, as the threshold and the weights change."""

from functools import cache

import pandas as pd

from lab.display.demo import Demo, macros, slider
from lab.language import say
from lab.methods import ranking
from lab.methods.ranking.activity import last_time
from lab.methods.ranking.ours.forum import (
    DEFAULT_WEIGHTS,
    forum_features,
    missing_features_by_cause,
)
from lab.methods.topics import describe_topics, paper_detector

N_TOPICS_SHOWN = 8


def hot_list(threads: pd.DataFrame, threshold: float = 0.1) -> Demo:
    """Show a forum's hottest topics at its last moment, with sliders for how they are found.

    One slider sets the single pass's threshold, and the others set the features' weights. A feature
    that the threads cannot supply gets no slider.

    Parameters
    ----------
    threads
        A table in time order, with `title`, `text` and `time`, and perhaps `replies` with their
        `reply_times`, `comments` and `clicks`.
    threshold
        Where the threshold's slider starts.

    Returns
    -------
    Demo
        A notebook shows it when it is a cell's last value.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.display import lessons
    >>> days = pd.date_range("2024-05-01", periods=2)
    >>> threads = pd.DataFrame({"title": ["小区水管", "江边夜市"], "text": "", "time": days})
    >>> list(lessons.hot_list(threads).controls)
    ['threshold', 'latest', 'earliest', 'main']
    """
    detector = paper_detector()
    moment = last_time(threads)
    vectors = detector["vectors"].fit_transform(threads)
    missing_features = [
        name for names in missing_features_by_cause(threads).values() for name in names
    ]
    usable_features = [name for name in ranking.FEATURES if name not in missing_features]

    @cache
    def topics_at(threshold: float) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The topics' descriptions and their features, which the weights do not change."""
        labels = detector["topics"].set_params(threshold=threshold).fit_predict(vectors)
        features = forum_features(threads, labels, moment, pd.Timedelta(days=1))
        return describe_topics(threads, labels), features

    def draw(threshold: float, **weights: float) -> str:
        if not any(weights.values()):
            return macros.note(say("Every weight is 0, so no topic is above another. Raise one."))
        topics, features = topics_at(threshold)
        ranker = ranking.TopicRanker(weights).fit(features)
        contributions = ranker.contributions(features)[usable_features]
        return _draw_hottest(topics, contributions, len(threads))

    weight_sliders = {
        name: slider(DEFAULT_WEIGHTS.get(name, 0), low=0, high=1, step=0.05)
        for name in usable_features
    }
    threshold_slider = slider(threshold, low=0.01, high=0.6, step=0.01)
    return Demo(draw, threshold=threshold_slider, **weight_sliders)


def _draw_hottest(topics: pd.DataFrame, contributions: pd.DataFrame, n_threads: int) -> str:
    """HTML with a bar for each of the hottest topics, which shows its score split by feature."""
    bars = []
    for topic in contributions.sum(axis=1).nlargest(N_TOPICS_SHOWN).index:
        size = say("threads: {count}", count=topics["threads"][topic])
        bars.append((topics["title"][topic], contributions.loc[topic].tolist(), size))
    title = say(
        "Topics: {topics}. The largest has {largest} of the {threads} threads. The hottest:",
        threads=n_threads,
        topics=len(topics),
        largest=topics["threads"].max(),
    )
    legend = [say(feature) for feature in contributions.columns]
    highest_possible_score = 1
    return macros.bars(title, bars, legend, highest_possible_score)
