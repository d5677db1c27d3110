"""Comparisons and ablations as a researcher holds them: to show, plot, export, save and load."""

import io
import json
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, Self

import pandas as pd
from matplotlib.figure import Figure

from lab.display import plots, tables
from lab.display.export import export
from lab.errors import LabError
from lab.evaluate import ablation, comparison, tasks
from lab.files import whole_file

FORMAT = "lab-result"
VERSION = 1
Arguments = ParamSpec("Arguments")


class Result(comparison.Comparison):
    """What `lab.compare` and `lab.ablate` give."""

    def _summary(self) -> pd.DataFrame:
        return self.table(also=("seconds",) if self.settings is None else ())

    def __repr__(self) -> str:
        return tables.readable(self._summary()).to_string(index=False)

    def _repr_html_(self) -> str:
        return tables.to_html(self._summary())

    def plot(self, metric: str | None = None, **choices: Any) -> Figure:
        """The plot that fits: scores for a comparison; a curve, heat map or forest for an ablation.

        `choices` are as for `table`.
        """
        metric = metric or next(iter(self.metrics))
        table = self.table(metric, **choices)
        if self.settings is None:
            return plots.intervals(table, metric, choices.get("by"))
        keys = list(self.settings)
        numeric = [
            key for key in keys if table[key].dtype.kind in "if" and table[key].nunique() > 2
        ]
        if len(keys) <= 2 and len(numeric) == 1:
            lines = next((key for key in keys if key not in numeric), None)
            x = table[numeric[0]]
            spread = x.min() > 0 and x.max() / x.min() >= 10
            ordered = table.sort_values(numeric, kind="stable")
            return plots.curves(
                ordered, numeric[0], metric, lines, choices.get("by"), "x" * bool(spread)
            )
        if len(keys) == 2 and keys != ["setting", "value"] and "by" not in choices:
            grid = table.pivot_table(metric, keys[0], keys[1], sort=False)
            return plots.heat_map(grid, keys[1], keys[0])
        named = table.assign(method=list(self.seconds) * (len(table) // len(self.seconds)))
        return plots.intervals(
            named.dropna(subset="difference"), "difference", choices.get("by"), of=metric
        )

    def export(self, path: str | Path, metric: str | None = None) -> None:
        """The table or the plot, whichever the file's extension is for."""
        picture = Path(path).suffix.lower() in (".png", ".svg", ".pdf")
        export(self.plot(metric) if picture else self.table(metric), path)

    def save(self, path: str | Path) -> None:
        """As JSON with every prediction, so that `Result.load` can make any table again."""
        plain = {name: getattr(self, name) for name in ("task", "seconds", "baseline", "seed")}
        frames = {
            name: json.loads(frame.to_json(orient="table", double_precision=15))
            for name in ("predictions", "settings")
            if (frame := getattr(self, name)) is not None
        }
        record = {"format": FORMAT, "version": VERSION} | plain | frames
        with whole_file(Path(path)) as scratch:
            scratch.write_text(json.dumps(record, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path, task: tasks.Task | None = None) -> Self:
        """Pass the `task` only if it is one of your own, whose metrics the file cannot hold."""
        try:
            record = json.loads(Path(path).read_bytes())
            if (record.pop("format"), version := record.pop("version")) != (FORMAT, VERSION):
                raise LabError(
                    f"{path} is not a result of format version {VERSION}, but {version}."
                )
            if task is None and record["task"] not in tasks.__all__:
                raise LabError(f"{path} is from your own task, {record['task']}; pass it as task=.")
            for name in record.keys() & {"predictions", "settings"}:
                record[name] = pd.read_json(io.StringIO(json.dumps(record[name])), orient="table")
            return cls(metrics=(task or getattr(tasks, record["task"])).metrics, **record)
        except LabError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise LabError(f"{path} is damaged, or is not a result that lab saved.") from error


def _giving_result(
    function: Callable[Arguments, comparison.Comparison],
) -> Callable[Arguments, Result]:
    @wraps(function)
    def wrapper(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        found = function(*arguments, **options)
        return Result(**{field.name: getattr(found, field.name) for field in fields(found)})

    return wrapper


compare = _giving_result(comparison.compare)
ablate = _giving_result(ablation.ablate)
