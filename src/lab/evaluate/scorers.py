"""A user's own metric: any function of the truths and the answers, such as scikit-learn's."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import joblib
import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.evaluate import statistics

ScoreFunction = Callable[[np.ndarray, np.ndarray], Any]
RESAMPLES = 1000  # fewer than for a `Metric`, as each one calls the function again
FEW = 300  # units. Among more, one that the sample missed hardly matters


@dataclass(frozen=True)
class Scorer:
    """If `function` gives a number for each item, the score is their mean."""

    function: ScoreFunction
    higher_is_better: bool = True
    _kept: dict[Any, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def name(self) -> str:
        inner = self.function.func if isinstance(self.function, partial) else self.function
        return getattr(inner, "__name__", "score").replace("<lambda>", "score")

    def require_fit(self, items: pd.DataFrame) -> None:
        """scikit-learn would take labels for probabilities without a word."""
        truths, answers, _ = _columns(items)
        wanted = set(inspect.signature(self.function).parameters) & {"y_score", "y_proba", "y_prob"}
        if (wanted or self.name == "log_loss") and pd.Series(answers).isin(truths).all():
            raise LabError(
                f"{self.name} needs probabilities, and these methods answer with labels."
            )
        if np.ndim(found := self.function(truths, answers)) and np.shape(found) != truths.shape:
            raise LabError(f"{self.name} must give one number, or one for each row.")

    def _score(self, truths: np.ndarray, answers: np.ndarray, seeds: np.ndarray) -> float:
        """The mean over seeds: pooled, an item would be paired with its own copies."""
        parts = (seeds == seed for seed in np.unique(seeds))
        return float(np.mean([np.mean(self.function(truths[at], answers[at])) for at in parts]))

    def point(self, items: pd.DataFrame) -> float:
        return self._score(*_columns(items))

    def _resampled(self, items: pd.DataFrame, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """The resamples' scores, and the units' own. One seed draws the same units for any method.

        Centred on the score, as the copies in a resample inflate one that counts pairs. A score
        may mean nothing on one unit, so a unit's own is the jackknife's pseudo-value.
        """
        columns, point = _columns(items), self.point(items)
        unit, units = pd.factorize(items["unit"], sort=True)
        if (key := joblib.hash([columns, unit, seed])) in self._kept:
            return self._kept[key]

        def score(copies: np.ndarray) -> float:
            rows = np.arange(len(unit)).repeat(copies[unit])
            with _tolerant():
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
        kind: statistics.Kind = "score" if self.higher_is_better else "error"
        return statistics.bounds(*self._resampled(items, seed), items["unit"].nunique(), seed, kind)

    def versus(self, items: pd.DataFrame, base: pd.DataFrame, seed: int) -> dict[str, float]:
        """As a `Metric`'s, but without wins and losses."""
        both = pd.concat([items, base])
        columns, is_first = _columns(both), np.arange(len(both)) < len(items)
        unit, units = pd.factorize(both["unit"], sort=True)
        gaps, alone = map(np.subtract, self._resampled(items, seed), self._resampled(base, seed))
        low, high = statistics.bounds(gaps, alone, len(units), seed, "difference")

        def gap(first: np.ndarray) -> float:
            ours, theirs = ([column[rows] for column in columns] for rows in (first, ~first))
            with _tolerant():
                return self._score(*ours) - self._score(*theirs)
            return np.nan

        swaps = np.random.default_rng(seed).random((RESAMPLES, len(units))) < 0.5
        difference = self.point(items) - self.point(base)
        p = statistics.p_value(difference, np.array([gap(is_first ^ s[unit]) for s in swaps]))
        return {"difference": difference, "difference_low": low, "difference_high": high, "p": p}


def _columns(items: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    truths = items["gold" if "gold" in items else "label"].to_numpy()
    return truths, items["predicted"].to_numpy(), np.asarray(items.get("seed", [0] * len(items)))


@contextmanager
def _tolerant() -> Iterator[None]:
    """A resample may lack a class, which some metrics warn of and others refuse."""
    with warnings.catch_warnings(action="ignore"), suppress(ValueError, ZeroDivisionError):
        yield
