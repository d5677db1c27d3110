"""A tiny BERT with random weights stands in for a pretrained one, but for the last test."""

import json
import pickle
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from http.server import SimpleHTTPRequestHandler
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import lab
from lab import paths
from lab.jobs.model_files import read_model, write_model
from lab.methods.learners import Encoder, TextClassifier
from lab.text import pretrained
from lab.text.encoding import TextEmbedder

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not find_spec("transformers"), reason="needs make encoder"),
]
NEWS = lab.load("thucnews-fulltext", sample=True)[["title", "label"]]
FEW = NEWS.groupby("label").head(4)
COMMIT = "c0ffee" * 6 + "abcd"


def saved_bert(folder, seed):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = sorted({*"".join(NEWS["title"]).lower(), *"nba", "##b", "##a"})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    torch.manual_seed(seed)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    numbers = {token: number for number, token in enumerate(vocabulary)}
    BertTokenizer(vocab=numbers, do_lower_case=False).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return saved_bert(tmp_path_factory.mktemp("bert"), 0)


@pytest.fixture
def bert(original, tmp_path):
    return shutil.copytree(original, tmp_path / "bert")


@pytest.fixture
def hub(tmp_path, monkeypatch, serve):
    """An empty local cache, and a hub on loopback that has nothing and notes what it is asked."""
    from huggingface_hub import constants

    asked = []

    class Noting(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            asked.append(self.path)

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "ENDPOINT", serve(tmp_path, Noting))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    return asked


def test_a_vector_is_the_mean_of_the_last_states_whatever_its_batch(bert):
    from transformers import AutoModel, AutoTokenizer

    texts = ["球队", "银行下调贷款利率，基金全线上涨", "球队夺冠"]
    tokenizer, network = AutoTokenizer.from_pretrained(bert), AutoModel.from_pretrained(bert)
    alone = [network(**tokenizer(t, return_tensors="pt"))[0][0].mean(0).tolist() for t in texts]
    np.testing.assert_allclose(Encoder(bert).fit_transform(texts), alone, atol=1e-5)


def test_capitals_width_and_script_make_no_difference(bert):
    vectors = Encoder(bert).fit_transform(["nba球队", "NBA球队", "ＮＢＡ球隊", "球队"])
    np.testing.assert_allclose(vectors[:3], vectors[[0, 0, 0]], atol=1e-5)
    assert not np.allclose(vectors[0], vectors[3], atol=1e-3)


def test_vectors_are_kept_by_the_encoders_files_and_the_text(bert, tmp_path, monkeypatch):
    first = Encoder(bert).fit_transform(["球队", "银行"])
    other = Encoder(saved_bert(tmp_path / "other", 1)).fit_transform(["球队", "银行"])
    assert not np.allclose(first, other)
    monkeypatch.setattr(TextEmbedder, "_encode", None)
    moved = Encoder(bert.rename(tmp_path / "moved")).fit([])
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(moved)).transform(["银行", "球队"]), first[::-1]
    )
    for path in paths.vector_folder().iterdir():
        assert "球队".encode() not in path.read_bytes()
        with closing(sqlite3.connect(path)) as cache:
            assert cache.execute("SELECT COUNT(*) FROM vectors").fetchone() == (2,)


def test_a_damaged_cache_is_named(bert):
    Encoder(bert).fit_transform(["球队"])
    (path,) = paths.vector_folder().iterdir()
    path.write_bytes(b"x" * 5000)
    with pytest.raises(lab.LabError, match=f"{path.name}.*Delete it"):
        Encoder(bert).fit_transform(["球队"])


def test_a_useless_encoder_is_blended_away(bert, monkeypatch):
    noise = np.random.default_rng(0)
    monkeypatch.setattr(
        TextEmbedder, "_encode", lambda _, texts: noise.normal(size=(len(texts), 64))
    )
    methods = {"without": TextClassifier(), "with": TextClassifier(encoder=bert)}
    without, with_it = lab.compare(methods, NEWS, cv=2).table()["accuracy"]
    assert with_it > without - 0.04


def test_it_is_a_transformer_for_compare_and_ablate(bert, tmp_path):
    method = make_pipeline(Encoder(bert), LogisticRegression())
    names = {"first": bert, "second": saved_bert(tmp_path / "other", 1)}
    result = lab.ablate(method, FEW, {"name": names}, design="grid", cv=2)
    assert result.table()["name"].tolist() == ["first", "second"]
    assert result.predictions.groupby("method")["predicted"].agg(tuple).nunique() == 2


def test_a_model_finds_its_encoder_or_says_how(bert, lab_command):
    FEW.to_csv("few.csv", index=False)
    model, _ = lab.train("few.csv", "model", encoder=bert, folds=0)
    expected = lab.classify(model, FEW)
    pd.testing.assert_frame_equal(lab.classify("model", FEW, jobs=2), expected)

    bert.rename("moved")
    result = lab_command("classify", "model", "few.csv", "-o", "out.csv")
    assert (result.exit_code, "--encoder" in result.output) == (2, True)
    pd.testing.assert_frame_equal(lab.classify("model", FEW, encoder="moved"), expected)
    with pytest.raises(lab.LabError, match="not those that the model learnt with"):
        lab.classify("model", FEW, encoder=saved_bert(Path("other"), 1))


def test_rows_without_text_keep_their_place_and_reason(bert):
    model, _ = lab.train(FEW, encoder=bert, folds=0)
    rows = pd.DataFrame(
        {"id": list("abcd"), "title": ["球队", "", "?!", ""], "html": ["", "", "", "<h1>银行</h1>"]}
    )
    found = lab.classify(model, rows)
    assert found["id"].tolist() == list("abcd")
    assert (
        found["label"].notna().tolist()
        == (found["error"] == "").tolist()
        == [True, False, False, True]
    )


def test_the_file_has_the_revision_and_only_a_named_encoder_is_fetched(bert, hub, tmp_path):
    repository = tmp_path / "hub/models--someone--tiny"
    shutil.copytree(bert, repository / "snapshots" / COMMIT)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(COMMIT)
    lab.train(FEW, tmp_path / "model", encoder="someone/tiny", folds=0)
    recorded = read_model(tmp_path / "model")["encoder"]
    assert (recorded["name"], recorded["revision"]) == ("someone/tiny", COMMIT)
    assert len(lab.classify(tmp_path / "model", FEW)) == len(FEW)

    shutil.rmtree(repository)
    with pytest.raises(lab.LabError, match="not on this machine"):
        lab.classify(tmp_path / "model", FEW)
    assert hub == []
    with pytest.raises(lab.LabError, match="HF_ENDPOINT"):
        lab.classify(tmp_path / "model", FEW, encoder="someone/tiny")
    assert any(COMMIT in path for path in hub)


def test_an_encoders_own_code_is_never_run(bert, tmp_path):
    (bert / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((bert / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}
    (bert / "config.json").write_text(json.dumps(config))
    with pytest.raises(lab.LabError, match="cannot be used as an encoder"):
        lab.train(FEW, encoder=bert, folds=0)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("lost", "message"),
    [("model.safetensors", "needs config.json"), ("tokenizer.json", "cannot be used")],
)
def test_half_a_folder_is_refused(bert, lost, message):
    (bert / lost).unlink()
    with pytest.raises(lab.LabError, match=message):
        lab.train(FEW, encoder=bert, folds=0)


def test_without_the_extra_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    with pytest.raises(lab.LabError, match=r"pip install .*\[encoder\]"):
        lab.train(FEW, encoder="any")


def test_without_a_name_pytorch_is_not_loaded():
    code = "import lab, sys; news = lab.load('thucnews-titles', sample=True)[::5]; "
    code += "lab.classify(lab.train(news, folds=0)[0], news); "
    code += "assert not {'torch', 'transformers', 'huggingface_hub'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_experiment_gains_a_curve_and_still_passes_the_check(bert, lab_command):
    words = ["our_classifier", "--data", "sample", "-p", "encoder", bert, "--out", "out"]
    assert lab_command("run", *words).exit_code == 0
    curve = pd.read_csv("out/our_classifier/encoder_articles.csv")
    assert curve["method"][:4].tolist() == ["encoder", "paper", "ours", "ours with encoder"]
    assert lab_command("check", "out").exit_code == 0


def test_the_real_encoder_labels_titles_that_share_no_character_with_its_training():
    name = "google-bert/bert-base-chinese"
    try:
        pretrained.locate(name, download=False)
    except lab.LabError:
        pytest.skip("needs make encoder")
    titles = [
        "主队连进两球赢得比赛",
        "球队夺得联赛冠军",
        "教练称赞门将表现",
        "银行下调贷款利率",
        "股票基金全线上涨",
        "保险公司年报亏损",
    ]
    labelled = pd.DataFrame({"title": titles, "label": ["体育"] * 3 + ["财经"] * 3})
    new = pd.DataFrame({"title": ["奥运游泳选手破纪录", "人民币汇价走低"]})
    assert not set("".join(titles)) & set("".join(new["title"]))
    found = lab.classify(lab.train(labelled, encoder=name, folds=0)[0], new)
    assert found["label"].tolist() == ["体育", "财经"]


def test_one_commit_is_one_encoder_whichever_of_its_files_the_cache_holds(bert, hub, tmp_path):
    snapshot = shutil.copytree(bert, tmp_path / "hub/models--someone--tiny/snapshots" / COMMIT)
    model, _ = lab.train(FEW, tmp_path / "model", encoder=f"someone/tiny@{COMMIT}", folds=0)
    (snapshot / "special_tokens_map.json").write_text("{}")  # as another program may have fetched
    pd.testing.assert_frame_equal(lab.classify(tmp_path / "model", FEW), lab.classify(model, FEW))


def with_pooling(folder, settings):
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps(settings))


@pytest.mark.parametrize(
    ("settings", "pool"),
    [
        (
            {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False},
            lambda states: states[0],
        ),
        ({"pooling_mode": "lasttoken"}, lambda states: states[-1]),
        ({"pooling_mode_max_tokens": True}, lambda states: states.amax(0)),
    ],
)
def test_a_models_own_pooling_is_followed(bert, settings, pool):
    from transformers import AutoModel, AutoTokenizer

    texts = ["球队", "银行下调贷款利率"]
    Encoder(bert).fit_transform(texts)  # the means, which must not come back from the cache
    with_pooling(bert, settings)
    tokenizer, network = AutoTokenizer.from_pretrained(bert), AutoModel.from_pretrained(bert)
    alone = [pool(network(**tokenizer(t, return_tensors="pt"))[0][0]).tolist() for t in texts]
    np.testing.assert_allclose(Encoder(bert).fit_transform(texts), alone, atol=1e-5)


def test_a_model_keeps_the_pooling_that_it_learnt_with(bert, tmp_path):
    model, _ = lab.train(FEW, encoder=bert, folds=0)
    as_released = {
        key: getattr(model.encoder.source, key) for key in ("name", "revision", "digest")
    }
    write_model(vars(model) | {"encoder": as_released}, tmp_path / "model")
    with_pooling(bert, {"pooling_mode": "cls"})
    pd.testing.assert_frame_equal(lab.classify(tmp_path / "model", FEW), lab.classify(model, FEW))


def test_a_gpu_that_fails_is_left_for_the_cpu(bert, monkeypatch, caplog, tmp_path):
    import torch

    expected = Encoder(bert).fit_transform(["球队"])
    monkeypatch.setenv("LAB_VECTORS", str(tmp_path / "other"))
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: "cuda:99")
    np.testing.assert_array_equal(Encoder(bert).fit_transform(["球队"]), expected)
    assert "runs on the CPU" in caplog.text


def test_a_silent_hub_is_given_up(hub, monkeypatch):
    from huggingface_hub import constants

    monkeypatch.setattr(pretrained, "TIMEOUT", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(lab.LabError, match=r"Timeout.*HF_ENDPOINT"):
            pretrained.fetch("someone/tiny")


def test_with_a_mirror_no_file_comes_by_xet(hub, monkeypatch):
    from huggingface_hub import constants
    from huggingface_hub.utils._runtime import is_xet_available

    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setenv("HF_ENDPOINT", constants.ENDPOINT)
    with pretrained._reaching_the_hub():
        assert not is_xet_available()
    assert not constants.HF_HUB_DISABLE_XET
