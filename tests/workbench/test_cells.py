import pytest

from lab.errors import LabError
from lab.workbench.notebooks import Cell
from lab.workbench.parameters import Parameter
from lab.workbench.passes import _split_at_start


def test_only_the_runs_own_finish_ends_the_cells_that_must_run():
    sources = ["run = lab.start('x')", "bar.finish()", "# run.finish()\nx = 1", "run.finish()"]
    cells = [Cell(None, source, False) for source in sources]
    assert _split_at_start(cells) == (cells[:1], cells[1:3])


def test_a_list_may_be_empty_by_default():
    assert Parameter("words", []).convert([]) == []
    assert Parameter("words", []).convert("茶, 水") == ["茶", "水"]


def test_one_value_spelt_twice_is_not_two():
    with pytest.raises(LabError, match="2 or more"):
        Parameter("sizes", [1, 2], rules={"fewest": 2}).convert("1, 1.0")
