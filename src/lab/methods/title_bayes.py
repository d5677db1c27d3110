"""Zhao, Zhao and Miao (2008), section 2: classifying a page by the words of its title.

`FeatureWords` is the paper's step 1, which chooses the words that say most about the class.
`TitleBayes` is its steps 3 to 5, naive Bayes on those words. `title_classifier` joins the two, and
puts `TitleText` and a segmenter before them.
"""

from collections.abc import Iterable
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import softmax, xlogy
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectorMixin, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from lab.errors import LabError, require_choice
from lab.methods.tags import Matrix, OnCounts
from lab.text.reuse import reusable
from lab.text.segment import Words

Texts: TypeAlias = pd.DataFrame | Iterable[str]

_MAX_ITERATIONS = 1000  # of the maximum-entropy model's optimiser
# Words' scores are rounded to this many decimals, so that a tie goes to the earlier word on every
# machine, and is not decided by rounding noise.
_SCORE_DECIMALS = 9


def _class_counts(X: np.ndarray | sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """Return each word's total in each class, with shape (n_classes, n_words)."""
    membership = np.unique(y)[:, None] == y  # (n_classes, n_titles)
    return np.asarray(membership.astype(float) @ X)


@reusable(keep=0, on_disk=True)
def maximum_entropy(X: np.ndarray | sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """Score each word by its largest absolute weight in a maximum-entropy model.

    That model is multinomial logistic regression. This is our reading of the paper, which says only
    that it chooses words by "the maximum entropy method".

    Parameters
    ----------
    X : ndarray or sparse matrix of shape (n_titles, n_words)
        How often each word occurs in each title.
    y : ndarray of shape (n_titles,)
        The titles' labels.

    Returns
    -------
    ndarray of shape (n_words,)
        The scores. A higher one marks a more useful word.

    Examples
    --------
    The first word is only in the titles on sport, and the second is in all of them.

    >>> import numpy as np
    >>> from lab.methods.title_bayes import maximum_entropy
    >>> counts = np.array([[1, 1], [1, 1], [0, 1], [0, 1]])
    >>> labels = np.array(["sport", "sport", "finance", "finance"])
    >>> maximum_entropy(counts, labels).round(1).tolist()
    [0.8, 0.0]
    """
    model = LogisticRegression(max_iter=_MAX_ITERATIONS).fit(X, y)
    return np.abs(model.coef_).max(axis=0)


def information_gain(X: np.ndarray | sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """Score each word by the mutual information between the class and whether the word occurs.

    Parameters
    ----------
    X : ndarray or sparse matrix of shape (n_titles, n_words)
        How often each word occurs in each title.
    y : ndarray of shape (n_titles,)
        The titles' labels.

    Returns
    -------
    ndarray of shape (n_words,)
        The scores, in nats.

    Examples
    --------
    The first word settles which of two classes a title has, which is worth log 2. The second is in
    every title, and says nothing.

    >>> import numpy as np
    >>> from lab.methods.title_bayes import information_gain
    >>> information_gain(np.array([[1, 1], [0, 1]]), np.array(["sport", "finance"])).round(3)
    array([0.693, 0.   ])
    """
    n_titles = len(y)
    _, class_sizes = np.unique(y, return_counts=True)
    class_sizes = class_sizes[:, None]
    n_with_word = _class_counts(X > 0, y)
    n_without_word = class_sizes - n_with_word

    # P(occurs, class), and P(occurs) · P(class). Both have shape (2, n_classes, n_words).
    joint = np.stack([n_with_word, n_without_word]) / n_titles
    independent = joint.sum(axis=1, keepdims=True) * class_sizes / n_titles
    return (xlogy(joint, joint) - xlogy(joint, independent)).sum(axis=(0, 1))


def _chi_squared(X: np.ndarray | sparse.csr_array, y: np.ndarray) -> np.ndarray:
    statistics, _p_values = chi2(X, y)
    return statistics


def _equal_scores(X: np.ndarray | sparse.csr_array, y: np.ndarray) -> np.ndarray:
    return np.zeros(X.shape[1])


# The ways to score words, by the names that `FeatureWords` takes.
SELECTIONS = {
    "maxent": maximum_entropy,
    "information_gain": information_gain,
    "chi2": _chi_squared,
    "none": _equal_scores,
}


class FeatureWords(OnCounts, SelectorMixin, BaseEstimator):
    """Keep the words that say most about the class: the paper's step 1.

    Parameters
    ----------
    selection : {"maxent", "information_gain", "chi2", "none"}, default "maxent"
        How words are scored: by `maximum_entropy`, as in the paper, by `information_gain`, or by
        the chi-squared statistic. "none" keeps every word.
    features : int, default 10000
        How many words to keep. A tie goes to the earlier column.

    Attributes
    ----------
    scores_ : ndarray of shape (n_words,)
        Each word's score.
    is_kept_ : ndarray of shape (n_words,)
        Whether each is a feature word.

    Examples
    --------
    The first word is in both titles, so it is the one to go.

    >>> from lab.methods.title_bayes import FeatureWords
    >>> counts = [[1, 1, 0], [1, 0, 1]]
    >>> FeatureWords(features=2).fit(counts, ["sport", "finance"]).get_support().tolist()
    [False, True, True]
    """

    def __init__(self, selection: str = "maxent", features: int = 10_000) -> None:
        self.selection = selection
        self.features = features

    def fit(self, X: Matrix, y: ArrayLike) -> Self:
        """Score the words, from counts `X` of shape (n_titles, n_words) and labels `y`."""
        require_choice("feature selection", self.selection, SELECTIONS)
        counts, labels = validate_data(self, X, y, accept_sparse="csr")
        check_non_negative(counts, "FeatureWords")
        self.scores_ = SELECTIONS[self.selection](counts, labels)
        n_kept = len(self.scores_) if self.selection == "none" else self.features
        best_first = np.argsort(-self.scores_.round(_SCORE_DECIMALS), kind="stable")
        self.is_kept_ = np.argsort(best_first) < n_kept
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.is_kept_


class TitleBayes(OnCounts, ClassifierMixin, BaseEstimator):
    """Multinomial naive Bayes: the paper's steps 3 to 5.

    A word w has the probability P(w|C) = (1 + count of w in C) / (|V| + count of all words in C) in
    a class C, where |V| is the size of a vocabulary.

    Parameters
    ----------
    vocabulary : {"class", "whole"}, default "whole"
        What |V| counts: the distinct words of the class, as in the paper, or all the words, as in
        textbooks.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    log_likelihood_ : ndarray of shape (n_classes, n_words)
        log P(w|C).
    log_prior_ : ndarray of shape (n_classes,)
        log P(C), from the class's share of the titles.

    Examples
    --------
    Class "a" has three words, two of them distinct, so its denominator is 2 + 3.

    >>> import numpy as np
    >>> from lab.methods.title_bayes import TitleBayes
    >>> bayes = TitleBayes(vocabulary="class").fit([[2, 1, 0], [0, 0, 1]], ["a", "b"])
    >>> np.exp(bayes.log_likelihood_[0]).round(2).tolist()
    [0.6, 0.4, 0.2]
    >>> bayes.predict([[1, 0, 0], [0, 0, 1]]).tolist()
    ['a', 'b']
    """

    def __init__(self, vocabulary: str = "whole") -> None:
        self.vocabulary = vocabulary

    def fit(self, X: Matrix, y: ArrayLike) -> Self:
        """Estimate P(w|C) and P(C) from counts `X` of shape (n_titles, n_words) and labels `y`."""
        require_choice("vocabulary", self.vocabulary, ("class", "whole"))
        counts, labels = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(labels)
        check_non_negative(counts, "TitleBayes")
        self.classes_, class_sizes = np.unique(labels, return_counts=True)

        word_counts = _class_counts(counts, labels)  # (n_classes, n_words)
        n_words_in_class = word_counts.sum(axis=1, keepdims=True)
        if self.vocabulary == "class":
            n_distinct = (word_counts > 0).sum(axis=1, keepdims=True)
            # A class with no feature word at all finds every word equally likely.
            vocabulary_size = np.where(n_distinct > 0, n_distinct, counts.shape[1])
        else:
            vocabulary_size = counts.shape[1]
        self.log_likelihood_ = np.log((1 + word_counts) / (vocabulary_size + n_words_in_class))
        self.log_prior_ = np.log(class_sizes / class_sizes.sum())
        return self

    def predict_proba(self, X: Matrix) -> np.ndarray:
        """Return P(C|title) for each row of counts, with shape (n_titles, n_classes)."""
        check_is_fitted(self)
        counts = validate_data(self, X, accept_sparse="csr", reset=False)
        log_joint = counts @ self.log_likelihood_.T + self.log_prior_
        return softmax(log_joint, axis=1)

    def predict(self, X: Matrix) -> np.ndarray:
        """Return the likeliest label for each row of counts."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class TitleText(TransformerMixin, BaseEstimator):
    """Take the text to count from a table of pages: each title, and in training perhaps its body.

    The paper classifies a page by its title, but counts words in the training "documents". Texts
    that are in no table pass as they are, and so does the `text` of a table without titles.

    Parameters
    ----------
    trained_on : {"pages", "titles"}, default "pages"
        Whether `fit_transform` adds each page's `text` to its title.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.title_bayes import TitleText
    >>> pages = pd.DataFrame({"title": ["主队获胜"], "text": ["比分是二比一。"]})
    >>> TitleText().fit_transform(pages).tolist(), TitleText().transform(pages).tolist()
    (['主队获胜 比分是二比一。'], ['主队获胜'])
    """

    def __init__(self, trained_on: str = "pages") -> None:
        self.trained_on = trained_on

    def fit(self, X: Texts, y: object = None) -> Self:
        """Learn nothing."""
        require_choice("thing to train on", self.trained_on, ("pages", "titles"))
        return self

    def fit_transform(self, X: Texts, y: object = None) -> Iterable[str]:
        """Give the training texts."""
        self.fit(X)
        if self.trained_on == "pages" and isinstance(X, pd.DataFrame) and {"title", "text"} <= {*X}:
            return X[["title", "text"]].fillna("").agg(" ".join, axis=1)
        return self.transform(X)

    def transform(self, X: Texts) -> Iterable[str]:
        """Give the texts to classify."""
        if not isinstance(X, pd.DataFrame):
            return X
        for column in ("title", "text"):
            if column in X:
                return X[column].fillna("")
        raise LabError("The pages need a column title, or else text.")

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Name the one thing that it gives, as a pipeline's own method of this name requires."""
        return np.array(["text"], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return True


def title_classifier(
    selection: str = "maxent",
    features: int = 10_000,
    vocabulary: str = "whole",
    segmenter: str = "rjieba",
    trained_on: str = "pages",
) -> Pipeline:
    """Make the paper's whole classifier, from titles to classes. The defaults are the experiment's.

    It takes texts, or a table of pages with `title` and perhaps `text`.

    Parameters
    ----------
    selection : {"maxent", "information_gain", "chi2", "none"}, default "maxent"
        How `FeatureWords` scores words. "none" keeps them all.
    features : int, default 10000
        How many words to keep.
    vocabulary : {"class", "whole"}, default "whole"
        Which vocabulary's size `TitleBayes` smooths with. The paper's prose has the class's own,
        which does as well on even classes, and far worse on uneven ones.
    segmenter : {"rjieba", "jieba"}, default "rjieba"
        What cuts the texts into words. rjieba is the faster.
    trained_on : {"pages", "titles"}, default "pages"
        Whether it learns from the training pages' bodies too. It classifies by the title alone.

    Returns
    -------
    Pipeline
        An unfitted classifier with the steps "text", "words", "select" and "bayes".

    Examples
    --------
    >>> from lab.methods.title_bayes import title_classifier
    >>> model = title_classifier().fit(["球队赢得比赛", "银行下调利率"], ["sport", "finance"])
    >>> model.predict(["今晚的比赛"]).tolist()
    ['sport']

    Only 比赛 (match) is known. Its probability is 2/9 in sport, and 1/9 in finance.

    >>> model.predict_proba(["今晚的比赛"]).round(2).tolist()
    [[0.33, 0.67]]
    """
    return Pipeline(
        [
            ("text", TitleText(trained_on)),
            ("words", CountVectorizer(analyzer=Words(segmenter))),
            ("select", FeatureWords(selection, features)),
            ("bayes", TitleBayes(vocabulary)),
        ]
    )
