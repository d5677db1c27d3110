"""The docs' examples print what the docs say, and what the docs name exists."""

import doctest
import logging
import re
import runpy
import shlex
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    *sorted(ROOT.glob("README*.md")),
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("docs/*.md")),
]


def blocks(page):
    return re.findall(
        r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


AS_SHOWN = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE  # "..." stands for anything


@pytest.fixture(autouse=True)
def no_progress_bars(monkeypatch):
    """One appears only on a slow machine, and would count as output."""
    monkeypatch.setattr("lab.progress.unattended", lambda: True)


def assert_as_shown(printed, shown):
    assert doctest.OutputChecker().check_output(shown, printed, AS_SHOWN), printed


def pages_with_examples():
    for page in PAGES:
        text = page.read_text("utf-8")
        if re.search("```(python|console)", text):
            starts_a_kernel = "$ lab run" in text
            yield pytest.param(page, id=page.name, marks=[pytest.mark.slow] * starts_a_kernel)


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_examples_print_what_is_shown(page, lab_command, capsys, monkeypatch):
    """A command's output stands below it, and Python's in a block of `text` after the code."""
    monkeypatch.setattr(logging.getLogger("lab"), "propagate", False)  # notes go to the terminal
    scope, found = {}, blocks(page)
    for (language, name, text), following in zip(found, [*found[1:], ("", "", "")], strict=True):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, scope)
            shown = following[2] if following[:2] == ("text", "") else ""
            assert_as_shown(capsys.readouterr().out, shown)
        elif language == "console":
            for example in text.split("$ lab ")[1:]:
                command, _, shown = example.partition("\n")
                result = lab_command(*shlex.split(command))
                assert result.exit_code == 0, result.output
                assert shown.strip(". \n"), f"lab {command} shows nothing of its output"
                assert_as_shown(result.output, shown.replace("...\n", "..."))


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "results/reference/README.md"], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


def anchors_in(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_page_of_functions_is_what_the_docstrings_say():
    script = runpy.run_path(str(ROOT / "scripts/build_function_docs.py"))
    assert script["page"]() == script["PAGE"].read_text("utf-8"), "Run: make docs"


def test_the_readme_links_to_every_page_of_the_manual():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text("utf-8")))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_map_of_the_papers_names_real_functions_and_tests():
    tests = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/**/*.py"))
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
    tables = map(pd.read_csv, ROOT.glob("results/reference/real/*/claims.csv"))
    claims = pd.concat([table for table in tables if len(table)]).query("role == 'main'")
    verdicts = claims["verdict"]
    stands = verdicts.isin(["holds", "reached"])
    always = claims["survives"].fillna("").str.fullmatch(r"(\d+) of \1")
    undecided = verdicts.isin(["not supported", "inconclusive", "untested"])
    groups = [
        stands & always,
        stands & ~always,
        verdicts == "mixed (reached here)",
        verdicts == "not reached",
    ]
    counts = [len(claims), *(rows.sum() for rows in [*groups, undecided])]
    for name in ("README.md", "README.zh.md"):
        lead = next(part for part in (ROOT / name).read_text("utf-8").split("\n\n") if "**" in part)
        assert list(map(int, re.findall(r"\d+", lead))) == counts


def test_the_readmes_scores_are_the_references():
    """The row on bodies is from `docs/benchmarks.md`, as only a benchmark runs those peers."""
    tables = {
        "our_trees/parents_by_half": ("half == 'held out'", "parent_accuracy"),
        "our_classifier/dev_to_test": ("low > 0", "accuracy"),
        "our_profiles/staff": ("half == 'held out' and fields == 'six'", "f1"),
        "our_topics/detection_held_out": ("set == 'Weibo' and ~method.str.contains('our v')", "f1"),
    }
    expected = []
    for name, (rows, column) in tables.items():
        table = pd.read_csv(ROOT / f"results/reference/real/{name}.csv").query(rows)
        scores = table.set_index("method")[column]
        expected.append((f"{scores['ours']:.2f}", f"{scores.drop('ours').max():.2f}"))
    readme = (ROOT / "README.md").read_text("utf-8")
    assert re.findall(r"\| (0\.\d\d) \| (0\.\d\d),", readme)[1:] == expected
