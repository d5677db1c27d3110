import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab.pages.page import decode_page
from lab.text.counting import count_words
from lab.text.dictionary import dictionary
from lab.text.reuse import reusable, reusing
from lab.text.segment import Words, word_cutter

TEXTS = lab.load("thucnews-fulltext", sample=True)["text"].tolist()


@pytest.mark.parametrize("name", [None, "paper", "2"])
def test_rjieba_cuts_chinese_as_jieba_does(name):
    chinese = re.sub("[^\u4e00-\u9fa5]+", "，", "".join(TEXTS[:80]))
    assert word_cutter("rjieba", name)(chinese) == word_cutter("jieba", name)(chinese)


@pytest.mark.parametrize("name", ["paper", "2", "characters", "jieba"])
@given(text=st.text("研究生命起源的中国人民大学和尚未结婚，a1𠀀") | st.sampled_from(TEXTS))
def test_compiled_counting_agrees_with_jieba(name, text):
    ours, theirs = (count_words((text,), name, engine) for engine in ("compiled", "jieba"))
    assert (ours.indices.tolist(), ours.data.tolist()) == (
        theirs.indices.tolist(),
        theirs.data.tolist(),
    )


def test_the_dictionary_has_the_papers_sizes():
    lengths = Counter(min(len(word), 5) for word in dictionary("paper"))
    assert lengths == {2: 32_826, 3: 7_195, 4: 16_699, 5: 2_469}
    assert {len(word) for word in dictionary("2-3")} == {2, 3}


def test_words_keep_single_characters_and_drop_punctuation():
    assert Words()("我爱NBA！") == ["我", "爱", "nba"]


def test_results_are_reused_only_on_request():
    calls = []
    function = reusable()(calls.append)
    with reusing():
        function("a"), function("a"), function("b")
    function("a")
    assert calls == ["a", "b", "a"]


STORY = "今天上午，市图书馆新馆正式向读者开放，馆内设有阅览室和报告厅。" * 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_pages_are_read_whatever_they_declare(encoding):
    assert lab.Page(f"<meta charset=gb2312><p>{STORY}</p>".encode(encoding)).text == STORY


def test_page_fields_and_text():
    page = lab.Page(
        "<title> 标 题 </title><meta NAME=Description content=描述><style>p{}</style>"
        "<div>一<b>二</b>\n三<p>四</p>五<br>六</div><script>x</script>"
    )
    assert (page.title, page.description, page.keywords) == ("标 题", "描述", "")
    assert page.text == "一二 三\n四\n五\n六"


@pytest.mark.parametrize(
    ("href", "target"),
    [
        ("../index.html#top", "index.html"),
        ("/", "index.html"),
        ("./?page=2", "a/index.htm"),
        ("http://old.example/a/%E8%8C%B6.html", "a/茶.html"),
        ("http://old.example", "index.html"),
        ("http://other.example/index.html", None),
        ("javascript:void(0)", None),
        ("#top", None),
    ],
)
def test_links_resolve_within_the_site(href, target):
    pages = dict.fromkeys(["index.html", "a/index.htm", "a/茶.html"], "")
    site = lab.Site(pages, "index.html", prefixes=("http://old.example/", "/"))
    assert site.target("a/茶.html", href) == target


TEA = "<title>明前绿茶上市</title><p>今年的明前绿茶已经到店，欢迎新老顾客前来品尝。</p>"
SCRIPT = "<script>" + "var a = 1;\n" * 20_000 + "</script>"


@pytest.mark.parametrize(
    ("html", "encoding", "charset"),
    [
        ("<meta charset=gbk>" + SCRIPT + TEA + SCRIPT, "gbk", ""),
        (SCRIPT + TEA + SCRIPT, "utf-8", ""),
        (SCRIPT + TEA + SCRIPT, "gbk", "GB2312"),
        ("<meta charset=gb2312>" + TEA, "utf-8", ""),
        ("<meta charset=utf-8>" + TEA, "gbk", ""),
        ("<meta charset=gb2312><title>联系</title>", "gbk", ""),
        ("<title>聯絡</title>", "big5", "big5"),
        ("<meta charset=gbk><title>𠮷野</title>", "gb18030", ""),
        ("<meta charset=gbk>" + TEA, "gbk", "ISO-8859-1"),
        ("<p>Le café de la gare est fermé en été.</p>", "latin-1", "ISO-8859-1"),
        (TEA, "utf-8", "no-such-charset"),
    ],
    ids=range(11),
)
def test_a_page_decodes_to_what_was_saved(html, encoding, charset):
    assert decode_page(html.encode(encoding), f"text/html; charset={charset}") == html
