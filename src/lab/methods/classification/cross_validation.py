"""The classifiers' margins on training pages that they were not fitted on.

Margins on the pages that a classifier has learnt are too confident, so the blend is fitted to
these instead.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lab.methods.classification import terms
from lab.methods.classification.balancing import balanced_weights, effective_weights
from lab.methods.classification.linear import LinearClassifier, fit_classifiers, fit_ridge

N_FOLDS = 5
# The blend has only a few numbers, which this many held-out pages settle. Later folds are skipped.
ENOUGH_HELD_OUT_PAGES = 1500


@dataclass(frozen=True)
class TrainingSet:
    """The training pages as numbers."""

    method: str
    vocabulary: np.ndarray  # the terms in ascending order, with shape (n_terms,)
    counts: sparse.csr_array  # (n_pages, n_terms + 1). The last column, for unknown terms, is empty
    y: np.ndarray  # each page's class, as a number from 0
    encoder_features: np.ndarray | None  # (n_pages, width + 1), if there is an encoder

    def fit_classifiers(self, pages: np.ndarray | slice) -> list[LinearClassifier]:
        """Fit the method's classifiers of terms to the pages that a mask or a slice selects."""
        kind_of_unknown = terms.CHARACTER  # any will do, as no page has that column
        kinds = np.append(terms.kind_of(self.vocabulary), kind_of_unknown)
        return fit_classifiers(self.method, self.counts[pages], self.y[pages], kinds)


class HeldOutPages(NamedTuple):
    """What the classifiers say of held-out pages. An encoder's classifier, if any, is the last."""

    margins: np.ndarray  # (n_pages, n_classes, n_classifiers)
    coverage: np.ndarray  # (n_pages, 1, n_classifiers); see `terms.coverage`
    y: np.ndarray  # (n_pages,)
    sample_weight: np.ndarray  # (n_pages,), which balances the classes of the whole training set


def cross_validate(training_set: TrainingSet, duplicate_ids: np.ndarray) -> HeldOutPages | None:
    """Score each fold's pages by classifiers that are fitted to all the other pages.

    `duplicate_ids` has a number for each page, which near-copies share. The result is None if the
    pages are too few for two classes to be held out.
    """
    y = training_set.y
    has_terms = np.diff(training_set.counts.indptr) > 0
    folds = [is_test for is_test in fold_masks(y, duplicate_ids) if has_terms[~is_test].any()]
    if not folds:
        return None
    pages = np.concatenate([np.flatnonzero(is_test) for is_test in folds])
    if len(set(y[pages])) < 2:
        return None

    scored_folds = [_score_fold(training_set, is_test) for is_test in folds]
    margins, coverage = zip(*scored_folds, strict=True)
    return HeldOutPages(
        margins=np.concatenate(margins),
        coverage=np.concatenate(coverage),
        y=y[pages],
        sample_weight=balanced_weights(y)[pages],
    )


def fold_masks(y: np.ndarray, duplicate_ids: np.ndarray) -> Iterator[np.ndarray]:
    """Yield a mask of each fold's test pages, until enough pages have been held out.

    Near-copies stay together, and no fold takes the whole of a class. So some pages may be in none.
    """
    fold_of_page = _assign_folds(y, duplicate_ids)
    sample_weight = balanced_weights(y)
    is_held_out = np.zeros(len(y), dtype=bool)
    for fold in range(N_FOLDS):
        is_test = fold_of_page == fold

        # A class that would be left without training pages stays in training, with its copies.
        is_class_emptied = np.bincount(y[~is_test], minlength=y.max() + 1) == 0
        ids_kept_in_training = duplicate_ids[is_class_emptied[y]]
        is_test &= ~np.isin(duplicate_ids, ids_kept_in_training)

        effective_size = effective_weights(sample_weight[is_held_out]).sum()
        if is_test.any() and effective_size < ENOUGH_HELD_OUT_PAGES:
            is_held_out |= is_test
            yield is_test


def _assign_folds(y: np.ndarray, duplicate_ids: np.ndarray) -> np.ndarray:
    """Return each page's fold. Each class's groups of copies are shuffled and dealt out in turn."""
    shuffled = pd.DataFrame({"y": y, "group": duplicate_ids}).sample(frac=1, random_state=0)
    one_page_a_group = shuffled.drop_duplicates("group").set_index("group")
    fold_of_group = one_page_a_group.groupby("y").cumcount() % N_FOLDS
    return fold_of_group[duplicate_ids].to_numpy()


def _score_fold(training_set: TrainingSet, is_test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the margins and the coverage of one fold's test pages, shaped as in `HeldOutPages`."""
    is_train = ~is_test
    test_counts = training_set.counts[is_test]

    is_content = np.append(terms.is_content(training_set.vocabulary), False)
    is_seen = training_set.counts[is_train].sum(axis=0) > 0
    n_content = test_counts @ is_content.astype(float)
    n_known = test_counts @ (is_content & is_seen).astype(float)
    term_coverage = terms.coverage(n_known, n_content)

    classifiers = training_set.fit_classifiers(is_train)
    margins = [classifier.margins(test_counts) for classifier in classifiers]
    coverage = [term_coverage for _ in classifiers]

    features = training_set.encoder_features
    if features is not None:
        weights = fit_ridge(features[is_train], training_set.y[is_train])
        margins.append(features[is_test] @ weights)
        coverage.append(np.ones(is_test.sum()))  # an encoder knows every text
    return np.stack(margins, axis=2), np.stack(coverage, axis=1)[:, None]
