"""The task of topic ranking, in which a method is fitted on early days and judged on later ones.

A case is one topic at one moment: its features then, and its outcome, which is the number of
comments that it gets in the next period.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self, TypeAlias

import pandas as pd
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import ndcg_score

from lab.errors import LabError
from lab.evaluate import contract
from lab.evaluate.answers import ask_about_rows, ranking_scores
from lab.evaluate.contract import DATA_ROW, ask
from lab.evaluate.items.given import GivenAnswers, as_number
from lab.evaluate.metrics import mean_of
from lab.methods.ranking import (
    FEATURES,
    TopicRanker,
    judgements_from,
    snapshot_activity,
    thread_activity,
)
from lab.methods.ranking.features import raw_features, scale_features
from lab.store import stored

Method: TypeAlias = Callable[[pd.DataFrame], object] | BaseEstimator

MAX_SILENT_PERIODS = 7  # after a longer silence, a topic is not a candidate
NDCG_DEPTH = 10  # the number of top topics that are scored
MIN_HOT_LIST_PERIOD = pd.Timedelta(hours=1)
HOT_LIST_BLOCK_PERIODS = 4  # a hot list spans too few days to be resampled by the day


@stored
def build_cases(
    activity: pd.DataFrame, period: pd.Timedelta, hot_list: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Make a case of each candidate topic at the end of each period.

    A row has `topic`, its scaled features, `moment` and `outcome`. The candidates are the topics
    with a recent post. Given snapshots of a platform's `hot_list` (`time, topic, heat`), they are
    the topics on that list instead, and a row has `heat` too.
    """
    topic_starts = activity.groupby("topic")["time"].min()
    first_moment = topic_starts.min().ceil(period) + period
    # The moments end when new topics stop coming, and leave a whole period for the last outcome.
    last_moment = min(topic_starts.max(), activity["time"].max() - period)

    cases = []
    for moment in pd.date_range(first_moment, last_moment, freq=period):
        raw = raw_features(activity, moment, period)
        if hot_list is None:
            features = scale_features(raw[raw["latest"] <= MAX_SILENT_PERIODS])
        else:
            heat = _heat_at(hot_list, moment)
            features = scale_features(raw.loc[heat.index]).assign(heat=heat)
        outcome = _comments_after(activity, moment, period).reindex(features.index).fillna(0)
        cases.append(features.assign(moment=moment, outcome=outcome))
    if not cases:
        raise LabError("Judging a ranking needs threads that span several periods.")
    return pd.concat(cases).reset_index()


def _heat_at(hot_list: pd.DataFrame, moment: pd.Timestamp) -> pd.Series:
    """The heat of each topic in the last snapshot that was taken by `moment`."""
    times = hot_list["time"]
    snapshot = hot_list[times == times[times <= moment].max()]
    return snapshot.groupby("topic")["heat"].max()


def _comments_after(
    activity: pd.DataFrame, moment: pd.Timestamp, period: pd.Timedelta
) -> pd.Series:
    """The comments that were written on each topic in the period that follows `moment`."""
    next_period = activity[activity["time"].between(moment, moment + period, inclusive="right")]
    posts = next_period[next_period["posts"] > 0]  # the other rows are undated totals
    return posts.groupby("topic")["comments"].sum()


@dataclass(frozen=True, eq=False)
class Ranking:
    """The task of ranking the topics of each moment by what comes of them, scored by NDCG@10.

    A method is a `TopicRanker`, a scikit-learn regressor, or a function from a table of features
    to scores. `of_threads` and `of_hot_list` make the task from a data set.

    Parameters
    ----------
    cases
        A row for each topic at each moment, with `moment`, the eight features and the target.
    target
        The column that the topics should be ranked by.
    block
        The length of a unit. The scored moments are resampled in blocks of this length.
    fit_share
        The share of the moments, to the nearest midnight, that are for fitting. The later ones are
        scored.
    weighted
        Whether a `TopicRanker` weighs each judgement by its gap in the target.

    Examples
    --------
    The topic with more current comments goes on to get more, so to rank by them is perfect.

    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Ranking
    >>> from lab.methods.ranking import FEATURES, TopicRanker
    >>> cases = pd.DataFrame(0.0, range(4), FEATURES).assign(
    ...     moment=pd.date_range("2024-05-01", periods=2).repeat(2),
    ...     current=[1, 0, 0, 1],
    ...     outcome=[9, 2, 0, 5],
    ... )
    >>> Ranking(cases, fit_share=0.9).predict(TopicRanker())[["moment", "ndcg", "unit"]]
          moment  ndcg       unit
    0 2024-05-02   1.0 2024-05-02
    """

    cases: pd.DataFrame
    target: str = "outcome"
    block: str | pd.Timedelta = "1D"
    fit_share: float = 0.4
    weighted: bool = True

    items_class: ClassVar = "lab.tasks.items.ranking:RankingItems"
    metrics: ClassVar = {"ndcg": mean_of("ndcg")}

    @classmethod
    def of_threads(cls, threads: pd.DataFrame) -> Self:
        """Make the task of foretelling which threads get the most replies in the next day.

        `threads` has `id`, `time` and `reply_times`. Each thread is a topic of its own.
        """
        activity = thread_activity(threads, threads["id"])
        cases = build_cases(activity, pd.Timedelta(days=1))
        if "title" in threads:  # for the view of items
            titles = dict(zip(threads["id"], threads["title"], strict=True))
            cases = cases.assign(title=cases["topic"].map(titles))
        return cls(cases)

    @classmethod
    def of_hot_list(cls, snapshots: pd.DataFrame, target: str = "heat") -> Self:
        """Make the task of ranking a platform's listed topics, by their "heat" or "outcome".

        `snapshots` has `time, topic, heat`, and the running totals `clicks` and `comments`. A
        period is an hour, or the usual gap between snapshots if that is longer.
        """
        usual_gap = snapshots["time"].drop_duplicates().diff().median()
        period = max(usual_gap, MIN_HOT_LIST_PERIOD)
        cases = build_cases(snapshot_activity(snapshots), period, snapshots)
        return cls(cases, target, block=HOT_LIST_BLOCK_PERIODS * period)

    @cached_property
    def cut(self) -> pd.Timestamp:
        """The midnight at which fitting ends and scoring begins."""
        return self.cases["moment"].drop_duplicates().quantile(self.fit_share).round("D")

    @cached_property
    def named_cases(self) -> pd.DataFrame:
        """The cases, each with a `topic`, and with an `id` that joins its moment and its topic."""
        cases = contract.with_unique_index(self.cases)
        topics = cases.get("topic", cases.index.to_series())
        moments = cases["moment"].dt.strftime("%Y-%m-%dT%H:%M")
        return cases.assign(topic=topics, id=moments + "/" + topics.map(str))

    @cached_property
    def scored_cases(self) -> pd.DataFrame:
        """The cases from `cut` on."""
        return self.named_cases[self.named_cases["moment"] >= self.cut]

    def fitted(self, method: BaseEstimator) -> BaseEstimator:
        """Give a copy of an estimator, fitted on the cases before `cut`."""
        early = self.cases[self.cases["moment"] < self.cut]
        contract.require_learner(method, "fit", "predict")
        estimator = clone(method)
        if isinstance(method, TopicRanker):
            pairs, sample_weight = judgements_from(early[self.target], early["moment"])
            ask(estimator.fit, early[FEATURES], pairs, sample_weight if self.weighted else None)
        else:
            ask(estimator.fit, early[FEATURES], early[self.target])
        return estimator

    def predict(self, method: Method) -> pd.DataFrame:
        """Run a method, and give the `ndcg` of its ranking at each `moment` from `cut` on.

        `predicted` and `best` list its top topics and the true ones, a topic on each line.
        """
        late = self.scored_cases
        if isinstance(method, GivenAnswers):
            given = method.answers_for(late["id"], self.named_cases["id"], "score")
            answers = list(map(as_number, given))
        else:
            score_topics = method if callable(method) else self.fitted(method).predict
            answers = ask_about_rows(score_topics, late[FEATURES])
        # Ranks, since scikit-learn refuses an infinite score.
        ranks = rankdata(ranking_scores(answers, late[["topic"]].set_axis(["id"], axis=1)))

        rows = []
        for data_row, (moment, topics) in enumerate(late.assign(rank=ranks).groupby("moment")):
            if len(topics) > 1 and topics[self.target].any():
                ndcg = ndcg_score([topics[self.target]], [topics["rank"]], k=NDCG_DEPTH)
                top_lists = _top_topics(topics, "rank"), _top_topics(topics, self.target)
                rows.append((moment, ndcg, *top_lists, data_row))
        if not rows:
            raise LabError("No later period has two topics and an outcome to rank them by.")
        items = pd.DataFrame(rows, columns=["moment", "ndcg", "predicted", "best", DATA_ROW])
        moments = items["moment"]
        return items.assign(id=moments.astype(str), unit=moments.dt.floor(self.block))


def _top_topics(topics: pd.DataFrame, column: str) -> str:
    return "\n".join(topics.nlargest(NDCG_DEPTH, column)["topic"].map(str))
