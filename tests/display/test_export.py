"""Tables as a paper needs them."""

import re

import pandas as pd
import pytest
from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH

import lab
from lab.display.journals import journal_table
from lab.display.records import Answer, Record, records_view
from lab.methods.keyword_weights import keyword_classifier

NEWS = lab.load("thucnews-fulltext", sample=True)
TABLE = pd.DataFrame(
    {
        "beta": [0.5, 0.00125],
        "accuracy": [0.5, 0.75],
        "low": [0.4, 0.7],
        "high": [0.6, 0.8],
        "note": ["=1+1", "<b>中文\x07"],
        "p_holm": [None, 0.004],
    }
)


def test_word_has_aligned_numbers_and_settings_as_typed(tmp_path):
    lab.export(TABLE, tmp_path / "t.docx")
    (table,) = Document(tmp_path / "t.docx").tables
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["beta", "accuracy", "95% interval", "note"],
        ["0.5", "0.500", "[0.400,\xa00.600]", "=1+1"],
        ["0.00125", "0.750", "[0.700,\xa00.800]**", "<b>中文 "],
    ]
    best = table.cell(2, 1).paragraphs[0]
    assert best.runs[0].bold and best.alignment == WD_ALIGN_PARAGRAPH.RIGHT


def test_a_small_difference_keeps_its_sign_and_a_row_its_places(tmp_path):
    table = pd.DataFrame({"mae": [11.3], "low": 7.207, "high": 16.1, "difference": -0.00024})
    lab.export(table.assign(difference_low=-0.0003, difference_high=-0.0001), tmp_path / "t.md")
    row = "| 11.3 [7.2, 16.1] | -0.000240 [-0.000300, -0.000100] |"
    assert row in (tmp_path / "t.md").read_text("utf-8")


def test_latex_and_markdown_align_numbers_on_the_right(tmp_path):
    for name, expected in {
        "t.tex": "{tabular}{rr@",
        "t.md": "| ---: | ---: | --- | ---: |",
    }.items():
        lab.export(TABLE, tmp_path / name)
        text = (tmp_path / name).read_text("utf-8")
        assert expected in text and "0.00125 " in text and "sample" not in text


@pytest.mark.parametrize("suffix", [".md", ".tex", ".csv", ".docx", ".svg"])
def test_the_sample_is_marked_in_every_export(tmp_path, suffix):
    lab.ablate(keyword_classifier(), NEWS[::3], {"beta": [0.3]}).save(tmp_path / "r.json")
    lab.Result.load(tmp_path / "r.json").export(path := tmp_path / f"t{suffix}")
    text = Document(path).paragraphs[-1].text if suffix == ".docx" else path.read_text("utf-8")
    assert "sample data" in text


def scores(**columns):
    table = pd.DataFrame({"method": ["a", "b"], "f1": [0.2, 0.8], "low": 0.1, "high": 0.9})
    return table.assign(**columns)


def test_only_the_best_score_of_a_sorted_table_is_bold(tmp_path):
    lab.export(scores().sort_values("f1", ascending=False), tmp_path / "sorted.tex")
    assert re.findall(r"textbf\{([\d.]+)", (tmp_path / "sorted.tex").read_text()) == ["0.800"]


def test_each_group_is_ranked_in_its_own_direction():
    table = pd.concat({"x": scores(better="lower"), "y": scores(better="higher")}, names=["set"])
    table = table.reset_index("set").reset_index(drop=True)
    assert journal_table(table).is_best == [True, False, False, True]


def test_p_values_stay_where_there_is_no_score_to_put_stars_on():
    laid_out = journal_table(pd.DataFrame({"method": ["a"], "p_holm": [0.02]}))
    assert (laid_out.rows, laid_out.notes) == ([["a", "0.020"]], [])


def test_a_records_text_stays_text():
    record = Record("<b>h</b>", "<i>岑屿</i>", [(3, 5)], [Answer("name", "<u>", "<s>", False)])
    page = records_view([record]).page
    assert "&lt;i&gt;<mark>岑屿</mark>" in page and not re.search("<[bius]>", page)
