"""The recipes for outside baselines run as the manual prints them."""

import json
import os
import re
from pathlib import Path

import pytest
import requests

import lab
from lab.tasks.extraction import bigram_scores
from support.servers import QuietHandler

pytestmark = pytest.mark.slow

MANUAL = (Path(__file__).parents[1] / "docs/baselines.md").read_text("utf-8")
ENCODER = "google-bert/bert-base-chinese"  # which `make encoder` downloads


def run_recipe(heading, replacements=()):
    opening, *recipes = MANUAL.split("\n## Recipes")[1].split("\n### ")
    (recipe,) = [text for text in recipes if text.startswith(heading)]
    code = "".join(re.findall(r"```py\n(.*?)```", opening + recipe, re.DOTALL))
    for old, new in replacements:
        assert old in code
        code = code.replace(old, new)
    scope = {"__name__": "__main__"}
    exec(code, scope)
    return scope["result"].table().iloc[1]


def require(package):
    if os.environ.get("CI"):
        __import__(package)
    pytest.importorskip(package, reason="needs make encoder recipes")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_sentence_embeddings_beat_chance():
    require("sentence_transformers")
    model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    assert run_recipe("Sentence embeddings", [(model, ENCODER)])["accuracy"] > 0.5  # of ten classes


def test_a_fine_tuned_model_beats_chance():
    require("sentence_transformers")
    one_layer = ("num_labels=", "num_hidden_layers=1, num_labels=")  # of twelve, to save minutes
    assert run_recipe("A fine-tuned model", [one_layer, ("lr=5e-5", "lr=3e-4")])["accuracy"] > 0.4


def test_trafilatura_scores_as_it_does_on_the_files_themselves():
    require("trafilatura")
    from trafilatura import extract

    pages = lab.benchmark("title_classification", sample=True, part="bodies").task.pages
    scores = [bigram_scores(extract(page.html) or "", page.text).f1 for page in pages.itertuples()]
    assert run_recipe("trafilatura")["f1"] == pytest.approx(sum(scores) / len(scores))


def test_a_language_model_is_asked_once_though_its_server_fails(serve, tmp_path, monkeypatch):
    _, test = lab.benchmark("title_classification", sample=True).task.parts()
    label_of = dict(zip(test["title"], test["label"], strict=True))
    asked = []

    class Model(QuietHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            asked.append((self.path, request["model"], self.headers["Authorization"]))
            label = label_of[request["messages"][0]["content"].split("标题：")[1]]
            reply = {"choices": [{"message": {"role": "assistant", "content": f"{label}。"}}]}
            self.send_response(500 if len(asked) == 95 else 200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    monkeypatch.setenv("OPENAI_BASE_URL", serve(tmp_path, Model) + "/v1")
    monkeypatch.setenv("OPENAI_MODEL", "small")
    monkeypatch.setenv("OPENAI_API_KEY", "not a real key")
    with pytest.raises(requests.HTTPError):
        run_recipe("A language model")
    assert run_recipe("A language model")["accuracy"] == 1
    assert asked == [("/v1/chat/completions", "small", "Bearer not a real key")] * (
        len(label_of) + 1
    )
    assert "real key" not in Path("replies.jsonl").read_text("utf-8")

    run_recipe("A language model", [("只回答", "请只回答")])
    monkeypatch.setenv("OPENAI_MODEL", "large")
    run_recipe("A language model")
    assert len(asked) == 3 * len(label_of) + 1
