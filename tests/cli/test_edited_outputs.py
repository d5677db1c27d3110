"""No command replaces an output that its user has corrected."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab import paths

TITLES = ["球队赢得比赛", "球员比赛进球", "银行下调利率", "银行股票上涨"]
COMMANDS = {
    "classify": ["classify", "model", "in.csv"],
    "extract": ["extract", "in.csv"],
    "profiles": ["profiles", "in.csv"],
    "topics": ["topics", "in.csv"],
    "tree": ["tree", "in.csv"],
}


@pytest.fixture(autouse=True)
def inputs(lab_command):
    table = pd.DataFrame({"id": list("abcd"), "title": TITLES, "label": list("甲甲乙乙")})
    table.assign(html="<p>" + table["title"]).to_csv("in.csv", index=False)
    lab.train(table, "model", folds=0)


def corrected(path):
    Path(path).write_bytes(Path(path).read_bytes() + "我的改动\n".encode())
    return Path(path).read_bytes()


@pytest.mark.parametrize("name", COMMANDS)
def test_an_edited_output_is_replaced_only_by_force(lab_command, name):
    words = [*COMMANDS[name], "-o", "out.csv"]
    assert [lab_command(*words).exit_code for _ in range(2)] == [0, 0]
    mine = corrected("out.csv")
    refused = lab_command(*words)
    assert refused.exit_code == 2 and "was changed after lab wrote it" in refused.output
    assert Path("out.csv").read_bytes() == mine
    assert lab_command(*words, "--force").exit_code == 0
    assert [path.name for path in Path().glob("out*.csv")] == ["out.csv"]


def test_an_edited_table_of_lab_mine_is_kept(lab_command):
    lab_command("mine", "in.csv", "-o", "tables")
    mine = corrected("tables/people.csv")
    assert lab_command("mine", "in.csv", "-o", "tables").exit_code == 2
    assert Path("tables/people.csv").read_bytes() == mine


def test_an_output_from_elsewhere_is_kept_beside_the_new_one_if_they_differ(lab_command):
    words = [*COMMANDS["classify"], "-o", "out.csv"]
    lab_command(*words)
    shutil.rmtree(paths.work_folder())
    assert lab_command(*words).exit_code == 0 and not Path("out.earlier.csv").exists()
    mine = corrected("out.csv")
    shutil.rmtree(paths.work_folder())
    assert lab_command(*words).exit_code == 0 and Path("out.earlier.csv").read_bytes() == mine
