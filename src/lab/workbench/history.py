"""Earlier runs: keeping one that a new run replaces, and listing them all.

When a run in the folder NAME is replaced by one that differs, it is kept as NAME.earlier/1,
NAME.earlier/2 and so on. A run is not kept twice.
"""

import hashlib
import json
import shutil
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from lab.data.runs import Run, read_run, read_run_or_damaged, read_runs
from lab.display.report.claims import ClaimRow, claim_rows
from lab.errors import LabError
from lab.paths import from_home
from lab.workbench.checking import figures_differ

EARLIER = ".earlier"
MAX_COPIED_BYTES = 10**7  # of a file that a user added, such as notes on the run
_PARAMETER_TAGS = frozenset(["parameters", "injected-parameters"])
MOST_FIGURES = 4  # that a list of runs gives for each


def earlier_runs(target: Path) -> list[Run]:
    """Return the runs that were once in the folder `target`, the oldest first."""
    places = target.with_name(target.name + EARLIER).glob("[!.]*")  # a user may rename one
    runs = [run for run in map(read_run_or_damaged, sorted(places, key=_number)) if run is not None]
    return sorted(runs, key=lambda run: run.started)


def _number(folder: Path) -> int:
    return int(folder.name) if folder.name.isdecimal() else 0


def code_of(run: Run) -> list[str] | None:
    """Return the lines of code that a run executed, less its parameters. None if it keeps none."""
    try:
        cells = json.loads((run.folder / f"{run.notebook}.ipynb").read_bytes())["cells"]
        code = [
            "".join(cell["source"])
            for cell in cells
            if cell["cell_type"] == "code"
            and _PARAMETER_TAGS.isdisjoint(cell["metadata"].get("tags", ()))
        ]
    except (OSError, ValueError, KeyError):
        return None
    return "\n".join(code).splitlines()


def is_same_run(one: Run, other: Run) -> bool:
    """Whether two runs had the same parameters, data, versions, code and results."""

    def given(run: Run) -> list[object]:
        return [run.parameters, run.inputs, run.data_digests, run.versions, code_of(run)]

    def answers(run: Run) -> list[str]:
        return [kept.digest for kept in run.answers]

    is_same_work = given(one) == given(other) and answers(one) == answers(other)
    return is_same_work and not figures_differ(one, other)


def keep_if_different(target: Path, own_files: Collection[str], new: Run) -> Path | None:
    """Copy the run in `target` among the earlier ones, unless nothing would be lost without it.

    `own_files` are the files there that `lab` wrote. Gives the folder in which the run is kept.
    """
    old = read_run(target)
    if old is None or old.error or is_same_run(old, new):
        return None
    for earlier in earlier_runs(target):
        if is_same_run(earlier, old):
            return earlier.folder

    home = target.with_name(target.name + EARLIER)
    home.mkdir(exist_ok=True)
    numbers = list(map(_number, home.iterdir()))
    with TemporaryDirectory(prefix=".", dir=home) as scratch:  # so that it appears whole
        copy = Path(scratch, "run")
        copy.mkdir()
        for path in filter(Path.is_file, target.iterdir()):
            if path.name in own_files or path.stat().st_size <= MAX_COPIED_BYTES:
                shutil.copyfile(path, copy / path.name)
        return copy.rename(home / str(max(numbers, default=0) + 1))


def all_runs(out: Path) -> list[Run]:
    """Return every run in an output folder, earlier ones too: by paper, and the newest first."""
    single = read_run_or_damaged(out)
    current = [single] if single else read_runs(out)
    # An earlier run stays listed even if its successor's folder has been deleted.
    homes = [out] if single else [path.with_suffix("") for path in out.glob(f"*{EARLIER}")]
    runs = current + [run for home in homes for run in reversed(earlier_runs(home))]
    if not runs:
        raise LabError(f"There are no runs in {out}. Make one with: lab run")
    newest_first = sorted(runs, key=lambda run: run.started, reverse=True)
    return sorted(newest_first, key=lambda run: (run.order, run.notebook))


def main_figures(run: Run) -> dict[str, str]:
    """Return the figure and the verdict of each main claim, or else of the first claims."""
    if run.error:
        return {}
    measured = [claim for claim in claim_rows(run) if claim["ours"] and not claim["check"]]
    main = [claim for claim in measured if claim["role"] == "main"] or measured
    figures = {claim["claim"]: _figure_text(claim) for claim in main}
    if len(figures) < 2:  # as on a user's own data, which may leave most claims untested
        figures |= _first_scores(run)
    return dict(list(figures.items())[:MOST_FIGURES])


def _figure_text(claim: ClaimRow) -> str:
    figure = f"{claim['ours']} ({claim['verdict']})"
    return f"{claim['measure']} {figure}" if claim.get("measure") else figure


def _first_scores(run: Run) -> dict[str, str]:
    """Return the first rows of a run's first table of scores."""
    for kept in run.answers:
        table = run.table(kept.table).head(MOST_FIGURES)
        if kept.metric in table:
            table = table.dropna(subset=kept.metric).drop(columns="paper", errors="ignore")
            names = table.loc[:, : kept.metric].iloc[:, :-1].map(str).agg(", ".join, axis=1)
            labels = f"{kept.table}: " + names + f": {kept.metric}"
            return dict(zip(labels, table[kept.metric].map("{:.3f}".format), strict=True))
    return {}


def _short_digest(texts: list[str] | None) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:6] if texts else ""


def runs(out: str | Path = "results/latest") -> pd.DataFrame:
    """List the runs in an output folder, as `lab runs` does, with the earlier ones that it keeps.

    Parameters
    ----------
    out
        The folder.

    Returns
    -------
    DataFrame
        A row for each run, the newest of each notebook first: its `folder`, `notebook`, when it
        `started`, its `data` and `gold`, the `changed` parameters, its main `figures`, and any
        `error`. `data_digest` and `code_digest` differ where the data or the notebook's code do.

    Examples
    --------
    >>> for jump in (0.15, 0.3):
    ...     run = lab.run("link_analysis", {"jump": jump}, data="sample")
    >>> lab.runs()["changed"].tolist()
    [{'jump': 0.3}, {}]
    """
    return pd.DataFrame(
        {
            "folder": run.folder,
            "notebook": run.notebook,
            "started": run.started,
            "data": run.inputs.get("data", run.data),
            "changed": run.changed | run.further,
            "gold": run.inputs.get("gold", ""),
            "data_digest": _short_digest(run.data_digests),
            "code_digest": _short_digest(code_of(run)),
            "figures": main_figures(run),
            "error": run.error,
        }
        for run in all_runs(Path(from_home(out)))
    )
