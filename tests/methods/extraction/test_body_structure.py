"""Code, formulas, tables and threads in a body, as text and as Markdown. All invented."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lab.errors import LabError
from lab.methods.extraction import doc_view, main_text
from lab.pages.page import Page
from support.articles import HEADLINE, OTHERS, STORY, article, page, paragraphs

CODE = ["for bird in lake:", "    count(bird)", "print(total)"]
NUMBERED = list(enumerate(CODE, start=1))


def between_paragraphs(html):
    return article(f"{paragraphs(STORY[:2])}{html}{paragraphs(STORY[2:])}")


def middle(html):
    """What is extracted of some markup that stands between paragraphs."""
    lines = main_text(between_paragraphs(html)).split("\n")
    assert [*lines[:2], lines[-1]] == STORY
    return lines[2:-1]


def each(form, separator=""):
    return separator.join(form.format(number=number, line=line) for number, line in NUMBERED)


NEWLINE = "\n"
LISTINGS = {
    "a column of listings": f"<table><tr><td><pre>{each('{number}<br>')}</pre>"
    f"<td><pre>{each('<span>{line}</span><br>')}</pre></table>",
    "that inside a listing": f"<pre><code><table><tr><td><pre>{each('{number}', NEWLINE)}</pre>"
    f"<td><pre>{each('{line}', NEWLINE)}</pre></table></code></pre>",
    "a list after the code": f"<pre><code>{each('{line}', NEWLINE)}</code>"
    f"<ul>{each('<li>{number}')}</ul></pre>",
    "boxes after the listing": f"<div><pre>{each('{line}', NEWLINE)}</pre>"
    f"<div>{each('<span>{number}</span><br>')}</div></div>",
    "a number in each line": f"<pre>{each('<i>{number}</i> {line}', NEWLINE)}</pre>",
    "a row for each line": f"<pre><table>{each('<tr><td>{number}<td>{line}')}</table></pre>",
    "code for each line": f"<pre>{each('<code><span>{line}</span></code>')}</pre>",
    "a box for each line": f"<pre>{each('<div>{line}</div>')}</pre>",
    "a forum's list": f"<div class=blockcode><div><ol>{each('<li>{line}<br>', NEWLINE)}</ol></div></div>",
    "no listing at all": f"<table><tr><td>{each('<div>{number}</div>')}"
    f"<td>{each('<div><code>{line}</code></div>').replace('    ', '&nbsp;' * 4)}</table>",
}


@pytest.mark.parametrize("html", LISTINGS.values(), ids=LISTINGS)
def test_code_has_its_lines_and_no_numbers(html):
    assert middle(html) == CODE
    markdown = doc_view(between_paragraphs(html), markdown=True).text
    assert "\n".join(["```", *CODE, "```"]) in markdown


def test_numbers_that_are_the_text_stay():
    assert middle(f"<pre>{each('{line}', NEWLINE)}</pre><pre>1\n2\n3</pre>") == [*CODE, *"123"]
    assert middle("<pre>1 灰鹤\n2 豆雁</pre>") == ["1 灰鹤", "2 豆雁"]


MATHML = "<math><msup><mi>r</mi><mn>2</mn></msup></math>"


@pytest.mark.parametrize(
    "formula",
    [
        MATHML,
        '<span class="katex"><span class="katex-mathml"><math><semantics><mi>r</mi>'
        '<annotation encoding="application/x-tex">r^{2}</annotation></semantics></math></span>'
        '<span class="katex-html">r2</span></span>',
        '<span class="katex"><span class="katex-mathml">\n r\n 2\n r^{2}\n</span><span>r2</span></span>',
        f'<span class="MathJax_Preview">r2</span><span class="MathJax"><nobr>r2</nobr>{MATHML}</span>'
        '<script type="math/tex">r^{2}</script>',
        f"<mjx-container class=MathJax><svg></svg><mjx-assistive-mml>{MATHML}</mjx-assistive-mml>"
        "</mjx-container>",
        '<span class="mwe-math-element"><span style="display: none">'
        '<math alttext="{\\displaystyle r^{2}}"></math></span><img alt="r^{2}"></span>',
        '<img src="//a.example/equation?tex=r%5E%7B2%7D" alt="[公式]">',
        '<span data-formula="r^{2}"><svg></svg></span>',
    ],
)
def test_a_formula_comes_once_in_its_sentence(formula):
    html = f"<p>湖面的面积与{formula}成正比，可以由此估算。</p>"
    assert middle(html) == ["湖面的面积与r^{2}成正比，可以由此估算。"]
    assert "与$r^{2}$成" in doc_view(between_paragraphs(html), markdown=True).text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>5</sup>", "10⁵"),
        ("10<sup>-3</sup>", "10⁻³"),
        ("CO<sub>2</sub>", "CO₂"),
        ("2<sup>0.5</sup>", "2^(0.5)"),
        ("a<sub>i</sub>", "a_i"),
        ("1<sup>st</sup>", "1st"),
        ("鹤<sup>[1]</sup>", "鹤[1]"),
    ],
)
def test_a_superscript_does_not_merge_with_its_number(html, text):
    assert middle(f"<p>记录中写着{html}，巡护员已经核对过。</p>") == [
        f"记录中写着{text}，巡护员已经核对过。"
    ]


@pytest.mark.parametrize(
    ("rows", "cells"),
    [
        ("<tr><th>东岸<td>7:00-9:00<tr><th>西岸<td>15:00-17:00", "东岸 7:00-9:00 西岸 15:00-17:00"),
        (
            "<tr><td>冬季<td><ul><li>灰鹤<li>豆雁</ul><tr><td>夏季<td>白鹭",
            "冬季 灰鹤 豆雁 夏季 白鹭",
        ),
        ("<tr><td>咨询电话<td>0000-1234567", "咨询电话 0000-1234567"),
    ],
)
def test_a_small_table_that_ends_the_body_is_kept(rows, cells):
    text = main_text(article(f"{paragraphs(STORY)}<table>{rows}</table>"))
    assert text.split("\n") == [*STORY, *cells.split()]


def test_a_list_that_continues_the_body_is_whole():
    items = "<ol><li>下载表格<ul><li>个人<li>单位</ul><li>办理地点<ul><li>保护站</ul></ol>"
    text = main_text(article(paragraphs(STORY) + items))
    assert text.split("\n") == [*STORY, "下载表格", "个人", "单位", "办理地点", "保护站"]


def test_a_listings_blank_rows_stay():
    assert middle("<pre><ol><li>a = 1<li><li>b = 2</ol></pre>") == ["a = 1", "", "b = 2"]


def test_the_next_article_element_gives_neither_text_nor_credits():
    other = paragraphs(line.replace("候鸟", "游人") for line in STORY)
    html = (
        f"<article><h1>{HEADLINE}</h1>{paragraphs(STORY)}</article>"
        f"<article><h2><a href=2.html>{OTHERS[0]}</a></h2><div>来源：江岸日报</div>{other}</article>"
    )
    view = doc_view(page(html))
    assert (view.text.split("\n"), view.source) == (STORY, "")


def dated(headline, lines):
    return f"<h1>{headline}</h1><div class=day>2024-05-12</div><div>{paragraphs(lines)}</div>"


def test_the_next_article_is_not_appended():
    other = dated(OTHERS[0], [line.replace("候鸟", "游人") for line in STORY])
    html = f"<div><div>{dated(HEADLINE, STORY)}</div><div>{other}</div></div>"
    assert main_text(page(html)).split("\n") == STORY


def test_dated_sections_of_one_article_are_all_kept():
    sections = "".join(f"<h1>第{n}天</h1><p>2024-05-1{n}</p><p>{STORY[n]}</p>" for n in range(3))
    text = main_text(page(f"<div><h1>{HEADLINE}</h1><p>2024-05-20</p>{sections}</div>"))
    assert all(line in text for line in STORY)


REPLIES = ["上周去看过，真不少。", "带上望远镜。", "东岸停车方便吗？", "早上七点前最多。"]


def test_a_threads_ranks_and_signatures_are_left_out():
    ranks = ["金牌会员", "新手上路", "金牌会员", "版主", "注册会员"]
    posts = "".join(
        f"<div><table><tr><td><a href=/u{n}>观鸟人{n}</a><p>{rank}</p><dl><dt>积分<dd>{n}7</dl>"
        f"<td><div>发表于 2024-5-1{n} 09:30</div><div>{text}</div></table></div>"
        for n, (rank, text) in enumerate(zip(ranks, [STORY[0], *REPLIES], strict=True))
    )
    text = main_text(page(f"<div><h1>{HEADLINE}</h1>{posts}</div>", f"{HEADLINE} - 江岸论坛"))
    assert text.split("\n") == [STORY[0], *REPLIES]


def test_a_plain_thread_keeps_its_replies():
    replies = "".join(
        f"<div class=r><i>邻居{n}</i><p>{text}</p></div>" for n, text in enumerate(REPLIES)
    )
    text = main_text(
        Page(f"<title>哪里看鹤</title><h1>哪里看鹤</h1><div><p>{STORY[0]}</div>{replies}")
    )
    assert all(line in text for line in [STORY[0], *REPLIES])


def test_a_thread_is_known_by_the_label_of_its_first_post():
    replies = "".join(
        f"<div class=r><div><a href=/u>邻居{n}</a> {n + 2}楼 2024-05-13 10:0{n}</div><div>{text}</div></div>"
        for n, text in enumerate(REPLIES)
    )
    opening = f"<div><div>楼主：观鸟人 2024-05-12 09:00</div><div>{STORY[0]}</div></div>"
    view = doc_view(page(f"<h1>{HEADLINE}</h1>{opening}{replies}"))
    assert all(line in view.text for line in [STORY[0], *REPLIES])
    assert view.date == "2024-05-12"


def markdown_of(html):
    return doc_view(Page(f"<div id=all>{html}</div>"), markdown=True, select={"body": "#all"}).text


def rendered(html):
    return Page(
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown_of(html))
    )


def test_markdown_of_a_found_body():
    inner = f"<h2>一、补水</h2><p>{STORY[0]}</p><ul><li>{STORY[1]}<li>{STORY[2]}</ul>"
    expected = f"## 一、补水\n\n{STORY[0]}\n\n- {STORY[1]}\n- {STORY[2]}"
    assert doc_view(article(inner), markdown=True).text == expected


def test_markdown_lists_nest_and_count():
    html = "<ol start=9><li>甲<ul><li>子<li>丑</ul><li><p>乙<p>续</ol><blockquote>引文</blockquote>"
    assert markdown_of(html) == "9. 甲\n   - 子\n   - 丑\n10. 乙\n\n    续\n\n> 引文"
    assert [item.text().strip() for item in rendered(html).dom.css("ol ul li")] == ["子", "丑"]


def test_markdown_tables_keep_empty_and_spanned_cells():
    html = (
        "<table><tr><th><th colspan=2>数量<tr><td rowspan=2>鹤<td><td>1|2"
        "<tr><td>3<td><p>四<p>五</table>"
    )
    rows = [[cell.text() for cell in row.css("th, td")] for row in rendered(html).dom.css("tr")]
    assert rows == [["", "数量", ""], ["鹤", "", "1|2"], ["", "3", "四五"]]


def test_a_table_that_lays_out_the_page_is_no_markdown_table():
    html = f"<table><tr><td><a href=/>首页</a><td><h1>{HEADLINE}</h1>{paragraphs(STORY)}</table>"
    assert doc_view(page(html), markdown=True).text == "\n\n".join(STORY)


def test_markdown_code_names_its_language_and_outgrows_its_backticks():
    html = "<pre><code class=language-python>a = '```'\n\nb = 1</code></pre>"
    assert markdown_of(html) == "````python\na = '```'\n\nb = 1\n````"


MARKUP = [*"\\`*_[]()<>#+-=|~!&:. 1a鹤", "<b>", "&lt;", "1.", "http://a", "```", "---", "__"]


@settings(deadline=None)
@given(
    st.lists(st.sampled_from(MARKUP), max_size=12).map("".join),
    st.sampled_from(["<p>{}", "<h2>{}</h2>", "<ul><li>{}</ul>", "<table><tr><td>{}<td>b</table>"]),
)
def test_a_pages_text_stays_text_in_markdown(text, form):
    html = "<p>a</p>" + form.format(escape(text))
    assert rendered(html).text == Page(html).text


def test_prices_are_no_formulas_and_mathjax_source_is_one():
    assert markdown_of(r"<p>从$5涨到$10，即\(a_i\)。") == r"从\$5涨到\$10，即$a_i$。"


def test_dollar_signs_let_no_markup_through():
    text = escape("$<script>alert(1)</script>$ $[a](javascript:b)$ $<img src=x>$")
    assert not rendered(f"<p>{text}").dom.css("script, a, img")


SITE = (
    '<meta name=posted content="2021-02-03T10:00"><h1>站名</h1><b class=t>真标题</b>'
    "<span class=by>作者：岑屿</span><span class=by>孟青禾</span>"
    f"<div>{paragraphs(STORY)}</div><span class=own>一句话。<span class=own>两句。</span></span>"
    "<p class=own><img src=a.jpg><a href=a.pdf>附件</a></p>"
)


def test_selectors_overrule_the_model():
    select = {"body": ".own", "title": ".t", "date": "meta[name=posted]", "author": ".by"}
    view = doc_view(Page(SITE), select=select)
    assert (view.title, view.date, view.author) == ("真标题", "2021-02-03", "岑屿, 孟青禾")
    assert view.text == "一句话。两句。\n附件"
    assert (view.images, view.attachments) == (["a.jpg"], [("附件", "a.pdf")])


def test_a_selector_that_finds_nothing_leaves_the_field_to_the_model():
    assert doc_view(article(), select={"body": "#gone", "date": "h1"}) == doc_view(article())


@pytest.mark.parametrize(
    ("select", "message"),
    [({"body": "div["}, "no CSS selector"), ({"text": "p"}, "body"), ("p", "must be a dict")],
)
def test_a_bad_selector_is_refused(select, message):
    with pytest.raises(LabError, match=message):
        doc_view(article(), select=select)
