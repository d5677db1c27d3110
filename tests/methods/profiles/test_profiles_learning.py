"""Learning our profile extractor's weights, and scoring it on sources that it has not seen."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator

import lab
from lab.evaluate.tasks import Profiles
from lab.loaders.experts import _unseal, model_written_pages, seal
from lab.methods.profiles import FIELDS
from lab.methods.profiles.ours.learning import ProfileRanker
from lab.methods.profiles.ours.values import agree


def test_what_is_learnt_from_the_written_pages_carries_to_the_sample():
    task = Profiles(lab.load("expert-pages", sample=True), [model_written_pages()])
    assert lab.compare({"ours": ProfileRanker()}, task).table()["f1"][0] > 0.95


@pytest.mark.parametrize("title", ["讲师", "教授"])
def test_the_gold_decides_which_rank_is_chosen(title):
    html = ["岑屿，男，曾任教授。现任讲师。", "陶蕴荷，女，曾任教授。现任讲师。"]
    pages = pd.DataFrame({"source": "a", "html": html, "name": ["岑屿", "陶蕴荷"], "title": title})
    model = Profiles(pages).fit(ProfileRanker())
    assert model.predict(lab.Page("卫采薇，女，曾任教授。现任讲师。"))["title"].value == title


class Parrot(BaseEstimator):
    """Answers with every name that it has learnt."""

    @staticmethod
    def prepare(pages, golds):
        return golds[0]["name"]

    def fit(self, sources):
        self.seen_ = "".join(sorted(sources))
        return self

    def predict(self, page):
        return {"name": self.seen_}


def test_a_learner_never_sees_the_source_that_it_is_scored_on():
    pages = pd.DataFrame(
        {"id": list("1234"), "source": list("aabc"), "html": "", "name": list("aabc")}
    )
    extra = pd.DataFrame({"source": ["a", "x"], "html": "", "name": ["a", "x"]})
    assert Profiles(pages, [extra]).predict(Parrot())["predicted"].tolist() == [
        "bcx",
        "bcx",
        "aacx",
        "aabx",
    ]
    with pytest.raises(lab.LabError, match="two sources"):
        Profiles(pages[:2]).predict(Parrot())


@pytest.mark.parametrize(
    ("field", "one", "other", "same"),
    [
        ("birthplace", "江苏省扬州市", "江苏扬州", True),
        ("birthplace", "江苏", "江苏扬州", False),
        ("research", "泥沙运动", "泥沙运动、河床演变", True),
        ("research", "研究", "泥沙运动研究", False),
        ("research", "古代文学研究", "泥沙运动研究", False),
        ("research", "", "泥沙运动", False),
    ],
)
def test_values_that_agree(field, one, other, same):
    assert agree(field, one, other) == same


@given(
    st.sampled_from(FIELDS),
    st.text("泥沙运动省市", max_size=6),
    st.text("泥沙运动省市", max_size=6),
)
def test_agreement_is_reflexive_and_symmetric(field, one, other):
    assert agree(field, one, one)
    assert agree(field, one, other) == agree(field, other, one)


def test_a_disguised_address_is_recovered_from_its_seal():
    sealed = seal("salt", "cen@example.cn")
    assert "example" not in sealed
    assert _unseal("salt", sealed, "邮箱Cen[at]exampledotcn") == "cen@example.cn"


def test_every_label_of_the_staff_pages_is_recovered(mirror):
    pages = lab.load("staff-pages")
    assert (len(pages), pages["source"].nunique(), pages["layout"].eq("none").sum()) == (
        187,
        22,
        24,
    )
    assert pages[FIELDS].count().tolist() == [163, 22, 155, 55, 8, 7, 137, 94, 150]
