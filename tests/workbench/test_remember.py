"""`lab.remember` asks once for each answer, and again whenever the question has changed."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

import lab

ROWS = pd.DataFrame({"text": [f"第{number}条" for number in range(100)], "gold": "好"})


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def defined(source):
    """Run source as a notebook's cell would be, and give its variables."""
    scope = {"__name__": "__main__"}
    exec(source, scope)
    return scope


def test_a_failure_loses_no_answer_and_more_seeds_cost_nothing():
    calls = []

    def ask(row):
        calls.append(row["text"])
        if len(calls) == 95:
            raise OSError("HTTP 500")
        return "好"

    with pytest.raises(OSError, match="500"):
        lab.compare({"model": lab.remember(ask, "a.jsonl")}, ROWS, metric=accuracy_score)
    result = lab.compare(
        {"model": lab.remember(ask, "a.jsonl")}, ROWS, metric=accuracy_score, seeds=3
    )
    assert len(calls) == 101 and result.table()["accuracy_score"][0] == 1
    assert "第3条" not in Path("a.jsonl").read_text("utf-8")


CHANGES = {
    "code": ("def ask(text): return 'old' + text", "def ask(text): return 'new' + text"),
    "global": ("P = 'old'\ndef ask(text): return P + text", "P = 'new'"),
    "helper": ("def p(): return 'old'\ndef ask(text): return p() + text", "def p(): return 'new'"),
    "default": ("def ask(text, p='old'): return p + text", "ask.__defaults__ = ('new',)"),
    "beside a counter": ("S = {'p': 'old', 'n': 0}\ndef ask(text):\n S['n'] += 1\n return S['p'] + text", "S['p'] = 'new'"),
    "start of a chat": ("M = ['old']\ndef ask(text):\n M.append(text)\n return M[0] + text", "M[0] = 'new'"),
    "added example": ("E = ['old']\ndef ask(text): return E[-1] + text", "E.append('new')"),
    "attribute": ("class B:\n def __call__(self, text): return self.p + text\nask = B()\nask.p = 'old'", "ask.p = 'new'"),
    "class constant": ("class B:\n p = 'old'\n def go(self, text): return self.p + text\nask = B().go", "B.p = 'new'"),
    "file": ("from pathlib import Path\nPath('p.txt').write_text('old')\ndef ask(text): return Path('p.txt').read_text() + text", "Path('p.txt').write_text('new')"),
    "file in a folder": ("from pathlib import Path\nD = Path('d')\nD.mkdir()\n(D / 'p').write_text('old')\ndef ask(text): return (D / 'p').read_text() + text", "(D / 'p').write_text('new')"),
    "name like a secret": ("SECRETARY = 'old'\ndef ask(text): return SECRETARY + text", "SECRETARY = 'new'"),
    "function's attribute": ("def ask(text): return ask.p + text\nask.p = 'old'", "ask.p = 'new'"),
    "template": ("from string import Template\nT = Template('old$t')\ndef ask(text): return T.substitute(t=text)", "T = Template('new$t')"),
    "table": ("import pandas as pd\nD = pd.DataFrame({'p': ['old']})\ndef ask(text): return D['p'][0] + text", "D.loc[0, 'p'] = 'new'"),
    "environment": ("import os\nos.environ['LAB_TEST_MODEL'] = 'old'\ndef ask(text): return os.environ['LAB_TEST_MODEL'] + text", "os.environ['LAB_TEST_MODEL'] = 'new'"),
    "decorated": ("import tenacity\nP = 'old'\n@tenacity.retry\ndef ask(text): return P + text", "P = 'new'"),
}  # fmt: skip


@pytest.mark.parametrize(("source", "change"), CHANGES.values(), ids=CHANGES)
def test_a_changed_function_or_prompt_gets_no_old_answer(source, change, caplog, monkeypatch):
    monkeypatch.setenv("LAB_TEST_MODEL", "")
    scope = defined(source)
    first = scope["ask"]
    remembered = lab.remember(first, "a.jsonl")
    assert [remembered("!"), remembered("?"), remembered("!")] == ["old!", "old?", "old!"]
    assert Path("a.jsonl").read_text().count('"answer"') == 2
    exec(change, scope)
    if scope["ask"] is not first:
        remembered = lab.remember(scope["ask"], "a.jsonl")
    assert remembered("!") == "new!" and "this has changed" in caplog.text


def test_a_changed_module_of_your_own_gets_no_old_answer(tmp_path, monkeypatch):
    (tmp_path / "my_prompts.py").write_text("P = 'old'")
    monkeypatch.syspath_prepend(tmp_path)
    remembered = lab.remember(
        defined("def ask(text):\n import my_prompts\n return my_prompts.P")["ask"], "a.jsonl"
    )
    assert remembered("") == "old"
    sys.modules["my_prompts"].P = "new"
    assert remembered("") == "new"
    del sys.modules["my_prompts"]


def test_bound_arguments_count_and_a_change_can_be_undone(capsys):
    def ask(text, prompt):
        print(prompt, end="")
        return prompt + text

    for prompt in "abab":
        assert lab.remember(partial(ask, prompt=prompt), "a.jsonl")("!") == prompt + "!"
    assert capsys.readouterr().out == "ab"


def test_a_version_overrules_the_code():
    assert lab.remember(lambda text: 1, "a.jsonl", version="1")("") == 1
    assert lab.remember(lambda text: 2, "a.jsonl", version="1")("") == 1
    assert lab.remember(lambda text: 2, "a.jsonl", version="2")("") == 2


def test_pages_are_told_apart_by_their_markup_and_none_is_an_answer(capsys):
    remembered = lab.remember(lambda page: print(page.text), "a.jsonl")
    assert [remembered(lab.Page(text)) for text in "甲乙甲"] == [None] * 3
    assert capsys.readouterr().out == "甲\n乙\n"


SCRIPT = """
import lab, pandas as pd, requests, sys
from sklearn.metrics import accuracy_score
session, API_KEY, WORDS, asked = requests.Session(), sys.argv[1], {"好", "棒", "赞"}, 0
def ask(row):
    global asked
    asked += 1
    with open("calls.txt", "a") as calls:
        calls.write("x")
    return int(bool(session and API_KEY and row["text"] in WORDS and row["text"] in {"好", "棒", "妙"}))
rows = pd.DataFrame({"text": list("好差棒"), "gold": [1, 0, 1]})
result = lab.compare({"m": lab.remember(ask, "a.jsonl")}, rows, metric=accuracy_score, seeds=2, jobs=2)
assert result.table()["accuracy_score"][0] == 1
"""


@pytest.mark.slow
def test_other_processes_and_workers_share_the_answers():
    Path("calls.txt").touch()
    Path("script.py").write_text(SCRIPT, "utf-8")
    for key in ("first key", "second key"):
        subprocess.run([sys.executable, "script.py", key], check=True)
    assert Path("calls.txt").read_text() == "xxx"
    assert not list(Path().glob(".*.lock"))


def test_threads_ask_once_for_each_item():
    calls = []
    remembered = lab.remember(lambda number: calls.append(number) or number, "a.jsonl")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(remembered, [0, 0, 1, 1, 2, 2] * 3)) == [0, 0, 1, 1, 2, 2] * 3
    assert sorted(calls) == [0, 1, 2]


def test_a_line_that_a_crash_cut_short_costs_one_answer(capsys):
    def ask(text):
        print(text, end="")
        return text

    list(map(lab.remember(ask, "a.jsonl"), "甲乙"))
    Path("a.jsonl").write_bytes(Path("a.jsonl").read_bytes()[:-5])
    for _ in range(2):
        assert list(map(lab.remember(ask, "a.jsonl"), "甲乙")) == ["甲", "乙"]
    assert capsys.readouterr().out == "甲乙乙"


def test_it_writes_into_no_other_file_and_keeps_no_answer_that_json_would_change():
    Path("mine.jsonl").write_text('{"id": 1, "answer": "x"}\n')
    with pytest.raises(lab.LabError, match=r"not a file that lab\.remember wrote"):
        lab.remember(len, "mine.jsonl")
    with pytest.raises(lab.LabError, match="cannot keep a dict"):
        lab.remember(lambda text: {1: text}, "a.jsonl")("x")
