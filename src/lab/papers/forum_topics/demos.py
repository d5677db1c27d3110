"""A demonstration of a forum's hot list."""

from functools import cache

import pandas as pd

from lab.display.demo import Demo, parts, slider
from lab.language import say
from lab.methods import ranking
from lab.methods.ranking.activity import last_time
from lab.methods.ranking.ours.forum import DEFAULT_WEIGHTS, forum_features, lacking
from lab.methods.topics import describe_topics, paper_detector


def hot_list(threads: pd.DataFrame, threshold: float = 0.1) -> Demo:
    """Move the single pass's threshold and the weights, and watch the list at the last moment.

    A feature that the threads cannot supply gets no slider.
    """
    detector, moment = paper_detector(), last_time(threads)
    vectors = detector["vectors"].fit_transform(threads)
    missing = [name for names in lacking(threads).values() for name in names]
    usable = [name for name in ranking.FEATURES if name not in missing]

    @cache
    def topics_at(threshold: float) -> tuple[pd.DataFrame, pd.DataFrame]:
        found = detector["topics"].set_params(threshold=threshold).fit_predict(vectors)
        features = forum_features(threads, found, moment, pd.Timedelta(days=1))
        return describe_topics(threads, found), features

    def draw(threshold: float, **weights: float) -> str:
        if not any(weights.values()):
            return parts.note(say("Every weight is 0, so no topic is above another. Raise one."))
        topics, features = topics_at(threshold)
        shares = ranking.TopicRanker(weights).fit(features).contributions(features)[usable]
        bars = [
            (
                topics["title"][topic],
                shares.loc[topic].tolist(),
                say("threads: {count}", count=topics["threads"][topic]),
            )
            for topic in shares.sum(axis=1).nlargest(8).index
        ]
        title = say(
            "Topics: {topics}. The largest has {largest} of the {threads} threads. The hottest:",
            threads=len(threads),
            topics=len(topics),
            largest=topics["threads"].max(),
        )
        return parts.bars(title, bars, list(map(say, usable)), 1)

    weights = {name: slider(DEFAULT_WEIGHTS.get(name, 0), 0, 1, 0.05) for name in usable}
    return Demo(draw, threshold=slider(threshold, 0.01, 0.6, 0.01), **weights)
