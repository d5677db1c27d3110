"""Demonstrations and plots, given what students really type and name."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest

import lab
from lab.display import lessons, plots
from lab.display.glosses import gloss
from lab.evaluate.tasks import per_class
from lab.methods.title_bayes import title_classifier
from lab.papers.common.drawing import CENTRES
from lab.papers.site_hierarchy import example
from lab.progress import progress

MARKUP = "<img src=x onerror=alert(1)>$x$"


@pytest.fixture(scope="module")
def news():
    return lab.load("thucnews-fulltext", sample=True)


def test_every_control_changes_its_picture_and_text_stays_text(news):
    news, forum = news.replace({"label": {"体育": MARKUP}}), lab.load("s1-games-2022", sample=True)
    demos = [
        lessons.rounds(example()),
        lessons.convergence(example()),
        lessons.headline(title_classifier().fit(news["title"], news["label"]), "足球联赛"),
        lessons.page_blocks({"a": "", "b": "<p>&lt;img src=x&gt;正文"}),
        lessons.beta(news[::2], news[1::2], MARKUP),
        lessons.biography("王志强" + "。" * 40 + "男，教授"),
        lessons.hot_list(forum.assign(title=MARKUP)),
        lessons.hot_list(forum.assign(clicks=range(len(forum)))),
    ]
    assert "clicks" in demos[-1].controls
    for demo in demos:
        for control in reversed(demo.controls.values()):
            before = demo.picture()
            if hasattr(control, "max"):
                control.value = control.min if control.value == control.max else control.max
            elif hasattr(control, "options"):
                control.index = 1
            else:
                control.value = (
                    not control.value if isinstance(control.value, bool) else f"银行{MARKUP}"
                )
            if control.description != "repair":  # it changes nothing before round 2
                assert before != demo.picture(), control.description
            assert "<img src=x" not in before + demo.picture()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "Type a Chinese"),
        (" \n", "Type a Chinese"),
        ("Stocks rally on earnings", "No answer"),
        ("😀", "No answer"),
    ],
)
def test_a_headline_with_no_known_word_gets_no_answer(news, text, words):
    picture = lessons.headline(title_classifier().fit(news["title"], news["label"]), text).picture()
    assert words in picture and "Answer" not in picture


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "Type or paste"),
        ("Jane Roe is a professor, born in 1960.", "read only Chinese"),
        ("王志强，男。" * 1000, "first 5000 characters"),
    ],
)
def test_a_biography_that_cannot_be_read_says_why(text, words):
    assert words in lessons.biography(text).picture()


def test_a_words_pull_is_its_log_likelihood_whatever_stands_beside_it():
    model = title_classifier().fit(
        ["股票 基金 上涨", "足球 比赛", "篮球 比赛"], ["finance", "sport", "sport"]
    )
    for title in ("比赛", "比赛 股票 国务院"):  # half of log(3/7) - log(1/6) is 0.47
        picture = lessons.headline(model, title).picture()
        assert re.findall(r">([+-]\d\.\d)<", picture)[:2] == ["-0.5", "+0.5"]
        assert ("not a feature word" in picture) == ("国务院" in title)


def test_a_hot_list_without_weights_says_so():
    demo = lessons.hot_list(lab.load("s1-games-2022", sample=True))
    for name in demo.controls.keys() - {"threshold"}:
        demo.controls[name].value = 0
    assert "Every weight is 0" in demo.picture()


def test_no_link_of_the_shop_passes_behind_a_third_page():
    shop = example()
    place = dict(zip(shop.ids, CENTRES, strict=True))
    for source, targets in shop.outlinks.items():
        for target, other in product(targets, shop.ids):
            line = np.linspace(place[source], place[target], 200)
            assert (
                other in (source, target) or np.linalg.norm(line - place[other], axis=1).min() > 35
            )


def test_all_that_the_samples_demonstrations_can_show_has_english(news):
    demo = lessons.beta((news := per_class(news, 30))[::2], news[1::2], "体育")
    for beta, label, others in product((0.05, 0.5, 0.95), set(news["label"]), (True, False)):
        assert not re.search("[一-鿿]</span>", demo.draw(beta, label, others))
    assert all(map(gloss, [*news["title"], *lab.load("s1-games-2022", sample=True)["title"]]))
    lessons.use_language("zh")
    assert lessons.glossed("体育") == "体育"


def test_a_table_is_glossed_whatever_its_columns_are_called():
    assert "体育 (sport)" in lessons.table(pd.DataFrame([["体育", 1]])).data


def assert_nothing_cut(figure):
    figure.draw_without_rendering()
    drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    assert min(drawn.x0, drawn.y0, width - drawn.x1, height - drawn.y1) >= 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "stem", ["计算机科学与技术学院研究生招生与培养" * 3, "Department of Computer Science / " * 4]
)
@pytest.mark.parametrize("classes", [2, 12])
def test_long_class_names_leave_the_confusion_matrix_readable(stem, classes):
    names = [f"{stem}{number}{stem}" for number in range(classes)]
    figure = plots.heat_map(
        pd.DataFrame(np.eye(classes, dtype=int), names, names), "answer", "true class"
    )
    assert_nothing_cut(figure)
    (axes,) = figure.axes
    assert min(axes.get_window_extent().size / figure.dpi) / classes > 0.3
    assert len({label.get_text() for label in axes.get_yticklabels()}) == classes


def test_the_timelines_heading_is_whole():
    counts = pd.DataFrame(
        [[1, 25000, 3]] * 3, ["一", "二", "三"], pd.date_range("2022-10-01", periods=3)
    )
    assert_nothing_cut(plots.timeline(counts, "posts a day"))


def test_a_notebooks_progress_bar_is_text_and_no_widget(monkeypatch):
    import ipykernel  # noqa: F401 (what marks a live notebook)

    assert type(progress([1], "Working")).__module__ == "tqdm.std"


def test_the_blocks_show_what_the_papers_method_keeps_of_each_in_its_own_place():
    html = "<div>春茶</div><p>今年的<a href='/t'>春茶</a>已经上市。</p><p>春茶</p><p><a href='/b'>买茶</a></p>"
    picture = lessons.page_blocks({"tea": html}).picture()
    verdicts = re.findall(r">(kept|partly kept|dropped)<", picture)
    assert verdicts[::2] == ["dropped", "partly kept", "kept", "dropped"]


def test_a_repeated_word_pulls_as_often_as_it_occurs():
    model = title_classifier().fit(["足球 比赛", "股票 上涨"], ["sport", "finance"])
    picture = lessons.headline(model, "股票 足球 足球 足球").picture()
    # With add-one smoothing a word's likelihoods are as 2 to 1, so it pulls by log(2) / 2.
    assert re.findall(r">([+-]\d\.\d)<", picture) == ["+0.3", "-0.3", "-1.0", "+1.0"]
    assert "× 3" in picture and "Answer: sport" in picture
