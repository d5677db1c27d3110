"""A run that is saved from a live kernel is true and whole, however its cells were run."""

from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

from lab.data.runs import read_run

pytestmark = pytest.mark.slow

CELLS = {
    "parameters": 'beta = 0.5\nablations = False\ndata = "auto"\nout = "out"',
    "start": 'import pandas as pd, lab\nrun = lab.start("toy", globals())',
    "work": "double = 2 * beta",
    "first": 'run.table("first", pd.DataFrame({"x": [double]}), "One.")',
    "second": 'run.table("second", pd.DataFrame({"x": [beta]}), "Two.")',
    "further": '# needs: ablations\nrun.table("further", pd.DataFrame({"x": [0]}), "More.")',
    "finish": "run.finish()",
}
CHANGED = {"parameters": CELLS["parameters"].replace("0.5", "0.7")}


class Frontend:
    """Runs cells by name. As JupyterLab does, it may send their ids, and those of deleted cells."""

    def __init__(self, client, sends_ids):
        self.client, self.sends_ids, self.cells = client, sends_ids, dict(CELLS)

    def run(self, *names, deleted=()):
        """The first error, or nothing."""
        for name in names or self.cells:
            request = self.client.session.msg(
                "execute_request",
                {
                    "code": self.cells[name],
                    "silent": False,
                    "store_history": True,
                    "stop_on_error": False,
                },
            )
            if self.sends_ids:
                request["metadata"] = {"cellId": name, "deletedCells": list(deleted)}
            self.client.shell_channel.send(request)
            reply, deleted = self.client.get_shell_msg(timeout=120)["content"], ()
            if reply["status"] != "ok":
                return reply["evalue"]
        return ""


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel(extra_arguments=["--HistoryManager.enabled=False"])
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture(params=[True, False], ids=["JupyterLab", "no cell ids"])
def live(request, kernel, lab_command, tmp_path):
    cells = [nbformat.v4.new_code_cell(source, id=name) for name, source in CELLS.items()]
    cells[0].metadata["tags"] = ["parameters"]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "toy.ipynb")
    Path("toy.toml").write_text("")
    frontend = Frontend(kernel, request.param)
    frontend.cells = {
        "": f"%reset -f\nimport os, lab.workbench.passes as p; os.chdir({str(tmp_path)!r})\n"
        "for old in p._kernels.values(): get_ipython().events.unregister('post_run_cell', old.latest._after_cell)\np._kernels.clear()"
    }
    assert not frontend.run("")
    frontend.cells = dict(CELLS)
    return frontend


def saved():
    run = read_run(Path("out/toy"))
    return run and (
        run.parameters["beta"],
        {o.name: run.table(o.name)["x"][0] for o in run.outputs},
    )


WHOLE = (0.5, {"first": 1.0, "second": 0.5})
WHOLE_CHANGED = (0.7, {"first": 1.4, "second": 0.7})


@pytest.mark.parametrize("cells", [[], ["second"], ["work", "first", "first"]])
def test_part_of_a_pass_replaces_nothing(live, cells):
    assert not live.run()
    assert "Nothing was saved" in live.run("start", *cells, "finish")
    assert saved() == WHOLE
    assert not live.run("work", "first", "second", "further", "finish")


def test_a_first_pass_must_be_whole_too(live):
    assert "begins 'double = 2 * beta'" in live.run("parameters", "start", "second", "finish")
    assert not saved()


def test_no_result_of_an_old_value_is_saved_under_the_new_one(live):
    assert not live.run()
    live.cells |= CHANGED | {"look": 'assert run.earlier["double"] == 1 and pd'}
    assert "beta was 0.5 at lab.start, and is now 0.7" in live.run("parameters", "second")
    assert "'double' is not defined" in live.run("start", "first")
    assert "Nothing was saved" in live.run("look", "work", "second", "finish")
    assert saved() == WHOLE
    assert not live.run("first", "second", "further", "finish") and saved() == WHOLE_CHANGED


def test_putting_the_old_value_back_does_not_hide_what_ran_under_the_new_one(live):
    live.cells["other"] = "beta = 0.7"
    assert not live.run(*CELLS)
    assert "is now 0.7" in live.run("other", "work", "parameters", "first")
    assert "'double' is not defined" in live.run("start", "first")


@pytest.mark.parametrize("first_time", [False, True])
@pytest.mark.parametrize(
    ("edit", "results"),
    [
        ({"work": "from math import fsum\ndouble = fsum([beta, beta])"}, WHOLE_CHANGED[1]),
        ({"second": CELLS["second"].replace("second", "renamed")}, {"first": 1.4, "renamed": 0.7}),
    ],
)
def test_run_all_saves_an_edit_that_the_file_does_not_have(live, edit, results, first_time):
    assert first_time or not live.run()
    live.cells |= CHANGED | edit
    assert not live.run() and saved() == (0.7, results)


def test_a_second_run_all_sets_nothing_aside_though_the_parameters_are_unsaved(live):
    live.cells |= CHANGED
    assert not live.run()
    live.cells["look"] = "assert not run.earlier and double == 1.4"
    assert not live.run("parameters", "start", "look")


def test_run_all_saves_after_a_cell_was_deleted(live):
    assert not live.run()
    del live.cells["work"]
    live.cells |= CHANGED | {"first": CELLS["first"].replace("double", "2 * beta")}
    assert not live.run(deleted=["work"]) and saved() == WHOLE_CHANGED
    del live.cells["second"]
    error = live.run(deleted=["second"])
    assert not error if live.sends_ids else "save the notebook first" in error


def test_a_switch_may_take_tables_away_and_one_cell_may_be_run_again(live):
    live.cells["parameters"] = CELLS["parameters"].replace("False", "True")
    assert not live.run() and len(saved()[1]) == 3
    live.cells = dict(CELLS)
    assert not live.run() and not live.run("second", "finish") and saved() == WHOLE


TRIPLE = {"work": "double = 3 * beta"}


def save_edit(name, source):
    notebook = nbformat.read("toy.ipynb", 4)
    next(cell for cell in notebook.cells if cell.id == name).source = source
    nbformat.write(notebook, "toy.ipynb")


@pytest.mark.parametrize(
    "cells",
    [[], ["work"], ["start", "first", "work", "second", "further"]],
    ids=["not run", "run alone", "run out of turn"],
)
def test_an_edit_holds_the_run_back_until_the_cells_below_have_run(live, cells):
    assert not live.run()
    live.cells |= TRIPLE
    save_edit("work", TRIPLE["work"])
    assert "has not run in its turn" in live.run(*cells, "finish")
    assert not live.run("work", "first", "second", "further", "finish")
    assert saved()[1]["first"] == 1.5


@pytest.mark.parametrize("live", [True], indirect=True)
def test_in_jupyterlab_an_unsaved_cell_is_known_too(live):
    assert not live.run()
    assert "begins 'double" in live.run("start", "first", "second", "further", "finish")
    assert not live.run()
    live.cells |= {"second": "1 / 0", "extra": CELLS["second"].replace("second", "extra")}
    assert "division" in live.run("second") and "in its turn" in live.run("finish")
    live.cells["second"] = CELLS["second"]
    assert not live.run("second", "extra", "further", "finish") and "extra" in saved()[1]
    assert not live.run("finish", deleted=["extra"]) and saved() == WHOLE
    live.cells["parameters"] += "\nleast = 2"
    assert "A cell above lab.start was edited" in live.run("parameters", "finish")


def test_a_variable_from_above_the_start_is_not_set_aside(live):
    assert not live.run()
    live.cells = (
        {"parameters": "", "new": "FACTOR = 2"} | CELLS | {"work": "double = FACTOR * beta"}
    )
    assert not live.run()
    live.cells = {"parameters": "", "new": ""} | live.cells | CHANGED
    assert not live.run() and saved() == WHOLE_CHANGED


def test_an_edited_module_must_be_loaded_again(live):
    name = f"rules_{live.sends_ids}"  # the kernel is shared
    Path(f"{name}.py").write_text("FACTOR = 2")
    live.cells["work"] = f"import {name} as rules\ndouble = rules.FACTOR * beta"
    assert not live.run()
    Path(f"{name}.py").write_text("FACTOR = 3.0")
    assert f"{name}.py was edited after it was imported" in live.run()
    live.cells["work"] = "import importlib; importlib.reload(rules)\n" + live.cells["work"]
    assert not live.run() and saved()[1]["first"] == 1.5
