"""scikit-learn's own checks, on every estimator."""

import pickle
import pkgutil
from importlib import import_module

import pytest
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.utils import estimator_checks as checks

import lab
import lab.methods
from lab.methods.keyword_weights import KeywordCounts, KeywordWeights
from lab.methods.learners import BodyExtractor, Encoder, ParentRanker, ProfileRanker, TextClassifier
from lab.methods.ranking import TopicRanker
from lab.methods.title_bayes import FeatureWords, TitleBayes, TitleText
from lab.methods.topics import ConceptSpace, Regrouping, SinglePass, ThreadVectors

ON_MATRICES = [
    KeywordWeights(shuffle=False),
    FeatureWords(),
    TitleBayes(),
    SinglePass(0.9),
    Regrouping(),
    ConceptSpace(concepts=2),
]
# The other checks feed an estimator random numbers, where these take pages, sites or threads.
ON_PAGES = [
    KeywordCounts(),
    TitleText(),
    TextClassifier(),
    Encoder("any"),
    ThreadVectors(),
    BodyExtractor(),
    ParentRanker(),
    ProfileRanker(),
    TopicRanker(),
]
WITHOUT_DATA = [
    checks.check_estimator_cloneable,
    checks.check_estimator_repr,
    checks.check_valid_tag_types,
    checks.check_no_attributes_set_in_init,
    checks.check_get_params_invariance,
    checks.check_set_params,
    checks.check_do_not_raise_errors_in_init_or_set_params,
    checks.check_mixin_order,
]


def test_no_estimator_is_left_out():
    modules = [
        import_module(m.name) for m in pkgutil.walk_packages(lab.methods.__path__, "lab.methods.")
    ]
    classes = (c for module in modules for c in vars(module).values() if isinstance(c, type))
    ours = {c for c in classes if issubclass(c, BaseEstimator) and c.__module__.startswith("lab.")}
    assert ours == set(map(type, ON_MATRICES + ON_PAGES))


@checks.parametrize_with_checks(ON_MATRICES)
def test_estimators_of_matrices(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ON_PAGES, ids=repr)
def test_estimators_of_pages(estimator):
    for check in WITHOUT_DATA:
        check(type(estimator).__name__, clone(estimator))
    assert repr(pickle.loads(pickle.dumps(estimator))) == repr(estimator)
    if not isinstance(estimator, KeywordCounts | TitleText):  # these learn nothing
        with pytest.raises(NotFittedError):
            getattr(estimator, "predict" if hasattr(estimator, "predict") else "transform")([])


def test_two_classes_can_be_scored_by_auc():
    news = lab.load("thucnews-fulltext", sample=True).query("label in ['体育', '财经']")
    assert cross_val_score(TextClassifier(), news, news["label"], scoring="roc_auc").mean() > 0.9
