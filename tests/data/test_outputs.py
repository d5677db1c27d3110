"""What is written, what it may replace, and the form that values keep."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

import lab
from lab.data.outputs import write_rows
from lab.display import tables

VALUES = pd.DataFrame(
    {"code": ["00123"], "year": [1962], "rate": [1e-5], "id": [4900000000000000123], "text": ["甲\n乙"]}
)  # fmt: skip


@pytest.fixture
def page(lab_command):
    Path("a.html").write_text("<title>新馆开放</title><p>王志强，男，教授。</p>", encoding="utf-8")
    return "a.html"


@pytest.mark.parametrize("out", ["out.csv", "out.tsv", "out.jsonl", "out.xlsx"])
def test_a_command_replaces_only_its_own_output(lab_command, page, out):
    assert [lab_command("extract", page, "-o", out).exit_code for _ in range(2)] == [0, 0]
    for write in (lambda: None, lambda: Path(out).write_bytes("我的笔记".encode("gbk"))):
        write()
        before = Path(out).read_bytes()
        refused = lab_command("profiles", page, "-o", out)
        assert (refused.exit_code, Path(out).read_bytes()) == (2, before)
        assert "--force" in refused.output
    assert lab_command("profiles", page, "-o", out, "--force").exit_code == 0


def test_force_replaces_a_file_with_a_model_but_never_the_input(lab_command, saved):
    table = saved("text,label\n球队夺冠,甲\n银行降息,乙")
    Path("notes").write_text("mine")
    assert lab_command("train", table, "-o", "notes").exit_code == 2
    assert lab_command("train", table, "-o", "notes", "--force").exit_code == 0
    assert "also an input" in lab_command("train", table, "-o", table, "--force").output


def test_csv_has_its_mark_and_numbers_have_no_guard(tmp_path):
    cells = ["-1", "+1", "-2.5e-3", "-1+2", "=1", "'-1", "-"]
    write_rows([{"a": cell} for cell in cells], ["a"], tmp_path / "t.csv")
    expected = ["\ufeffa", "-1", "+1", "-2.5e-3", "'-1+2", "'=1", "''-1", "'-"]
    assert (tmp_path / "t.csv").read_text("utf-8").split() == expected


def test_values_keep_their_form_in_every_export(tmp_path):
    for suffix in ("md", "tex", "xlsx"):
        lab.export(VALUES, tmp_path / f"t.{suffix}")
    shown = "00123 | 1962 | 1e-5 | 4900000000000000123 | "
    assert shown + "甲<br>乙" in (tmp_path / "t.md").read_text("utf-8")
    latex = (tmp_path / "t.tex").read_text("utf-8")
    assert shown.replace("|", "&") in latex and r"甲 \\ 乙" in latex
    row = [cell.value for cell in load_workbook(tmp_path / "t.xlsx").active[2]]
    assert row == ["00123", 1962, 1e-5, "4900000000000000123", "甲\n乙"]
    assert "<td>&lt;b&gt;<br>x</td>" in tables.to_html(pd.DataFrame({"a": ["<b>\nx"]}))


def test_values_keep_their_form_in_the_report(lab_command, write_notebook):
    from lab.workbench.folders import write_report

    write_notebook()
    run = lab.start("toy", {})
    run.table("scores", pd.DataFrame([{"score": 0.9, "low": 0.85, "high": 0.95}]), "Scores.")
    gap = pd.array([4900000000000000321, None], "Int64")
    run.table("values", pd.concat([VALUES] * 2).assign(gap=gap, version="3.1"), "Values.")
    run.finish()
    report = write_report(Path("results/notebook")).read_text("utf-8")
    for shown in (
        "00123",
        "1962",
        "1e-5",
        "4900000000000000123",
        "4900000000000000321",
        "3.1",
        "甲<br>乙",
    ):
        assert f">{shown}</td>" in report


def test_work_is_kept_if_excel_holds_the_output(lab_command, page, monkeypatch):
    def locked(self, target):
        raise PermissionError(13, "Permission denied", str(self))

    monkeypatch.setattr(Path, "replace", locked)
    result = lab_command("extract", page, "-o", "out.csv")
    assert result.exit_code == 2
    assert "out.csv is open in another program" in result.output and "out.new.csv" in result.output
    assert pd.read_csv("out.new.csv")["title"].tolist() == ["新馆开放"]


@pytest.mark.parametrize("out", ["out.csv", "out.xlsx"])
def test_a_full_disk_names_the_users_file(lab_command, out):
    resource = pytest.importorskip("resource")
    pd.DataFrame({"html": ["<p>今年的明前绿茶已经到店。</p>"] * 300}).to_csv("pages.csv")
    result = subprocess.run(
        [sys.executable, "-B", "-m", "lab", "extract", "pages.csv", "-o", out],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)
    assert f"{out} could not be written" in result.stderr and not Path(out).exists()
    assert out == "out.xlsx" or len(Path("out.partial.csv").read_bytes()) == 4000


def test_two_levels_of_columns_are_joined(tmp_path):
    lab.export(VALUES.groupby("code").agg({"year": ["min", "max"]}), tmp_path / "t.md")
    assert (tmp_path / "t.md").read_text("utf-8").startswith("| code | year min | year max |")
