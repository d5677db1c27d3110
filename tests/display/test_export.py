"""Tables as a paper needs them."""

import re

import pandas as pd
import pytest
from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from sklearn.metrics import accuracy_score, mean_absolute_error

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


@pytest.mark.parametrize("suffix", [".md", ".tex", ".docx"])
def test_a_caption_stands_above_the_table_as_text(tmp_path, suffix):
    lab.export(TABLE, path := tmp_path / f"t{suffix}", caption="表 1 50% of_it")
    text = Document(path).paragraphs[0].text if suffix == ".docx" else path.read_text("utf-8")
    shown = {".md": "表 1 50% of\\_it\n\n|", ".tex": r"\caption{表 1 50\% of\_it}"}
    assert shown.get(suffix, "表 1 50% of_it") in text


def test_a_format_without_captions_refuses_one(tmp_path):
    with pytest.raises(lab.LabError, match="takes a caption"):
        lab.export(TABLE, tmp_path / "t.csv", caption="Scores")


def test_renamed_columns_keep_their_intervals_and_marks(tmp_path):
    rows = pd.DataFrame({"x": range(40), "y": [0, 1] * 20})
    methods = {"always": lambda row: 0, "parity": lambda row: row["x"] % 2}
    table = lab.compare(methods, rows, gold="y", metric=accuracy_score).table()
    lab.export(table, tmp_path / "ours.tex")
    renamed = table.round(6).set_axis([f"列{n}" for n in range(table.shape[1])], axis=1)
    lab.export(renamed, tmp_path / "renamed.tex")
    ours, theirs = ((tmp_path / f"{name}.tex").read_text("utf-8") for name in ("ours", "renamed"))
    assert theirs.partition(r"\midrule")[2] == ours.partition(r"\midrule")[2]
    assert r"\textbf{1.000}" in theirs and "***" in theirs and "列0 & 列1" in theirs


@pytest.mark.parametrize(
    ("labels", "is_best"),
    [
        ({"method": ["a", "b", "c"]}, [False, True, False]),
        ({"label": ["体育", "财经", "科技"]}, [False, False, False]),
        ({"set": ["x", "x", "y"], "method": ["a", "b", "a"]}, [False, True, False]),
        ({"method": ["a", "a", "b"], "train_size": [10, 99, 10]}, [False, False, True]),
    ],
)
def test_only_rows_that_compete_have_a_best(labels, is_best):
    table = pd.DataFrame(labels | {"f1": [0.2, 0.8, 0.5], "low": 0.1, "high": 0.9})
    assert journal_table(table).is_best == is_best


@pytest.fixture(scope="module")
def losses():
    rows = pd.DataFrame({"y": range(12), "half": ["a", "b"] * 6})
    methods = {"far": lambda row: 20.37, "near": lambda row: 5.12}
    return lab.compare(methods, rows, gold="y", metric=mean_absolute_error)


def latex_of(table, folder):
    lab.export(table, folder / "t.tex")
    return (folder / "t.tex").read_text("utf-8")


@pytest.mark.parametrize(
    "columns",
    [
        ["method", "mean_absolute_error", "low", "high"],
        ["mean_absolute_error", "method", "low", "high", "better"],
        ["low", "high", "method", "mean_absolute_error"],
    ],
)
def test_the_least_loss_is_bold_whichever_columns_are_kept(losses, tmp_path, columns):
    latex = latex_of(losses.table()[columns], tmp_path)
    assert re.findall(r"textbf\{(.*?)\}", latex) == ["3.000"]  # the mean of |y - 5.12|


def test_rounding_adds_no_stars_and_no_false_digits(losses, tmp_path):
    exact, rounded = (latex_of(t, tmp_path) for t in (losses.table(), losses.table().round(1)))
    assert re.findall(r"\^\{(\*+)\}", rounded) == re.findall(r"\^\{(\*+)\}", exact) != []
    assert "far & 14.9 &" in rounded  # 20.37 - 5.5


def test_a_sorted_and_renamed_table_gains_no_column(losses, tmp_path):
    table = losses.table(by="half").sort_values("low").rename(columns={"method": "方法"})
    latex = latex_of(table, tmp_path)
    assert "index" not in latex and latex.count("textbf") == 2
