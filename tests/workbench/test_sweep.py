import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab import paths
from lab.methods.keyword_weights import keyword_classifier

SWEEP = ["sweep", "toy", "--out", "out", "--grid"]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@pytest.mark.slow
def test_a_failed_point_is_reported_and_only_what_is_missing_runs_again(
    lab_command, write_notebook
):
    write_notebook(step="import os; assert score < 0.9 or os.path.exists('mended')")
    result = lab_command(*SWEEP, "score=0.95,0.5")
    assert result.exit_code == 1
    table = pd.read_csv("out/sweep.csv")
    assert table[["score", "verdict"]].to_numpy().tolist() == [
        [0.95, "failed"],
        [0.5, "not reached"],
    ]
    assert "AssertionError" in table["error"][0]

    Path("mended").touch()
    result = lab_command(*SWEEP, "score=0.95,0.5")
    assert (result.exit_code, result.output.count("already done")) == (0, 1)
    assert pd.read_csv("out/sweep.csv")["ours"].tolist() == [0.95, 0.5]
    assert not list(Path("out").glob("*.failed"))

    write_notebook(step="'a changed notebook makes every point stale'")
    assert "already done" not in lab_command(*SWEEP, "score=0.5").output


@pytest.mark.slow
def test_a_killed_sweep_resumes(lab_command, write_notebook):
    write_notebook()
    process = subprocess.Popen([sys.executable, "-m", "lab", *SWEEP, "score=0.5,0.6"])
    wait_for(Path("out/score=0.5/run.json").exists)
    process.kill()
    process.wait()
    assert "score=0.5: already done" in lab_command(*SWEEP, "score=0.5,0.6").output
    assert pd.read_csv("out/sweep.csv")["ours"].tolist() == [0.5, 0.6]


@pytest.mark.parametrize(
    ("grid", "message"),
    [("score=0.5,2", "at most 1"), ("scores=1", "Did you mean 'score'"), ("score", "KEY=A,B,C")],
)
def test_the_whole_grid_is_checked_first(lab_command, write_notebook, grid, message):
    write_notebook()
    result = lab_command(*SWEEP, grid)
    assert (result.exit_code, message in result.output, Path("out").exists()) == (2, True, False)


def test_a_users_own_summary_is_not_replaced(lab_command, write_notebook):
    write_notebook()
    Path("out").mkdir()
    Path("out/sweep.csv").write_text("mine")
    assert lab_command(*SWEEP, "score=0.5").exit_code == 2
    assert Path("out/sweep.csv").read_text() == "mine"


@pytest.mark.skipif(os.name != "posix", reason="sends SIGKILL")
@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_serial_tables(
    lab_command, write_notebook, cluster
):
    address, home, workers = cluster.address, cluster.home, cluster.workers
    # The point that worker one takes stops half-way, and there the worker is killed.
    write_notebook(
        step="import os, time\nif os.getcwd().endswith('one'): open('busy', 'w'); time.sleep(100)"
    )
    command = [
        sys.executable,
        "-m",
        "lab",
        "sweep",
        "toy",
        "--grid",
        "score=0.2,0.5,0.9",
        "--jobs",
        "1",
        "--out",
    ]
    process = subprocess.Popen([*command, "spread", "--scheduler", address])
    wait_for((home / "one/busy").exists)
    workers["one"].send_signal(signal.SIGKILL)
    assert process.wait(120) == 0
    subprocess.run([*command, "serial"], check=True)
    assert Path("spread/sweep.csv").read_bytes() == Path("serial/sweep.csv").read_bytes()
    assert not list((home / "two").rglob("*.csv"))

    news, site = lab.load("thucnews-fulltext", sample=True), paths.SAMPLE / "sites"
    for work in (
        lambda **where: lab.ablate(
            keyword_classifier(), news, {"beta": [0.1, 0.9]}, **where
        ).table(),
        lambda **where: lab.extract(site, **where),
        lambda **where: lab.mine(site / "college", **where)["articles"],
    ):
        pd.testing.assert_frame_equal(work(scheduler=address), work())
