"""How to add up the classifiers' margins, so that their softmax gives true probabilities.

The blend gives each classifier a factor, by which its margins are multiplied. With one classifier
that is temperature scaling. For our own method, the blend also gives each class a bias.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from lab.methods.classification.balancing import effective_weights, smallness
from lab.methods.classification.cross_validation import HeldOutPages, TrainingSet, cross_validate

# The prior: the factors that are used until cross-validation shows otherwise.
PRIOR_FACTORS = {
    "best": [6.0, 1.3],  # the SVM, and complement naive Bayes
    "paper": [1.0],
    "keywords": [12.0],
    "svm": [6.0],
}
PRIOR_ENCODER_FACTOR = 18.0
PRIOR_SHARE_BESIDE_ENCODER = 0.2  # what an encoder leaves of the other classifiers' prior factors
PRIOR_SMALLNESS_FACTOR = 2.0  # of a class's `smallness`, shared equally among the classifiers
PRIOR_STRENGTH = 0.1  # of the L2 penalty on leaving the prior, which decides where pages are few

MIN_FACTOR = 1e-3  # no classifier's margins are turned upside down
TOLERANCE = 1e-12  # of the optimiser


class Blend(NamedTuple):
    """Classifier k adds `factors[k] * margins + biases[:, k]` to a page's margins."""

    factors: np.ndarray  # (n_classifiers,)
    biases: np.ndarray  # (n_classes, n_classifiers)


def fit_blend(training_set: TrainingSet, copy_groups: np.ndarray) -> Blend:
    """Find the blend by cross-validation. It is the prior if too few pages can be held out.

    `copy_groups` has a number for each page, which near-copies share. An encoder's classifier, if
    there is one, comes last in the result.
    """
    prior = _prior_factors(training_set)
    class_smallness = smallness(training_set.y)
    no_biases = np.zeros((len(class_smallness), len(prior)))

    held_out = cross_validate(training_set, copy_groups)
    if held_out is None:
        return Blend(prior, no_biases)
    if training_set.method == "best":
        return _fit_factors_and_biases(held_out, prior, class_smallness)

    # A bias could change which class wins, and the other methods' answers must stay as published.
    margins = held_out.margins * held_out.coverage
    return Blend(fit_factors(margins, held_out.y, held_out.sample_weight, prior), no_biases)


def _prior_factors(training_set: TrainingSet) -> np.ndarray:
    factors = np.array(PRIOR_FACTORS[training_set.method])
    if training_set.encoder_features is None:
        return factors
    return np.append(factors * PRIOR_SHARE_BESIDE_ENCODER, PRIOR_ENCODER_FACTOR)


def _fit_factors_and_biases(
    held_out: HeldOutPages, prior: np.ndarray, class_smallness: np.ndarray
) -> Blend:
    """Fit a blend whose biases put all classes on an equal footing.

    For class k, classifier c adds this to the blend, times its coverage of the page:

        factor[c] * (margin[k, c] - baseline[k, c]) + smallness_factor[c] * smallness[k]

    The baseline is the margin that the class gets on other classes' pages, and the last term raises
    a small class. Each classifier has a bias of its own because each has a coverage of its own.
    """
    n_classifiers = len(prior)
    baseline = _mean_margins_on_other_classes(held_out)
    smallness_column = class_smallness[:, None]

    # The sum is linear in both kinds of factor, so one fit on two blocks of columns finds them all.
    centred_margins = (held_out.margins - baseline) * held_out.coverage
    smallness_margins = smallness_column * held_out.coverage
    smallness_prior = np.full(n_classifiers, PRIOR_SMALLNESS_FACTOR / n_classifiers)
    all_factors = fit_factors(
        np.concatenate([centred_margins, smallness_margins], axis=2),
        held_out.y,
        held_out.sample_weight,
        np.concatenate([prior, smallness_prior]),
    )

    factors = all_factors[:n_classifiers]
    smallness_factors = all_factors[n_classifiers:]
    return Blend(factors, smallness_column * smallness_factors - baseline * factors)


def _mean_margins_on_other_classes(held_out: HeldOutPages) -> np.ndarray:
    """Return each class's mean margin on the pages that are not of that class.

    The result has shape (n_classes, n_classifiers).
    """
    n_classes = held_out.margins.shape[1]
    is_other_class = held_out.y[:, None] != np.arange(n_classes)  # (n_pages, n_classes)
    weights = np.where(is_other_class, held_out.sample_weight[:, None], 0)
    weighted_sums = np.einsum("pc,pce->ce", weights, held_out.margins)
    return weighted_sums / weights.sum(axis=0)[:, None]


def fit_factors(
    margins: np.ndarray, y: np.ndarray, sample_weight: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Return the positive factors under which softmax(margins @ factors) makes `y` likeliest.

    `margins` has shape (n_pages, n_classes, n_classifiers). A penalty keeps the factors near
    `prior`, which has shape (n_classifiers,).
    """
    page_weights = effective_weights(sample_weight)
    one_hot = np.eye(margins.shape[1])[y]

    def loss_and_gradient(factors: np.ndarray) -> tuple[float, np.ndarray]:
        log_probabilities = log_softmax(margins @ factors, axis=1)
        log_likelihood = page_weights @ (one_hot * log_probabilities).sum(axis=1)
        errors = page_weights[:, None] * (np.exp(log_probabilities) - one_hot)

        from_prior = factors - prior
        penalty = PRIOR_STRENGTH * from_prior @ from_prior / 2
        gradient = np.einsum("pc,pce->e", errors, margins) + PRIOR_STRENGTH * from_prior
        return penalty - log_likelihood, gradient

    bounds = [(MIN_FACTOR, None)] * len(prior)
    return minimize(loss_and_gradient, prior, jac=True, bounds=bounds, tol=TOLERANCE).x
