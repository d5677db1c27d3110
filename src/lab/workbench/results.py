"""Comparisons and ablations as a researcher holds them: to show, plot, export, save and load."""

import io
import json
import re
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd
from matplotlib.figure import Figure

from lab.data.runs import SAMPLE_MARK
from lab.display import plots, tables
from lab.display.export import export
from lab.display.style import stamp
from lab.errors import LabError
from lab.evaluate import comparison, tasks
from lab.evaluate.scorers import ScoreFunction, Scorer
from lab.files import whole_file

FORMAT = "lab-result"
VERSION = 2  # 1 does not say whether higher is better
_PLAIN = ("task", "seconds", "baseline", "seed", "sample")
_LOSS = (
    r"(error|loss|deviance|mse|mae)$|误差|错误|损失"
    r"|(?<![a-z])(errors?|loss|s?mape|[cw]er|distance|perplexity)(?![a-z])"
)


def metrics_of(
    task: Any, items: pd.DataFrame, metric: ScoreFunction | None, higher_is_better: bool | None
) -> dict[str, Any]:
    """A user's metric comes first, and the task's own after it."""
    if metric is None:
        return dict(task.metrics)
    if not ("predicted" in items and {"gold", "label"} & set(items)):
        raise LabError("A metric needs labels, or a column named by gold=.")
    name = Scorer(metric).name
    if higher_is_better is None:
        higher_is_better = not re.search(_LOSS, name.lower())
    Scorer(metric).require_fit(items)
    scorer = {name: Scorer(metric, higher_is_better)}
    return scorer | dict(task.metrics) | scorer


class Result(comparison.Comparison):
    """What `lab.compare` and `lab.ablate` give."""

    def _summary(self) -> pd.DataFrame:
        return self.table(also=("seconds",) if self.settings is None else ())

    def __repr__(self) -> str:
        return tables.readable(self._summary()).to_string(index=False)

    def _repr_html_(self) -> str:
        return tables.to_html(self._summary())

    def plot(
        self,
        metric: str | None = None,
        *,
        baseline: str | Literal[False] | None = None,
        where: str | None = None,
        by: str | None = None,
    ) -> Figure:
        """The plot that fits: scores for a comparison; a curve, heat map or forest for an ablation.

        The options are as for `table`.
        """
        metric = metric or next(iter(self.metrics))
        figure = self._fitting(
            self.table(metric, baseline=baseline, where=where, by=by), metric, by
        )
        if self.sample:
            stamp(figure, SAMPLE_MARK)
        return figure

    def _fitting(self, table: pd.DataFrame, metric: str, by: str | None) -> Figure:
        if self.settings is None:
            return plots.intervals(table, metric, by)
        keys = list(self.settings)
        numeric = [
            key for key in keys if table[key].dtype.kind in "if" and table[key].nunique() > 2
        ]
        if len(keys) <= 2 and len(numeric) == 1:
            lines = next((key for key in keys if key not in numeric), None)
            x = table[numeric[0]]
            spread = x.min() > 0 and x.max() / x.min() >= 10
            ordered = table.sort_values(numeric, kind="stable")
            return plots.curves(ordered, numeric[0], metric, lines, by, "x" * bool(spread))
        if len(keys) == 2 and keys != ["setting", "value"] and by is None:
            grid = table.pivot_table(metric, keys[0], keys[1], sort=False)
            return plots.heat_map(grid, keys[1], keys[0])
        named = table.assign(method=list(self.seconds) * (len(table) // len(self.seconds)))
        return plots.intervals(named.dropna(subset="difference"), "difference", by, of=metric)

    def export(self, path: str | Path, metric: str | None = None) -> None:
        """The table or the plot, whichever the file's extension is for."""
        picture = Path(path).suffix.lower() in (".png", ".svg", ".pdf")
        export(self.plot(metric) if picture else self.table(metric), path)

    def save(self, path: str | Path) -> None:
        """As JSON with every prediction, so that `Result.load` can make any table again."""
        plain = {name: getattr(self, name) for name in _PLAIN}
        frames = {
            name: json.loads(frame.to_json(orient="table", double_precision=15))
            for name in ("predictions", "settings")
            if (frame := getattr(self, name)) is not None
        }
        plain["higher_is_better"] = next(iter(self.metrics.values())).higher_is_better
        record = {"format": FORMAT, "version": VERSION} | plain | frames
        with whole_file(Path(path)) as scratch:
            scratch.write_text(json.dumps(record, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(
        cls,
        path: str | Path,
        task: tasks.Task | None = None,
        *,
        metric: ScoreFunction | None = None,
    ) -> Self:
        """Pass a `task` or `metric` of your own again: the file cannot hold functions."""
        try:
            record = json.loads(Path(path).read_bytes())
            if record.pop("format") != FORMAT:
                raise KeyError(FORMAT)
            if (version := record.pop("version")) not in (1, VERSION):
                raise LabError(f"{path} has format version {version}; upgrade lab to open it.")
            if task is None and record["task"] not in tasks.__all__:
                raise LabError(f"{path} is from your own task, {record['task']}; pass it as task=.")
            for name in record.keys() & {"predictions", "settings"}:
                record[name] = pd.read_json(io.StringIO(json.dumps(record[name])), orient="table")
            higher_is_better = record.pop("higher_is_better", None)
            kind = task or getattr(tasks, record["task"])
            if not (metrics := metrics_of(kind, record["predictions"], metric, higher_is_better)):
                raise LabError(f"{path} was scored by your own function; pass it as metric=.")
            return cls(metrics=metrics, **record)
        except LabError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise LabError(f"{path} is damaged, or is not a result that lab saved.") from error
