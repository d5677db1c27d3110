"""A user's own metric: any function of the truths and the answers, such as scikit-learn's.

Such a function cannot be taken apart into sums, as a `Metric` is. So every resample calls it
again, and `lab.evaluate.probing` finds out how it behaves. The resamples and the probes are kept,
so a further table of the same answers repeats neither.
"""

import inspect
import pickle
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import joblib
import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.evaluate import probing, statistics
from lab.evaluate.contract import MISSING_COLUMN, gold_column, refusal, short_repr
from lab.evaluate.labels import only_unknown_error
from lab.evaluate.probing import ScoreFunction

RESAMPLES = 1000  # fewer than for a `Metric`, as each one calls the function again
MAX_JACKKNIFE_UNITS = 300  # among more, a unit that the sample missed hardly matters
# What scikit-learn's metrics call their second parameter if it takes probabilities.
_PROBABILITY_PARAMETERS = frozenset(["y_score", "y_proba", "y_prob"])


class Columns(NamedTuple):
    """What a metric needs of the predictions. Each array has shape (n_rows,)."""

    truths: np.ndarray
    answers: np.ndarray
    seeds: np.ndarray  # of the comparison: an item has a row under each

    def take(self, rows: np.ndarray) -> "Columns":
        return Columns(self.truths[rows], self.answers[rows], self.seeds[rows])


def _missing_answers(items: pd.DataFrame) -> np.ndarray:
    return np.asarray(items.get(MISSING_COLUMN, np.zeros(len(items))), dtype=bool)


def columns_of(items: pd.DataFrame) -> Columns:
    """Take the columns out of the predictions. A wrong answer stands in for a missing one."""
    truths = items[gold_column(items)].to_numpy()
    answers = items["predicted"].to_numpy()
    missing = _missing_answers(items)
    if missing.any():
        answers = probing.fill_missing(answers, missing, probing.wrong_labels(truths))
    # The column's type is that of all the methods' answers together.
    answers = pd.Series(answers).infer_objects().to_numpy()
    seeds = np.asarray(items.get("seed", [0] * len(items)))
    return Columns(truths, answers, seeds)


def _score(function: ScoreFunction, columns: Columns) -> float:
    """Return the mean of the seeds' scores. Pooled, an item would be paired with its own copies."""
    scores = []
    for seed in np.unique(columns.seeds):
        rows = columns.seeds == seed
        scores.append(np.mean(function(columns.truths[rows], columns.answers[rows])))
    return float(np.mean(scores))


def _score_or_nan(function: ScoreFunction, columns: Columns) -> float:
    """Score a resample. It may lack a class, which some metrics warn of and others refuse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _score(function, columns)
    except (ValueError, ZeroDivisionError):
        return np.nan


@dataclass(eq=False)
class _Bootstrap:
    """One method's answers under a user's metric. Each figure is worked out once, when needed."""

    function: ScoreFunction
    higher_is_better: bool
    columns: Columns
    unit_of_row: np.ndarray  # (n_rows,), numbered from 0 in the units' sorted order
    n_units: int
    seed: int

    @cached_property
    def point(self) -> float:
        return _score(self.function, self.columns)

    @cached_property
    def resampled(self) -> np.ndarray:
        """The resamples' scores: (RESAMPLES,). One seed draws the same units for any method.

        They are centred on the score, as the copies in a resample inflate one that counts pairs.
        """
        rng = np.random.default_rng(self.seed)
        draws = rng.integers(self.n_units, size=(RESAMPLES, self.n_units))
        scores = pd.Series(
            [self._score_of_units(np.bincount(drawn, minlength=self.n_units)) for drawn in draws]
        )
        return (scores - scores.median()).to_numpy() + self.point

    @cached_property
    def unit_scores(self) -> np.ndarray:
        """The jackknife's pseudo-values: (n_units,), or empty if the units are one or very many.

        They stand for the units' own scores, since a metric may mean nothing on one unit.
        """
        if not 1 < self.n_units <= MAX_JACKKNIFE_UNITS:
            return np.array([])
        units = np.arange(self.n_units)
        without_each = np.array([self._score_of_units(units != left_out) for left_out in units])
        return self.n_units * self.point - (self.n_units - 1) * without_each

    def _score_of_units(self, copies: np.ndarray) -> float:
        """Score a resample that has `copies[unit]` of each unit."""
        rows = np.arange(len(self.unit_of_row)).repeat(copies[self.unit_of_row])
        return _score_or_nan(self.function, self.columns.take(rows))

    @cached_property
    def kind(self) -> statistics.Kind:
        if self.higher_is_better:
            return "score"
        return "amount" if probing.can_pass_one(self.function, self.columns.truths) else "error"

    @property
    def is_share(self) -> bool:
        """Whether the metric is on a scale from 0 to 1.

        The resamples tell where they can: a pseudo-value of F1 may pass 1, though no F1 does.
        """
        scores = self.resampled if self.higher_is_better else self.unit_scores
        return statistics.looks_like_share(scores, self.kind)

    @cached_property
    def can_swap(self) -> bool:
        """Whether an answer means the same among another method's. A cluster's number does not."""
        truths, answers, _ = self.columns
        scores_each_row = np.ndim(self.function(truths.copy(), answers.copy())) > 0
        return scores_each_row or not probing.ignores_names_or_scale(self.function, truths, answers)


@dataclass(frozen=True)
class Scorer:
    """A user's function of the truths and the answers, with the methods of a `Metric`.

    If `function` gives a number for each item, the score is their mean.
    """

    function: ScoreFunction
    higher_is_better: bool = True
    # Both go by a digest of the answers, so changed predictions are never taken for the old ones.
    _bootstraps: dict[str, _Bootstrap] = field(default_factory=dict, compare=False, repr=False)
    _found_scorable: set[str] = field(default_factory=set, compare=False, repr=False)

    def require_scorable(self, name: str, items: pd.DataFrame, chosen: pd.DataFrame) -> None:
        """Raise a `LabError` if the function would give one method's `items` an untrue score.

        All of them are checked, whichever are `chosen` for a table.
        """
        truths, answers, _ = columns_of(items)
        missing = _missing_answers(items)
        digest = _digest_or_none([name, truths, answers, missing])
        if digest in self._found_scorable:
            return
        ids = items.get("id", items["unit"]).to_numpy()
        _require_countable_answers(self.function, name, truths, answers, missing, ids)
        _require_finite_score(self.function, name, truths, answers, ids)
        if digest is not None:
            self._found_scorable.add(digest)

    def point(self, items: pd.DataFrame) -> float:
        """Return the score of one method's predictions."""
        return _score(self.function, columns_of(items))

    def interval(self, items: pd.DataFrame, seed: int) -> tuple[float, float]:
        """Return the 95% bootstrap interval of the score of one method's predictions."""
        bootstrap = self._bootstrap(items, seed)
        return statistics.bootstrap_bounds(
            bootstrap.resampled, bootstrap.unit_scores, bootstrap.n_units, seed, bootstrap.kind
        )

    def versus(self, items: pd.DataFrame, base: pd.DataFrame, seed: int) -> dict[str, float]:
        """Compare a method with the baseline as `Metric.versus` does, less the wins and losses."""
        method = self._bootstrap(items, seed)
        baseline = self._bootstrap(base, seed)
        difference = method.point - baseline.point

        resampled = method.resampled - baseline.resampled
        unit_differences = method.unit_scores - baseline.unit_scores
        low, high = statistics.bootstrap_bounds(
            resampled, unit_differences, method.n_units, seed, "difference"
        )
        if method.is_share and baseline.is_share:
            low, high = statistics.clip_to_one(low, high)

        if method.can_swap and baseline.can_swap:
            p = statistics.randomisation_p(difference, self._swapped_differences(items, base, seed))
        else:
            p = statistics.bootstrap_p(difference, resampled, method.n_units)
        return {"difference": difference, "difference_low": low, "difference_high": high, "p": p}

    def _bootstrap(self, items: pd.DataFrame, seed: int) -> _Bootstrap:
        columns = columns_of(items)
        unit_of_row, units = pd.factorize(items["unit"], sort=True)
        digest = joblib.hash([*columns, unit_of_row, seed])
        if digest not in self._bootstraps:
            self._bootstraps[digest] = _Bootstrap(
                self.function, self.higher_is_better, columns, unit_of_row, len(units), seed
            )
        return self._bootstraps[digest]

    def _swapped_differences(
        self, items: pd.DataFrame, base: pd.DataFrame, seed: int
    ) -> np.ndarray:
        """Return the differences when two methods' answers change places in random units."""
        both = pd.concat([items, base])
        columns = columns_of(both)
        is_from_items = np.arange(len(both)) < len(items)
        unit_of_row, units = pd.factorize(both["unit"], sort=True)

        swaps = np.random.default_rng(seed).random((RESAMPLES, len(units))) < 0.5
        differences = []
        for is_unit_swapped in swaps:
            is_first = is_from_items ^ is_unit_swapped[unit_of_row]
            first = _score_or_nan(self.function, columns.take(is_first))
            second = _score_or_nan(self.function, columns.take(~is_first))
            differences.append(first - second)
        return np.array(differences)


def _digest_or_none(value: object) -> str | None:
    """Return a digest of the contents, or None if they cannot be pickled, like some answers."""
    try:
        return joblib.hash(value)
    except (pickle.PicklingError, AttributeError, TypeError, ValueError):
        return None


def _require_countable_answers(
    function: ScoreFunction,
    name: str,
    truths: np.ndarray,
    answers: np.ndarray,
    missing: np.ndarray,
    ids: np.ndarray,
) -> None:
    """Refuse answers that the function would score without complaint, but untruly."""
    if missing.any() and not probing.counts_all_errors_alike(function, truths, answers, missing):
        raise refusal(
            f"gave no answer for {missing.sum():,} of {len(answers):,} items, such as "
            f"{short_repr(ids[missing][0])}. They cannot just count as wrong, since {name} depends "
            "on what the wrong answer is. Have the method give a default answer."
        )
    if probing.uses_other_labels(function, truths, answers, missing):
        first = np.flatnonzero(~missing)[0]
        raise only_unknown_error("labels", answers[first], ids[first], pd.unique(truths))
    # scikit-learn would take labels for probabilities without a word.
    if _needs_probabilities(function, name) and pd.Series(answers).isin(truths).all():
        raise refusal(f"answers with labels, and {name} needs probabilities.")


def _needs_probabilities(function: ScoreFunction, name: str) -> bool:
    parameters = inspect.signature(function).parameters
    return not _PROBABILITY_PARAMETERS.isdisjoint(parameters) or name == "log_loss"


def _require_finite_score(
    function: ScoreFunction, name: str, truths: np.ndarray, answers: np.ndarray, ids: np.ndarray
) -> None:
    """Refuse answers for which the function gives neither a finite number nor one for each row."""
    try:
        scores = np.asarray(function(truths.copy(), answers.copy()), dtype=float)
    except (ValueError, TypeError, AttributeError) as error:
        raise refusal(
            f"gave answers that {name} cannot score, such as {short_repr(answers[0])} for the item "
            f"{short_repr(ids[0])} ({type(error).__name__}: {error})."
        ) from error
    scores_each_row = scores.ndim > 0
    if scores_each_row and scores.shape != truths.shape:
        raise LabError(f"{name} must give one number, or one for each row.")
    unscored = ~np.isfinite(scores)
    if unscored.any():
        where = f"the item {short_repr(ids[unscored][0])}" if scores_each_row else "its answers"
        raise refusal(f"has no {name} for {where}: it is NaN or infinite.")
