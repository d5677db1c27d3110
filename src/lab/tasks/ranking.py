"""Topic ranking, fitted on early days and judged on later ones.

A method is a `TopicRanker`, a scikit-learn regressor, or a function from features to scores.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import pandas as pd
from scipy.stats import rankdata
from sklearn.base import clone
from sklearn.metrics import ndcg_score

from lab.errors import LabError
from lab.evaluate import contract
from lab.evaluate.answers import ask_about, ranking_scores
from lab.evaluate.contract import ask
from lab.evaluate.metrics import mean_of
from lab.methods.ranking import (
    FEATURES,
    TopicRanker,
    judgements_from,
    snapshot_activity,
    thread_activity,
)
from lab.methods.ranking.features import raw_features, scaled
from lab.store import stored

DORMANT = 7  # periods of silence after which a topic is no longer a candidate


@stored
def cases(
    activity: pd.DataFrame, period: pd.Timedelta, listed: pd.DataFrame | None = None
) -> pd.DataFrame:
    """A row for each candidate topic at the end of each period: `moment, topic`, its features, and
    its `outcome`, the comments of the next period.

    Given a platform's `listed` topics (`time, topic, heat`), the candidates are those on its list.
    """
    starts = activity.groupby("topic")["time"].min()
    end = min(starts.max(), activity["time"].max() - period)
    frames = []
    for moment in pd.date_range(starts.min().ceil(period) + period, end, freq=period):
        raw = raw_features(activity, moment, period)
        if listed is None:
            features = scaled(raw[raw["latest"] <= DORMANT])
        else:
            now = listed[listed["time"] == listed["time"][listed["time"] <= moment].max()]
            heat = now.groupby("topic")["heat"].max()
            features = scaled(raw.loc[heat.index]).assign(heat=heat)
        coming = activity[activity["time"].between(moment, moment + period, inclusive="right")]
        outcome = coming[coming["posts"] > 0].groupby("topic")["comments"].sum()
        frames.append(
            features.assign(moment=moment, outcome=outcome.reindex(features.index).fillna(0))
        )
    if not frames:
        raise LabError("Judging a ranking needs threads that span several periods.")
    return pd.concat(frames).reset_index()


@dataclass(frozen=True, eq=False)
class Ranking:
    """NDCG@10 against the column `target` of `cases`.

    The first `fit_share` of the moments, to the nearest midnight, are for fitting. The later
    ones are scored, and resampled in blocks of the length `block`. If `weighted`, a judgement
    weighs as much as its gap in outcome.
    """

    cases: pd.DataFrame
    target: str = "outcome"
    block: str | pd.Timedelta = "1D"
    fit_share: float = 0.4
    weighted: bool = True

    metrics: ClassVar = {"ndcg": mean_of("ndcg")}

    @classmethod
    def of_threads(cls, threads: pd.DataFrame) -> Self:
        """Which threads get the most replies in the next day?"""
        return cls(cases(thread_activity(threads, threads["id"]), pd.Timedelta(days=1)))

    @classmethod
    def of_hot_list(cls, snapshots: pd.DataFrame, target: str = "heat") -> Self:
        """In periods of an hour, or of the gap between snapshots if that is longer."""
        gap = snapshots["time"].drop_duplicates().diff().median()
        period = max(gap, pd.Timedelta(hours=1))
        return cls(cases(snapshot_activity(snapshots), period, snapshots), target, 4 * period)

    @cached_property
    def cut(self) -> pd.Timestamp:
        return self.cases["moment"].drop_duplicates().quantile(self.fit_share).round("D")

    def fitted(self, method: Any) -> Any:
        early = self.cases[self.cases["moment"] < self.cut]
        contract.require_learner(method, "fit", "predict")
        estimator = clone(method)
        if isinstance(method, TopicRanker):
            pairs, stakes = judgements_from(early[self.target], early["moment"])
            ask(estimator.fit, early[FEATURES], pairs, stakes if self.weighted else None)
        else:
            ask(estimator.fit, early[FEATURES], early[self.target])
        return estimator

    def predict(self, method: Any) -> pd.DataFrame:
        late = contract.numbered(self.cases[self.cases["moment"] >= self.cut])
        score = method if callable(method) else self.fitted(method).predict
        asked = pd.DataFrame({"id": late.get("topic", late.index)}, late.index)
        # Ranks, since scikit-learn refuses an infinite score.
        late["score"] = rankdata(ranking_scores(ask_about(score, late[FEATURES]), asked))
        rows = [
            (moment, ndcg_score([topics[self.target]], [topics["score"]], k=10))
            for moment, topics in late.groupby("moment")
            if len(topics) > 1 and topics[self.target].any()
        ]
        if not rows:
            raise LabError("No later period has two topics and an outcome to rank them by.")
        items = pd.DataFrame(rows, columns=["moment", "ndcg"])
        return items.assign(unit=items["moment"].dt.floor(self.block))
