import dataclasses
import subprocess
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from lab.evaluate.tasks import Extraction
from lab.methods.extraction import (
    DocView,
    doc_view,
    doc_views,
    main_text,
    paragraph_text,
    text_blocks,
)
from lab.methods.extraction.ours.analysis import analyse
from lab.methods.extraction.ours.model import shipped_model
from lab.methods.extraction.ours.parsing.page import ParsedPage
from lab.pages.page import Page
from support.articles import (
    HEADLINE,
    NOTICE,
    OTHERS,
    STORY,
    article,
    listing,
    page,
    paragraphs,
)


@pytest.fixture(scope="module")
def sample():
    return lab.load("magic-html-benchmark", sample=True)


@pytest.mark.parametrize(
    "after",
    [
        f"<div><p>免责声明：{NOTICE}</p></div>",
        f"<div><p>{NOTICE}</p></div>",
        f'<div class="footer"><p>{NOTICE}</p><p>江岸网 版权所有</p></div>',
    ],
)
def test_a_disclaimer_longer_than_the_body_is_left_out(after):
    assert main_text(article(paragraphs(STORY[:1]), after)) == STORY[0]


def test_paragraphs_in_boxes_of_their_own_are_all_kept():
    advert = '<div class="ad"><a href="/buy">新人专享好礼，点此立即领取</a></div>'
    parts = [f"<section><div><p>{text}</p></div></section>" for text in STORY]
    assert main_text(article(advert.join(parts))).split("\n") == STORY


def test_short_chinese_paragraphs_are_kept():
    lines = [STORY[0], "鹤来了。", "一、补水", STORY[1], "“真好看！”", STORY[2], "欢迎前往。"]
    assert main_text(article(paragraphs(lines))).split("\n") == lines


def test_a_poem_is_a_body():
    lines = ["河上起秋风，", "芦花白几重。", "雁声来复去，", "人在小桥东。"]
    assert main_text(article("<br>".join(lines))).split("\n") == lines


def test_a_table_layout_without_classes_or_paragraph_tags():
    side = "<br>".join(f'<a href="/{n}.asp">{text}</a>' for n, text in enumerate(OTHERS))
    view = doc_view(
        page(
            f"<table><tr><td>{side}</td><td><table><tr><td><font size=4><b>{HEADLINE}</b></font>"
            f"<tr><td>2005-11-20 09:30 来源：本站<tr><td><font>{'<br><br>'.join(STORY)}</font>"
            "<tr><td>【<a href=#>关闭窗口</a>】</table><tr><td>北窗信息港 版权所有</table>",
            title="北窗信息港",
        )
    )
    assert (view.type, view.title, view.text.split("\n")) == ("topic", HEADLINE, STORY)


def posts(name):
    return "".join(
        f'<div class="{name}"><div><a href="/u{n}">网友{n}</a> 2024-05-1{n} 09:30</div>'
        f"<p>{text}，周末带孩子去看过了，环境很好，就是停车不太方便。</p></div>"
        for n, text in enumerate(OTHERS[:9])
    )


def test_comments_longer_than_the_article_are_left_out():
    after = f'<div class="comments">{posts("comment")}</div>'
    assert main_text(article(after=after)).split("\n") == STORY


def test_replies_are_the_body_of_a_thread():
    text = main_text(article(posts("comment"), title=f"{HEADLINE}_江岸论坛"))
    assert all(reply in text for reply in OTHERS[:9])


def test_teasers_with_summaries_are_left_out():
    item = '<div><h3><a href="/more">{0}</a></h3><p>{0}，园内有步道、座椅和儿童游乐区。</p></div>'
    after = f"<div>{''.join(map(item.format, OTHERS))}</div>"
    assert main_text(article(after=after)).split("\n") == STORY


def test_a_table_within_the_body_is_kept():
    rows = [("灰鹤", "120"), ("豆雁", "860"), ("白鹭", "45"), ("绿头鸭", "300")]
    table = "".join(f"<tr><td>{bird}<td>{count}" for bird, count in rows)
    text = main_text(article(f"{paragraphs(STORY)}<table>{table}</table>"))
    assert text.split("\n") == [*STORY, *(cell for row in rows for cell in row)]


def test_a_page_wrapped_in_a_form():
    html = f"<form><h1>{HEADLINE}</h1><div>{paragraphs(STORY)}</div></form>"
    assert main_text(page(html)).split("\n") == STORY


def test_inline_markup_stays_in_its_paragraph_and_code_keeps_its_lines():
    inner = paragraphs([STORY[0].replace("灰鹤", '<a href="/crane"><b>灰鹤</b></a>')])
    inner += "<pre>for bird in lake:\n    count(bird)</pre>" + paragraphs(STORY[1:])
    lines = [STORY[0], "for bird in lake:", "    count(bird)", *STORY[1:]]
    assert main_text(article(inner)).split("\n") == lines


@pytest.mark.parametrize(
    ("title", "headline"),
    [
        ("江岸网", HEADLINE),
        (f"江岸网--{HEADLINE}", HEADLINE),
        ("放假通知_青河市教育和体育局政府门户网站", "放假通知"),
        ("中-美候鸟保护会议召开-江岸网", "中-美候鸟保护会议召开"),
        ("鹤|一种鸟的迁徙_江岸网", "鹤|一种鸟的迁徙"),
        ("他考上了青河大学_江岸网", "他考上了青河大学"),
        ("Cranes are back - The Riverside Daily Chronicle", "Cranes are back"),
    ],
)
def test_the_title_is_the_whole_headline_without_the_site(title, headline):
    assert doc_view(article(headline=headline, title=title)).title == headline


@pytest.mark.parametrize("headline", ["中-美候鸟保护会议召开", "A股收盘", "放假通知"])
def test_the_title_tag_alone_gives_the_headline(headline):
    assert doc_view(page(paragraphs(STORY), f"{headline}-青河市人民政府")).title == headline


def test_a_logo_in_h1_is_not_the_title():
    html = f"<h1>江岸网</h1><div><h2>{HEADLINE}</h2>{paragraphs(STORY)}</div>"
    assert doc_view(page(html)).title == HEADLINE


def test_types():
    pictures = "".join(f'<p><img src="{n}.jpg"></p><p>湿地晨景之{n}。</p>' for n in range(4))
    assert doc_view(article(after=listing(OTHERS))).type == "topic"
    assert doc_view(article(paragraphs(STORY) + '<img src="crane.jpg">')).type == "topic"
    assert doc_view(article(paragraphs(STORY[:1]), listing(OTHERS))).type == "topic"
    assert doc_view(article(pictures)).type == "picture"
    assert doc_view(Page('<img src="crane.jpg">')).type == "picture"
    assert doc_view(article(title="候鸟 - 搜索结果 - 江岸网")).type == "hub"


def test_a_hub_gives_what_it_lists():
    view = doc_view(page(listing(OTHERS), "本地新闻_江岸网"))
    assert (view.type, [text for text, _ in view.related_links]) == ("hub", OTHERS)


def test_keywords_are_the_declared_ones_that_the_page_uses():
    head = '<meta name="Keywords" content="候鸟，灰鹤,江岸网,候鸟">'
    assert doc_view(article(head=head)).keywords == ["候鸟", "灰鹤"]


def test_keywords_fall_back_on_the_title():
    assert set(doc_view(article()).keywords) == {"湿地", "候鸟"}


def test_fallback_keywords_are_whole_words():
    lines = ["今年的大学生比去年多，新的大学生宿舍已经建好。", "学校说，新的大学生宿舍下月启用。"]
    headline = "新的大学生宿舍启用"
    view = doc_view(article(paragraphs(lines), headline=headline, title=headline))
    assert view.keywords == ["大学生", "宿舍"]


def test_the_abstract_is_the_description_only_if_that_is_about_the_page():
    def abstract(description):
        head = f'<meta name="description" content="{description}">'
        return doc_view(article(paragraphs(STORY * 3), head=head)).abstract

    assert abstract("青河湿地迎来首批越冬候鸟，核心区将封闭。").endswith("将封闭。")
    lead = abstract("江岸网是本地最大的综合门户，提供房产和招聘信息。")
    assert lead.startswith(STORY[0]) and lead.endswith("。") and len(lead) <= 200


def test_related_links_are_absolute_where_possible():
    after = f"<h3>相关阅读</h3>{listing(OTHERS[:2])}<h3>热门排行</h3>{listing(OTHERS[2:])}"
    assert doc_view(article(after=after), "http://a.example/news/x.html").related_links == [
        (OTHERS[0], "http://a.example/news/0.html"),
        (OTHERS[1], "http://a.example/news/1.html"),
    ]
    assert doc_view(article(after=after)).related_links[0] == (OTHERS[0], "0.html")
    based = article(after=after, head='<base href="http://b.example/">')
    assert doc_view(based).related_links[0][1] == "http://b.example/0.html"


def test_scripts_are_not_links_and_a_malformed_address_stays():
    after = '<div class="related"><a href="javascript:go()">换一批看看</a>'
    after += '<a href="http://[bad">另一篇报道</a></div>'
    links = doc_view(article(after=after), "http://a.example/").related_links
    assert links == [("另一篇报道", "http://[bad")]


def test_text_blocks_show_all_text_and_agree_with_the_body():
    whole = article(after=listing(OTHERS))
    blocks = text_blocks(whole)
    assert [block.text for block in blocks] == whole.text.split("\n")
    assert [block.text for block in blocks if block.kept] == STORY


def test_the_page_is_unchanged_and_the_view_is_frozen():
    whole = article(after="<script>x</script>")
    before, view = whole.dom.html, doc_view(whole)
    assert whole.dom.html == before
    with pytest.raises(dataclasses.FrozenInstanceError):
        view.title = ""


PARTS = st.sampled_from(
    [
        *(f"<{tag}>" for tag in ("p", "/p", "div", "/div", "table", "td", "br", "pre", "h1", "/a")),
        *("<title>", "</title>", "<frameset>", "<!-- -->", "<svg>", "<?x?>", "<base href>"),
        *(
            "<a href>",
            '<a href="//[">',
            "<img src width>",
            "<p class id style hidden>",
            "<meta name>",
        ),
        *("<li>", "<ol start=x>", "<tr>", "<td rowspan=3>", "<sup>", "<code>", "<math>", "1", "$"),
        *("<script>document.write('2024-01-02')</script>", "<b class=katex>", "<blockquote>"),
        *("来源：", "作者：", "2024-01-02", "</pre>", "\n"),
        *("相关阅读", "免责声明：", "\u3000", "\u200b", "\ud800", "_", HEADLINE, *STORY),
    ]
)


@settings(deadline=None, max_examples=300)
@given(st.lists(PARTS | st.text(max_size=8), max_size=40).map("".join) | st.binary(), st.text())
def test_any_html_gives_a_view(html, url):
    whole = Page(html)
    view = doc_view(whole, url)
    assert isinstance(view, DocView) and view.type in ("topic", "hub", "picture")
    assert view.text == main_text(whole)
    assert all(0 <= block.probability <= 1 for block in text_blocks(whole))
    assert doc_view(whole, url, markdown=True).title == view.title
    selectors = dict.fromkeys(["body", "title", "date", "author"], "p, td, b, a, pre")
    assert isinstance(doc_view(whole, url, markdown=True, select=selectors).text, str)


SAMPLES = [
    *lab.load("magic-html-benchmark", sample=True)["html"][::4],
    *lab.load("sites", sample=True)["html"][::9],
    "",
    "a",
    "<img src=a.jpg>",
]


def analysed(htmls):
    analyses = analyse([ParsedPage.of(Page(html)) for html in htmls], shipped_model())
    return [(each.probability.tolist(), each.headline, each.body) for each in analyses]


@settings(deadline=None, max_examples=40)
@given(st.lists(st.sampled_from(SAMPLES) | st.lists(PARTS).map("".join), max_size=12))
def test_a_page_reads_the_same_in_any_lot(htmls):
    assert analysed(htmls) == [analysed([html])[0] for html in htmls]
    assert doc_views([*map(Page, htmls)]) == [doc_view(Page(html)) for html in htmls]


def test_a_doctype_that_cannot_be_cloned_is_no_obstacle():
    whole = Page(f'<!DOCTYPE html SYSTEM ""><p>{STORY[0]}')
    assert whole.copy().text == paragraph_text(whole) == STORY[0]


def test_depth_needs_no_recursion():
    assert main_text(Page("<div>" * 5000 + STORY[0])) == STORY[0]


@pytest.mark.parametrize(
    "part", ["<p>第{}段，正文。</p>", '<li><a href="/{0}">{0}号口袋公园建成开放</a>']
)
def test_time_is_linear(part):
    def seconds(count):
        whole = page("".join(map(part.format, range(count))))
        started = time.process_time()
        doc_view(whole)
        return time.process_time() - started

    assert seconds(30_000) < 40 * max(seconds(3000), 0.02)


def test_extracting_imports_nothing_heavy():
    code = (
        "import sys, lab; from lab.methods.extraction import doc_view;"
        "doc_view(lab.Page('<p>text'));"
        "assert not {'pandas', 'sklearn', 'scipy', 'numba', 'jieba', 'rjieba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_quality_floor_on_the_sample(sample):
    items = Extraction(sample).predict(main_text)
    assert items.groupby("host")["f1"].mean().min() > 0.97
    assert set(items["half"]) == {"development", "held out"}
    assert {doc_view(Page(html)).type for html in sample["html"]} == {"topic"}
