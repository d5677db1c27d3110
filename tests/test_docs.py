"""The docs' examples run, and what the docs name exists."""

import re
import shlex
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(
        r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if re.search("```(python|console)", p.read_text("utf-8"))],
    ids=lambda p: p.name,
)
def test_examples_run(page, lab_command):
    scope = {}
    for language, name, text in blocks(page):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, scope)
        elif language == "console":
            for line in text.splitlines():
                result = lab_command(*shlex.split(line)[2:])
                assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "results/reference/README.md"], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_map_of_the_papers_names_real_functions_and_tests():
    tests = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/*.py"))
    rows = [
        line
        for line in (ROOT / "docs/papers.md").read_text("utf-8").splitlines()
        if line.startswith("|")
    ]
    for name in re.findall("`([^`]+)`", "".join(rows)):
        assert (
            f"def {name}(" in tests
            if name.startswith("test_")
            else resolve_name(f"lab.methods.{name}")
        )


def test_the_readmes_count_of_claims_is_the_references():
    claims = pd.concat(map(pd.read_csv, ROOT.glob("results/reference/real/*/claims.csv"))).query(
        "source != 'ours'"
    )
    always = claims["survives"].str.fullmatch(r"(\d+) of \1")
    stands, missed = (
        claims["verdict"].isin(["holds", "reached"]),
        (claims["verdict"] == "not reached") & always,
    )
    unshown = claims["verdict"].isin(["not supported", "inconclusive"])
    counts = [len(claims), *(rows.sum() for rows in (stands, stands & always, missed, unshown))]
    for name in ("README.md", "README.zh.md"):
        lead = next(part for part in (ROOT / name).read_text("utf-8").split("\n\n") if "**" in part)
        assert list(map(int, re.findall(r"\d+", lead))) == counts
