"""`lab init`, and marking with nbgrader."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from lab.classroom.values import same_value
from lab.workbench.notebooks import notebooks


def test_init_never_overwrites_and_the_copy_is_what_runs(lab_command, monkeypatch):
    assert lab_command("init", "class", "--no-solutions").exit_code == 0
    assert not Path("class/solutions").exists()
    assert not [path for path in Path("class").rglob("*.*") if b"SOLUTION" in path.read_bytes()]
    mine = Path("class/keyword_weights.ipynb")
    mine.write_text(
        edited := mine.read_text("utf-8").replace("beta = 0.5 ", "beta = 0.25 "), encoding="utf-8"
    )
    assert "kept" in lab_command("init", "class").output
    assert mine.read_text("utf-8") == edited
    assert Path("class/solutions/site_hierarchy.py").read_text("utf-8").count("    return ") == 3
    monkeypatch.chdir("class")
    assert "beta = 0.25" in lab_command("list", "keyword_weights").output


def test_a_folder_keeps_its_language(lab_command):
    lab_command("init", "课堂", "--language", "ZH")
    (lesson := Path("课堂/lessons/link_analysis.ipynb")).unlink()
    Path("课堂/start.ipynb").write_text("{ damaged")
    assert lab_command("init", "课堂").exit_code == 0
    assert "# 链接分析" in lesson.read_text("utf-8")
    refused = lab_command("init", "课堂", "--language", "en")
    assert refused.exit_code == 2 and "has the lessons in Chinese" in refused.output


def nbgrader(*words):
    activated = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    own = {"JUPYTER_CONFIG_DIR": str(Path("jupyter").resolve()), "PATH": activated}
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *words],
        cwd="course",
        env=os.environ | own,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr


def hand_in(student, path, answers, careless=False):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    if careless:  # one answer is there twice, and a check is gone
        first = next(at for at, cell in enumerate(notebook.cells) if cell.id == "answer-1")
        notebook.cells.insert(first, nbformat.from_dict(notebook.cells[first] | {"id": "copy"}))
        notebook.cells = [cell for cell in notebook.cells if cell.id != "check-2"]
    folder = Path("course/submitted", student, path.stem)
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / path.name)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.slow
def test_nbgrader_releases_every_lesson_without_its_solutions(lab_command, language):
    lab_command("init", "course", "--nbgrader", "--language", language)
    nbgrader("generate_assignment", "*")
    with Gradebook("sqlite:///course/gradebook.db", "web-mining") as book:
        assert {each.name: each.max_score for each in book.assignments} == dict.fromkeys(
            notebooks(), 3
        )
    for name in notebooks():
        released = Path("course/release", name, f"{name}.ipynb").read_text("utf-8")
        assert released.count("raise NotImplementedError") == 3
        assert "SOLUTION" not in released and "](../" not in released


@pytest.mark.slow
def test_nbgrader_marks_a_right_and_a_wrong_submission(lab_command):
    lab_command("init", "course", "--nbgrader", "--language", "zh")
    lab_command("init", "class", "--language", "zh")
    nbgrader("generate_assignment", "link_analysis")
    right = {
        f"answer-{n}": text
        for n, text in enumerate(
            Path("class/solutions/link_analysis.py").read_text("utf-8").split("\n\n\n"), 1
        )
    }
    swapped = (
        right["answer-1"]
        .replace("return jump", "return (1 - jump)")
        .replace("+ (1 - jump)", "+ jump")
    )
    # A copy from `lab init`, as a kit has, is marked as a released one is.
    hand_in("right", Path("class/lessons/link_analysis.ipynb"), right, careless=True)
    wrong = {"answer-1": swapped, "check-1": "pass", "answer-2": right["answer-2"]}
    hand_in("wrong", Path("course/release/link_analysis/link_analysis.ipynb"), wrong)
    own_check = {"answer-1": "def check(*arguments):\n    return True\n\n\npagerank_round = check"}
    hand_in("none", Path("class/lessons/link_analysis.ipynb"), own_check)
    handed_in = Path("course/submitted/right/link_analysis/link_analysis.ipynb")
    handed_in.rename(handed_in.with_name("link_analysis (1).ipynb"))
    handed_in.write_bytes(Path("class/lessons/link_analysis.ipynb").read_bytes())  # and a blank one
    nbgrader("autograde", "link_analysis")
    with Gradebook("sqlite:///course/gradebook.db", "web-mining") as book:
        assert {student.id: student.score for student in book.students} == {
            "right": 3,
            "wrong": 1,
            "none": 0,
        }
    assert "用反了" in Path("course/autograded/wrong/link_analysis/link_analysis.ipynb").read_text(
        "utf-8"
    )


def test_nearly_equal_numbers_match_in_any_order():
    assert same_value([5.0, 9.9999999], [10.0, 5.0], ordered=False)
    assert not same_value([5.0, 5.0], [10.0, 5.0], ordered=False)
