"""A benchmark gives the report's figure, and everything after the score works for its task."""

import json
from functools import partial

import pandas as pd
import pytest

import lab
from lab import paths
from lab.evaluate.items.base import items_of
from lab.methods import extraction, hierarchy, learners, profiles, ranking, topics
from lab.workbench.notebooks import notebooks

pytestmark = pytest.mark.slow

# Where the report has each benchmark's figure, and another method for its task.
BENCHMARKS = {
    ("site_hierarchy", "parents"): (
        "stopping",
        "method == 'paper, repaired'",
        hierarchy.url_prefix,
    ),
    ("title_classification", "classes"): (
        "accuracy",
        "method == 'paper'",
        learners.character_svm(),
    ),
    ("title_classification", "bodies"): (
        "paragraphs",
        "set == 'Sina' and method == 'paper'",
        extraction.all_text,
    ),
    ("keyword_weights", "classes"): (
        "overall",
        "set == 'Sina' and method == 'paper'",
        learners.word_svm(),
    ),
    ("expert_profiles", "fields"): (
        "measures",
        "paper == 0.9234 and pages == 'all'",
        partial(profiles.paper_profile, limit=2),
    ),
    ("forum_topics", "detection"): (
        "comments",
        "method == 'with comments'",
        topics.paper_detector(0.3),
    ),
    ("forum_topics", "ranking"): (
        "ranking",
        "contest == 'forum' and method == 'learnt weights'",
        ranking.TopicRanker({"latest": 1}),
    ),
    ("link_analysis", "search"): ("precision", "method == 'HITS'", lambda query: query.similarity),
}
each_benchmark = pytest.mark.parametrize(("name", "part"), BENCHMARKS)


def test_every_benchmark_is_tested():
    declared = {
        (name, part) for name, one in notebooks().items() for part in one.about["benchmarks"]
    }
    assert declared == set(BENCHMARKS) and {name for name, _ in declared} == set(notebooks())


@each_benchmark
@pytest.mark.parametrize("data", ["sample", "real"])
def test_the_baseline_scores_what_the_report_says(name, part, data, request):
    if data == "real":
        request.getfixturevalue("mirror")
    table, row, _ = BENCHMARKS[name, part]
    reported = lab.Run.load(paths.REFERENCE / data / name).table(table).query(row)
    score = list(reported).index("low") - 1
    benchmark = lab.benchmark(name, data == "sample", part=part)
    ours = lab.compare({"paper": benchmark.baseline}, benchmark.task).table()
    assert ours.iloc[0, 1:4].tolist() == pytest.approx(
        reported.iloc[0, score : score + 3].tolist(), abs=1e-6
    )


@each_benchmark
def test_items_agree_with_the_table_and_survive_a_trip_through_files(name, part, tmp_path):
    benchmark = lab.benchmark(name, sample=True, part=part)
    methods = {"paper": benchmark.baseline, "other": BENCHMARKS[name, part][2]}
    result = lab.compare(methods, benchmark.task)
    row = result.table().iloc[1]
    assert (len(result.wins()), len(result.losses())) == (row["wins"], row["losses"])
    errors = pd.concat([result.errors(method) for method in methods])
    assert len(errors) and errors["input"].notna().all() and errors["error"].all()
    assert '"cards": [{' in result.browse().page

    files = lab.export_items(benchmark.task, tmp_path / "items")
    tests = [
        json.loads(line)
        for file in files
        if file.stem == "test"
        for line in file.read_bytes().splitlines()
    ]
    assert not {"label", "parent", "name", "outcome"} & set(tests[0])
    answers = answers_of(result, benchmark.task, tests)
    assert set(answers["id"]) <= {test["id"] for test in tests}
    answers.to_json(tmp_path / "answers.jsonl", orient="records", lines=True)
    again = lab.compare(
        {"other": methods["other"], "file": tmp_path / "answers.jsonl"}, benchmark.task
    )
    assert again.table().iloc[1][["wins", "losses"]].tolist() == [0, 0]


def answers_of(result, task, tests):
    """The method "other", as another machine would send its answers."""
    rows = result.of("other")
    if result.task == "Ranking":
        return pd.DataFrame(tests).assign(answer=lambda cases: cases["latest"])[["id", "answer"]]
    if result.task == "Profiles":
        return rows.pivot(index="id", columns="field", values="predicted").reset_index()
    answers = rows["predicted"].str.split() if result.task == "Search" else rows["predicted"]
    return pd.DataFrame(
        {"id": items_of(task).ids()[rows["data_row"]].to_numpy(), "answer": answers}
    )


def test_a_benchmark_takes_the_experiments_parameters():
    benchmark = lab.benchmark("title_classification", sample=True, parameters={"test_size": 40})
    assert len(benchmark.task.parts()[1]) == 40
    with pytest.raises(lab.LabError, match="Did you mean 'test_size'"):
        lab.benchmark("title_classification", sample=True, parameters={"testsize": 40})
    with pytest.raises(lab.LabError, match=r"pass its \.task"):
        lab.compare({"paper": benchmark.baseline}, benchmark)
    with pytest.raises(lab.LabError, match="lab data fetch"):
        lab.benchmark("title_classification")
