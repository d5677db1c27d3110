"""Exercises, demonstrations and a student's copy."""

import ast
import json
from pathlib import Path

import pytest

import lab
from lab import paths
from lab.display import lessons as demos
from lab.display.lessons import check
from lab.evaluate.tasks import Trees
from lab.methods.classification.training import TextClassifier
from lab.workbench.notebooks import notebooks

MARKUP = "<img src=x onerror=alert(1)>$x$"


@pytest.mark.parametrize("name", notebooks())
def test_a_lesson_runs_and_each_exercise_accepts_its_solution(name, capsys, lab_command):
    cells = json.loads((paths.NOTEBOOKS / "lessons" / f"{name}.ipynb").read_bytes())["cells"]
    scope, solutions = {}, (paths.NOTEBOOKS / "solutions" / f"{name}.py").read_text("utf-8")
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        exec(code := "".join(cell["source"]), scope)
        if "exercise" in cell["metadata"].get("tags", ()):
            exec(solutions, scope)
            exec(ast.unparse(ast.parse(code).body[-1]), scope)
    verdicts = [line.partition(".")[0] for line in capsys.readouterr().out.splitlines()]
    assert verdicts[-6:] == ["Not tried yet", "Correct"] * 3
    assert not list(Path().iterdir())


def test_a_wrong_answer_is_told_what_was_expected(capsys):
    check(abs, [(-1,), 2])
    assert capsys.readouterr().out == "Not yet: abs(-1) gave 1, and should give 2.\n"


def all_demos():
    news, forum = lab.load("thucnews-fulltext", sample=True), lab.load("s1-games-2022", sample=True)
    news = news.replace({"label": {"体育": MARKUP}})
    site = Trees(lab.load("sites", sample=True)).sites["example"]
    return [
        (demos.rounds(site), "round", 4, "Stalled"),
        (demos.convergence(site), "round", 30, "moved by 0.0000"),
        (
            demos.headline(TextClassifier().fit(news, news["label"]).model_, ""),
            "headline",
            "银行贷款利率",
            "Answer: 财经",
        ),
        (demos.page_blocks({"a": "", "b": "<p>&lt;img src=x&gt;正文"}), "page", "b", "正文"),
        (demos.beta(news[::2], news[1::2]), "beta", 0.95, "p = 1."),
        (demos.biography(""), "biography", "王志强，男，教授。" + MARKUP, "distance 1"),
        (
            demos.hot_list(forum.assign(title=MARKUP), forum["time"].max()),
            "threshold",
            0.6,
            "120 threads",
        ),
    ]


def test_every_demonstration_follows_its_controls_and_keeps_text_as_text():
    for demo, control, value, expected in all_demos():
        before = demo.picture()
        demo.controls[control].value = value
        assert before != (after := demo.picture())
        assert expected in after and "<img" not in after


def test_init_never_overwrites_and_the_copy_is_what_runs(lab_command, monkeypatch):
    assert lab_command("init", "class", "--no-solutions").exit_code == 0
    assert not Path("class/solutions").exists()
    mine = Path("class/keyword_weights.ipynb")
    mine.write_text(
        edited := mine.read_text("utf-8").replace("beta = 0.5 ", "beta = 0.25 "), encoding="utf-8"
    )
    assert "kept" in lab_command("init", "class").output
    assert mine.read_text("utf-8") == edited and Path("class/solutions").is_dir()
    assert Path("class/lessons/keyword_weights.ipynb").is_file()
    monkeypatch.chdir("class")
    assert "beta = 0.25" in lab_command("list", "keyword_weights").output
