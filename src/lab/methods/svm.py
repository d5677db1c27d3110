"""The standard baseline for text: TF-IDF and a linear SVM."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from lab.text.segment import Words


def word_svm(segmenter: str = "rjieba") -> Pipeline:
    words = TfidfVectorizer(analyzer=Words(segmenter), sublinear_tf=True)
    return make_pipeline(words, LinearSVC(random_state=0))


def character_svm() -> Pipeline:
    """On single characters and pairs of them, so it needs no segmenter."""
    characters = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True)
    return make_pipeline(characters, LinearSVC(random_state=0))
