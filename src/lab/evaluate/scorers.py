"""A user's own metric: any function of the truths and the answers, such as scikit-learn's."""

import inspect
from dataclasses import dataclass, field
from typing import Any

import joblib
import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.evaluate import probing, statistics
from lab.evaluate.contract import MISSING, gold_column, refusal, shown
from lab.evaluate.labels import only_unknown
from lab.evaluate.probing import ScoreFunction, tolerant

RESAMPLES = 1000  # fewer than for a `Metric`, as each one calls the function again
FEW = 300  # units. Among more, one that the sample missed hardly matters


@dataclass(frozen=True)
class Scorer:
    """If `function` gives a number for each item, the score is their mean."""

    function: ScoreFunction
    higher_is_better: bool = True
    _kept: dict[Any, Any] = field(default_factory=dict, compare=False, repr=False)

    def _kind(self, items: pd.DataFrame) -> statistics.Kind:
        if self.higher_is_better:
            return "score"
        truths, _, _ = columns_of(items)
        return "amount" if probing.can_pass_one(self.function, truths) else "error"

    def require_scorable(self, name: str, items: pd.DataFrame, chosen: pd.DataFrame) -> None:
        """Refuse one method's `items` if the function would give them an untrue score."""
        truths, answers, _ = columns_of(items)
        ids = items.get("id", items["unit"]).to_numpy()
        missing = _missing(items)
        if missing.any() and not probing.counts_all_errors_alike(
            self.function, truths, answers, missing
        ):
            raise refusal(
                f"gave no answer for {missing.sum():,} of {len(items):,} items, such as "
                f"{shown(ids[missing][0])}. They cannot just count as wrong, since {name} depends "
                "on what the wrong answer is. Have the method give a default answer."
            )
        if probing.uses_other_labels(self.function, truths, answers, missing):
            first = np.flatnonzero(~missing)[0]
            raise only_unknown("labels", answers[first], ids[first], pd.unique(truths))
        self._require_fit(name, truths, answers, ids)

    def _require_fit(
        self, name: str, truths: np.ndarray, answers: np.ndarray, ids: np.ndarray
    ) -> None:
        # scikit-learn would take labels for probabilities without a word.
        wanted = set(inspect.signature(self.function).parameters) & {"y_score", "y_proba", "y_prob"}
        if (wanted or name == "log_loss") and pd.Series(answers).isin(truths).all():
            raise refusal(f"answers with labels, and {name} needs probabilities.")
        try:
            scores = np.asarray(self.function(truths.copy(), answers.copy()), dtype=float)
        except (ValueError, TypeError, AttributeError) as error:
            raise refusal(
                f"gave answers that {name} cannot score, such as {shown(answers[0])} for the item "
                f"{shown(ids[0])} ({type(error).__name__}: {error})."
            ) from error
        if scores.ndim and scores.shape != truths.shape:
            raise LabError(f"{name} must give one number, or one for each row.")
        if not np.isfinite(scores).all():
            where = (
                f"the item {shown(ids[~np.isfinite(scores)][0])}" if scores.ndim else "its answers"
            )
            raise refusal(f"has no {name} for {where}: it is NaN or infinite.")

    def _score(self, truths: np.ndarray, answers: np.ndarray, seeds: np.ndarray) -> float:
        """The mean over seeds: pooled, an item would be paired with its own copies."""
        parts = (seeds == seed for seed in np.unique(seeds))
        return float(np.mean([np.mean(self.function(truths[at], answers[at])) for at in parts]))

    def point(self, items: pd.DataFrame) -> float:
        return self._score(*columns_of(items))

    def _resampled(self, items: pd.DataFrame, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """The resamples' scores, and the units' own. One seed draws the same units for any method.

        Centred on the score, as the copies in a resample inflate one that counts pairs. A score
        may mean nothing on one unit, so a unit's own is the jackknife's pseudo-value.
        """
        columns, point = columns_of(items), self.point(items)
        unit, units = pd.factorize(items["unit"], sort=True)
        if (key := joblib.hash([columns, unit, seed])) in self._kept:
            return self._kept[key]

        def score(copies: np.ndarray) -> float:
            rows = np.arange(len(unit)).repeat(copies[unit])
            with tolerant():
                return self._score(*(column[rows] for column in columns))
            return np.nan

        count = len(units)
        draws = np.random.default_rng(seed).integers(count, size=(RESAMPLES, count))
        scores = pd.Series([score(np.bincount(drawn, minlength=count)) for drawn in draws])
        without = [score(np.arange(count) != out) for out in range(count * (1 < count <= FEW))]
        alone = count * point - (count - 1) * np.array(without)
        self._kept[key] = (scores - scores.median()).to_numpy() + point, alone
        return self._kept[key]

    def interval(self, items: pd.DataFrame, seed: int) -> tuple[float, float]:
        units = items["unit"].nunique()
        return statistics.bounds(*self._resampled(items, seed), units, seed, self._kind(items))

    def _is_share(self, items: pd.DataFrame, seed: int) -> bool:
        """By the resamples where it can be: a pseudo-value of F1 may pass 1, though no F1 does."""
        scores, alone = self._resampled(items, seed)
        evidence = scores if self.higher_is_better else alone
        return statistics.looks_like_share(evidence, self._kind(items))

    def versus(self, items: pd.DataFrame, base: pd.DataFrame, seed: int) -> dict[str, float]:
        """As a `Metric`'s, but without wins and losses."""
        units = items["unit"].nunique()
        gaps, alone = map(np.subtract, self._resampled(items, seed), self._resampled(base, seed))
        low, high = statistics.bounds(gaps, alone, units, seed, "difference")
        if self._is_share(items, seed) and self._is_share(base, seed):
            low, high = statistics.within_one(low, high)
        difference = self.point(items) - self.point(base)
        if self._can_swap(items) and self._can_swap(base):
            p = statistics.p_value(difference, self._swapped_gaps(items, base, seed))
        else:
            p = statistics.bootstrap_p(difference, gaps, units)
        return {"difference": difference, "difference_low": low, "difference_high": high, "p": p}

    def _can_swap(self, items: pd.DataFrame) -> bool:
        """Whether an answer means the same among another method's. A cluster's number does not."""
        truths, answers, _ = columns_of(items)
        if np.ndim(self.function(truths.copy(), answers.copy())):  # each row is scored alone
            return True
        return not probing.ignores_names_or_scale(self.function, truths, answers)

    def _swapped_gaps(self, items: pd.DataFrame, base: pd.DataFrame, seed: int) -> np.ndarray:
        """The differences when the two methods' answers change places in a random half of units."""
        both = pd.concat([items, base])
        columns, is_first = columns_of(both), np.arange(len(both)) < len(items)
        unit, units = pd.factorize(both["unit"], sort=True)

        def gap(first: np.ndarray) -> float:
            ours, theirs = ([column[rows] for column in columns] for rows in (first, ~first))
            with tolerant():
                return self._score(*ours) - self._score(*theirs)
            return np.nan

        swaps = np.random.default_rng(seed).random((RESAMPLES, len(units))) < 0.5
        return np.array([gap(is_first ^ swap[unit]) for swap in swaps])


def _missing(items: pd.DataFrame) -> np.ndarray:
    return np.asarray(items.get(MISSING, np.zeros(len(items))), dtype=bool)


def columns_of(items: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The truths, the answers and the seeds. A wrong answer stands in for a missing one."""
    truths, answers = items[gold_column(items)].to_numpy(), items["predicted"].to_numpy()
    missing = _missing(items)
    if missing.any():
        answers = probing.filled(answers, missing, probing.other_labels(truths))
    # The column's type is that of all the methods' answers together.
    answers = pd.Series(answers).infer_objects().to_numpy()
    return truths, answers, np.asarray(items.get("seed", [0] * len(items)))
