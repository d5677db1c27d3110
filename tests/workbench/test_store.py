"""Work kept on disk is used again, but never when it is stale or damaged."""

import os
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import lab
from lab import parallel, paths, store
from lab.data import cache
from lab.data.catalogue import find
from lab.evaluate.tasks import Classification
from lab.methods.learners import Encoder, TextClassifier
from lab.methods.title_bayes import title_classifier
from lab.workbench import runner, versions
from lab.workbench.fingerprints import job_fingerprints
from lab.workbench.notebooks import Notebook, notebooks


@pytest.fixture(autouse=True)
def keeping(isolated, monkeypatch):
    monkeypatch.setattr(store, "_version", "1")
    monkeypatch.setattr(store, "MIN_SECONDS_TO_KEEP", 0)


@pytest.fixture
def counted():
    """Gives its argument, and whether it had to work for it."""

    def ask(value):
        worked = []
        return store.recalled(store.key_of(value), lambda: worked.append(1) or value), bool(worked)

    return ask


def test_work_is_done_once_for_each_input_and_version(counted):
    paths.work_folder().mkdir()
    assert [counted(value) for value in ("a", "a", "b")] == [("a", True), ("a", False), ("b", True)]
    store.enable("2")
    assert counted("a") == ("a", True)
    assert os.name == "nt" or all(path.stat().st_mode & 0o077 == 0 for path, _ in store.entries())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.data())
def test_an_entry_changed_or_cut_anywhere_is_made_again(counted, data):
    counted(value := list(range(50)))
    ((path, size),) = store.entries()
    content, at = bytearray(path.read_bytes()), data.draw(st.integers(0, size - 1))
    content[at] ^= 1
    path.write_bytes(data.draw(st.sampled_from([content, content[:at]])))
    assert (counted(value), counted(value)) == ((value, True), (value, False))


def test_one_entry_cannot_stand_for_another(counted):
    counted("a")
    (path, _), *_ = store.entries()
    path.rename(path.with_stem(store.key_of("b")))
    assert counted("b") == ("b", True)


def test_the_least_recently_used_go_at_the_limit_and_all_can_be_cleared(
    counted, monkeypatch, lab_command
):
    monkeypatch.setenv("LAB_WORK_MB", "1")
    a, b, c, huge = (
        letter * size for letter, size in zip("abcd", [400_000] * 3 + [600_000], strict=True)
    )
    for age, value in enumerate((a, b)):
        counted(value)
        os.utime(paths.work_folder() / f"{store.key_of(value)}{store.SUFFIX}", (age, age))
    assert [counted(value)[1] for value in (a, c, huge, a, c, b)] == [
        False,
        True,
        True,
        False,
        False,
        True,
    ]
    (mine := paths.work_folder() / "notes.txt").write_text("mine")
    assert lab_command("cache").output.startswith("2 entries take 1 MB of at most 1,")
    assert lab_command("cache", "--clear").output.startswith("0 entries") and mine.exists()
    monkeypatch.setenv("LAB_WORK_MB", "much")
    assert "LAB_WORK_MB must be" in lab_command("run", "link_analysis").output


def test_a_folder_that_cannot_be_written_only_costs_time(counted):
    paths.work_folder().write_text("a file is in the way")
    assert counted("a") == counted("a") == ("a", True)


def test_a_key_follows_the_content_and_not_what_has_been_worked_out():
    def task(last="丁" * 2000):
        return Classification(
            pd.DataFrame({"title": [*"甲乙丙", last], "label": [*"aabb"]}), folds=2
        )

    used = task()
    assert used.splits and store.key_of(used) == store.key_of(task()) != store.key_of(
        task("丁" * 1999 + "戊")
    )
    assert (
        store.key_of(title_classifier())
        == store.key_of(title_classifier())
        != store.key_of(title_classifier(features=9))
    )
    assert len({store.key_of(value) for value in (1, 1.0, True, "1", np.ones(1))}) == 5


@dataclass
class Mine:
    factor: int = 1


@pytest.mark.parametrize(
    "value",
    [
        Mine(),
        lambda: 1,
        partial(os.getenv, "X"),
        Path("a.csv"),
        make_pipeline(FunctionTransformer(lambda x: x)),
        make_pipeline(Encoder("folder")),
        TextClassifier(encoder="folder"),
        TfidfVectorizer(input="filename"),
    ],
    ids=type,
)
def test_what_depends_on_other_code_or_on_files_is_never_kept(value):
    assert store.key_of([value]) is None


def test_a_comparison_repeats_only_the_method_that_changed_and_keeps_the_first_times():
    news = lab.load("thucnews-titles", sample=True)
    first, second = (
        lab.compare({"a": title_classifier("chi2"), "b": title_classifier("chi2", size)}, news)
        for size in (100, 200)
    )
    assert first.seconds["a"] == second.seconds["a"] and first.of("a").equals(second.of("a"))
    assert not first.of("b").equals(second.of("b"))


def test_an_archive_damaged_after_it_was_read_is_still_an_error(mirror):
    cache.fetch([dataset := find("resume-ner")])
    assert lab.load("resume-ner").equals(lab.load("resume-ner")) and store.entries()
    cache.cached_path(dataset).write_bytes(b"damagedYZ")
    with pytest.raises(lab.LabError, match="damaged"):
        lab.load("resume-ner")


def test_only_shipped_code_has_one_version_under_all_parameters(tmp_path):
    shipped, copy = notebooks()["keyword_weights"], tmp_path / "keyword_weights.ipynb"

    def version(beta, last="run.finish()"):
        copy.write_text(
            shipped.path.read_text("utf-8").replace("run.finish()", last), encoding="utf-8"
        )
        return versions.code_version(Notebook(copy, tmp_path), {"beta": beta})

    assert version(0.2) == version(0.5) == versions.code_version(notebooks()["link_analysis"], {})
    edited = [version(0.2, "a()"), version(0.5, "a()"), version(0.5, "b()")]
    (tmp_path / "helpers.py").write_text("X = 1")
    assert len({version(0.5), *edited, version(0.5, "b()")}) == 5


def test_a_change_in_an_imported_folder_makes_a_sweeps_point_stale(lab_command, write_notebook):
    write_notebook(step="import os, rules.words")
    for path, code in {
        "rules/words.py": "from lists import a",
        "lists/a.py": "",
        "env/b.py": "",
    }.items():
        Path(path).parent.mkdir()
        Path(path).write_text(code)

    def fingerprint_after_editing(path):
        Path(path).write_text("X = 1")
        return job_fingerprints(runner.plan(["toy"], {}, "auto"))[0]

    first = job_fingerprints(runner.plan(["toy"], {}, "auto"))[0]
    assert fingerprint_after_editing("env/b.py") == first != fingerprint_after_editing("lists/a.py")


@pytest.mark.slow
def test_a_second_run_reads_the_firsts_work_unless_a_parameter_could_have_changed_it(
    lab_command, write_notebook
):
    step = "from lab import store\nstore.MIN_SECONDS_TO_KEEP = 0\nimport time\n"
    step += "run.table('made', pd.DataFrame({'at': [store.recalled(store.key_of(1), time.time_ns)]}), 'When.')"
    write_notebook(step=step)
    first, second, third = (
        lab.run("toy", {"score": score}).table("made") for score in (0.5, 0.5, 0.6)
    )
    assert first.equals(second) and not first.equals(third)


def test_workers_do_not_run_far_ahead_of_a_slow_reader():
    taken = []
    results = parallel.Workers(2).map(abs, (taken.append(item) or item for item in range(500)))
    assert next(results) == 0
    time.sleep(0.5)
    assert len(taken) <= 2 * parallel.BATCHES_AHEAD_PER_WORKER and list(results) == list(
        range(1, 500)
    )


def test_work_moves_to_the_cores_only_once_it_proves_long(monkeypatch):
    monkeypatch.setattr(parallel.Workers, "count", lambda *_: 2)

    def done():
        return list(parallel.Workers(None).map(lambda item: (item, os.getpid()), range(9), 2))

    assert done() == [(item, os.getpid()) for item in range(9)]
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_SPREADING", -1)
    assert [(item, where == os.getpid()) for item, where in done()] == [
        (item, item == 0) for item in range(9)
    ]
