"""The shipped notebooks, run on the sample as a user without the real data would."""

import ast
import inspect
import json
import re
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd
import pytest

from lab import paths
from lab.data.runs import read_run
from lab.workbench.notebooks import notebooks

ENCODER = "google-bert/bert-base-chinese"  # of the reference results
SHIPPED = notebooks(with_studies=True)
each_notebook = pytest.mark.parametrize("name", SHIPPED)


@each_notebook
@pytest.mark.slow
def test_it_runs_on_the_sample_and_matches_the_reference(lab_command, name):
    has_ablations = "ablations" in SHIPPED[name].parameters
    result = lab_command("run", name, *(["-p", "ablations", "true"] if has_ablations else []))
    assert result.exit_code == 0, result.output
    assert "lab data fetch" in result.output
    check = lab_command("check")
    assert check.exit_code == 0, check.output

    run = read_run(Path("results/latest", name))
    assert run.changed == {}
    assert any(output.name.startswith("ablation_") for output in run.outputs) == has_ablations
    assert set(run.table("claims")["verdict"]) <= {"sample data"}
    for output in run.outputs:
        assert "sample data" in output.caption
        assert output.kind != "table" or set(run.table(output.name)["data"]) == {"sample data"}
    report = Path("results/latest/report.html").read_text("utf-8")
    assert ("not from this run" in report) == bool(run.claims)
    assert "<mi>\\" not in (run.folder / f"{name}.html").read_text("utf-8"), (
        "an unknown LaTeX command"
    )
    cells = json.loads((run.folder / f"{name}.ipynb").read_bytes())["cells"]
    assert not [o for cell in cells for o in cell.get("outputs", []) if o.get("name") == "stderr"]


@each_notebook
def test_defaults_are_the_settings_that_the_claims_fix(name):
    notebook = SHIPPED[name]
    for claim in notebook.about["claims"]:
        assert claim.get("settings", {}).items() <= notebook.settings({}).items()
    assert set(notebook.about["parameters"]) <= set(notebook.parameters)
    assert all(parameter.help for parameter in notebook.parameters.values())
    assert read_run(paths.REFERENCE / "real" / name).parameters == notebook.settings(
        {"encoder": ENCODER}
    )


@pytest.mark.parametrize(
    "path", sorted(paths.NOTEBOOKS.rglob("[!.]*.ipynb")), ids=lambda p: f"{p.parent.name}/{p.stem}"
)
def test_notebooks_are_short_and_import_only_documented_modules(path):
    cells = [c for c in json.loads(path.read_bytes())["cells"] if c["cell_type"] == "code"]
    code = [
        "".join(c["source"]) for c in cells if "parameters" not in c["metadata"].get("tags", ())
    ]
    assert max(len(cell.splitlines()) for cell in code) <= 20
    manual = (paths.ROOT / "docs/api.md").read_text("utf-8")
    for node in ast.walk(ast.parse("\n".join(code))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("lab."):
            for name in node.names:
                assert (
                    f"`{node.module}`" in manual
                    or f"`{node.module}.{name.name}`" in manual
                    or node.module.startswith("lab.papers")
                )


@pytest.mark.parametrize(
    ("name", "function", "n_shared"),
    [
        ("site_hierarchy", "lab.methods.hierarchy:paper_tree", 5),
        ("site_hierarchy", "lab.methods.hierarchy:reduce_links", 4),
        ("title_classification", "lab.methods.title_bayes:title_classifier", 5),
        ("title_classification", "lab.methods.title_bayes:TitleBayes", 1),
        ("keyword_weights", "lab.methods.keyword_weights:keyword_classifier", 9),
        ("expert_profiles", "lab.methods.profiles:paper_profile", 5),
        ("forum_topics", "lab.methods.topics:paper_detector", 3),
        ("link_analysis", "lab.methods.site_search:rank_pages", 2),
        ("link_analysis", "lab.evaluate.tasks:Search", 3),
    ],
)
def test_a_public_functions_defaults_are_its_experiments(name, function, n_shared):
    settings = SHIPPED[name].usual_settings
    parameters = inspect.signature(resolve_name(function)).parameters
    defaults = {key: parameters[key].default for key in parameters if key in settings}
    defaults.pop("query", None)  # an argument of `rank_pages`, and no setting of it
    assert len(defaults) == n_shared and defaults.items() <= settings.items()


@pytest.mark.parametrize("name", notebooks())
def test_an_experiment_is_its_papers_alone(name):
    notebook = SHIPPED[name]
    roles = read_run(paths.REFERENCE / "real" / name).table("claims")["role"].tolist()
    assert roles.count("main") in (3, 4) or set(roles) == {"survey"}
    assert not re.search('full run|"ours"', "".join(notebook.code()))


def test_one_comparison_has_one_p_value():
    """Rows with the same wins, losses and size of difference are the same comparison."""
    tables = [pd.read_csv(path) for path in paths.REFERENCE.glob("real/*/*.csv")]
    rows = pd.concat([table for table in tables if "p_holm" in table]).dropna(subset="p_holm")
    counts = rows[["wins", "losses"]]
    comparison = [rows["difference"].abs().round(5), counts.min(axis=1), counts.max(axis=1)]
    assert len(rows) > 100 and rows.groupby(comparison)["p_holm"].nunique().max() == 1


def test_no_notebook_is_stored_with_outputs():
    for path in paths.NOTEBOOKS.rglob("*.ipynb"):
        assert b'"output_type"' not in path.read_bytes()


@pytest.mark.slow
def test_damaged_data_is_an_error_and_never_the_sample(lab_command):
    paths.cache_folder().mkdir()
    for dataset in notebooks()["expert_profiles"].datasets:
        (paths.cache_folder() / f"{dataset.name}.tar.xz").write_text("damaged")
    result = lab_command("run", "expert_profiles")
    assert (result.exit_code, "is damaged" in result.output) == (1, True)
