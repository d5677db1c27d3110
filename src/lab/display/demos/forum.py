"""A demonstration of a forum's hot list."""

from functools import cache

import pandas as pd

from lab.display.demos.demo import Demo, parts, slider
from lab.display.graphs import clipped
from lab.methods import ranking
from lab.methods.ranking.ranker import DEFAULT_WEIGHTS
from lab.methods.topics import SinglePass, ThreadVectors, describe_topics


def hot_list(threads: pd.DataFrame, moment: pd.Timestamp, most: int = 200) -> Demo:
    """Move the threshold and the weights, and watch the list. Uses the `most` newest threads."""
    threads = ranking.as_of(threads, moment).tail(most)
    vectors = ThreadVectors().fit_transform(threads)

    @cache
    def topics_at(threshold: float) -> tuple[pd.DataFrame, pd.DataFrame]:
        found = SinglePass(threshold).fit_predict(vectors)
        activity = ranking.thread_activity(threads, found)
        return describe_topics(threads, found), ranking.topic_features(
            activity, moment, pd.Timedelta(days=1)
        )

    def draw(threshold: float, **weights: float) -> str:
        topics, features = topics_at(threshold)
        shares = ranking.TopicRanker(weights).fit(features).contributions(features)
        bars = [
            (
                clipped(topics["title"][topic]),
                shares.loc[topic].tolist(),
                f"{topics['threads'][topic]} thread(s)",
            )
            for topic in shares.sum(axis=1).nlargest(8).index
        ]
        return parts.bars(
            f"{len(threads)} threads make {len(topics)} topics. The hottest:",
            bars,
            ranking.FEATURES,
            1,
        )

    weights = {name: slider(DEFAULT_WEIGHTS.get(name, 0), 0, 1, 0.05) for name in ranking.FEATURES}
    return Demo(draw, threshold=slider(0.15, 0.01, 0.6, 0.01), **weights)
