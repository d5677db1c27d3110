"""Headlines, dates, credits, attachments and pictures. All invented."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.methods.extraction import doc_view, main_text
from lab.methods.extraction.ours.parsing.days import days_in
from lab.pages.page import Page
from support.articles import HEADLINE, MENU, OTHERS, STORY, article, listing, page, paragraphs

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
    assert [found.day for found in days_in(f"发布：{day:{form}} 10:00")] == [day.isoformat()]


def test_what_is_no_day_or_could_be_two_is_not_read():
    assert not list(days_in("2023-02-30 03/04/2020 版本1.10.12"))
    assert [found.day for found in days_in("二〇一九年十二月二十日")] == ["2019-12-20"]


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
        ("<dl><dt>作者：<dd>岑屿</dl>", "", "岑屿"),
        ("2023-03-07 来源：", "", ""),
        ("作者：", "", ""),
        ("来源： 专题：观鸟", "", ""),
        ("<ul><li>来源：<li>阅读 12<li>2023-03-07</ul>", "", ""),
        ("<table><tr><td>来源：<td>作者：<td>岑屿</table>", "", "岑屿"),
        ("本报记者 岑屿", "", "岑屿"),
        ("□ 见习记者 欧阳青禾 通讯员 孟川", "", "欧阳青禾 孟川"),
        ("新华社记者岑屿、孟青禾", "", "岑屿、孟青禾"),
        ("作者丨岑屿 编辑丨孟青禾", "", "岑屿"),
        ("文｜岑屿，孟青禾 来源｜江岸日报", "江岸日报", "岑屿，孟青禾"),
        ("岑屿/文 孟青禾/摄", "", "岑屿"),
        ("记者 岑屿 摄", "", ""),
        ("记者手记", "", ""),
        ("本报记者 岑　屿", "", "岑 屿"),
        ("作者：Ada Reed, 孟青禾", "", "Ada Reed, 孟青禾"),
        ("来源：江岸财经（ID：jacj）", "江岸财经", ""),
        ("来源： 分享到微信 作者： 视力保护色：", "", ""),
        ("By Ada Reed and Tom Hale", "", "Ada Reed and Tom Hale"),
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


@pytest.mark.parametrize(
    "frame",
    [
        "<p>2023.03.07</p><div><embed src=a.pdf></div>",
        "<div>发布时间：2023-03-07 作者： 点击：12</div><p><img src=a.jpg></p>",
        "<div><p>--------------</p><p><img src=a.jpg></p></div>",
    ],
)
def test_a_dateline_or_a_divider_is_no_body(frame):
    assert main_text(page(f"<div><h1>{HEADLINE}</h1>{frame}</div>")) == ""


def under_a_banner(content):
    menu = "".join(
        f"<li><a href={n}.htm>{name}</a>" for n, name in enumerate(["首页", "简介", "报道"])
    )
    return Page(
        "<title>专题网站</title><div class=top><h1>守护青河湿地共建美丽家园主题活动</h1>"
        f"<p>江岸学院志愿者协会主办</p></div><ul>{menu}</ul><div><h3>巡护日记选登</h3>{content}</div>"
    )


def test_a_sites_banner_is_neither_headline_nor_body():
    view = doc_view(under_a_banner(f"<div>{paragraphs(STORY)}</div>"))
    assert (view.title, view.text.split("\n")) == ("巡护日记选登", STORY)
    assert main_text(under_a_banner("<p><img src=a.jpg></p>")) == ""


@pytest.mark.parametrize(
    "repeat", [HEADLINE, f"{HEADLINE[:6]}<br>{HEADLINE[6:]}", f"【{HEADLINE}】"]
)
def test_the_body_does_not_open_with_the_headline(repeat):
    html = f"<div><h1>{HEADLINE}</h1><div>2023-03-07</div><div>{paragraphs([repeat, *STORY])}"
    assert main_text(page(html)).split("\n") == STORY


@pytest.mark.parametrize(
    "script",
    [
        "document.write('2023-03-07 10:00:00'.slice(0, 10))",
        'var day = "2023年03月07日"; if (day) { document.write(day); }',
        "document.getElementById('day').innerHTML = '2023/3/7';",
    ],
)
def test_a_date_that_a_script_writes_beats_a_deadline_and_the_files_name(script):
    story = paragraphs([*STORY, "请于2023年4月30日前报名。"])
    html = f"<div><h1>{HEADLINE}</h1><div>时间：<script>{script}</script></div><div>{story}</div>"
    assert doc_view(page(html), "http://a.example/t20230301_5.html").date == "2023-03-07"


@pytest.mark.parametrize(
    "elsewhere",
    [
        "<p>请于2023年4月30日前报名。",
        "<p>2021年5月4日，保护站成立，此后每年冬天都开展巡护。",
        '<p><a href="a.pdf">2023-02-01巡护记录.pdf</a>',
        "<script>document.write(new Date() - new Date('2019-01-01'))</script>",
    ],
)
def test_a_date_that_the_text_speaks_of_is_not_the_pages(elsewhere):
    assert doc_view(article(paragraphs(STORY) + elsewhere)).date == ""


def test_the_headers_clock_is_not_the_pages_date():
    html = f"<div>2025年1月6日 星期一</div>{MENU}<h1>{HEADLINE}</h1><div>{paragraphs(STORY)}</div>"
    assert doc_view(Page(html)).date == ""


def test_the_day_of_publication_beats_that_of_signing_wherever_it_stands():
    table = "<table><tr><td>成文日期：<td>2023-02-20<tr><td>文号：<td>8号<td>发布日期：<td>2023-03-07</table>"
    story = paragraphs([*STORY, "青河湿地保护站", "2023年2月20日"])
    assert doc_view(page(f"<div>{table}<h1>{HEADLINE}</h1><div>{story}</div>")).date == "2023-03-07"


def test_a_byline_in_the_opening_sentence():
    opening = f"本报讯（记者 岑屿 通讯员 孟青禾）{STORY[0] * 5}"
    assert doc_view(article(paragraphs([opening, *STORY[1:]]))).author == "岑屿 孟青禾"


@pytest.mark.parametrize(
    ("declared", "author"),
    [
        ('"岑屿"', "岑屿"),
        (r'{"image": {"url": "a"}, "name": "\u5c91\u5c7f"}', "岑屿"),
        ('[{"name": "岑屿"}, {"name": "孟青禾"}]', "岑屿, 孟青禾"),
        ('{"name": "江岸网"}', ""),
        ('{"@id": "#a"}, "@graph": [{"@id": "#a", "@type": "Person", "name": "岑屿"}]', "岑屿"),
        ("{broken", ""),
    ],
)
def test_authors_in_json_ld(declared, author):
    head = f'<script type="application/ld+json">{{"author": {declared}, oops}}</script>'
    assert doc_view(article(head=head)).author == author


@pytest.mark.parametrize("n_items", [1, 2])
@pytest.mark.parametrize(
    "item",
    [
        "<li><a href={0}.html>{1}</a><span>2024-05-1{0}</span>",
        "<li><div>2024-05-1{0}</div><h4><a href={0}.html>{1}</a></h4><p>{2}</p>",
    ],
)
def test_a_short_list_is_a_hub(item, n_items):
    items = "".join(item.format(n, OTHERS[n], STORY[n]) for n in range(n_items))
    view = doc_view(page(f"<div><h2>本地新闻</h2><ul>{items}</ul></div>", "本地新闻_江岸网"))
    assert (view.type, view.date) == ("hub", "")
    assert [text for text, _ in view.related_links] == OTHERS[:n_items]


def test_images_are_the_bodys_own():
    inner = (
        f"<p><img src=first.jpg></p>{paragraphs(STORY[:2])}"
        '<p><img src="data:image/gif;base64,AA" data-src="/lazy.png"><img src=dot.png width=8></p>'
        f"<a href=/buy><img src=offer.jpg></a>{paragraphs(STORY[2:])}<p><img src=last.jpg></p>"
    )
    view = doc_view(article(inner, f"<img src=wechat.jpg>{FOOTER}"), "http://a.example/news/1.html")
    names = ["news/first.jpg", "lazy.png", "news/last.jpg"]
    assert view.images == [f"http://a.example/{name}" for name in names]


def test_a_picture_page_lists_its_pictures():
    view = doc_view(article("<p><img src=a.jpg></p><p><img src=b.jpg></p>", FOOTER))
    assert (view.type, view.text, view.images) == ("picture", "", ["a.jpg", "b.jpg"])


def test_a_footer_with_the_sites_licence_is_not_appended_to_a_short_body():
    footer = "<div><p>Email : office@a.example<p>地址：青河市学院路三号<p>青ICP备00000001号</div>"
    html = f"<div><h1>{HEADLINE}</h1><div>2023-03-07</div><div><p>请各班于本周五前把名单交到办公室。</div></div>{footer}"
    assert main_text(page(html)) == "请各班于本周五前把名单交到办公室。"


@pytest.mark.parametrize(
    "source", ["var createTime = '2023-03-07 12:00';", 'var ct = "1678120200";']
)
def test_a_date_that_only_a_scripts_variable_has(source):
    """The second is half past midnight in China, and the day before in UTC."""
    assert doc_view(article(after=f"<script>{source}</script>")).date == "2023-03-07"


@pytest.mark.parametrize("parts", [["2023", "03/07", "10:22:01"], ["07", "2023-03"]])
def test_a_date_whose_parts_are_in_spans(parts):
    assert with_byline("".join(f"<span>{part}</span>" for part in parts)).date == "2023-03-07"
