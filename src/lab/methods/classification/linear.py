"""The linear classifiers that a `Model` is made of, and how each method fits its own.

Throughout, `counts` has shape (n_pages, n_terms), and `y` holds each page's class as a number from
0. `kinds` has shape (n_terms,), and holds each column's `terms.kind_of`.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from lab.methods.classification.balancing import balanced_weights
from lab.methods.classification.terms import STYLE
from lab.methods.title_bayes import FeatureWords, TitleBayes

# Our method's settings, chosen on the titles' dev.txt and on the second set of headlines.
KIND_WEIGHTS = (1.0, 1.0, 1.2)  # multiply the IDF of characters, of words and of style
SVM_C = 0.5
BAYES_ALPHA = 0.1  # additive smoothing
RIDGE_ALPHA = 1.0

# The training texts are long if this quantile of their numbers of terms is above a headline's.
LENGTH_QUANTILE = 0.9
MAX_HEADLINE_TERMS = 200  # as in about 60 characters

# Our SVM drops smaller weights, which are negligible beside a margin of 1. With many classes, most
# weights are that small.
MIN_SVM_WEIGHT = 0.01

_MIN_TOTAL_WEIGHT = 1e-300  # a floor under a divisor, which is zero for a page without keywords


@dataclass(frozen=True)
class LinearClassifier:
    """One fitted classifier. Its arrays mean what those of the same names in `Model` do."""

    weights: np.ndarray | sparse.csc_array  # shape (n_terms, n_classes)
    bias: np.ndarray
    idf: np.ndarray | None = None
    totals: np.ndarray | None = None
    common: np.ndarray | None = None

    def margins(self, counts: sparse.csr_array) -> np.ndarray:
        """Return each page's margin for each class, with shape (n_pages, n_classes)."""
        vectors = counts if self.idf is None else _tf_idf(counts, self.idf)
        products = vectors.astype(self.weights.dtype) @ self.weights
        if sparse.issparse(products):
            products = products.toarray()
        margins = products + self.bias
        if self.common is not None:
            margins += np.outer(vectors.sum(axis=1), self.common)
        if self.totals is not None:
            margins = margins / (vectors @ self.totals).clip(_MIN_TOTAL_WEIGHT)
        return margins


def fit_classifiers(
    method: str, counts: sparse.csr_array, y: np.ndarray, kinds: np.ndarray
) -> list[LinearClassifier]:
    """Fit a method's classifiers: two for "best", and one for each of the others."""
    if method == "best":
        return _fit_svm_and_bayes(counts, y, kinds)
    fit = {"paper": _fit_title_bayes, "keywords": _fit_keyword_weights, "svm": _fit_word_svm}
    return [fit[method](counts, y)]


def fit_ridge(features: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Fit ridge regression from `model.encoder_features` to one-hot classes.

    With few labels this beats logistic regression. `features` has shape (n_pages, width + 1), and
    the weights returned have shape (width + 1, n_classes).
    """
    one_hot = np.eye(y.max() + 1)[y]
    without_ones = features[:, :-1]  # Ridge fits the bias itself, and does not penalise it
    ridge = Ridge(RIDGE_ALPHA).fit(without_ones, one_hot, balanced_weights(y))
    return np.vstack([ridge.coef_.T, ridge.intercept_])


def _fit_svm_and_bayes(
    counts: sparse.csr_array, y: np.ndarray, kinds: np.ndarray
) -> list[LinearClassifier]:
    """Fit our SVM and complement naive Bayes, which err differently. Each class counts the same."""
    sample_weight = balanced_weights(y)
    idf = _idf(counts) * np.array(KIND_WEIGHTS)[kinds]
    # If most texts are long, style terms only mark the few short ones. Every short page would then
    # go to the class that happened to have those.
    if np.quantile(counts.sum(axis=1), LENGTH_QUANTILE) > MAX_HEADLINE_TERMS:
        idf[kinds == STYLE] = 0
    vectors = _tf_idf(counts, idf)

    # An intercept that suits long texts would outweigh the few terms of a title.
    svm = LinearSVC(C=SVM_C, fit_intercept=False, random_state=0)
    weights, bias = _fit_one_vs_rest(svm, vectors, y, sample_weight, MIN_SVM_WEIGHT)
    return [
        LinearClassifier(weights, bias, idf, common=np.zeros_like(bias)),
        _fit_complement_bayes(vectors, y, sample_weight, idf),
    ]


def _fit_complement_bayes(
    vectors: sparse.csr_array, y: np.ndarray, sample_weight: np.ndarray, idf: np.ndarray
) -> LinearClassifier:
    """Fit complement naive Bayes to TF-IDF `vectors`, in a form that keeps its weights sparse.

    Let t be a term's total in a class, and T its total in all classes. Let R be the total of all
    terms in the other classes, and V the number of terms. The term's weight for the class is

        -log((T - t + α) / (R + αV))  =  -log(1 - t / (T + α))  +  log(R + αV)  -  log(T + α).

    The first part is 0 if the class lacks the term, so it is sparse. The second is the same for all
    terms, and goes in `common`. The third is the same for all classes, so it is left out.
    """
    membership = sparse.csr_array((sample_weight, (np.arange(len(y)), y)))  # (n_pages, n_classes)
    by_class = (vectors.T @ membership).tocoo()  # t, with shape (n_terms, n_classes)
    term_totals = by_class.sum(axis=1)  # T
    complement_totals = by_class.sum() - by_class.sum(axis=0)  # R
    common = np.log(complement_totals + BAYES_ALPHA * np.count_nonzero(idf))

    values = -np.log1p(-by_class.data / (term_totals[by_class.row] + BAYES_ALPHA))
    weights = sparse.coo_array((values, by_class.coords), shape=by_class.shape)
    return LinearClassifier(
        weights.astype(np.float32).tocsc(),
        bias=np.zeros_like(common),
        idf=idf,
        common=common - common.mean(),
    )


def _fit_word_svm(counts: sparse.csr_array, y: np.ndarray) -> LinearClassifier:
    """Fit the baseline: a linear SVM on TF-IDF, with scikit-learn's default settings."""
    idf = _idf(counts)
    svm = LinearSVC(random_state=0)
    weights, bias = _fit_one_vs_rest(svm, _tf_idf(counts, idf), y)
    return LinearClassifier(weights.toarray(), bias, idf)


def _fit_title_bayes(counts: sparse.csr_array, y: np.ndarray) -> LinearClassifier:
    """Fit Zhao, Zhao and Miao's naive Bayes. A term that is no feature word gets weights of 0."""
    seen_columns = np.flatnonzero(counts.sum(axis=0))
    selector = FeatureWords().fit(counts[:, seen_columns], y)
    feature_columns = seen_columns[selector.get_support(indices=True)]
    bayes = TitleBayes().fit(counts[:, feature_columns], y)

    weights = np.zeros((counts.shape[1], len(bayes.classes_)), np.float32)
    weights[feature_columns] = bayes.log_likelihood_.T
    return LinearClassifier(weights, bayes.log_prior_)


def _fit_keyword_weights(counts: sparse.csr_array, y: np.ndarray) -> LinearClassifier:
    """Fit Zhang, Li and Lu's keyword weights."""
    from lab.methods.keyword_weights import KeywordWeights  # compiled, and slow to import

    pools = KeywordWeights().fit(counts, y).weights_  # (n_classes, n_terms, 2)
    positive = pools[..., 0]
    totals = pools.sum(axis=2)
    return LinearClassifier(positive.T, bias=np.zeros(len(pools)), totals=totals.T)


def _fit_one_vs_rest(
    svm: LinearSVC,
    vectors: sparse.csr_array,
    y: np.ndarray,
    sample_weight: np.ndarray | None = None,
    min_weight: float = 0,
) -> tuple[sparse.csc_array, np.ndarray]:
    """Fit the SVM to each class against the rest, and drop the weights below `min_weight` in size.

    It returns weights of shape (n_terms, n_classes), and biases of shape (n_classes,). The classes
    are fitted one at a time, so that no dense array of all their weights is made.
    """

    def fit_class(label: int) -> tuple[sparse.csr_array, float]:
        svm.fit(vectors, y == label, sample_weight)
        weights = svm.coef_.astype(np.float32)  # (1, n_terms)
        weights[abs(weights) < min_weight] = 0
        return sparse.csr_array(weights), np.ravel(svm.intercept_)[0]

    n_classes = int(y.max()) + 1
    if n_classes == 2:  # one class's problem is the mirror image of the other's
        weights, bias = fit_class(1)
        fitted = [(-weights, -bias), (weights, bias)]
    else:
        fitted = [fit_class(label) for label in range(n_classes)]
    class_weights, biases = zip(*fitted, strict=True)
    return sparse.vstack(class_weights).T, np.array(biases)


def _idf(counts: sparse.csr_array) -> np.ndarray:
    """Return each term's inverse document frequency, or 0 for a term that no page has."""
    is_seen = counts.sum(axis=0) > 0
    return np.where(is_seen, TfidfTransformer().fit(counts).idf_, 0)


def _tf_idf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Return TF-IDF vectors of unit length, with 1 + log(count) as the term frequency."""
    values = (1 + np.log(counts.data)) * idf[counts.indices]
    return normalize(sparse.csr_array((values, counts.indices, counts.indptr), counts.shape))
