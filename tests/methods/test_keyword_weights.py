from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.model_selection import GridSearchCV

import lab
from lab.methods.keyword_weights import (
    UPDATES,
    KeywordCounts,
    KeywordWeights,
    keyword_classifier,
    strongest_keywords,
)


def plain_pool(pages, labels, label, beta, theta, other_classes, update):
    """Equations 7 to 13 for one class, written as the paper describes them."""
    p, n = defaultdict(lambda: 1.0), defaultdict(lambda: 1.0)
    for page, own in zip(pages, labels == label, strict=True):
        f = {word: count for word, count in enumerate(page) if count}
        if not f or not (own or other_classes):
            continue
        y = sum(f[w] * p[w] for w in f) / sum(f[w] * (p[w] + n[w]) for w in f)
        if update == "mistakes" and (y > theta) == own:
            continue
        before = sum(p[w] + n[w] for w in f)
        for w in f:
            (n if own else p)[w] *= beta ** f[w] if update == "frequency" else beta
        after = sum(p[w] + n[w] for w in f)
        for w in f:
            p[w], n[w] = p[w] * before / after, n[w] * before / after
    return [(p[word], n[word]) for word in range(pages.shape[1])]


COUNTS = arrays(int, (12, 6), elements=st.integers(0, 3))
LABELS = arrays(int, 12, elements=st.integers(0, 2))


@given(COUNTS, LABELS, st.sampled_from([0.13, 0.5, 0.9]), st.booleans(), st.sampled_from(UPDATES))
def test_compiled_training_equals_the_plain_equations(pages, labels, beta, other_classes, update):
    # An odd theta, so that no score ties with it and is decided by rounding.
    rule = {"beta": beta, "theta": 0.5137, "other_classes": other_classes, "update": update}
    model = KeywordWeights(**rule, shuffle=False).fit(pages, labels)
    expected = [plain_pool(pages, labels, label, **rule) for label in model.classes_]
    np.testing.assert_allclose(model.weights_, expected, rtol=1e-9)
    np.testing.assert_allclose(model.weights_.sum(axis=(1, 2)), 12)


@given(COUNTS, LABELS, st.integers(1, 11))
def test_partial_fit_in_pieces_equals_one_fit(pages, labels, cut):
    pieces = KeywordWeights().partial_fit(pages[:cut], labels[:cut], classes=labels)
    pieces.partial_fit(sparse.csr_array(pages[cut:]), labels[cut:])
    whole = KeywordWeights(shuffle=False).fit(pages, labels)
    np.testing.assert_array_equal(pieces.weights_, whole.weights_)


def test_the_notebooks_hand_calculation():
    model = KeywordWeights(shuffle=False).fit([[1, 1, 0], [0, 1, 1]], ["a", "b"])
    expected = [[4 / 3, 2 / 3], [16 / 17, 16 / 17], [12 / 17, 24 / 17]]
    np.testing.assert_allclose(model.weights_[0], expected)
    assert model.class_scores([[2, 0, 0]])[0, 0] == pytest.approx(2 / 3)


def test_weights_of_zero_and_empty_pages_give_no_nan():
    model = KeywordWeights().fit(np.eye(2), [0, 1])
    model.weights_[:] = 0
    model.partial_fit(np.eye(2), [0, 1])
    assert model.class_scores([[1, 1], [0, 0]]).tolist() == [[0.5, 0.5]] * 2


def test_partial_fit_refuses_missing_classes():
    with pytest.raises(lab.LabError, match="needs classes"):
        KeywordWeights().partial_fit([[1]], ["a"])
    with pytest.raises(lab.LabError, match="not among the classes"):
        KeywordWeights().partial_fit([[1]], ["c"], classes=["a", "b"])


def test_equation_6_weights_each_field():
    page = pd.DataFrame(
        [{"text": "足球，足球", "title": "足球", "keywords": None, "anchors": "医生"}]
    )
    counter = KeywordCounts(a=3, d=0.5)
    row = counter.transform(page)
    found = dict(zip(counter.get_feature_names_out()[row.indices], row.data, strict=True))
    assert found == {"足球": 5, "医生": 0.5}
    assert KeywordCounts(frequencies=False).transform(page).data.tolist() == [1, 1]


def test_grid_search_and_keywords_from_plain_texts():
    texts, labels = ["今天足球比赛", "今天医生治疗"] * 4, ["sport", "health"] * 4
    search = GridSearchCV(keyword_classifier(), {"learner__beta": [0.3, 0.7]}, cv=2).fit(
        texts, labels
    )
    assert search.predict(["医生"]).tolist() == ["health"]
    top = strongest_keywords(search.best_estimator_, top=2)
    assert set(top.query("label == 'health'")["keyword"]) == {"医生", "治疗"}
