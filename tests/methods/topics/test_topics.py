import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

import lab
from lab.evaluate.tasks import Clustering
from lab.methods import topics
from lab.methods.topics import Cleaning, Regrouping, SinglePass, ThreadVectors
from lab.methods.topics.cleaning import trim_flooding
from lab.methods.topics.ours.regrouping import JOIN_COST
from lab.papers.forum_topics import small_forums
from lab.tasks.clustering import b_cubed

FORUM = lab.load("weibo-hashtag-conv", sample=True)
UNCLEANED = Cleaning(False, False, False, False, False)


def random_vectors(seed, rows=30):
    random = np.random.default_rng(seed)
    return normalize(random.random((rows, 12)) * (random.random((rows, 12)) < 0.25))


def plain_single_pass(vectors, threshold):
    members, labels = [], []
    for vector in vectors:
        cosines = [vector @ normalize([np.mean(topic, axis=0)])[0] for topic in members]
        if not cosines or max(cosines) <= threshold:
            members.append([])
            cosines.append(2)
        labels.append(int(np.argmax(cosines)))
        members[labels[-1]].append(vector)
    return labels


@given(st.integers(0, 10**6), st.sampled_from([0.1, 0.4, 0.8]), st.integers(1, 29))
def test_the_compiled_pass_equals_the_plain_one_in_any_batches(seed, threshold, cut):
    vectors = random_vectors(seed)
    expected = plain_single_pass(vectors, threshold)
    assert SinglePass(threshold).fit_predict(sparse.csr_array(vectors)).tolist() == expected
    model = SinglePass(threshold)
    batches = [model.partial_fit(batch).labels_ for batch in (vectors[:cut], vectors[cut:])]
    assert np.concatenate(batches).tolist() == expected


def test_a_stream_can_start_a_topic_from_new_words():
    vectors, model = ThreadVectors(cleaning=UNCLEANED), SinglePass(0.2)
    for titles, expected in [
        (["water cut", "water pipe cut", "bus"], [0, 0, 1]),
        (["night market", "market opens"], [2, 2]),
    ]:
        batch = pd.DataFrame({"title": titles})
        assert (
            model.partial_fit(vectors.partial_fit(batch).transform(batch)).labels_.tolist()
            == expected
        )


def test_equation_2_11_by_hand():
    threads = pd.DataFrame({"title": ["a", "b"], "text": ["a b", ""], "replies": [["c"], []]})
    vector = ThreadVectors(cleaning=UNCLEANED).fit_transform(threads)[[0]].data
    weights = np.array([np.log(1.01), 0.5 * np.log(2.01), 3 * np.log(2.01)])  # b, c, a
    np.testing.assert_allclose(sorted(vector), weights / np.linalg.norm(weights))


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        ("顶顶顶顶顶顶顶顶", ""),
        ("支持楼主支持楼主支持楼主", ""),
        ("小区停水通知 小区停水通知", "小区，停水通知"),
        ("我们小区明天停水", "我们小区明天停水"),
        ("停水，又停水", "停水，又停水"),
    ],
)
def test_flooding(reply, left):
    assert trim_flooding(reply, 5) == left


def test_rules_that_drop_threads_can_be_switched_off():
    threads = pd.DataFrame(
        {
            "text": ["如图", "如图", "这是昨天在江边拍到的晚霞照片"],
            "pictures": [2, 0, 1],
            "replies": [["a", "b"], [], ["a", "b"]],
        }
    )
    assert Cleaning().dropped(threads).tolist() == ["picture post", "few replies", ""]
    assert Cleaning(pictures=False).dropped(threads).tolist() == ["", "few replies", ""]
    assert Cleaning(quiet=False).dropped(threads).tolist() == ["picture post", "", ""]


@pytest.mark.parametrize(
    ("rule", "terms"), [("pictures", 5), ("nouns", 3), ("frequent", 4), ("flooding", 4)]
)
def test_rules_that_drop_terms(rule, terms):
    first = {"title": "小区，突然，电梯，漂亮", "replies": ["沙发沙发"]}
    threads = pd.DataFrame([first] + [{"title": "小区", "replies": []}] * 30)
    rules = Cleaning(**vars(UNCLEANED) | {rule: True})
    assert ThreadVectors(cleaning=rules).fit_transform(threads)[[0]].nnz == terms


@given(st.integers(0, 10**6))
def test_no_two_regrouped_topics_would_gain_by_merging(seed):
    vectors = random_vectors(seed)
    vectors = np.unique(vectors, axis=0)  # copies count once
    model = Regrouping().fit(vectors)
    members = pd.get_dummies(model.labels_, dtype=float).to_numpy()
    gains = members.T @ (vectors @ vectors.T - model.threshold_) @ members
    assert np.triu(gains, 1).max() < JOIN_COST + 1e-8


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (["小区停水"], [0]),
        (["", "！"], [0, 1]),
        (["小区停水通知", "小区停水通知"], [0, 0]),
        (
            ["今天东区水管爆裂全面停水", "夜市今天在江边正式开张营业", "小学招生报名开始啦"],
            [0, 1, 2],
        ),
        (
            ["东区水管爆裂停水", "江边夜市开张", "東區水管爆裂何時修好", "江边夜市有什么好吃的"],
            [0, 1, 0, 1],
        ),
    ],
)
def test_our_detector_on_tiny_forums(titles, expected):
    assert topics.topic_detector().fit_predict(pd.DataFrame({"title": titles})).tolist() == expected


@pytest.mark.parametrize("space", topics.concepts.SPACES)
def test_a_concept_space_relates_threads_that_share_no_word(space):
    titles = [
        "water pipe",
        "pipe leak",
        "leak water",
        "stall food",
        "food night",
        "night stall",
    ] * 3 + ["water", "leak", "food"]
    steps = make_pipeline(ThreadVectors(cleaning=UNCLEANED), topics.ConceptSpace(space, 2))
    water, leak, food = steps.fit_transform(pd.DataFrame({"title": titles}))[-3:]
    assert water @ leak > 0.9 > 0.3 > water @ food


def test_b_cubed_by_hand():
    scores = b_cubed(pd.Series(list("aaab")), np.array([0, 0, 1, 1])).mean()
    assert scores.tolist() == pytest.approx([3 / 4, (2 / 3 + 2 / 3 + 1 / 3 + 1) / 4])


def test_topics_get_keywords_and_their_most_central_title():
    threads = pd.DataFrame({"title": ["小区停水", "小区停水水管", "小区水管", "夜市"], "text": ""})
    described = topics.describe_topics(threads, np.array([5, 5, 5, 2]), keywords=1)
    assert described.to_numpy().tolist() == [[1, "夜市", "夜市"], [3, "小区", "小区停水水管"]]


def test_our_detector_beats_no_grouping_on_the_sample():
    methods = {"ours": topics.topic_detector(), "all apart": topics.paper_detector(1.0)}
    row = lab.compare(methods, Clustering(FORUM), "all apart").table().iloc[0]
    assert row["difference_low"] > 0.2


WATER = [
    "东区水管爆裂全面停水",
    "东区停水什么时候结束",
    "停水第二天，送水车到了",
    "水管爆裂原因查明，停水将结束",
]
MARKET = ["江边夜市正式开张", "夜市有什么好吃的", "江边夜市停车攻略", "夜市摊位开始招租"]
UNRELATED = [
    "我们学校今年的运动会改在十月举行",
    "关于调整公交三路末班车时间的问题",
    "今年新出的这款相机夜景表现如何",
    "请教一个关于公积金提取流程的问题",
    "我们家阳台上的月季终于开花啦",
]  # fmt: skip


@pytest.mark.parametrize("sites", [[""], ["_滨江生活网"], ["_滨江生活网", " - 临海在线论坛"]])
def test_a_small_table_is_grouped_by_story_and_not_by_site_or_common_words(sites):
    titles = [t + sites[i % len(sites)] for i, t in enumerate(WATER + MARKET + UNRELATED)]
    found = topics.topic_detector().fit_predict(pd.DataFrame({"title": titles}))
    assert found.tolist() == [0] * 4 + [1] * 4 + [2, 3, 4, 5, 6]


@pytest.mark.parametrize(("titles", "expected"), [(WATER, [0] * 4), (UNRELATED, [0, 1, 2, 3, 4])])
def test_a_table_may_be_one_topic_or_none(titles, expected):
    assert topics.topic_detector().fit_predict(pd.DataFrame({"title": titles})).tolist() == expected


def test_a_title_that_every_thread_has_neither_joins_nor_labels_them():
    found = lab.topics(pd.DataFrame({"title": "滨江论坛", "text": WATER + MARKET}))
    assert found["topic"].tolist() == [1] * 4 + [2] * 4
    assert found["topic_label"][0] in WATER and found["topic_label"][7] in MARKET
    assert not found["topic_keywords"].str.contains("论坛").any()


def test_small_tables_hold_what_their_names_say():
    stories = pd.DataFrame({"label": np.repeat(list("abcdefg"), 40)})
    cuts = small_forums.cuts(stories, 0)
    shapes = {
        n: rows.groupby("table")["label"].agg(["nunique", "size"]) for n, rows in cuts.items()
    }
    assert {name: shape.to_numpy().tolist() for name, shape in shapes.items()} == {
        "2 stories": [[2, 60]] * 3,
        "5 stories": [[5, 150]],
        "all unrelated": [[7, 7]] * 30,
    }


@pytest.mark.parametrize("tags", [["【求助】", "【讨论】"], ["[原创]", "[转载] ", "［灌水］"]])
def test_a_tag_that_titles_share_is_no_topic(tags):
    titles = [tags[i % len(tags)] + t for i, t in enumerate(WATER + MARKET + UNRELATED)]
    found = topics.topic_detector().fit_predict(pd.DataFrame({"title": titles}))
    assert found.tolist() == [0] * 4 + [1] * 4 + [2, 3, 4, 5, 6]


def test_english_rows_are_not_joined_by_their_small_words():
    titles = ["The price of a ticket to the zoo", "The end of a strike in the port"]
    found = lab.topics(pd.DataFrame({"title": WATER + titles}))
    assert found["topic"].tolist() == [1, 1, 1, 1, 2, 3]
    assert set(found["topic_keywords"][5].split()) == {"end", "strike", "port"}


@settings(max_examples=5, deadline=None)
@given(st.lists(st.integers(1, 6), min_size=40, max_size=40))
def test_copies_of_threads_change_no_topic(n_copies):
    titles = lab.load("thucnews-titles", sample=True)[["title"]].drop_duplicates()[:40]
    once = topics.topic_detector().fit_predict(titles)
    copied = topics.topic_detector().fit_predict(titles.loc[titles.index.repeat(n_copies)])
    assert copied.tolist() == once.repeat(n_copies).tolist()
