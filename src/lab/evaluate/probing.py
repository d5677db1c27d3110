"""Learning how a user's metric behaves, by trying it on answers whose quality is known."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

ScoreFunction = Callable[[np.ndarray, np.ndarray], Any]
SHUFFLES = 5
_SKLEARN_LOSSES = ("_error", "_loss", "_deviance")  # scikit-learn names all its losses so
_LOSS_NAME = re.compile(
    r"(error|loss|deviance|mse|mae)$|误差|错误|损失"
    r"|(?<![a-z])(errors?|loss|s?mape|[cw]er|distance|perplexity)(?![a-z])"
)


@contextmanager
def tolerant() -> Iterator[None]:
    """A resample may lack a class, which some metrics warn of and others refuse."""
    with warnings.catch_warnings(action="ignore"), suppress(ValueError, ZeroDivisionError):
        yield


def _inner(function: ScoreFunction) -> ScoreFunction:
    return function.func if isinstance(function, partial) else function


def _is_sklearns(function: ScoreFunction) -> bool:
    return str(getattr(_inner(function), "__module__", "")).startswith("sklearn.metrics")


def name_of(function: ScoreFunction) -> str:
    """What the metric's column is called."""
    return getattr(_inner(function), "__name__", "score").replace("<lambda>", "score")


def _tried(function: ScoreFunction, truths: np.ndarray, answers: np.ndarray) -> float:
    """The score, or NaN if the function cannot take such answers, whatever its objection."""
    with warnings.catch_warnings(action="ignore"), suppress(Exception):
        return float(np.mean(function(truths.copy(), answers.copy())))
    return np.nan


def _foreign(truths: np.ndarray) -> np.ndarray:
    """The truths under other names, none of which the gold has, and in numbers far from it."""
    if truths.dtype.kind in "biuf":
        numbers = truths + 0  # booleans become whole numbers
        return numbers + 10 * (np.ptp(numbers) + 1)
    numbers = pd.factorize(pd.Series(truths).map(repr))[0]
    return np.array([f"\ufffd{number}" for number in numbers], dtype=object)


def other_labels(truths: np.ndarray) -> np.ndarray:
    """For each item, a wrong answer that is right for some other item, if there is one."""
    numbers = pd.factorize(pd.Series(truths).map(repr))[0]
    if numbers.max() == 0:
        return _foreign(truths)
    examples = truths[np.unique(numbers, return_index=True)[1]]
    return examples[(numbers + 1) % len(examples)]


def filled(answers: np.ndarray, missing: np.ndarray, stand_ins: np.ndarray) -> np.ndarray:
    """The answers, with the stand-ins where they are missing."""
    mixed = np.where(missing, stand_ins.astype(object), answers.astype(object))
    return pd.Series(mixed).infer_objects().to_numpy()


def counts_all_errors_alike(
    function: ScoreFunction, truths: np.ndarray, answers: np.ndarray, missing: np.ndarray
) -> bool:
    """Whether any wrong answer would do for a missing one: so for accuracy, not for a distance."""
    near, far = (
        _tried(function, truths, filled(answers, missing, wrong))
        for wrong in (other_labels(truths), _foreign(truths))
    )
    right = _tried(function, truths, filled(answers, missing, truths))
    return bool(np.isclose(near, far, rtol=1e-9, atol=0) and near != right)


def uses_other_labels(
    function: ScoreFunction, truths: np.ndarray, answers: np.ndarray, missing: np.ndarray
) -> bool:
    """Whether the metric matches labels by name, and no answer is one of the gold's labels.

    A measure of clusters takes any names, and a likeness of texts or numbers gives part marks.
    """
    if missing.all() or not all(map(pd.api.types.is_scalar, [*truths, *answers])):
        return False
    are_classes = 2 * len(set(truths)) <= len(truths)
    if not are_classes or not set(truths).isdisjoint(answers[~missing]):
        return False
    renamed, perfect, actual = (
        _tried(function, truths, given) for given in (_foreign(truths), truths, answers)
    )
    return actual == renamed != perfect


def ignores_names_or_scale(
    function: ScoreFunction, truths: np.ndarray, answers: np.ndarray
) -> bool:
    """Whether the score stays when the answers are renamed, shifted or doubled.

    So it is for a measure of clusters, a correlation and the area under a curve.
    """
    changed = [_foreign(answers), *([2 * answers] if answers.dtype.kind in "iuf" else [])]
    scores = [_tried(function, truths, other) for other in changed]
    return bool(np.isclose(scores, _tried(function, truths, answers), rtol=1e-9, atol=0).any())


def can_pass_one(function: ScoreFunction, truths: np.ndarray) -> bool:
    """Whether an error grows past 1 on answers that are far off, as a distance does."""
    return _tried(function, truths, _foreign(truths)) > 1


def measured_direction(function: ScoreFunction, truths: np.ndarray) -> bool | None:
    """Whether the right answers score higher than spoilt ones; None if the trial cannot tell."""
    if _is_sklearns(function):
        return not name_of(function).endswith(_SKLEARN_LOSSES)
    rng = np.random.default_rng(0)
    spoilt = [other_labels(truths), *(rng.permutation(truths) for _ in range(SHUFFLES))]
    if truths.dtype.kind in "iuf":  # a signed error moves both ways
        spoilt += [truths + 1, truths - 1]
    scores = np.array([_tried(function, truths, answers) for answers in spoilt])
    gains = _tried(function, truths, truths) - scores
    better, worse = (gains > 1e-12).any(), (gains < -1e-12).any()
    return None if better == worse else bool(better)


def evident_direction(function: ScoreFunction, truths: np.ndarray) -> bool | None:
    """Whether higher is better, where the metric's behaviour shows it and its name agrees."""
    measured = measured_direction(function, truths)
    named_as_loss = bool(_LOSS_NAME.search(name_of(function).lower()))
    agree = measured == (not named_as_loss)
    return measured if agree or _is_sklearns(function) else None
