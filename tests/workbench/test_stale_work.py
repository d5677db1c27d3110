"""No earlier result is used once anything that it depends on has changed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

import lab
from lab import modules, paths, store
from lab.methods.learners import ParentRanker

SWEEP = ["sweep", "toy", "--grid", "score=0.5", "--out", "out"]


def test_the_global_seed_reaches_an_unseeded_estimator(monkeypatch):
    news = lab.load("thucnews-titles", sample=True)

    def accuracies(**seeded):
        forest = make_pipeline(
            CountVectorizer(analyzer="char"), RandomForestClassifier(3, **seeded)
        )
        for seed in (0, 1, 2):
            np.random.seed(seed)
            yield lab.compare({"forest": forest}, news).table()["accuracy"][0]

    unkept = list(accuracies())
    monkeypatch.setattr(store, "_version", "1")
    monkeypatch.setattr(store, "MIN_SECONDS_TO_KEEP", 0)
    assert list(accuracies()) == unkept and len(set(unkept)) == 3
    before = len(store.entries())
    assert len(set(accuracies(random_state=0))) == 1 and len(store.entries()) == before + 1
    assert store.key_of(ParentRanker()) and not store.key_of(ParentRanker(seed=None))


@pytest.fixture
def elsewhere(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere")
    (folder / "rules").mkdir()
    (folder / "rules/__init__.py").write_text("from rules.words import SCORE")
    (folder / "rules/words.py").write_text("SCORE = 0.1")
    return folder


@pytest.mark.slow
def test_a_sweep_runs_again_after_an_edit_outside_the_papers_folder(
    lab_command, write_notebook, elsewhere
):
    step = f"import sys; sys.dont_write_bytecode = True; sys.path.append({str(elsewhere)!r})\nimport rules\n"
    write_notebook(
        step=step + 'run.table("scores", pd.DataFrame([row | {"score": rules.SCORE}]), "")'
    )
    lab_command(*SWEEP)
    (elsewhere / "unused.py").write_text("")
    assert "already done" in lab_command(*SWEEP).output
    (elsewhere / "rules/words.py").write_text("SCORE = 0.2")
    assert "already done" not in lab_command(*SWEEP).output
    assert pd.read_csv("out/sweep.csv")["ours"].tolist() == [0.2]


@pytest.mark.slow
def test_a_sweep_runs_again_after_a_package_is_upgraded(
    lab_command, write_notebook, elsewhere, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(elsewhere))
    (elsewhere / "tagger-1.0.dist-info").mkdir()
    write_notebook()
    lab_command(*SWEEP)
    (elsewhere / "tagger-1.0.dist-info").rename(elsewhere / "tagger-1.1.dist-info")
    assert "already done" not in lab_command(*SWEEP).output
    assert (
        "pandas" in lab.data.runs.read_run(Path("out/score=0.5")).modules
    )  # so an edit in it counts


def test_the_store_notices_an_edit_to_a_users_module(elsewhere, monkeypatch):
    monkeypatch.setattr(store, "_version", "1")
    monkeypatch.syspath_prepend(elsewhere)
    __import__("rules")
    before = store.key_of(1)
    (elsewhere / "rules/words.py").write_text("SCORE = 0.2")
    modules._own_signature.cache_clear()  # as in the next run's process
    assert store.key_of(1) != before
    del sys.modules["rules"], sys.modules["rules.words"]


def test_a_compiled_loop_notices_an_edit_to_one_that_it_calls(tmp_path):
    header = "from lab.text.compiled import compiled\n"
    (tmp_path / "outer.py").write_text(
        f"{header}from inner import step\n@compiled\ndef loop():\n    return step() + 1"
    )

    def result(step):
        (tmp_path / "inner.py").write_text(f"{header}@compiled\ndef step():\n    return {step}")
        code = "from outer import loop; print(loop(), sum(loop.stats.cache_hits.values()))"
        return subprocess.check_output(
            [sys.executable, "-B", "-c", code], cwd=tmp_path, text=True
        ).split()

    assert [result(step) for step in (1, 1, 20)] == [["2", "0"], ["2", "1"], ["21", "0"]]


@pytest.mark.slow
def test_a_reproduction_computes_everything(lab_command, write_notebook):
    step = "from lab import store\nstore.MIN_SECONDS_TO_KEEP = 0\nimport time\n"
    write_notebook(
        step=step
        + "run.table('made', pd.DataFrame({'at': [store.recalled(store.key_of(1), time.time_ns)]}), '')"
    )
    kept, fresh, again = (
        lab.run("toy", fresh=fresh).table("made") for fresh in (False, True, True)
    )
    assert not kept.equals(fresh) and not fresh.equals(again)
    if shutil.which("make"):
        plan = subprocess.check_output(
            ["make", "-n", "reproduce"], cwd=paths.ROOT, env={"PATH": os.environ["PATH"]}, text=True
        )
        assert "lab run --all --data real --fresh" in plan
