"""The extractor's features, its model file, and its learner."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab.errors import LabError
from lab.evaluate.tasks import Extraction
from lab.methods.extraction import text_blocks
from lab.methods.extraction.ours import features
from lab.methods.extraction.ours.analysis import analyse
from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import context
from lab.methods.extraction.ours.features.table import Table, columns_of
from lab.methods.extraction.ours.learning import BodyExtractor
from lab.methods.extraction.ours.lot import Lot
from lab.methods.extraction.ours.model import Model, shipped_model
from lab.methods.extraction.ours.network import Network
from lab.methods.extraction.ours.parsing.page import ParsedPage
from lab.methods.extraction.ours.parsing.walk import cut
from lab.methods.extraction.ours.training.labelled import LabelledLayout
from lab.methods.extraction.ours.training.labels import in_gold
from lab.pages.page import Page
from lab.tasks.extraction import fit_learner
from support.articles import OTHERS, STORY, article, listing, paragraphs


@pytest.fixture(scope="module")
def sample():
    return lab.load("magic-html-benchmark", sample=True)[::2]


def lot_of(*htmls):
    return Lot([ParsedPage.of(Page(html)) for html in htmls])


def test_features_worked_by_hand():
    lot = lot_of(
        "<ul><li><a href=a>Home</a><li><a href=b>Tea</a> 2024-05-06</ul><p>春茶上市。<p>春茶上市。",
        "<p>Home",
    )
    columns = columns_of(features.OF_A_LOT, lot)
    expected = {
        "log_size": np.log([4, 14, 11, 11, 4]) / 3,  # four wide characters count as ten
        "link_share": [1, 3 / 14, 0, 0, 0],
        "has_a_date": [0, 1, 0, 0, 0],
        "ends_in_a_stop": [0, 0, 1, 1, 0],
        "is_a_repeat": [0, 0, 0, 1, 0],
        "own_box:item": [1, 1, 0, 0, 0],
        "copies": np.log([1, 1, 2, 2, 1]),
        "begins_with_a_link": [1, 1, 0, 0, 0],
        # Prose is 11 * 14/80 in the second item, and 11 * 11/80 in the first paragraph.
        "inside:item": [1, 1 - 14 / (14 + 11), 0, 0, 0],
    }
    for name, values in expected.items():
        assert columns[name] == pytest.approx(values, abs=1e-3), name


def test_the_container_is_the_box_that_best_matches_the_guess():
    lot = lot_of("<p>aaaa</p><div><p>bbbb</p><p>cccc</p></div>")
    guess = context.Guess(lot, np.array([0.0, 1.0, 1.0]))
    assert guess.in_container == pytest.approx([0, 1, 1], abs=0.01)


TAGS = st.sampled_from(["<div>", "</div>", "<p>a</p>", "<section>", "</section>", "b<br>"])


@given(st.lists(st.lists(TAGS, max_size=30).map("".join), min_size=1, max_size=3))
def test_a_boxs_parent_is_the_smallest_box_around_it(htmls):
    boxes = boxes_of(lot_of(*htmls))
    spans = [set(range(start, end)) for start, end in zip(boxes.start, boxes.end, strict=True)]
    for span, parent in zip(spans, boxes.parent, strict=True):
        assert spans[parent] == min((s for s in spans if s > span), key=len, default=span)


def test_a_network_worked_by_hand():
    network = Network.linear(("a", "b"), np.array([2.0, -1.0]), bias=0.5)
    table = Table(("unused", "b", "a"), np.array([[900, 900], [100, 300], [50, 0]], np.float32))
    assert network.predict_proba(table) == pytest.approx(1 / (1 + np.exp([-0.5, 2.5])))


def test_the_order_of_the_features_does_not_matter_but_their_names_do(monkeypatch):
    whole = article(after=listing(OTHERS))
    before = text_blocks(whole)
    monkeypatch.setattr(features, "OF_A_LOT", features.OF_A_LOT[::-1])
    assert text_blocks(whole) == before
    monkeypatch.setattr(features, "OF_A_LOT", features.OF_A_LOT[1:])
    with pytest.raises(LabError, match="a feature that is gone"):
        text_blocks(whole)


def learnt(sample, **settings):
    pages = [BodyExtractor.prepare(Page(html)) for html in sample["html"]]
    return fit_learner(BodyExtractor(**settings), pages, sample).model_


def test_the_model_is_rebuilt_identically_and_has_the_shipped_features(sample):
    def names(model):
        return [network.feature_names for network in model.rounds], [*model.headline]

    text = learnt(sample).to_json()
    assert text == learnt(sample).to_json() != learnt(sample, seed=1).to_json()
    assert Model.from_json(text).to_json() == text
    assert names(Model.from_json(text)) == names(shipped_model())
    with pytest.raises(LabError, match="format"):
        Model.from_json(json.dumps({"format": 0}))


def test_features_are_switched_off_by_group_or_by_name(sample):
    used = learnt(sample, without=["markup", "stops"]).rounds[-1].feature_names
    left_out = set(shipped_model().rounds[-1].feature_names) - set(used)
    families = {name.partition(":")[0] for name in left_out}
    assert families == {*BodyExtractor.feature_groups["markup"], "stops"}
    with pytest.raises(LabError, match="markup"):
        learnt(sample, without="markups")


def test_an_ablation_names_each_group(sample):
    settings = {"without": ["links", "context"]}
    result = lab.ablate(BodyExtractor(variations=0), Extraction(sample, folds=2), settings)
    assert result.table()["value"].tolist() == ["", "links", "context"]


def test_a_template_is_neither_headline_nor_body():
    parsed = ParsedPage.of(article())
    (first,) = analyse([parsed], shipped_model())
    template = frozenset([*first.headline, first.body[-1]])
    (again,) = analyse([replace(parsed, template=template)], shipped_model())
    assert template.isdisjoint([*again.headline, *again.body])


def test_labels_count_copies():
    labels = in_gold(["首页", STORY[0], STORY[0], "好。"], f"{STORY[0]}\n好。")
    assert labels.tolist() == [False, True, False, True]


def shape(layout):
    return layout.texts, layout.own_boxes, layout.box_starts, layout.box_hints


def test_a_variation_changes_as_its_page_would():
    plain = cut(article())
    longer = cut(article(paragraphs(STORY) + listing(OTHERS)))
    labelled = LabelledLayout(plain, np.isin(plain.texts, STORY))
    added = labelled.with_html_after_block(len(plain.texts) - 1, listing(OTHERS), is_body=False)
    assert shape(added.layout) == shape(longer)
    assert shape(added.only(~np.isin(longer.texts, longer.texts[-15:])).layout) == shape(plain)


def test_markup_is_added_at_the_top_as_its_page_would_have_it():
    labelled = LabelledLayout(cut(Page(paragraphs(STORY))), np.ones(3, bool))
    added = labelled.with_html_after(None, listing(OTHERS), is_body=False)
    assert shape(added.layout) == shape(cut(Page(listing(OTHERS) + paragraphs(STORY))))


@given(st.lists(st.booleans(), min_size=5, max_size=5))
def test_a_layout_loses_blocks_as_its_page_would(keep):
    parts = ["<p>一</p>", '<p><a href="x">二</a></p>', "<li>三</li>", "<li>四</li>", "<h2>五</h2>"]

    def layout(flags):
        one, two, three, four, five = (part * flag for part, flag in zip(parts, flags, strict=True))
        return cut(Page(f"<div>{one}{two}</div><div><ul>{three}{four}</ul>{five}</div><p>六"))

    less = layout([True] * 5).only(np.array([*keep, True]))
    assert (shape(less), less.links) == (shape(layout(keep)), layout(keep).links)


def test_a_learner_never_sees_the_site_it_is_scored_on():
    class Memoriser(BodyExtractor):
        def fit(self, pages, bodies):
            self.seen_ = set(bodies)
            return self

        def read(self, pages):
            return [page.texts[0] if page.texts[0] in self.seen_ else "" for page in pages]

    hosts = [f"site{number % 7}.com.cn" for number in range(21)]
    urls = [f"http://news{number}.{host}/" for number, host in enumerate(hosts)]
    pages = pd.DataFrame({"id": urls, "url": urls, "html": hosts, "text": hosts})
    assert Extraction(pages).predict(Memoriser())["f1"].max() == 0
    with pytest.raises(LabError, match="two hosts"):
        Extraction(pages[::7]).predict(Memoriser())
