"""Learning how a user's metric behaves, by trying it on answers whose quality is known.

A user's metric is any function of the truths and the answers, and says nothing about itself. Yet
we must know whether higher is better, whether a missing answer can simply count as wrong, and
which test is sound. Each probe here answers one such question.

Every array has shape (n_items,). `missing` marks the items that a method did not answer.
"""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

# From the truths and the answers to one number, or to a number for each item.
ScoreFunction = Callable[[np.ndarray, np.ndarray], float | np.ndarray]

N_SHUFFLES = 5  # of the truths, tried as wrong answers to find a metric's direction
SAME_SCORE_RTOL = 1e-9  # two scores this close, relative to their size, are the same
MIN_GAIN = 1e-12  # a smaller gain of right answers over wrong ones is rounding noise
FOREIGN_SHIFT = 10  # how far foreign numbers lie from the real ones, in multiples of their range

_SKLEARN_LOSS_ENDINGS = ("_error", "_loss", "_deviance")  # scikit-learn names all its losses so
# A name that says that lower is better: rmse, logloss, error_rate, edit_distance or 平均误差.
_LOSS_NAME = re.compile(
    r"(error|loss|deviance|mse|mae)$|误差|错误|损失"
    r"|(?<![a-z])(errors?|loss|s?mape|[cw]er|distance|perplexity)(?![a-z])"
)


def _unwrapped(function: ScoreFunction) -> ScoreFunction:
    return function.func if isinstance(function, partial) else function


def _is_from_sklearn(function: ScoreFunction) -> bool:
    return str(getattr(_unwrapped(function), "__module__", "")).startswith("sklearn.metrics")


def name_of(function: ScoreFunction) -> str:
    """Return what the metric's column is called: the function's name, or else "score"."""
    return getattr(_unwrapped(function), "__name__", "score").replace("<lambda>", "score")


def _try_score(function: ScoreFunction, truths: np.ndarray, answers: np.ndarray) -> float:
    """Return the score, or NaN if the function cannot take such answers, whatever its objection."""
    with warnings.catch_warnings(action="ignore"), suppress(Exception):
        return float(np.mean(function(truths.copy(), answers.copy())))
    return np.nan


def _label_codes(labels: np.ndarray) -> np.ndarray:
    """Number the distinct labels from 0. They go by `repr`, since a label may be unhashable."""
    codes, _ = pd.factorize(pd.Series(labels).map(repr))
    return codes


def _foreign_labels(labels: np.ndarray) -> np.ndarray:
    """Rename the labels one for one, to names that none of them has. Numbers move far away.

    >>> _foreign_labels(np.array([0, 1, 1])).tolist()
    [20, 21, 21]
    """
    if labels.dtype.kind in "biuf":
        numbers = labels + 0  # booleans become whole numbers
        return numbers + FOREIGN_SHIFT * (np.ptp(numbers) + 1)
    return np.array([f"\ufffd{code}" for code in _label_codes(labels)], dtype=object)


def wrong_labels(truths: np.ndarray) -> np.ndarray:
    """Return a wrong answer for each item: one that is right for another item, if there is one.

    >>> wrong_labels(np.array(["a", "b", "c", "a"])).tolist()
    ['b', 'c', 'a', 'b']
    """
    codes = _label_codes(truths)
    if codes.max() == 0:
        return _foreign_labels(truths)
    _, first_rows = np.unique(codes, return_index=True)
    classes = truths[first_rows]
    return classes[(codes + 1) % len(classes)]


def fill_missing(answers: np.ndarray, missing: np.ndarray, stand_ins: np.ndarray) -> np.ndarray:
    """Return the answers, with the stand-ins where they are missing."""
    mixed = np.where(missing, stand_ins.astype(object), answers.astype(object))
    return pd.Series(mixed).infer_objects().to_numpy()


def counts_all_errors_alike(
    function: ScoreFunction, truths: np.ndarray, answers: np.ndarray, missing: np.ndarray
) -> bool:
    """Whether any wrong answer would do for a missing one: so for accuracy, not for a distance."""

    def score_with(stand_ins: np.ndarray) -> float:
        return _try_score(function, truths, fill_missing(answers, missing, stand_ins))

    if_wrong = score_with(wrong_labels(truths))
    if_foreign = score_with(_foreign_labels(truths))
    if_right = score_with(truths)
    errors_are_alike = np.isclose(if_wrong, if_foreign, rtol=SAME_SCORE_RTOL, atol=0)
    return bool(errors_are_alike and if_wrong != if_right)


def uses_other_labels(
    function: ScoreFunction, truths: np.ndarray, answers: np.ndarray, missing: np.ndarray
) -> bool:
    """Whether the metric matches labels by name, and no answer is one of the gold's labels.

    Other metrics can score such answers. A measure of clusters takes any names, and a likeness of
    texts or numbers gives part marks.
    """
    if missing.all() or not all(map(pd.api.types.is_scalar, [*truths, *answers])):
        return False
    gold_labels = set(truths)
    are_classes = 2 * len(gold_labels) <= len(truths)  # on average, each has two items or more
    if not are_classes or not gold_labels.isdisjoint(answers[~missing]):
        return False
    if_foreign = _try_score(function, truths, _foreign_labels(truths))
    if_right = _try_score(function, truths, truths)
    actual = _try_score(function, truths, answers)
    return actual == if_foreign and if_foreign != if_right


def ignores_names_or_scale(
    function: ScoreFunction, truths: np.ndarray, answers: np.ndarray
) -> bool:
    """Whether the score stays when the answers are renamed, shifted or doubled.

    So it is for a measure of clusters, a correlation and the area under a curve.
    """
    changed_answers = [_foreign_labels(answers)]
    if answers.dtype.kind in "iuf":
        changed_answers.append(2 * answers)
    changed_scores = [_try_score(function, truths, changed) for changed in changed_answers]
    actual = _try_score(function, truths, answers)
    return bool(np.isclose(changed_scores, actual, rtol=SAME_SCORE_RTOL, atol=0).any())


def can_pass_one(function: ScoreFunction, truths: np.ndarray) -> bool:
    """Whether an error grows past 1 on answers that are far off, as a distance does."""
    return _try_score(function, truths, _foreign_labels(truths)) > 1


def measured_direction(function: ScoreFunction, truths: np.ndarray) -> bool | None:
    """Whether the right answers score higher than wrong ones; None if trying them cannot tell.

    A metric of scikit-learn's is not tried, since its name tells.
    """
    if _is_from_sklearn(function):
        return not name_of(function).endswith(_SKLEARN_LOSS_ENDINGS)
    rng = np.random.default_rng(0)
    wrong_answers = [wrong_labels(truths)]
    wrong_answers += [rng.permutation(truths) for _ in range(N_SHUFFLES)]
    if truths.dtype.kind in "iuf":  # a signed error moves both ways
        wrong_answers += [truths + 1, truths - 1]
    wrong_scores = np.array([_try_score(function, truths, answers) for answers in wrong_answers])
    gains = _try_score(function, truths, truths) - wrong_scores
    ever_higher = bool((gains > MIN_GAIN).any())
    ever_lower = bool((gains < -MIN_GAIN).any())
    if ever_higher == ever_lower:
        return None
    return ever_higher


def evident_direction(function: ScoreFunction, truths: np.ndarray) -> bool | None:
    """Whether higher is better; None unless the metric's behaviour shows it and its name agrees."""
    measured = measured_direction(function, truths)
    name_says_higher = _LOSS_NAME.search(name_of(function).lower()) is None
    if measured == name_says_higher or _is_from_sklearn(function):
        return measured
    return None
