"""`lab extract` reads each page alone. `lab mine` may use the site, but never against an article."""

import pandas as pd
import pytest

import lab
from lab.jobs import extract as job
from lab.methods.extraction.ours.site import Trace, template_blocks
from support.articles import HEADLINE, MENU, OTHERS, STORY, paragraphs

ABOUT = "江岸学院始建于一九五八年，是一所以工为主、多学科协调发展的地方院校，欢迎广大考生报考。"


def html_of(headline, body, after="", title=None):
    return (
        f"<title>{title or f'{headline}_江岸网'}</title>{MENU}<div><h1>{headline}</h1>"
        f"<div>2024-05-12</div><div class=text>{paragraphs(body)}</div></div>{after}"
    )


def site(pages):
    """A site whose home page lists these pages, which are given by address or numbered."""
    pages = (
        pages if isinstance(pages, dict) else {f"{n}.html": html for n, html in enumerate(pages)}
    )
    links = "".join(f"<li><a href={path}>{OTHERS[n]}</a>" for n, path in enumerate(pages))
    pages = {"index.html": f"<title>江岸网</title><ul>{links}</ul>"} | pages
    return pd.DataFrame({"id": list(pages), "html": list(pages.values())})


def own(number):
    return [f"第{number}天，{line}" for line in STORY]


SHARING = {
    "notices": [[own(n)[0], *STORY[1:]] for n in range(6)],
    "reprints": [STORY] * 6,
    "one closing sentence": [[*own(n), ABOUT] for n in range(6)],
}


@pytest.mark.parametrize("bodies", SHARING.values(), ids=SHARING)
def test_articles_keep_the_text_that_they_share(bodies):
    pages = site(map(html_of, OTHERS, bodies))
    expected = list(map("\n".join, bodies))
    assert lab.extract(pages)["text"][1:].tolist() == expected
    assert lab.mine(pages)["articles"]["text"].tolist() == expected


def test_a_row_depends_on_its_page_alone():
    pages = lab.load("sites", sample=True)[::3]
    pages = pages.assign(id=pages["site"] + pages["id"])[["id", "html"]]
    together = lab.extract(pages)
    alone = pd.concat([lab.extract(pages[n : n + 1]) for n in range(len(pages))], ignore_index=True)
    assert together.equals(alone)
    assert lab.extract(pages[::-1])[::-1].reset_index(drop=True).equals(together)


def test_one_bad_page_fails_alone(monkeypatch):
    analyse = job.analyse

    def failing(pages, model):
        pages = list(pages)
        if any(own(2)[0] in page.texts for page in pages):
            raise ZeroDivisionError
        return analyse(pages, model)

    monkeypatch.setattr(job, "analyse", failing)
    found = lab.extract(pd.DataFrame({"html": [html_of(HEADLINE, own(n)) for n in range(4)]}))
    assert "ZeroDivisionError" in found["error"][2]
    assert found["text"].drop(2).tolist() == ["\n".join(own(n)) for n in (0, 1, 3)]


def test_mine_drops_a_footer_that_other_pages_show_to_be_one():
    footer = f"<ul>{'<li><a href=/>友情链接</a>' * 8}</ul><div class=bottom><p>{ABOUT}</p></div>"
    pages = site(
        [*(html_of(OTHERS[n], [*own(n), *own(n + 10), *own(n + 20)], footer) for n in range(6))]
    )
    pages.loc[len(pages)] = ["6.html", html_of(OTHERS[6], ["<img src=a.jpg>"], footer)]
    assert lab.extract(pages)["text"].iloc[-1] == ABOUT
    last = lab.mine(pages)["articles"].iloc[-1]
    assert (last["text"], last["images"]) == ("", ["a.jpg"])


def test_mine_keeps_a_notice_that_every_page_shows_as_a_teaser():
    teaser = f"<div class=side><h3>公告</h3><p>{ABOUT}</p></div>"
    bodies = [*map(own, range(6)), [ABOUT]]
    pages = site(html_of(OTHERS[n], body, teaser) for n, body in enumerate(bodies))
    assert ABOUT in lab.mine(pages)["articles"]["text"].iloc[-1]


def test_a_headline_that_nearly_every_page_has_is_a_banner():
    def trace(number):
        keys = {0: ("h1", "江岸学院"), 1: ("h2", OTHERS[number]), 2: ("p", own(number)[0])}
        return Trace(keys, headline=range(1), body={2: range(1, 3)}, title="")

    assert template_blocks([*map(trace, range(5))]) == [{0}] * 5
    assert template_blocks([*map(trace, range(3))]) == [set()] * 3


def test_mine_takes_no_description_that_all_pages_share_for_a_body():
    head = '<meta property="og:title" content="{}"><meta name="description" content="{}">'
    articles = lab.mine(site([head.format(title, ABOUT) for title in OTHERS]))["articles"]
    assert ABOUT not in articles["text"].tolist()


def test_mine_takes_no_slogan_that_all_titles_share_for_a_headline():
    slogan = "专业生产各类观鸟望远镜与三脚架的百年老厂值得信赖的伙伴"
    pages = site(html_of("", own(n), title=f"{OTHERS[n]} - {slogan}") for n in range(6))
    assert lab.mine(pages)["articles"]["title"].tolist() == OTHERS[:6]


@pytest.mark.parametrize(
    "paths",
    [
        ["7.html", *(f"7_{n}.html" for n in range(2, 12))],
        ["show.php?id=7", "show.php?id=7&page=2", "show.php?id=7&page=3"],
    ],
)
def test_mine_joins_an_article_that_runs_over_several_pages(paths):
    pager = "".join(f'<a href="{path}">{n}</a> ' for n, path in enumerate(paths, start=1))
    pages = {
        path: html_of(HEADLINE + f"（{n + 1}/{len(paths)}）", own(n), f"<div>{pager}</div>")
        for n, path in enumerate(paths)
    }
    tables = lab.mine(site(dict(reversed(pages.items()))))
    (article,) = tables["articles"].to_dict("records")
    assert (article["id"], article["title"], article["later_pages"]) == (
        paths[0],
        HEADLINE,
        paths[1:],
    )
    assert article["text"].split("\n") == [line for n in range(len(paths)) for line in own(n)]
    assert HEADLINE not in tables["sections"]["name"].tolist()


def test_a_link_to_the_next_article_joins_nothing():
    pages = [
        html_of(OTHERS[n], own(n), f"<a href={n + 1}.html>下一页</a>", title="江岸网")
        for n in range(3)
    ]
    assert len(lab.mine(site(pages))["articles"]) == 3


def test_mine_marks_an_article_that_is_filed_twice():
    notice = ["有关材料现予公布，详见本页的附件。"]
    bodies = [own(0), own(1), own(0), notice, notice]
    articles = lab.mine(site(map(html_of, OTHERS, bodies)))["articles"]
    assert articles["copy_of"].tolist() == ["", "", "0.html", "", ""]


def test_the_copy_is_the_one_with_the_later_date():
    html = html_of(HEADLINE, STORY)
    articles = lab.mine(site([html.replace("05-12", "06-01"), html]))["articles"]
    assert articles["copy_of"].tolist() == ["1.html", ""]


@pytest.mark.parametrize("command", ["extract", "mine"])
def test_markdown_and_selectors_from_the_command_line(command, tmp_path, lab_command, caplog):
    pages = [html_of(OTHERS[n], own(n), "<b>又名</b>" * n) for n in range(2)]
    site(pages).to_csv(tmp_path / "site.csv", index=False)
    out = tmp_path / "out.xlsx"
    lab_command(command, tmp_path / "site.csv", "-o", out, "--markdown", "--select", "title=b")
    assert "b found no title, so that the model chose it: 2" in caplog.text
    last = pd.read_excel(out, "articles" if command == "mine" else 0, engine="calamine").iloc[-1]
    assert (last["title"], last["text"]) == ("又名", "\n\n".join(own(1)))


def test_the_papers_method_refuses_our_options():
    with pytest.raises(lab.LabError, match="no Markdown"):
        lab.extract(site([]), method="paper", markdown=True)
