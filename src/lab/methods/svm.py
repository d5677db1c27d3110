"""The standard baseline for classifying text: TF-IDF and a linear support vector machine (SVM)."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from lab.text.segment import Words


def word_svm(segmenter: str = "rjieba") -> Pipeline:
    """Make a linear SVM on the TF-IDF of words.

    Parameters
    ----------
    segmenter : {"rjieba", "jieba"}, default "rjieba"
        What cuts the texts into words. rjieba is the faster.

    Returns
    -------
    Pipeline
        An unfitted classifier of texts.

    Examples
    --------
    >>> from lab.methods.learners import word_svm
    >>> svm = word_svm().fit(["球队赢得比赛", "银行下调利率"], ["sport", "finance"])
    >>> svm.predict(["今晚的比赛", "存款利率"]).tolist()
    ['sport', 'finance']
    """
    words = TfidfVectorizer(analyzer=Words(segmenter), sublinear_tf=True)
    return make_pipeline(words, LinearSVC(random_state=0))


def character_svm() -> Pipeline:
    """Make a linear SVM on the TF-IDF of characters and their pairs, which needs no segmenter.

    Returns
    -------
    Pipeline
        An unfitted classifier of texts.

    Examples
    --------
    It has seen neither 足球 (football) nor 利息 (interest), but knows a character of each.

    >>> from lab.methods.learners import character_svm
    >>> svm = character_svm().fit(["球队赢得比赛", "银行下调利率"], ["sport", "finance"])
    >>> svm.predict(["足球", "利息"]).tolist()
    ['sport', 'finance']
    """
    characters = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True)
    return make_pipeline(characters, LinearSVC(random_state=0))
