import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from lab import paths
from lab.data.runs import read_run
from lab.errors import LabError
from lab.workbench import folders
from lab.workbench.parameters import Parameter

RUN = [sys.executable, "-m", "lab", "run", "toy", "--out", "out"]


def snapshot(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("keyword_weight", "Did you mean 'keyword_weights'"),
        ("-p betta 0.3", "Did you mean 'beta'"),
        ("site_hierarchy -p betta 0.3", "Unknown parameter 'betta'"),
        ("title_classification -p encoder bert", "not for this run, but for our_classifier"),
        ("site_hierarchy --all", "either the names of notebooks, or --all"),
        ("-p beta 1.5", "above 0 and below 1"),
        ("-p beta nan", "must be a number"),
        ("-p k 2.5", "whole number"),
        ("-p seed -1", "at least 0"),
        ("-p update mistake", "Did you mean 'mistakes'"),
        ("-p classes 体育", "2 or more"),
        ("-p out x", "--out"),
        ("--data smaple", "Did you mean 'sample'"),
    ],
)
def test_bad_arguments_stop_before_any_work(lab_command, tmp_path, words, message):
    result = lab_command("run", *words.split())
    assert result.exit_code == 2
    assert message in result.output
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("default", "typed", "value"),
    [
        (True, "False", False),
        ("", "007", "007"),
        (0.5, "1", 1.0),
        ([1], "[2, 3]", [2, 3]),
        (["a"], "甲，乙", ["甲", "乙"]),
    ],
)
def test_parameters_take_their_defaults_type(default, typed, value):
    assert repr(Parameter("p", default).convert(typed)) == repr(value)


@pytest.mark.slow
def test_a_new_paper_needs_only_its_notebook_and_toml(lab_command, write_notebook):
    write_notebook()
    assert "the figure" in lab_command("list", "toy").output
    result = lab_command(
        "run", "toy", "-p", "score", "0.6", "-p", "flag", "false", "--out", "a {b} 结果"
    )
    assert result.exit_code == 0
    assert "not reached" in result.output
    folder = Path("a {b} 结果/toy")
    assert (folder / "scores.csv").read_text(
        "utf-8"
    ) == "\ufeffmethod,score,low,high,flag\n007,0.6,0.55,0.65,False\n"
    assert list(pd.read_csv(folder / "claims.csv")) == [
        "claim",
        "paper",
        "ours",
        "low",
        "high",
        "verdict",
        *("source", "survives", "otherwise", "depends_on", "role"),
    ]
    record = json.loads((folder / "run.json").read_bytes())
    assert record["parameters"] == {"score": 0.6, "code": "007", "flag": False, "seed": 0}
    assert record["versions"]["pandas"] == pd.__version__
    assert "It scores 0.8" in (folder.parent / "report.html").read_text("utf-8")


def test_plain_papermill_writes_the_same_table(lab_command, write_notebook):
    write_notebook()
    papermill = [
        sys.executable,
        "-m",
        "papermill",
        "toy.ipynb",
        "done.ipynb",
        "-p",
        "flag",
        "false",
    ]
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        papermill, check=True, capture_output=True, env=os.environ | {"PATH": search_path}
    )
    assert Path("out/toy/scores.csv").read_text().endswith("007,0.9,0.85,0.95,False\n")


@pytest.fixture
def earlier(lab_command, write_notebook):
    """A finished run in out/toy, made without a kernel."""
    import lab

    write_notebook()
    run = lab.start("toy", {"out": "out"})
    run.table("scores", pd.DataFrame([{"score": 0.9, "low": 0.85, "high": 0.95}]), "Scores.")
    run.finish()
    return run


@pytest.mark.parametrize(
    ("step", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("import os; os._exit(1)", "the kernel died")],
)
@pytest.mark.slow
def test_a_failure_names_its_cell_and_harms_nothing(
    earlier, lab_command, write_notebook, step, cause
):
    before = snapshot("out/toy")
    write_notebook("toy", step)
    write_notebook("other")
    result = lab_command("run", "toy", "other", "--out", "out")
    assert result.exit_code == 1
    assert f'Cell 4, under "The last step": {cause}' in result.output
    assert snapshot("out/toy") == before
    assert sorted(snapshot("out/toy.failed")) == ["run.json", "toy.html", "toy.ipynb"]
    assert Path("out/other/claims.csv").exists()
    assert cause in Path("out/report.html").read_text("utf-8")


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
@pytest.mark.parametrize("others", [[], ["second", "third", "--jobs", "2"]])
@pytest.mark.slow
def test_ctrl_c_leaves_the_earlier_result(earlier, write_notebook, others):
    for name in others[:2]:
        write_notebook(name, "import time; time.sleep(100)")
    before = snapshot("out/toy")
    write_notebook("toy", "open('started', 'w').close(); import time; time.sleep(100)")
    process = subprocess.Popen(
        [*RUN, *others],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not Path("started").exists() and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[1].strip().startswith("Interrupted")
    assert process.returncode == 130
    assert snapshot("out/toy") == before
    assert all("interrupted" in read_run(Path(f"out/{name}.failed")).error for name in others[:2])


@pytest.mark.slow
def test_notebooks_run_side_by_side_are_kept_as_they_end_and_told_in_order(
    lab_command, write_notebook
):
    write_notebook(
        "slow", "import os, time\nwhile not os.path.exists('out/quick/run.json'): time.sleep(0.05)"
    )
    write_notebook("quick")
    result = lab_command("run", "slow", "quick", "--jobs", 2, "--out", "out")
    assert result.exit_code == 0 and result.output.index("[1/2] slow") < result.output.index(
        "[2/2] quick"
    )


@pytest.mark.slow
def test_a_kernel_that_dies_costs_only_its_own_notebook(lab_command, write_notebook):
    write_notebook("dying", "import os; os._exit(1)")
    write_notebook()
    result = lab_command("run", "dying", "toy", "--jobs", 2, "--out", "out")
    assert result.exit_code == 1 and "the kernel died" in result.output
    assert read_run(Path("out/toy")).table("scores")["score"].tolist() == [0.9]


@pytest.mark.slow
def test_simultaneous_runs_leave_one_whole_result(lab_command, write_notebook):
    write_notebook()
    processes = [subprocess.Popen([*RUN, "-p", "score", score]) for score in ("0.3", "0.7")]
    assert [process.wait() for process in processes] == [0, 0]
    run = read_run(Path("out/toy"))
    assert run.table("scores")["score"].tolist() == [run.parameters["score"]]


def test_a_users_own_files_survive_a_new_run(earlier):
    Path("out/toy/notes.txt").write_text("mine")
    earlier.finish()
    assert Path("out/toy/notes.txt").read_text() == "mine"
    assert sorted(path.name for path in Path("out").glob("*toy*")) == ["toy"]


@pytest.mark.parametrize("name", ["toy/scores.csv", "toy/run.json", "report.html"])
def test_files_that_lab_did_not_write_are_never_replaced(earlier, lab_command, name):
    Path("out", name).write_text("mine")
    result = lab_command("run", "toy", "--out", "out")
    assert (result.exit_code, Path("out", name).read_text()) == (2, "mine")
    assert "--out" in result.output


def test_a_swap_cut_short_by_a_kill_is_mended(earlier):
    before = snapshot("out/toy")
    Path("out/toy").rename("out/.toy.lab-old")
    Path("out/.toy.lab-new").mkdir()
    with folders.locked(Path("out")):
        assert snapshot("out/toy") == before
    assert not Path("out/.toy.lab-new").exists()


def test_a_run_from_a_later_release_is_refused_by_name(earlier):
    path = Path("out/toy/run.json")
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"version": 99}))
    with pytest.raises(LabError, match="version 99"):
        read_run(path.parent)


@pytest.mark.parametrize(("score", "status"), [(0.9, 0), (0.9004, 0), (0.92, 1), (0.88, 1)])
def test_check_fails_in_either_direction(
    earlier, lab_command, monkeypatch, tmp_path, score, status
):
    monkeypatch.setattr(paths, "REFERENCE", tmp_path / "reference")
    earlier.table("people", pd.DataFrame({"name": ["周明远"]}), "Quotes the data.", private=True)
    earlier.finish()
    lab_command("reference", "out")
    assert sorted(snapshot("reference/real/toy")) == ["claims.csv", "run.json", "scores.csv"]
    earlier.table("scores", pd.DataFrame([{"score": score, "low": 0.85, "high": 0.95}]), "Scores.")
    earlier.finish()
    result = lab_command("check", "out")
    assert result.exit_code == status
    assert ("expected 0.9" in result.output) == bool(status)


def test_check_refuses_other_parameters(earlier, lab_command, monkeypatch, tmp_path):
    monkeypatch.setattr(paths, "REFERENCE", tmp_path / "reference")
    lab_command("reference", "out")
    run = read_run(Path("out/toy"))
    run.parameters["seed"] = 1
    run.save()
    result = lab_command("check", "out")
    assert (result.exit_code, "seed is 1, not 0" in result.output) == (2, True)
