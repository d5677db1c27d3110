"""A user's own metric: any function of the truths and the answers, such as scikit-learn's."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.evaluate import statistics

ScoreFunction = Callable[[np.ndarray, np.ndarray], Any]
RESAMPLES = 1000  # fewer than for a `Metric`, as each one calls the function again


@dataclass(frozen=True)
class Scorer:
    """If `function` gives a number for each item, the score is their mean."""

    function: ScoreFunction
    higher_is_better: bool = True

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

    def _resampled(self, items: pd.DataFrame, seed: int) -> np.ndarray:
        """One seed draws the same units for every method.

        Centred on the score, as the copies in a resample inflate one that counts pairs.
        """
        columns = _columns(items)
        unit, units = pd.factorize(items["unit"], sort=True)
        draws = np.random.default_rng(seed).integers(len(units), size=(RESAMPLES, len(units)))
        scores = pd.Series(np.nan, range(RESAMPLES))
        for number, drawn in enumerate(draws):
            rows = np.arange(len(unit)).repeat(np.bincount(drawn, minlength=len(units))[unit])
            with _tolerant():
                scores[number] = self._score(*(column[rows] for column in columns))
        return (scores - scores.median()).to_numpy() + self.point(items)

    def summaries(
        self, results: Mapping[str, pd.DataFrame], baseline: str | None, seed: int
    ) -> Iterator[tuple[float, float, float, dict[str, float]]]:
        """As a `Metric`'s, but without wins and losses: the score may mean nothing on one unit."""
        resampled = {method: self._resampled(items, seed) for method, items in results.items()}
        for method, items in results.items():
            paired = {}
            if baseline is not None and method != baseline:
                gaps = resampled[method] - resampled[baseline]
                paired = self._versus(items, results[baseline], gaps, seed)
            low, high = statistics.percentiles(resampled[method], items["unit"].nunique())
            yield self.point(items), low, high, paired

    def _versus(
        self, items: pd.DataFrame, base: pd.DataFrame, gaps: np.ndarray, seed: int
    ) -> dict[str, float]:
        low, high = statistics.percentiles(gaps, items["unit"].nunique())
        (truths, ours, seeds), (_, theirs, _) = _columns(items), _columns(base)
        unit, units = pd.factorize(items["unit"], sort=True)
        swaps = np.random.default_rng(seed).random((RESAMPLES, len(units))) < 0.5
        shuffled = [
            self._score(truths, np.where(swap[unit], theirs, ours), seeds)
            - self._score(truths, np.where(swap[unit], ours, theirs), seeds)
            for swap in swaps
        ]
        difference = self.point(items) - self.point(base)
        p = statistics.p_value(difference, np.array(shuffled))
        return {"difference": difference, "difference_low": low, "difference_high": high, "p": p}


def _columns(items: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    truths = items["gold" if "gold" in items else "label"].to_numpy()
    return truths, items["predicted"].to_numpy(), np.asarray(items.get("seed", [0] * len(items)))


@contextmanager
def _tolerant() -> Iterator[None]:
    """A resample may lack a class, which some metrics warn of and others refuse."""
    with warnings.catch_warnings(action="ignore"), suppress(ValueError, ZeroDivisionError):
        yield
