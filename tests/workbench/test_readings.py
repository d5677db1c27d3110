"""A paper's readings: declaring them, sweeping them, and what a later run takes from that."""

from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab import paths
from lab.data.runs import read_run
from lab.evaluate.survival import own_verdict, survival
from lab.workbench import readings
from lab.workbench.notebooks import find_notebook, notebooks

READINGS = """
[readings.score]
values = [0.9, 0.5, 0.95]
why = "The formula is lost."

[readings.code]
values = ["007", "=1"]
why = "No claim depends on it."
crossed = false
"""


def declare(text=READINGS):
    with Path("toy.toml").open("a") as file:
        file.write(text)


def test_survival_by_hand():
    rows = [
        (rule, seed, idle, "it helps", effect + seed / 100, verdict)
        for (rule, seed), (effect, verdict) in {
            ("a", 0): (0.1, "holds"),
            ("a", 1): (0.1, "holds"),
            ("b", 0): (-0.2, "reversed"),
            ("b", 1): (-0.2, "reversed"),
            ("c", 0): (0.1, "holds"),
            ("c", 1): (0.1, "holds"),
        }.items()
        for idle in (True, False)
    ]
    table = pd.DataFrame(rows, columns=["rule", "seed", "idle", "claim", "ours", "verdict"])
    fate = survival(table.assign(low=0, high=0), {"rule": "a", "seed": 1, "idle": True}).iloc[0]
    assert list(fate[["survives", "otherwise", "depends_on", "matters_most"]]) == [
        "4 of 6",  # not 8 of 12: idle changes nothing
        "reversed in 2",
        "rule",
        "rule",
    ]
    assert list(fate[["ours", "moves", "lowest", "highest"]]) == pytest.approx(
        [0.11, 0.3, -0.2, 0.11]
    )


def test_a_failed_reading_counts_and_so_does_a_choice_varied_alone():
    table = pd.DataFrame({"a": [0, 0, 0, 1, 1, 1, 0, 1], "b": [0, 1, 2] * 2 + [0, 3]})
    table = table.assign(alone=[0] * 6 + [1, 0], claim=["c"] * 7 + [None], low=0, high=0)
    verdicts = ["holds"] * 3 + ["not supported"] * 3 + ["reversed", "failed"]
    table = table.assign(verdict=verdicts, ours=[1, 1.1, 1.2, 0, 0, 0, -3, None])
    fate = survival(table, {"a": 0, "b": 0, "alone": 0}).iloc[0]
    assert (fate["survives"], fate["depends_on"]) == ("3 of 8", "alone, a")
    assert fate["otherwise"].endswith("failed in 1")


@given(st.lists(st.sampled_from(["holds", "reversed", "not supported"]), min_size=6, max_size=6))
def test_a_verdict_depends_on_a_choice_exactly_if_some_reading_differs(verdicts):
    table = pd.DataFrame({"a": [0, 0, 0, 1, 1, 1], "b": [0, 1, 2] * 2, "ours": range(6)})
    table = table.assign(claim="c", low=0, high=0, verdict=verdicts)
    fate = survival(table, {"a": 0, "b": 0}).iloc[0]
    assert fate["survives"] == f"{verdicts.count(verdicts[0])} of 6"
    assert bool(fate["depends_on"]) == (len(set(verdicts)) > 1)


@pytest.mark.slow
def test_a_users_paper_is_swept_and_later_runs_quote_it(lab_command, write_notebook):
    def claim(*options):
        assert lab_command("run", "toy", *options).exit_code == 0
        return (
            read_run(Path("results/latest/toy")).table("claims").astype(object).fillna("").iloc[0]
        )

    write_notebook()
    declare()
    swept = lab_command("sweep", "toy")
    assert "4 readings of toy" in swept.output and "score matters most" in swept.output
    assert pd.read_csv("results/sweep/toy/survival.csv")["survives"].tolist() == ["2 of 3"]
    assert lab_command("reference", "results/sweep/toy").exit_code == 0

    assert list(claim()[["survives", "depends_on"]]) == ["2 of 3", "score"]
    page = Path("results/latest/report.html").read_text("utf-8")
    assert "2 of 3" in page and ": when score = 0.5" in page and "<svg" in page
    assert claim("-p", "score", "0.5")["survives"] == "1 of 3"
    assert claim("-p", "score", "0.91")["survives"] == ""  # not one of the readings

    write_notebook(step='run.table("scores", pd.DataFrame([row | {"score": 0.89}]), "Changed.")')
    declare()
    assert claim()["survives"] == ""  # the reference is out of date
    write_notebook()
    declare(READINGS.replace("crossed = false", ""))
    assert claim()["survives"] == ""
    assert "changed since" in Path("results/latest/report.html").read_text("utf-8")

    assert lab_command("sweep", "toy", "--grid", "score=0.9").exit_code == 0
    assert not Path("results/sweep/toy/survival.csv").exists()
    assert "not a sweep of all readings" in lab_command("reference", "results/sweep/toy").output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not declared in its .toml"),
        ("[readings.score]\nvalues = [0.9, 0.5]", "and a why"),
        ("[readings.scor]\nvalues = [0.9, 0.5]\nwhy = 'x'", "Did you mean 'score'"),
        ("[readings.score]\nvalues = [0.9, 5]\nwhy = 'x'", "at most 1"),
        ("[readings.score]\nvalue = [0.9, 5]\nwhy = 'x'", "Did you mean 'values'"),
    ],
)
def test_a_slip_in_the_readings_is_refused_before_any_work(
    lab_command, write_notebook, text, message
):
    write_notebook()
    declare(text)
    with pytest.raises(lab.LabError, match=message):
        lab.sweep("toy")
    assert not Path("results").exists()


@pytest.mark.parametrize("name", notebooks())
@pytest.mark.slow
def test_every_shipped_verdict_has_a_source_and_the_declared_readings(name):
    notebook = find_notebook(name)
    assert all(notebook.settings({})[key] in values for key, values in notebook.choices.items())
    run = read_run(paths.REFERENCE / "real" / name)
    claims = run.table("claims").astype(object).fillna("")
    assert all(claims["source"]) and all(claims["survives"][claims["verdict"] != "untested"])
    timed = [claim["table"] == "speed" for claim in run.claims]
    judged = run.table("claims")[["claim", "ours", "verdict"]]
    judged["verdict"] = judged["verdict"].map(own_verdict)
    again, stale = readings.with_survival(judged, notebook, run, timed)
    assert again["verdict"].tolist() == claims["verdict"].tolist()
    assert not stale and again["survives"].tolist() == claims["survives"].tolist()


@pytest.mark.slow
def test_the_readings_follow_behaviour_and_not_text(lab_command, write_notebook, tmp_path_factory):
    helpers = tmp_path_factory.mktemp("helpers")  # outside the paper's folder

    def write(rule, name="rule", caption="Scores."):
        (helpers / "rules.py").write_text(f"def {name}(score):\n    return {rule}")
        step = f"import sys; sys.dont_write_bytecode = True; sys.path.append({str(helpers)!r})\nimport rules\n"
        write_notebook(
            step=f'{step}run.table("scores", pd.DataFrame([row | {{"score": rules.{name}(score)}}]), "{caption}")'
        )
        declare()

    def survives():
        return lab.run("toy").table("claims")["survives"].astype(object).fillna("")[0]

    write("score")
    lab.sweep("toy", out="swept")
    assert "no reference for the readings of toy" in lab_command("check", "swept").output
    lab_command("reference", "swept")
    assert "The sweep in swept matches" in lab_command("check", "swept").output

    write("score + 0", "renamed", "The scores, reworded.")
    Path("toy.toml").write_text(Path("toy.toml").read_text().replace("It scores", "It reaches"))
    assert survives() == "2 of 3"

    write("max(score, 0.6)")  # it moves only a reading that this run does not use
    assert survives() == ""
    lab.sweep("toy", out="swept")
    result = lab_command("check", "swept")
    assert result.exit_code == 1 and "ours: 0.6; expected 0.5" in result.output

    lab.sweep("toy", {"score": [0.9]}, out="grid")
    result = lab_command("check", "grid")
    assert result.exit_code == 2 and "grid is a sweep" in result.output


@pytest.mark.slow
def test_other_data_puts_the_readings_out_of_date(lab_command):
    lab_command("init", "moods", "--paper", "mood")
    lab.sweep("moods", out="swept")
    lab_command("reference", "swept")
    assert not lab.run("moods").notes
    reviews = Path("moods/mood_reviews.txt")
    reviews.write_text(
        reviews.read_text("utf-8").replace("周到", "不错"), "utf-8"
    )  # another reading's word
    assert readings.STALE in lab.run("moods").notes
    assert "has changed since swept was swept" in lab_command("reference", "swept").output


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        (["holds", "reversed", "not supported"], "mixed (holds here)"),
        (["holds", "holds", "reversed"], "holds"),
        (["holds", "not supported", "not supported"], "holds"),
        (["not reached", "reached", "reached"], "mixed (not reached here)"),
    ],
)
def test_a_verdict_is_mixed_if_its_opposite_is_as_common(verdicts, expected):
    table = pd.DataFrame({"rule": list("abc"), "ours": [1, 2, 3], "verdict": verdicts})
    table = table.assign(claim="it helps", low=0, high=4)
    assert survival(table, {"rule": "a"})["verdict"].tolist() == [expected]


@pytest.mark.slow
def test_a_mixed_verdict_reaches_a_run_and_does_not_feed_back(lab_command, write_notebook):
    write_notebook()
    declare('[readings.score]\nvalues = [0.9, 0.5]\nwhy = "Lost."\n')
    plain = lab.run("toy", out="before")
    assert lab_command("reference", "before").exit_code == 0
    lab.sweep("toy", out="readings")
    assert lab_command("reference", "readings").exit_code == 0
    assert plain.table("claims")["verdict"][0] == "reached"
    assert lab.run("toy").table("claims")["verdict"][0] == "mixed (reached here)"
    assert lab_command("check").exit_code == 0
    assert lab.sweep("toy", out="again")["verdict"].tolist() == ["reached", "not reached"]


@pytest.mark.slow
def test_a_reading_that_needs_a_missing_package_is_left_out(lab_command, write_notebook, caplog):
    write_notebook()
    declare('[readings.score]\nvalues = [0.9, 0.5, 0.7]\nwhy = "Lost."\n')
    declare('imports = { "0.5" = "no_such_package", "0.7" = "pandas" }\n')
    result = lab_command("sweep", "toy", "--out", "readings")
    assert (
        "score = 0.5 is left out: no_such_package is not installed" in caplog.text + result.output
    )
    assert pd.read_csv("readings/sweep.csv")["score"].tolist() == [0.9, 0.7]
    assert lab_command("reference", "readings").exit_code == 2


@pytest.mark.slow
def test_a_check_is_shown_under_its_claim_and_is_not_counted(lab_command, write_notebook):
    write_notebook()
    declare('[[claims.checks]]\ntext = "and even 0.99"\npaper = 0.99\n')
    result = lab_command("run", "toy")
    assert "reached       It scores 0.8 (score: 0.900)" in result.output
    claims = read_run(Path("results/latest/toy")).table("claims")
    assert claims[["claim", "role"]].values.tolist() == [
        ["It scores 0.8", "main"],
        ["It scores 0.8 (and even 0.99)", "check"],
    ]
    report = Path("results/latest/report.html").read_text("utf-8")
    assert "(1 in all): 1 confirmed." in report and "It scores 0.8†" in report
    assert "… and even 0.99" in report


def test_a_check_with_its_own_target_does_not_inherit_the_claims(lab_command, write_notebook):
    write_notebook()
    declare('[[claims.checks]]\ntext = "lower"\nbar = 0.1\n')
    assert "paper" not in find_notebook("toy").about["claims"][1]
    declare('[[claims.checks]]\ntext = "the same"\n')
    with pytest.raises(lab.LabError, match="something that differs"):
        find_notebook("toy")
