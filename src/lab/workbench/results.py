"""Comparisons and ablations as a researcher holds them: to show, plot, export, save and load."""

import io
import json
from html import escape
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd
from matplotlib.figure import Figure

from lab.data.runs import SAMPLE_MARK
from lab.display import plots, tables
from lab.display.export import export
from lab.display.style import stamp
from lab.errors import LabError
from lab.evaluate import comparison, probing, tasks
from lab.evaluate.contract import gold_column
from lab.evaluate.probing import ScoreFunction
from lab.evaluate.scorers import Scorer
from lab.files import whole_file
from lab.language import say
from lab.names import unused_name
from lab.paths import from_home

FORMAT = "lab-result"
VERSION = 3  # 1 does not say whether higher is better, and 2 does not say of which metric
_PLAIN = ("task", "seconds", "baseline", "seed", "sample")


def _truths(items: pd.DataFrame) -> Any:
    """The right answers, once."""
    if (gold := gold_column(items)) is None:
        raise LabError("A metric needs labels, or a column named by gold=.")
    return items[gold][items["method"] == items["method"].iloc[0]].to_numpy()


def _column_for(metric: ScoreFunction) -> str:
    return unused_name(probing.name_of(metric), comparison.TABLE_COLUMNS)


def metrics_of(
    task: Any, items: pd.DataFrame, metric: ScoreFunction | None, higher_is_better: bool | None
) -> dict[str, Any]:
    """A user's metric comes first, and the task's own after it."""
    if metric is None:
        return dict(task.metrics)
    name, truths = _column_for(metric), _truths(items)
    if higher_is_better is None:
        higher_is_better = probing.evident_direction(metric, truths)
    if higher_is_better is None:
        raise LabError(
            f"Is a higher value of the metric {name!r} better? Pass higher_is_better=False for a "
            "loss or an error, or higher_is_better=True."
        )
    scorer = {name: Scorer(metric, higher_is_better)}
    return scorer | dict(task.metrics) | scorer


def _saved_direction(record: dict[str, Any], metric: ScoreFunction | None) -> bool | None:
    """Take the saved direction out of the record, and give it if it holds for this metric."""
    name, direction = record.pop("metric", None), record.pop("higher_is_better", None)
    if metric is None or name == _column_for(metric):
        return direction
    if name is not None:
        return None
    # Version 2 may have guessed the direction, or have saved that of another metric.
    measured = probing.measured_direction(metric, _truths(record["predictions"]))
    return direction if measured is None else measured


class Result(comparison.Comparison):
    """What `lab.compare` and `lab.ablate` give: every answer, and the tables made from them.

    Attributes
    ----------
    predictions
        A row for each method and item. `of(name)` gives one method's rows.
    seconds
        How long each method took.

    Examples
    --------
    >>> news = lab.load("thucnews-titles", sample=True)
    >>> result = lab.compare({"sport": lambda train, test: ["体育"] * len(test)}, news)
    >>> result.table()["accuracy"].tolist()
    [0.1]
    >>> result.save("result.json")
    >>> len(lab.Result.load("result.json").of("sport"))
    300
    """

    def _summary(self) -> pd.DataFrame:
        return self.table(also=("seconds",) if self.settings is None else ())

    def _heading(self) -> str:
        """Says which task was chosen, as a table's columns may have decided that."""
        count = f"{len(self.of(next(iter(self.seconds)))):,}"
        task = say(self.task)
        return say(
            "Task: {task}, with {count} answers scored for each method.", task=task, count=count
        )

    def __repr__(self) -> str:
        return f"{self._heading()}\n{tables.readable(self._summary()).to_string(index=False)}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._heading())}</p>{tables.to_html(self._summary())}"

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
        table = self.table(metric, baseline=baseline, where=where, by=by)
        figure = self._fitting(table, metric, by and self.heading_of(by))
        if self.sample:
            stamp(figure, SAMPLE_MARK)
        return figure

    def _fitting(self, table: pd.DataFrame, metric: str, by: str | None) -> Figure:
        if self.settings is None:
            return plots.intervals(table, metric, by)
        keys = list(self.named_settings)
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
        plain["metric"] = next(iter(self.metrics))
        plain["higher_is_better"] = self.metrics[plain["metric"]].higher_is_better
        record = {"format": FORMAT, "version": VERSION} | plain | frames
        with whole_file(Path(from_home(path))) as scratch:
            scratch.write_text(json.dumps(record, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(
        cls,
        path: str | Path,
        task: tasks.Task | None = None,
        *,
        metric: ScoreFunction | None = None,
        higher_is_better: bool | None = None,
    ) -> Self:
        """Pass a `task` or `metric` of your own again: the file cannot hold functions.

        The metric that the result was saved with keeps its direction.
        """
        try:
            record = json.loads(Path(from_home(path)).read_bytes())
            if record.pop("format") != FORMAT:
                raise KeyError(FORMAT)
            if (version := record.pop("version")) not in (1, 2, VERSION):
                raise LabError(f"{path} has format version {version}; upgrade lab to open it.")
            if task is None and record["task"] not in tasks.__all__:
                raise LabError(f"{path} is from your own task, {record['task']}; pass it as task=.")
            for name in record.keys() & {"predictions", "settings"}:
                record[name] = pd.read_json(io.StringIO(json.dumps(record[name])), orient="table")
            saved = _saved_direction(record, metric)
            higher_is_better = saved if higher_is_better is None else higher_is_better
            kind = task or getattr(tasks, record["task"])
            if not (metrics := metrics_of(kind, record["predictions"], metric, higher_is_better)):
                raise LabError(f"{path} was scored by your own function; pass it as metric=.")
            return cls(metrics=metrics, **record)
        except LabError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise LabError(f"{path} is damaged, or is not a result that lab saved.") from error
