"""A user's own metric: any function of the truths and the answers, such as scikit-learn's."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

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

    def _score(self, truths: np.ndarray, answers: np.ndarray) -> float:
        return float(np.mean(self.function(truths, answers)))

    def point(self, items: pd.DataFrame) -> float:
        return self._score(*_columns(items))

    def _resampled(self, items: pd.DataFrame, seed: int) -> np.ndarray:
        """One seed draws the same units for every method."""
        truths, answers = _columns(items)
        unit, units = pd.factorize(items["unit"], sort=True)
        draws = np.random.default_rng(seed).integers(len(units), size=(RESAMPLES, len(units)))
        scores = np.full(RESAMPLES, np.nan)
        for number, drawn in enumerate(draws):
            rows = np.arange(len(unit)).repeat(np.bincount(drawn, minlength=len(units))[unit])
            with _tolerant():
                scores[number] = self._score(truths[rows], answers[rows])
        return scores

    def interval(self, items: pd.DataFrame, seed: int) -> tuple[float, float]:
        return statistics.percentiles(self._resampled(items, seed), items["unit"].nunique())

    def versus(self, items: pd.DataFrame, base: pd.DataFrame, seed: int) -> dict[str, float]:
        """There are no wins and losses: such a score may mean nothing on one unit."""
        gaps = self._resampled(items, seed) - self._resampled(base, seed)
        low, high = statistics.percentiles(gaps, items["unit"].nunique())
        (truths, ours), (_, theirs) = _columns(items), _columns(base)
        unit, units = pd.factorize(items["unit"], sort=True)
        swaps = np.random.default_rng(seed).random((RESAMPLES, len(units))) < 0.5
        shuffled = [
            self._score(truths, np.where(swap[unit], theirs, ours))
            - self._score(truths, np.where(swap[unit], ours, theirs))
            for swap in swaps
        ]
        difference = self.point(items) - self.point(base)
        p = statistics.p_value(difference, np.array(shuffled))
        return {"difference": difference, "difference_low": low, "difference_high": high, "p": p}


def _columns(items: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return items["gold" if "gold" in items else "label"].to_numpy(), items["predicted"].to_numpy()


@contextmanager
def _tolerant() -> Iterator[None]:
    """A resample may lack a class, which some metrics warn of and others refuse."""
    with warnings.catch_warnings(action="ignore"), suppress(ValueError, ZeroDivisionError):
        yield
