"""The shipped notebooks, run on the sample as a user without the real data would."""

import ast
import json
from pathlib import Path

import pytest

from lab import paths
from lab.data.runs import read_run
from lab.workbench.notebooks import notebooks

ENCODER = "google-bert/bert-base-chinese"  # of the reference results


@pytest.mark.parametrize("name", notebooks())
@pytest.mark.slow
def test_it_runs_on_the_sample_and_matches_the_reference(lab_command, name):
    result = lab_command("run", name, "-p", "ablations", "true")
    assert result.exit_code == 0, result.output
    assert "lab data fetch" in result.output
    check = lab_command("check")
    assert check.exit_code == 0, check.output

    run = read_run(Path("results/latest", name))
    assert run.changed == {} and any(o.name.startswith("ablation_") for o in run.outputs)
    assert set(run.table("claims")["verdict"]) == {"sample data"}
    for output in run.outputs:
        assert "sample data" in output.caption
        assert output.kind != "table" or set(run.table(output.name)["data"]) == {"sample data"}
    assert "not from this run" in Path("results/latest/report.html").read_text("utf-8")
    assert "<mi>\\" not in (run.folder / f"{name}.html").read_text("utf-8"), (
        "an unknown LaTeX command"
    )
    cells = json.loads((run.folder / f"{name}.ipynb").read_bytes())["cells"]
    assert not [o for cell in cells for o in cell.get("outputs", []) if o.get("name") == "stderr"]


@pytest.mark.parametrize("name", notebooks())
def test_defaults_are_the_settings_that_the_claims_fix(name):
    notebook = notebooks()[name]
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
