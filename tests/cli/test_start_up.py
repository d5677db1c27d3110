"""A command imports only what it needs."""

import subprocess
import sys

import pytest

import lab
from lab import paths

PAGE = paths.SAMPLE / "sites/teashop/index.html"
HEAVY = {
    "numpy",
    "pandas",
    "scipy",
    "sklearn",
    "numba",
    "matplotlib",
    "IPython",
    "papermill",
    "jieba",
    "scrapy",
    "dask",
}


@pytest.mark.parametrize(
    ("words", "needed"),
    [
        (["--help"], set()),
        (["list"], set()),
        (["data", "list"], set()),
        (["extract", PAGE, "-o", "out.csv"], {"numpy"}),
        (["profiles", PAGE, "-o", "out.csv"], set()),
        (["classify", "model", PAGE, "-o", "out.csv"], {"numpy"}),
        (["tree", PAGE, "-o", "out.csv"], {"numpy", "pandas"}),
    ],
)
def test_heavy_imports(lab_command, words, needed):
    lab.train(lab.load("thucnews-titles", sample=True)[:60], "model", folds=0)
    command = [sys.executable, "-X", "importtime", "-m", "lab", *words]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert {line.rpartition("|")[2].strip() for line in log.splitlines()} & HEAVY == needed


def test_comparing_two_functions_on_a_plain_table_loads_only_the_core():
    code = """
import sys, pandas as pd, lab
table = pd.DataFrame({"title": list("abcdefgh"), "label": [0, 1] * 4})
print(lab.compare({"a": lambda _, test: [0] * len(test), "b": lambda _, test: [1] * len(test)}, table))
print(lab.compare({"a": lambda row: 0, "b": lambda row: 1}, table, gold="label", metric=lambda t, a: t == a))
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    outer = ("lab.methods", "lab.papers", "lab.jobs", "lab.tasks", "lab.loaders", "lab.pages")
    assert "lab.evaluate.contract" in loaded and not [m for m in loaded if m.startswith(outer)]


def test_every_public_name_resolves():
    assert all(getattr(lab, name).__doc__ for name in lab.__all__)


def test_compiled_loops_run_without_a_cache_to_write_to():
    """Numba finds no place for the cache of code that has no file, as on a read-only disk."""
    from lab.text.compiled import compiled

    assert compiled(eval("lambda x: x + 1"))(1) == 2
