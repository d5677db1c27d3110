import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from lab.evaluate.tasks import Ranking
from lab.methods import ranking
from lab.methods.ranking import FEATURES, TopicRanker
from lab.methods.ranking.features import raw_features
from lab.tasks.ranking import build_cases

DAY = pd.Timedelta(days=1)
FORUM = lab.load("weibo-hashtag-conv", sample=True)


def day(number):
    return pd.Timestamp("2024-05-01") + number * DAY


def test_the_eight_features_by_hand():
    times = pd.DatetimeIndex([day(2.5), day(3.25), day(3.5), day(4)]).to_numpy()
    threads = pd.DataFrame({"time": [day(0)], "clicks": [70], "reply_times": [times]})
    found = raw_features(ranking.thread_activity(threads, ["t"]), day(4), DAY).loc["t"]
    expected = dict(zip(FEATURES, [0, 4, 0.75, 70, 4, 3 - 1, 4 / 4, 3], strict=True))
    assert found.to_dict() == expected


@settings(max_examples=15)
@given(st.integers(6 * 24, 24 * 24))
def test_no_feature_sees_past_the_moment(hours):
    moment, forum = day(hours / 24), FORUM.assign(clicks=100)
    past = ranking.as_of(forum, moment)
    assert all((times <= moment).all() for times in past["reply_times"])
    whole, cut = (ranking.thread_activity(threads, threads["label"]) for threads in (forum, past))
    pd.testing.assert_frame_equal(
        *(ranking.topic_features(activity, moment, DAY) for activity in (whole, cut))
    )


def test_snapshots_date_only_what_was_gained_between_them():
    snapshots = pd.DataFrame(
        {
            "time": [day(0), day(1), day(2)],
            "topic": "t",
            "comments": [500, np.nan, 530],
            "clicks": [10, np.nan, 90],
        }
    )
    found = raw_features(ranking.snapshot_activity(snapshots), day(2), DAY).loc["t"]
    assert found[["comments", "current", "clicks", "earliest"]].tolist() == [530, 30, 90, 2]


def test_learning_recovers_the_weights_behind_the_judgements():
    random = np.random.default_rng(0)
    features = pd.DataFrame(random.random((300, 8)), columns=FEATURES)
    truth = (3 * features["current"] + features["clicks"] - features["main"]).to_numpy()
    pairs = random.integers(0, 300, (4000, 2))
    weights = TopicRanker().fit(features, pairs[truth[pairs[:, 0]] > truth[pairs[:, 1]]]).weights_
    assert weights["current"] / weights["clicks"] == pytest.approx(3, rel=0.2)
    assert weights["main"] == 0


def test_given_weights_split_the_score():
    features = pd.DataFrame([dict.fromkeys(FEATURES, 0.5)])
    ranker = TopicRanker({"latest": 1, "clicks": 3}).fit(features)
    assert ranker.contributions(features).loc[0, ["latest", "clicks", "main"]].tolist() == [
        0.125,
        0.375,
        0,
    ]
    with pytest.raises(lab.LabError, match="Did you mean 'clicks'"):
        TopicRanker({"click": 1}).fit(features)


def test_weights_are_fitted_on_earlier_days_only():
    task = Ranking(build_cases(ranking.thread_activity(FORUM, FORUM["label"]), DAY))
    late = task.cases["moment"] >= task.cut
    tampered = Ranking(task.cases.assign(outcome=task.cases["outcome"].mask(late, 99)))
    assert task.fitted(TopicRanker()).weights_.equals(tampered.fitted(TopicRanker()).weights_)
    assert task.predict(TopicRanker())["moment"].min() >= task.cut
