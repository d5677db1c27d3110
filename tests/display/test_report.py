"""The report says what the run found, in words, and as a page or a document."""

import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd
import pytest
from docx import Document
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from lab import paths
from lab.data.runs import UNFINISHED, read_run, read_runs
from lab.display.report.cases import cases_of
from lab.display.report.page import html_report
from lab.display.report.readings import Readings
from lab.display.report.references import gbt_7714
from lab.display.report.wording import Translator
from lab.language import speaking
from lab.workbench.chapters import chapter_of, chapters_and_failures

REAL = paths.REFERENCE / "real"
PAPERS = [run.notebook for run in read_runs(REAL) if run.claims]
HAN = re.compile("[一-鿿]")


def page_of(runs):
    return LexborHTMLParser(html_report(*chapters_and_failures(runs)))


@pytest.fixture(scope="module")
def real_page():
    return page_of(read_runs(REAL))


@pytest.fixture
def keyword_run(tmp_path):
    return shutil.copytree(REAL / "keyword_weights", tmp_path / "results/latest/keyword_weights")


def test_the_first_screen_has_each_papers_authors_year_and_idea(real_page):
    rows = [row.text() for row in real_page.css(".overview tbody tr")]
    assert len(rows) == len(PAPERS)
    assert "Deng, Zheng and Peng (2006)" in rows[0] and "tree of sections" in rows[0]
    assert real_page.body.text().count("fairest to the authors") == 1


def test_the_findings_follow_the_runs_verdicts(keyword_run):
    assert "1 contradicted" in page_of([read_run(keyword_run)]).css_first("header").text()
    claims = keyword_run / "claims.csv"
    pd.read_csv(claims).assign(verdict="reversed", survives="").to_csv(claims, index=False)
    header = page_of([read_run(keyword_run)]).css_first("header")
    assert "Of the claims (4 in all): 4 contradicted." in header.text()
    assert {badge.text() for badge in header.css(".verdict")} == {"reversed"}


def test_only_a_verdict_that_depends_on_the_reading_is_dashed_and_it_opens_on_a_curve(real_page):
    claims = real_page.css("details.claim")
    dashed = [claim for claim in claims if claim.css_first("summary .depends")]
    assert 0 < len(dashed) < len(claims)
    for claim in claims:
        count = re.search(r"(\d+) of (\d+)", claim.css_first(".verdict").text())
        assert bool(count) == bool(claim.css_first("summary .depends"))
        if count:
            assert f" {count[1]} of the {count[2]} readings" in claim.text()
            assert len(claim.css("svg g")) == int(count[2])


def test_a_verdict_whose_opposite_is_commoner_is_not_counted_as_confirmed():
    header = page_of([read_run(REAL / "expert_profiles")]).css_first("header").text()
    assert "2 mixed" in header and "confirmed" not in header


@pytest.mark.parametrize("name", PAPERS)
def test_a_claims_marked_row_has_its_figure_with_the_same_sign(name):
    chapter = chapter_of(read_run(REAL / name))
    claims = [claim for findings in chapter.findings.values() for claim in findings]
    for finding in [*claims, *(check for claim in claims for check in claim.checks)]:
        if finding.verdict != "untested":
            marked = finding.evidence.rows.iloc[0]
            column = finding.claim["column"] if finding.claim["kind"] == "level" else "difference"
            assert marked[column] == pytest.approx(finding.claim["numbers"]["ours"], abs=1e-5)
            assert finding.claim["measure"]


def test_every_link_within_the_page_leads_somewhere(real_page):
    ids = [node.id for node in real_page.css("[id]")]
    assert len(ids) == len(set(ids))
    assert {link.attrs["href"][1:] for link in real_page.css('a[href^="#"]')} <= set(ids)


def test_readings_are_put_in_words():
    rows = pd.DataFrame(
        {
            "menus": ["keep", "keep", "drop", "drop"],
            "size": ["1", "2", "1", "2"],
            "verdict": ["reversed", "reversed", "holds", "not supported"],
        }
    )
    declared = {"menus": {"values": ["keep", "drop"], "means": ["menus stay", "menus go"]}}
    default = {"menus": "drop", "size": "1"}
    readings = Readings(rows, default, declared, Translator({}))
    assert readings.by_verdict() == [
        "The verdict is “holds” in 1 of the 4 readings: when menus go and size = 1.",
        "The verdict is “not supported” in 1 of the 4 readings: when menus go and size = 2.",
        "The verdict is “reversed” in 2 of the 4 readings: when menus stay.",
    ]
    assert readings.single_changes() == [
        "If instead menus stay, it is “reversed”.",
        "If instead size = 2, it is “not supported”.",
    ]


@given(st.sets(st.integers(0, 11), min_size=1))
def test_the_cases_of_a_group_never_take_in_another_reading(group):
    readings = pd.DataFrame(product("ab", "cd", "efg"), columns=["x", "y", "z"])
    cases, is_complete = cases_of(group, readings)
    described = {
        number
        for number, reading in readings.iterrows()
        if any(all(reading[choice] == value for choice, value in case) for case in cases)
    }
    assert described and described <= group and is_complete == (described == group)


def test_a_run_on_the_sample_shows_the_shipped_verdicts_first(real_page):
    header = page_of(read_runs(paths.REFERENCE / "sample")).css_first("header")
    verdicts = [badge.text() for badge in header.css(".verdict")]
    assert verdicts == [badge.text() for badge in real_page.css("header .verdict")]
    assert len(header.css(".stale")) == len(PAPERS) and "lab run --data real" in header.text()


def test_a_run_in_progress_has_not_failed(keyword_run):
    header = page_of([replace(read_run(keyword_run), error=UNFINISHED)]).css_first("header").text()
    assert "had not finished" in header and "failed" not in header
    assert "--out" in header


@pytest.mark.parametrize("name", PAPERS)
def test_all_of_a_papers_prose_has_its_chinese(name):
    with speaking("zh"):
        page = page_of([read_run(REAL / name)])
    prose = page.css("h2, h3, p, figcaption, summary, body > ul li, .claim li, .overview td")
    assert [node.text() for node in prose if not HAN.search(node.text())] == []


def test_a_translation_may_have_blanks_and_a_text_without_one_stays():
    translate = Translator({"Accuracy on {} pages.": "在 {} 个网页上的准确率。"})
    with speaking("zh"):
        assert translate("Accuracy on 1,000 pages.") == "在 1,000 个网页上的准确率。"
        assert translate("My {own} words") == "My {own} words"


def test_data_and_a_users_own_words_are_not_translated():
    with speaking("zh"):
        chapter = chapter_of(read_run(REAL / "site_hierarchy"))
        sites = chapter.shown(pd.DataFrame({"site": ["main"], "language": ["en"]}))
        assert sites.rows == [["main", "en"]]
        assert [Translator({})(word) for word in ("average", "method")] == ["average", "方法"]


def test_gbt_7714_cuts_a_list_of_authors_at_three():
    article = {"authors": list("甲乙丙丁"), "title": "论茶", "journal": "茶学报", "year": "2020"}
    article |= {"volume": "26", "issue": "5", "pages": "1-3"}
    assert gbt_7714(article) == "甲, 乙, 丙, 等. 论茶[J]. 茶学报, 2020, 26(5): 1-3."
    thesis = {"authors": ["甲"], "title": "论茶", "school": "杭州: 茶学院", "year": "2009"}
    assert gbt_7714(thesis) == "甲. 论茶[D]. 杭州: 茶学院, 2009."


def test_an_html_document_is_one_file_with_every_part(keyword_run, lab_command):
    assert lab_command("report", "--paper", "keyword_weights", "-o", "k.html").exit_code == 0
    page = LexborHTMLParser(Path("k.html").read_text("utf-8"))
    assert not page.css("a, link, script")
    assert {image.attrs["src"][:10] for image in page.css("img")} == {"data:image"}
    numbers = [int(caption.text().split()[1].strip(".")) for caption in page.css("caption")]
    assert numbers == list(range(1, len(page.css("table")) + 1))
    headings = [heading.text().lstrip("0123456789 ") for heading in page.css("h1")]
    assert headings[:4] == ["The method", "The data", "Verdicts", "Results"]
    assert headings[-3:] == ["How we depart from the paper", "How to repeat the run", "References"]


def test_a_chinese_word_document_is_on_a4_in_a_chinese_font(keyword_run, lab_command):
    assert lab_command("report", keyword_run, "--language", "ZH", "-o", "k.docx").exit_code == 0
    document = Document("k.docx")
    text = "\n".join(paragraph.text for paragraph in document.paragraphs)
    assert "由语言模型撰写" in text and "[1] 张俐, 李星, 陆大. 中文网页自动分类新算法[J]." in text
    assert round(document.sections[0].page_width.cm) == 21 and document.inline_shapes
    styles = zipfile.ZipFile("k.docx").read("word/styles.xml").decode()
    assert set(re.findall(r'w:eastAsia(?:Theme)?="(.*?)"', styles)) <= {"宋体", "zh-CN"}


def test_latex_finds_its_figures_and_keeps_a_users_text_as_text(keyword_run, lab_command):
    record = keyword_run / "run.json"
    odd = record.read_text("utf-8").replace('"Keyword weights"', r'"50% \\input{x} & <b>"')
    record.write_text(odd, "utf-8")
    assert lab_command("report", "-o", "my paper.tex").exit_code == 0
    latex = Path("my paper.tex").read_text("utf-8")
    figures = re.findall(r"\{([^{}]+\.png)\}", latex)
    assert figures and all(Path(figure).is_file() for figure in figures)
    assert r"50\% \textbackslash input\{x\} \& \textless b\textgreater" in latex


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs XeLaTeX")
def test_the_latex_compiles(keyword_run, lab_command):
    lab_command("report", "--language", "zh", "-o", "k.tex")
    subprocess.run(["xelatex", "-halt-on-error", "k.tex"], check=True, capture_output=True)
    assert "Missing character" not in Path("k.log").read_text("utf-8", "replace")


def test_a_document_on_the_sample_gives_the_command_behind_each_figure(lab_command):
    shutil.copytree(paths.REFERENCE / "sample/keyword_weights", "results/latest/keyword_weights")
    assert lab_command("report", "keyword_weights", "-o", "k.html").exit_code == 0
    commands = [code.text() for code in LexborHTMLParser(Path("k.html").read_bytes()).css("pre")]
    assert commands == [f"lab run keyword_weights --data {data}" for data in ("real", "sample")]


def test_an_edited_document_is_kept(keyword_run, lab_command):
    for _ in range(2):
        assert lab_command("report", "-o", "k.html").exit_code == 0
    Path("k.html").write_text("my notes")
    assert "--force" in lab_command("report", "-o", "k.html").output
    assert Path("k.html").read_text() == "my notes"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-o", "k.pdf"], "must end in one of: .docx, .tex, .html"),
        (["--paper", "keywords", "-o", "k.html"], "keyword_weights"),
        (["--paper", "keyword_weights"], "name its file"),
        (["nowhere", "-o", "k.html"], "nowhere"),
    ],
)
def test_a_report_that_cannot_be_written_says_why(keyword_run, lab_command, words, cause):
    result = lab_command("report", *words)
    assert result.exit_code == 2 and cause in result.output


def test_help_groups_the_commands_by_use(lab_command):
    groups = lab_command("--help").output.split("\n\n")[-4:]
    commands = {group.split(":")[0]: re.findall(r"^  (\w+)", group, re.M) for group in groups}
    assert commands["Reproduce the papers"] == ["run", "report", "check", "data"]
    assert commands["Teach"] == ["init", "open", "kit"]
