"""`help()` is how people learn a notebook library, so docstrings are held to what they say."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path
from types import GenericAlias

import pytest

import lab

SOURCE = Path(lab.__file__).parent
AS_SHOWN = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE  # "..." stands for anything
ANALYSES = [
    "lab.papers.expert_profiles",
    "lab.papers.expert_profiles.examples",
    "lab.papers.forum_topics",
    "lab.papers.forum_topics.ranking_tables",
    "lab.papers.forum_topics.small_forums",
    "lab.papers.keyword_weights",
    "lab.papers.link_analysis",
    "lab.papers.site_hierarchy",
    "lab.papers.site_hierarchy.sections",
    "lab.papers.title_classification",
    "lab.papers.common.few_labels",
]
# No user calls the constructors of these.
NOT_CONSTRUCTED = {"lab.LabError", "lab.Result", "lab.Task", "lab.evaluate.tasks.Task"}
STARTS_A_KERNEL = {"run", "Run", "runs", "diff", "sweep"}


def documented_modules():
    """Those in the first column of the table of public modules."""
    page = (SOURCE.parents[1] / "docs/api.md").read_text("utf-8")
    table = page.split("## Public modules")[1].split("\n## ")[0]
    first_cells = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    return re.findall("`(.*?)`", "".join(first_cells))


def public_objects(module):
    """The functions and classes in `__all__`, or else those that the module defines."""
    own = [
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and getattr(value, "__module__", "") == module.__name__
    ]
    objects = {name: getattr(module, name) for name in getattr(module, "__all__", own)}
    return {
        name: value
        for name, value in objects.items()
        if callable(value) and not isinstance(value, GenericAlias)
    }


PUBLIC = {
    f"{module}.{name}": value
    for module in documented_modules() + ANALYSES
    for name, value in public_objects(import_module(module)).items()
}


def public_cases():
    for name in PUBLIC:
        module, _, last = name.rpartition(".")
        # An analysis runs a part of its experiment.
        slow = module in ANALYSES or last in STARTS_A_KERNEL
        yield pytest.param(name, marks=pytest.mark.slow if slow else ())


def modules_with_examples():
    for path in sorted(SOURCE.rglob("*.py")):
        if ">>> " in path.read_text("utf-8"):
            parts = path.relative_to(SOURCE.parent).with_suffix("").parts
            yield ".".join(parts).removesuffix(".__init__")


def section(docstring, heading):
    found = re.search(rf"^{heading}\n-+\n(.*?)(?=^\w+\n-+\n|\Z)", docstring, re.M | re.S)
    return found[1] if found else ""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A progress bar appears only on a slow machine, and would count as output.
    monkeypatch.setattr("lab.progress.unattended", lambda: True)


@pytest.mark.parametrize("name", [name for name in PUBLIC if name not in NOT_CONSTRUCTED])
def test_a_public_docstring_gives_the_parameters_and_the_result(name):
    value = PUBLIC[name]
    docstring = inspect.cleandoc(value.__doc__ or "")
    signature = inspect.signature(value)
    entries = re.findall(r"^\S[^:\n]*", section(docstring, "Parameters"), re.MULTILINE)
    described = set(re.findall(r"\w+", " ".join(entries)))
    assert set(signature.parameters) == described
    if not inspect.isclass(value) and signature.return_annotation not in (None, "None"):
        assert section(docstring, "Returns") or section(docstring, "Yields")


@pytest.mark.parametrize("name", list(public_cases()))
def test_a_public_example_runs_when_pasted_into_a_notebook(name):
    """It may take `import lab` for granted, and nothing else."""
    docstring = PUBLIC[name].__doc__ or ""
    test = doctest.DocTestParser().get_doctest(docstring, {"lab": lab}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=AS_SHOWN).run(test)
    assert attempted and not failed


@pytest.mark.parametrize("module", list(modules_with_examples()))
def test_the_other_examples_run_in_their_module(module):
    public = {inspect.cleandoc(value.__doc__ or "") for value in PUBLIC.values()}
    runner = doctest.DocTestRunner(optionflags=AS_SHOWN)
    for test in doctest.DocTestFinder().find(import_module(module), extraglobs={"lab": lab}):
        if inspect.cleandoc(test.docstring) not in public:
            runner.run(test)
    assert not runner.failures
