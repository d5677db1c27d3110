import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import mutual_info_classif
from sklearn.naive_bayes import MultinomialNB

import lab
from lab.methods.extraction import paragraph_text
from lab.methods.title_bayes import FeatureWords, TitleBayes, information_gain, title_classifier
from lab.papers.title_classification import informative_shares
from lab.tasks.extraction import bigram_scores

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.poisson(0.4, (60, 15)), RANDOM.integers(0, 3, 60)


def test_the_whole_vocabulary_gives_scikit_learns_bayes():
    ours = TitleBayes("whole").fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(ours, MultinomialNB().fit(X, Y).predict_proba(X))


def test_the_papers_vocabulary_by_hand():
    model = TitleBayes("class").fit([[2, 1, 0], [0, 0, 1]], ["a", "b"])
    np.testing.assert_allclose(
        np.exp(model.log_likelihood_), [[3 / 5, 2 / 5, 1 / 5], [1 / 2, 1 / 2, 1]]
    )


def test_information_gain_is_mutual_information():
    expected = mutual_info_classif(X > 0, Y, discrete_features=True)
    np.testing.assert_allclose(information_gain(X, Y), expected, atol=1e-12)


@pytest.mark.parametrize("selection", ["maxent", "information_gain", "chi2"])
def test_selection_finds_the_telling_word(selection):
    counts = np.column_stack([X, Y == 1])
    assert FeatureWords(selection, 1).fit(counts, Y).get_support(indices=True).tolist() == [15]


def test_shares_of_informative_titles_by_hand():
    train = pd.DataFrame({"title": ["ball the"] * 3 + ["bank the"] * 3, "label": list("aaabbb")})
    test = pd.DataFrame({"title": ["ball", "ball bank", "bank", "the", "new"], "label": "a"})
    model = title_classifier().fit(train["title"], train["label"])
    assert informative_shares(model, train, test)["share"].tolist() == [0.8, 0.6, 0.4, 0.2]


def test_the_papers_extraction_keeps_paragraphs_without_links():
    page = lab.Page(
        "<div>菜单</div><p>正<b>文</b><a href=x>广告</a><script>x</script></p><p>次段</p>"
    )
    assert paragraph_text(page) == "正文\n次段"
    assert "广告" in page.text


def test_bigram_scores_by_hand():
    assert bigram_scores("ab c", "abcde") == (1, 0.5, pytest.approx(2 / 3))
    assert bigram_scores("", "abc") == (0, 0, 0)


def test_a_class_without_feature_words_does_not_win_every_title():
    bayes = TitleBayes("class").fit([[3, 0, 0], [0, 1, 1], [0, 0, 0]], ["a", "b", "empty"])
    assert bayes.predict([[0, 1, 0]]).tolist() == ["b"]  # 2/4, against 1/4 and 1/3


def test_it_learns_from_bodies_and_classifies_by_the_title_alone():
    train = pd.DataFrame({"title": ["消息", "新闻"], "text": ["足球 比赛", "股票 上涨"]})
    test = pd.DataFrame({"title": ["足球", "股票"], "text": ["股票 股票", "足球 足球"]})
    assert title_classifier().fit(train, ["b", "a"]).predict(test).tolist() == ["b", "a"]
    on_titles = title_classifier(trained_on="titles").fit(train, ["b", "a"])
    assert on_titles.predict_proba(test).round(6).tolist() == [[0.5, 0.5]] * 2
