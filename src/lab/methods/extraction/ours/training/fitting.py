"""Fit each part of the model."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from lab.methods.extraction.ours.features.wording import ODDS_SCALE
from lab.methods.extraction.ours.grams import N_GRAMS
from lab.methods.extraction.ours.model import Weights
from lab.methods.extraction.ours.network import Network
from lab.methods.extraction.ours.training.family import Family
from lab.methods.logit import fit_logit

_PRIOR_PAGES = 2  # every gram is taken to be in so many bodies, and as many other texts
_DECIMALS = 2  # of a linear score's weights
_N_NETWORKS = 3
_N_UNITS = 16
_N_EPOCHS = 10
_MAX_BATCH_SIZE = 512
_MIN_BATCHES = 50  # in an epoch, so that few pages still give enough steps
_LEARNING_RATE = 0.003
# What the estimator's `c` is scaled by, for each learner
_REGRESSION_C = 0.1
_NETWORK_ALPHA = 0.15


class Blocks(NamedTuple):
    """The blocks that a round is fitted on."""

    feature_names: tuple[str, ...]
    features: np.ndarray  # of shape (blocks, features)
    is_body: np.ndarray
    sample_weight: np.ndarray


class Choice(NamedTuple):
    """The candidates of one page or more, for a choice such as that of the headline."""

    evidence: Mapping[str, Any]  # each feature's value for each candidate
    n_by_page: np.ndarray
    wanted: np.ndarray  # a page's sample weight for its right candidate, and 0 for the others


class GramCounts:
    """The number of training pages that have each gram in their body, and outside it."""

    def __init__(self, families: Sequence[Family]) -> None:
        self.in_body = np.full(N_GRAMS, _PRIOR_PAGES)
        self.outside = np.full(N_GRAMS, _PRIOR_PAGES)
        for family in families:
            self.in_body[family.body_grams] += 1
            self.outside[family.other_grams] += 1
        self.odds = _log_odds(self.in_body, self.outside)

    def odds_without(self, family: Family) -> np.ndarray:
        """A page's wording must be judged by the other pages alone, as a new page's will be."""
        own = np.union1d(family.body_grams, family.other_grams)
        in_body = self.in_body[own] - np.isin(own, family.body_grams, kind="table")
        outside = self.outside[own] - np.isin(own, family.other_grams, kind="table")
        odds = self.odds.copy()
        odds[own] = _log_odds(in_body, outside)
        return odds


def _log_odds(in_body: np.ndarray, outside: np.ndarray) -> np.ndarray:
    scaled = np.rint(ODDS_SCALE * np.log(in_body / outside))
    return scaled.clip(-127, 127).astype(np.int8)


def fit_regression(blocks: Blocks, c: float) -> Network:
    learner = LogisticRegression(C=c * _REGRESSION_C, solver="newton-cholesky", tol=1e-3)
    learner.fit(blocks.features, blocks.is_body, sample_weight=blocks.sample_weight)
    return Network.linear(blocks.feature_names, learner.coef_[0], learner.intercept_[0])


def fit_network(blocks: Blocks, c: float, seed: int) -> Network:
    """Fit several networks, and join them into one that gives their steadier mean score."""
    fitted = list(_networks(blocks, c, seed))
    return Network.rounded(
        blocks.feature_names,
        weights=np.vstack([network.coefs_[0].T for network in fitted]),
        biases=np.concatenate([network.intercepts_[0] for network in fitted]),
        output_weights=np.concatenate([each.coefs_[1][:, 0] for each in fitted]) / len(fitted),
        output_bias=float(np.mean([network.intercepts_[1] for network in fitted])),
    )


def _networks(blocks: Blocks, c: float, seed: int) -> Iterator[MLPClassifier]:
    batch_size = min(_MAX_BATCH_SIZE, len(blocks.is_body) // _MIN_BATCHES + 1)
    # scikit-learn divides the penalty by the batch's size, which would flatten a small fit.
    alpha = _NETWORK_ALPHA / c * (batch_size / _MAX_BATCH_SIZE)
    for number in range(_N_NETWORKS):
        learner = MLPClassifier(
            _N_UNITS,
            alpha=alpha,
            batch_size=batch_size,
            learning_rate_init=_LEARNING_RATE,
            max_iter=_N_EPOCHS,
            random_state=seed * _N_NETWORKS + number,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            learner.fit(blocks.features, blocks.is_body, blocks.sample_weight)
        yield learner


def choice_among(candidates: list[Mapping[str, float]], wanted: np.ndarray) -> Choice:
    """Make one page's choice. A feature that a candidate lacks is 0."""
    names = dict.fromkeys(name for candidate in candidates for name in candidate)
    evidence = {name: [candidate.get(name, 0) for candidate in candidates] for name in names}
    return Choice(evidence, np.array([len(candidates)]), wanted)


def fit_choice(choices: Sequence[Choice], penalty: float = 1) -> Weights:
    """Fit the linear score under which the right candidates are likeliest."""
    choices = [choice for choice in choices if choice.wanted.any()]
    if not choices:
        return {}
    names = list(dict.fromkeys(name for choice in choices for name in choice.evidence))
    tables = []
    for choice in choices:
        absent = np.zeros(len(choice.wanted))
        tables.append(np.array([choice.evidence.get(name, absent) for name in names], float).T)
    sizes = np.concatenate([choice.n_by_page for choice in choices])
    wanted = np.concatenate([choice.wanted for choice in choices])
    weights = fit_logit(np.vstack(tables), sizes, wanted, penalty)
    return dict(zip(names, weights.round(_DECIMALS).tolist(), strict=True))
