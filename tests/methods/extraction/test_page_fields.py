"""Headlines, dates, credits and attachments, and what a site's other pages show. All invented."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab.methods.extraction import doc_view, main_text
from lab.methods.extraction.ours.blocks import cut
from lab.methods.extraction.ours.dates import days_in
from lab.pages.page import Page
from support.articles import HEADLINE, OTHERS, STORY, article, listing, page, paragraphs

FOOTER = "<div><p>版权所有 江岸学院</p><p>地址：青河市学院路三号，欢迎来信来电。</p></div>"


def with_byline(line, after="", **rest):
    html = f"<div><h1>{HEADLINE}</h1><div>{line}</div><div>{paragraphs(STORY)}</div></div>{after}"
    return doc_view(page(html, **rest), "http://a.example/news/1.html")


@pytest.mark.parametrize(
    "spelling",
    [
        "2023-03-07",
        "2023/3/7 09:30",
        "2023年3月7日",
        "２０２３．３．７".replace("．", "."),
        "March 7, 2023",
        "7 Mar 2023",
        "<div>07</div><div>2023-03</div>",
        "23-03-07 09:30",
    ],
)
def test_dates_as_sites_spell_them(spelling):
    assert with_byline(f"发布时间：{spelling}").date == "2023-03-07"


@given(
    st.dates(date(1995, 1, 1), date(2045, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y年%m月%d日", "%Y.%m.%d", "%B %d, %Y"]),
)
def test_any_day_is_read_back(day, form):
    assert [found for found, _ in days_in(f"发布：{day:{form}} 10:00")] == [day.isoformat()]


def test_what_is_no_day_or_could_be_two_is_not_read():
    assert not list(days_in("2023-02-30 03/04/2020 版本1.10.12"))
    assert [day for day, _ in days_in("二〇一九年十二月二十日")] == ["2019-12-20"]


def test_the_date_is_the_articles_and_not_its_neighbours():
    assert with_byline("2023-03-07 来源：江岸日报", listing(OTHERS)).date == "2023-03-07"
    assert doc_view(article(after=listing(OTHERS))).date == ""
    assert doc_view(page(listing(OTHERS), "本地新闻_江岸网")).date == ""


@pytest.mark.parametrize(
    "line",
    [
        "<dl><dt>注册时间<dd>2011-2-1</dl><div>发表于 2023-3-7 10:00</div>",
        "<table><tr><td>成文日期：<td>2023-02-20<tr><td>发布日期：<td>2023-03-07</table>",
        "發布日期：112-03-07",
    ],
)
def test_the_day_of_publication_is_told_from_others(line):
    assert with_byline(line).date == "2023-03-07"


def test_the_time_of_an_event_is_not_the_pages_date():
    assert with_byline("<p>时间：2023年6月2日 14:30<p>地点：东岸观鸟台").date == ""


def test_a_notice_with_many_attachments_is_no_list():
    files = "".join(f'<p><a href="{n}.pdf">附件{n}：{name}</a>' for n, name in enumerate(OTHERS))
    view = doc_view(article(f"<p>现将有关材料予以公布，请查阅。{files}"))
    assert (view.type, len(view.attachments)) == ("topic", 15)


def test_a_date_that_only_the_markup_has():
    head = '<meta name="PubDate" content="2021-11-02 08:15">'
    assert doc_view(article(head=head)).date == "2021-11-02"


@pytest.mark.parametrize(
    ("line", "source", "author"),
    [
        ("2023-03-07 来源：江岸日报 作者：岑屿 点击：12", "江岸日报", "岑屿"),
        (
            "<span>作者：岑屿</span><span>来源：江岸日报</span><span>2023-03-07</span>",
            "江岸日报",
            "岑屿",
        ),
        ("作者：岑屿 孟青禾 来源：江岸日报", "江岸日报", "岑屿 孟青禾"),
        (
            '<a class="source" href="/s">江岸日报</a> <a rel="author" href="/a">岑屿</a>',
            "江岸日报",
            "岑屿",
        ),
        ("作者： 来源： 浏览次数：12", "", ""),
        ("信息来源：宣传部发布时间：2023-03-07", "宣传部", ""),
        ("【来源：未知】【作者：Ada Reed】", "", "Ada Reed"),
        ("记者：今年的候鸟比去年多吗？", "", ""),
        ("图片来源：青河图库", "", ""),
        ("<table><tr><td>来源：<td>江岸日报</table>", "江岸日报", ""),
    ],
)
def test_source_and_author(line, source, author):
    view = with_byline(line)
    assert (view.source, view.author) == (source, author)


def test_attachments_are_the_articles_documents():
    files = '<p>附件：<a href="../up/a.DOCX">报名表</a> <a href="/get.jsp?id=7">名单.xls</a></p>'
    footer = '<div class="footer"><a href="/guide.pdf">办事指南</a></div>'
    view = doc_view(article(paragraphs(STORY) + files, footer), "http://a.example/news/1.html")
    assert view.attachments == [
        ("报名表", "http://a.example/up/a.DOCX"),
        ("名单.xls", "http://a.example/get.jsp?id=7"),
    ]


def test_a_headline_broken_into_lines_is_whole():
    whole = "青河市湿地保护委员会关于封闭核心区的通告"
    html = f"<div><h2>{whole[:10]}<br>{whole[10:]}</h2>{paragraphs(STORY)}</div>"
    view = doc_view(page(html, f"{whole}_江岸网"))
    assert (view.title, view.text.split("\n")) == (whole, STORY)


def test_a_title_that_only_names_the_site_gives_way_to_the_heading():
    assert with_byline("2023-03-07", title="青河湿地保护站").title == HEADLINE


def test_hidden_words_are_no_body_and_a_scripted_post_is_in_its_description():
    hidden = '<span style="display: none">轻点两下取消赞</span><div hidden>加载中</div>'
    head = '<meta property="og:title" content="鹤来了">'
    assert main_text(Page(head + hidden)) == ""
    head += r'<meta name="description" content="今早到了六只。\x0a\x0a明天还有\x26amp;更多。">'
    assert main_text(Page(head + hidden)) == "今早到了六只。\n明天还有&更多。"


def test_a_page_that_only_scripts_show_is_read_from_noscript():
    assert main_text(Page(f"<body><div id=app></div><noscript>{paragraphs(STORY)}")) == "\n".join(
        STORY
    )


@pytest.mark.parametrize("tail", ['<a href="/">回到江岸网，查看更多</a>', "（责任编辑：岑屿）"])
def test_what_trails_the_last_sentence_is_dropped(tail):
    assert main_text(article(paragraphs([*STORY[:2], STORY[2] + tail]))).split("\n") == STORY


def test_a_body_that_the_page_holds_twice_is_given_once():
    assert main_text(article(f"<div>{paragraphs(STORY)}</div>" * 2)).split("\n") == STORY


def test_a_page_with_only_a_footer_has_no_body():
    html = f"<div><h1>{HEADLINE}</h1><div>发布时间：2023-03-07</div><img src=a.jpg></div>{FOOTER}"
    assert main_text(page(html)) == ""


PLUG = "江岸学院始建于一九五八年，是一所以工为主、多学科协调发展的地方院校，欢迎广大考生报考。"


def site(bodies, title="{}_江岸网", heading="<h1>{}</h1>"):
    htmls = [
        page(
            f"<div>{heading.format(name)}<div>{paragraphs(body)}</div></div>{FOOTER}",
            title.format(name),
        ).dom.html
        for name, body in zip(OTHERS, bodies, strict=False)
    ]
    return pd.DataFrame({"html": htmls})


def own(number):
    return [f"第{number}天，{line}" for line in STORY[:2]]


def test_text_that_a_sites_pages_repeat_is_no_body():
    pages = site([*([*own(n), PLUG] for n in range(6)), [PLUG]])
    assert PLUG in lab.extract(pages[:1])["text"][0]
    assert lab.extract(pages)["text"].tolist() == [*("\n".join(own(n)) for n in range(6)), ""]


def test_a_fault_in_reading_one_page_again_does_not_cost_the_rest(monkeypatch):
    monkeypatch.setattr("lab.methods.extraction.ours.template.Draft._read_again", lambda *_: 1 / 0)
    found = lab.extract(site([[PLUG], *([*own(n), PLUG] for n in range(6))]))
    assert "ZeroDivisionError" in found["error"][0]
    assert found["text"][1:].tolist() == ["\n".join(own(n)) for n in range(6)]


def test_copies_of_an_article_keep_their_body():
    copies = pd.concat([site([STORY])] * 8)
    assert set(lab.extract(copies)["text"]) == {"\n".join(STORY)}


def test_a_short_heading_that_recurs_within_the_body_stays():
    bodies = [[own(n)[0], "二、注意事项", own(n)[1]] for n in range(6)]
    assert lab.extract(site(bodies))["text"].tolist() == list(map("\n".join, bodies))


def test_a_sentence_that_is_the_whole_body_of_each_report_stays():
    assert set(lab.extract(site([[STORY[0]]] * 6))["text"]) == {STORY[0]}


def test_tables_keep_the_cells_that_they_share():
    def table(n):
        rows = [
            ("事项", f"第{n}类许可证的申领"),
            ("时限", "二十个工作日"),
            ("收费", "不收费"),
            ("依据", PLUG),
        ]
        return rows, "<table>" + "".join(f"<tr><td>{a}<td>{b}" for a, b in rows) + "</table>"

    found = lab.extract(site([[*own(n), table(n)[1]] for n in range(6)]))["text"]
    assert found[0].split("\n") == [*own(0), *(cell for row in table(0)[0] for cell in row)]


def test_a_description_that_all_pages_share_is_no_body():
    head = '<meta property="og:title" content="{}"><meta name="description" content="{}">'
    assert set(
        lab.extract(pd.DataFrame({"html": [head.format(t, PLUG) for t in OTHERS]}))["text"]
    ) == {""}


def test_the_part_that_all_titles_share_is_not_the_headline():
    pages = site(
        map(own, range(6)), "{} - 专业生产各类观鸟望远镜与三脚架的百年老厂值得信赖的伙伴", ""
    )
    assert lab.extract(pages)["title"].tolist() == OTHERS[:6]


@given(st.lists(st.booleans(), min_size=5, max_size=5))
def test_a_layout_loses_blocks_as_its_page_would(keep):
    parts = ["<p>一</p>", '<p><a href="x">二</a></p>', "<li>三</li>", "<li>四</li>", "<h2>五</h2>"]

    def layout(flags):
        one, two, three, four, five = (part * flag for part, flag in zip(parts, flags, strict=True))
        return cut(Page(f"<div>{one}{two}</div><div><ul>{three}{four}</ul>{five}</div><p>六"))

    less, same = layout([True] * 5).only(np.array([*keep, True])), layout(keep)
    assert (less.texts, less.starts, less.hints, less.links) == (
        same.texts,
        same.starts,
        same.hints,
        same.links,
    )
