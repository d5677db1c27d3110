"""The stored form of a sweep: its tables and its plot, described by `sweep.json`.

That file, the "record", lists the digests of what `lab` wrote, so that a file which a user has
changed is never replaced.

A reading is one interpretation of a paper: a value for each choice that it leaves open. The record
of a sweep over them also has `readings`, with these keys.

    choices     the names of the parameters that were varied
    default     their values in the default reading
    fixed       the choices that were not varied, or not through all their values
    declared    a digest of the claims and choices that the paper's .toml declared
    data        digests of the data sets
    rehearsal   the figures of a quick run on the sample, by which a change of behaviour is noticed
"""

import json
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from lab.data.spreadsheets import read_csv, write_csv
from lab.errors import LabError
from lab.files import atomic_write, file_digest

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT = "lab-sweep"
VERSION = 3  # 1 has no `readings`. In 2, those have a `digest` of code, and no `rehearsal`
FILES = ("sweep.csv", "sweep.png", "survival.csv", "paired.csv")

_READABLE_VERSIONS = (1, 2, VERSION)


def _digests_on_disk(out: Path) -> dict[str, str]:
    return {name: file_digest(out / name) for name in FILES if (out / name).exists()}


def read_record(out: Path) -> dict[str, Any]:
    """Return the record of the sweep in the folder `out`, or an empty one if it has none."""
    path = out / "sweep.json"
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        if record["format"] != FORMAT:
            raise ValueError(record["format"])
        record["digests"] = list(record["digests"])
        version = record["version"]
    except (ValueError, KeyError, TypeError):
        raise LabError(
            f"{path} is damaged, or is not lab's. Move it, with sweep.csv and sweep.png, "
            "or choose another --out. Finished points are kept."
        ) from None
    if version not in _READABLE_VERSIONS:
        raise LabError(f"{path} has format version {version}; upgrade lab to open it.")
    return record


def require_unchanged(out: Path) -> None:
    """Raise a `LabError` if a file that a sweep would replace is not as `lab` wrote it."""
    known = read_record(out).get("digests", [])
    for name, digest in _digests_on_disk(out).items():
        if digest not in known:
            raise LabError(
                f"{out / name} is not as lab wrote it. Move it, or choose another --out."
            )


def _write_record(out: Path, digests: list[str], readings: dict[str, Any] | None) -> None:
    record = {"format": FORMAT, "version": VERSION, "digests": digests, "readings": readings}
    with atomic_write(out / "sweep.json") as scratch:
        scratch.write_text(json.dumps(record, ensure_ascii=False) + "\n", encoding="utf-8")


def replace_readings(out: Path, readings: dict[str, Any]) -> None:
    """Change what a sweep's record says of its readings, and nothing else."""
    _write_record(out, read_record(out)["digests"], readings)


def write_sweep(
    out: Path, contents: Mapping[str, "pd.DataFrame | Figure"], readings: dict[str, Any] | None
) -> None:
    """Write a sweep's tables and plot, given by file name, and delete any others of `FILES`."""
    require_unchanged(out)
    # Every file takes its name as this block ends, after the record has been written.
    with ExitStack() as pending_files:
        # Old digests and new, so that a kill between the renames leaves every file known.
        digests = list(_digests_on_disk(out).values())
        for name, content in contents.items():
            scratch = pending_files.enter_context(atomic_write(out / name))
            if isinstance(content, pd.DataFrame):
                write_csv(content, scratch)
            else:
                content.savefig(scratch)
            digests.append(file_digest(scratch))
        _write_record(out, digests, readings)
    for name in set(FILES) - set(contents):
        (out / name).unlink(missing_ok=True)


def read_readings(out: Path) -> tuple[dict[str, Any], pd.DataFrame]:
    """Return the record's `readings`, and the sweep's table with the choices as text.

    Both are empty unless the folder holds a sweep of readings.
    """
    readings = read_record(out).get("readings")
    if not (readings and (out / "sweep.csv").is_file()):
        return {}, pd.DataFrame()
    choices = readings["choices"]
    table = read_csv(out / "sweep.csv", dict.fromkeys([*choices, "claim"], "str"))
    return readings, table.fillna(dict.fromkeys(choices, ""))
