"""Someone else's paper, in a folder of its own; and running from Python."""

import inspect
import re
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

import lab
from lab.display import plots
from lab.workbench import versions


@pytest.mark.slow
def test_a_new_paper_runs_from_anywhere_and_has_its_own_reference(lab_command, monkeypatch):
    assert lab_command("init", "论文/one", "--paper", "mood").exit_code == 0
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert "inconclusive" in lab_command("run", "../论文/one").output
    assert "lab reference makes one" in lab_command("check").output
    lab_command("reference", "results/latest")
    assert "论文" not in Path("../论文/one/reference/real/mood/run.json").read_text("utf-8")
    (mine := Path("../论文/one/reference/real/mood/notes.txt")).touch()
    lab_command("reference", "results/latest")
    assert lab_command("check").exit_code == 0 and mine.exists()
    with Path("../论文/one/mood_reviews.txt").open("a", encoding="utf-8") as data:
        data.write("good\t难得\n")
    run = lab.run("../论文/one/mood.ipynb")
    assert run.table("accuracy")["accuracy_score"][0] == 13 / 25
    assert "other data" in lab_command("check").output
    Path("../论文/one").rename("../moved")
    assert "no longer in" in lab_command("reference", "results/latest").output


def test_a_csv_file_needs_no_loader(lab_command, write_notebook):
    write_notebook()
    Path("d.csv").write_text("词,n\n体育新闻,1", encoding="gbk")
    Path("toy.toml").write_text('datasets = ["d"]\n[data.d]\nfile = "d.csv"')
    assert lab.start("toy", {}).load("d").to_dict("records") == [{"词": "体育新闻", "n": 1}]


@pytest.mark.slow
def test_a_sweep_from_python_hashes_the_library_once(lab_command, write_notebook, monkeypatch):
    hashed, digest = [], versions.tree_digest
    monkeypatch.setattr(versions, "tree_digest", lambda *what: hashed.append(what) or digest(*what))
    write_notebook()
    table = lab.sweep("toy", {"score": np.array([0.25, 0.5])}, {"flag": False})
    assert table[["score", "ours"]].to_numpy().tolist() == [[0.25, 0.25], [0.5, 0.5]]
    assert len(hashed) == len(set(hashed))


@pytest.mark.slow
def test_a_mistyped_need_stops_the_run(lab_command, write_notebook):
    write_notebook(step="# needs: lable\npass")
    with pytest.raises(lab.LabError, match=r"Unknown need 'lable'\. Did you mean 'label'"):
        lab.run("toy")


def test_a_users_data_stands_only_for_the_sets_that_say_so(lab_command):
    lab.load("expert-pages", sample=True).rename(columns={"html": "原文"}).to_csv("p.csv")
    run = lab.start("expert_profiles", {"data": "p.csv", "columns": {"html": "原文"}})
    assert len(run.load("expert-pages")) == 30
    with pytest.raises(lab.LabError, match="does not stand for staff-pages"):
        run.load("staff-pages")


def test_in_a_notebook_an_error_is_one_sentence_that_names_the_parameter():
    with pytest.raises(lab.LabError) as caught:
        lab.train(pd.DataFrame({"text": ["a"]}))
    (line,) = caught.value._render_traceback_()
    assert 'columns={"label": "HEADING"}' in line and "--" not in line
    assert lab.LabError("add --data PATH, or --at")._render_traceback_() == [
        "LabError: add data=PATH, or at="
    ]


def test_public_names_have_explicit_signatures_and_types():
    source = inspect.getsource(lab)
    for name in lab.__all__:
        assert re.search(f"import {name} as {name}\n", source)
        if inspect.isfunction(thing := getattr(lab, name)):
            parameters = inspect.signature(thing).parameters.values()
            assert all(
                p.kind is not p.VAR_KEYWORD and p.annotation is not p.empty for p in parameters
            )


def test_plotting_leaves_the_users_style_alone(tmp_path):
    before = dict(matplotlib.rcParams)
    lab.export(plots.heat_map(pd.DataFrame({"甲": [1]})), tmp_path / "a.png")
    assert dict(matplotlib.rcParams) == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[[claims]]", "[[claim]]", "Did you mean 'claims'"),
        ("[[claims]]", "[claims]", "claims must be a list"),
        ("[parameters]", 'datasets = "news"\n[parameters]', "datasets must be a list"),
        ("min = 0", "mni = 0", "Did you mean 'min'"),
        ("score = {", "scroe = {", "Did you mean 'score'"),
        ("{ min = 0, max = 1 }", "1.0", "score must be a table"),
        ('column = "score"', "", "needs a column"),
        ("paper = 0.8", "settings = { sede = 1 }", "Did you mean 'seed'"),
    ],
)
def test_a_slip_in_the_toml_is_named(lab_command, write_notebook, old, new, message):
    write_notebook()
    Path("toy.toml").write_text('doi = "x"\n' + Path("toy.toml").read_text().replace(old, new))
    result = lab_command("run", "toy")
    assert (result.exit_code, "toy.toml" in result.output, message in result.output) == (
        2,
        True,
        True,
    )
