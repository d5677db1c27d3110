"""The stored form of a sweep: its tables and its plot, described by `sweep.json`."""

import json
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd

from lab.data.spreadsheets import read_csv, write_csv
from lab.errors import LabError
from lab.files import file_digest, whole_file

FORMAT = "lab-sweep"
VERSION = 3  # 1 has no `readings`. In 2, those have a `digest` of code, and no `rehearsal`
FILES = ("sweep.csv", "sweep.png", "survival.csv")


def _digests(out: Path) -> dict[str, str]:
    return {name: file_digest(out / name) for name in FILES if (out / name).exists()}


def read_record(out: Path) -> dict[str, Any]:
    """Empty if there is none. `readings` has the `choices`, the `default` point, the choices
    that were `fixed`, digests of what was `declared` and of the `data`, and the `rehearsal`."""
    path = out / "sweep.json"
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        record["digests"] = list({FORMAT: record["digests"]}[record["format"]])
        version = record["version"]
    except (ValueError, KeyError, TypeError):
        raise LabError(
            f"{path} is damaged, or is not lab's. Move it, with sweep.csv and sweep.png, "
            "or choose another --out. Finished points are kept."
        ) from None
    if version not in (1, 2, VERSION):
        raise LabError(f"{path} has format version {version}; upgrade lab to open it.")
    return record


def require_own(out: Path) -> None:
    known = read_record(out).get("digests", [])
    for name, digest in _digests(out).items():
        if digest not in known:
            raise LabError(
                f"{out / name} is not as lab wrote it. Move it, or choose another --out."
            )


def _write_record(out: Path, digests: list[str], readings: dict[str, Any] | None) -> None:
    record = {"format": FORMAT, "version": VERSION, "digests": digests, "readings": readings}
    with whole_file(out / "sweep.json") as scratch:
        scratch.write_text(json.dumps(record, ensure_ascii=False) + "\n", encoding="utf-8")


def replace_readings(out: Path, readings: dict[str, Any]) -> None:
    """Change what a sweep's record says of its readings, and nothing else."""
    _write_record(out, read_record(out)["digests"], readings)


def write_sweep(out: Path, contents: Mapping[str, Any], readings: dict[str, Any] | None) -> None:
    """`contents` are by file name. What an earlier sweep left beyond them goes."""
    require_own(out)
    with ExitStack() as files:
        # Old digests and new, so that a kill between the renames leaves every file known.
        digests = list(_digests(out).values())
        for name, content in contents.items():
            scratch = files.enter_context(whole_file(out / name))
            is_table = isinstance(content, pd.DataFrame)
            write_csv(content, scratch) if is_table else content.savefig(scratch)
            digests.append(file_digest(scratch))
        _write_record(out, digests, readings)
    for name in set(FILES) - set(contents):
        (out / name).unlink(missing_ok=True)


def read_readings(out: Path) -> tuple[dict[str, Any], pd.DataFrame]:
    """The record of a sweep of readings, and its table with the choices as text; or nothing."""
    readings = read_record(out).get("readings")
    if not (readings and (out / "sweep.csv").is_file()):
        return {}, pd.DataFrame()
    choices = readings["choices"]
    table = read_csv(out / "sweep.csv", dict.fromkeys([*choices, "claim"], "str"))
    return readings, table.fillna(dict.fromkeys(choices, ""))
