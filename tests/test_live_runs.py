"""A run that is saved from a live kernel is true and whole, however its cells were run."""

from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

from lab.data.runs import read_run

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
                {"code": self.cells[name], "silent": False, "stop_on_error": False},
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
        "for old in p._latest.values(): old._deleted.clear()"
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
    assert "The first begins 'double = 2 * beta'" in live.run(
        "parameters", "start", "second", "finish"
    )
    assert not saved()


def test_no_result_of_an_old_value_is_saved_under_the_new_one(live):
    assert not live.run()
    live.cells |= CHANGED | {"look": 'assert run.earlier["double"] == 1 and pd'}
    assert "beta was 0.5 at lab.start, and is now 0.7" in live.run("parameters", "second")
    assert "'double' is not defined" in live.run("start", "first")
    assert "Nothing was saved" in live.run("look", "work", "second", "finish")
    assert saved() == WHOLE
    assert not live.run("first", "further", "finish") and saved() == WHOLE_CHANGED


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


def test_run_all_saves_after_a_cell_was_deleted(live):
    assert not live.run()
    del live.cells["work"]
    live.cells |= CHANGED | {"first": CELLS["first"].replace("double", "2 * beta")}
    assert not live.run(deleted=["work"]) and saved() == WHOLE_CHANGED
    del live.cells["second"]
    error = live.run(deleted=["second"])
    assert not error if live.sends_ids else "If you have deleted cells, save the notebook" in error


def test_a_switch_may_take_tables_away_and_one_cell_may_be_run_again(live):
    live.cells["parameters"] = CELLS["parameters"].replace("False", "True")
    assert not live.run() and len(saved()[1]) == 3
    live.cells = dict(CELLS)
    assert not live.run() and not live.run("second", "finish") and saved() == WHOLE
