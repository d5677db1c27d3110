"""The contract between tasks and methods, as properties that hold for every task."""

from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import accuracy_score

import lab
from lab.evaluate import scorers, statistics
from lab.evaluate.tasks import (
    Answers,
    Classification,
    Clustering,
    Extraction,
    Profiles,
    Ranking,
    Search,
    Trees,
    aligned,
    mean_of,
)
from lab.methods import extraction, hierarchy, profiles


@pytest.fixture(autouse=True, scope="module")
def quick():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scorers, "RESAMPLES", 20)
        patch.setattr(statistics, "RESAMPLES", 50)
        yield


def sample(name):
    return lab.load(name, sample=True)


class OwnTask:
    """A user's task, which hands its method the table's own lists."""

    metrics = {"right": mean_of("right")}  # noqa: RUF012

    def __init__(self, table):
        self.table = table

    def predict(self, method):
        answers = aligned(method(self.table[["words"]]), self.table)["predicted"]
        right = answers == self.table["gold"]
        return self.table.assign(predicted=answers, right=right, unit=self.table.index)


@dataclass(frozen=True)
class Case:
    """A task, a fair method for it, and the options that score it."""

    task: Any
    method: Callable
    metric: Callable | None = None

    def compare(self, methods, **options):
        return lab.compare(methods, self.task, metric=self.metric, **options)


def by_first_character(train, test):
    known = dict(zip(train["title"].str[0], train["label"], strict=True))
    return [known.get(title[0], train["label"].iloc[0]) for title in test["title"]]


@cache
def case(name):
    words = pd.DataFrame({"words": [["a"] * (n % 3 + 1) for n in range(24)]})
    words["gold"] = np.arange(24) % 4 + 1
    sites = sample("sites").query("site in ['teashop', 'college']")
    threads = sample("weibo-hashtag-conv")
    return {
        "Answers": lambda: Case(Answers(words), lambda row: len(row["words"]), accuracy_score),
        "Classification": lambda: Case(
            Classification(sample("thucnews-titles")[::4], folds=2), by_first_character
        ),
        "Clustering": lambda: Case(
            Clustering(threads), lambda rows: [len(r) % 5 for r in rows["replies"]]
        ),
        "Extraction": lambda: Case(
            Extraction(sample("magic-html-benchmark")[:8]), extraction.paragraph_text
        ),
        "own": lambda: Case(OwnTask(words), lambda rows: [len(each) for each in rows["words"]]),
        "Profiles": lambda: Case(Profiles(sample("expert-pages")[:8]), profiles.paper_profile),
        "Ranking": lambda: Case(
            Ranking.of_hot_list(sample("weibo-hotlist-2018")), lambda f: f["current"].tolist()
        ),
        "Search": lambda: Case(Search(sites), lambda query: list(query.links.T @ query.similarity)),
        "Trees": lambda: Case(Trees(sites), hierarchy.breadth_first),
    }[name]()


IN_ONE_CALL = ["Classification", "Clustering", "own", "Ranking", "Search"]
ONE_AT_A_TIME = ["Answers", "Extraction", "Profiles", "Trees"]
every_task = pytest.mark.parametrize("name", IN_ONE_CALL + ONE_AT_A_TIME)


def test_every_shipped_task_is_among_these():
    kinds = (getattr(lab.evaluate.tasks, name) for name in lab.evaluate.tasks.__all__)
    tasks = {kind.__name__ for kind in kinds if hasattr(kind, "predict") and is_dataclass(kind)}
    assert tasks == {*IN_ONE_CALL, *ONE_AT_A_TIME} - {"own"}


@cache
def fair_score(name):
    return case(name).compare({"fair": case(name).method}).table().iloc[0, 1]


def wreck(value):
    """Change all that can be changed of a method's input."""
    if isinstance(value, pd.DataFrame):
        for column in value:
            list(map(wreck, value[column]))
            value.loc[:, column] = value[column].to_numpy()[::-1].copy()
    elif isinstance(value, dict | list):
        list(map(wreck, value.values() if isinstance(value, dict) else value))
        value.clear()
    elif isinstance(value, np.ndarray):
        value[:] = 0
    elif sparse.issparse(value):
        wreck(value.data)
    elif isinstance(value, lab.Page):
        value.dom.body.decompose()
    elif isinstance(value, lab.Site):
        wreck([value.outlinks, value.links, value.outlines, value.ids])
        value.html.clear()
    elif is_dataclass(value):
        wreck(list(vars(value).values()))


@every_task
@pytest.mark.parametrize("reuse", [False, True])
def test_a_method_cannot_spoil_the_next(name, reuse):
    fair, expected = case(name).method, fair_score(name)

    def vandal(*inputs):
        answer = fair(*inputs)
        wreck(list(inputs))
        return answer

    table = case(name).compare({"vandal": vandal, "fair": fair}, reuse=reuse).table()
    assert table.iloc[:, 1].tolist() == [expected, expected] and expected > 0


@every_task
def test_a_method_is_given_no_gold(name):
    def spy(*inputs):
        tested = inputs[-1]
        if isinstance(tested, pd.DataFrame | dict):
            assert not {"gold", "label", "outcome", "heat", "id"} & set(tested)
        if isinstance(tested, lab.Site):
            assert not any(lab.Page(html).dom.css(tested.mask) for html in tested.html.values())
        return case(name).method(*inputs)

    assert case(name).compare({"spy": spy}).table().iloc[0, 1] == fair_score(name)


FORMS = {
    "tuple": lambda answers, rng: tuple(answers),
    "generator": lambda answers, rng: (answer for answer in answers),
    "array": lambda answers, rng: answers.to_numpy(),
    "column": lambda answers, rng: answers.to_numpy().reshape(-1, 1),
    "lists of one": lambda answers, rng: [[answer] for answer in answers],
    "renumbered": lambda answers, rng: answers.reset_index(drop=True),
    "renumbered and shuffled": lambda answers, rng: answers.reset_index(drop=True).sample(
        frac=1, random_state=rng
    ),
    "shuffled": lambda answers, rng: answers.sample(frac=1, random_state=rng),
    "dict": lambda answers, rng: answers.sample(frac=1, random_state=rng).to_dict(),
    "table": lambda answers, rng: answers.sample(frac=1, random_state=rng).to_frame("mine"),
    "table with our names": lambda answers, rng: pd.DataFrame(
        {"predicted": answers, "label": 0, "gold": 0, "unit": 0, "correct": True, "method": ""}
    ),
}


@pytest.mark.parametrize("name", IN_ONE_CALL)
@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=2)
@given(seed=st.integers(0, 99))
def test_the_form_of_the_answers_does_not_change_the_score(name, form, seed):
    def reshaped(*inputs):
        answers = pd.Series(case(name).method(*inputs), getattr(inputs[-1], "index", None))
        return FORMS[form](answers, seed)

    if (name, form) != ("own", "lists of one"):  # to a user's task, a list may be one answer
        assert case(name).compare({"m": reshaped}).table().iloc[0, 1] == fair_score(name)


@pytest.mark.parametrize("name", IN_ONE_CALL)
@settings(max_examples=6)
@given(surplus=st.sampled_from([-3, -1, 1]), form=st.sampled_from([list, np.array, pd.Series]))
def test_too_few_or_too_many_answers_are_refused(name, surplus, form):
    def miscounted(*inputs):
        answers = case(name).method(*inputs)
        return form((answers * 2)[: len(answers) + surplus])

    with pytest.raises(lab.LabError, match=r"'mine' gave [\d,]+ answers for the [\d,]+ items"):
        case(name).compare({"mine": miscounted})


@every_task
@settings(max_examples=8)
@given(
    positions=st.sets(st.integers(0, 7), min_size=1), nothing=st.sampled_from([None, np.nan, pd.NA])
)
def test_a_missing_answer_never_helps_and_is_counted(name, positions, nothing):
    calls = iter(range(10**6))

    def forgetful(*inputs):
        answer = case(name).method(*inputs)
        if name in ONE_AT_A_TIME:
            return nothing if next(calls) in {0, *positions} else answer
        return [nothing if at in positions else each for at, each in enumerate(answer)]

    if name in ("Ranking", "Search"):  # a ranking has no place for an item without a score
        with pytest.raises(lab.LabError, match="'mine' gave no score for the item"):
            case(name).compare({"mine": forgetful})
        return
    result = case(name).compare({"fair": case(name).method, "mine": forgetful})
    items, measure = result.of("mine"), "recall" if name in ("Clustering", "Profiles") else None
    table = result.table(measure)
    assert table["missing_answers"].tolist() == [0, items["missing_answer"].sum()]
    assert table["missing_answers"][1] >= 1 and table["difference"][1] <= 0
    assert result.table(measure, where="missing_answer").iloc[0, 1] in (
        0,
        pytest.approx(np.nan, nan_ok=True),
    )


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 3)
    | st.floats()
    | st.text("a体 ", max_size=2)
    | st.binary(max_size=1),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([0, 1, "name", "text", "label"]), inner, max_size=3)
    ),
    max_leaves=4,
)


@every_task
@settings(max_examples=40)
@given(answer=junk, for_each=st.booleans())
def test_any_answer_is_scored_or_refused_by_name(name, answer, for_each):
    def odd(*inputs):
        if for_each and name in IN_ONE_CALL:
            return [answer] * len(case(name).method(*inputs))
        return answer

    try:
        row = case(name).compare({"odd": odd}).table().iloc[0]
    except lab.LabError as error:
        assert "'odd'" in str(error)
    else:
        assert 0 <= row.iloc[1] <= 1
