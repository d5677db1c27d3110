"""Comparisons and ablations as a researcher holds them: to show, plot, export, save and load."""

import io
import json
from html import escape
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lab.data.runs import SAMPLE_MARK
from lab.display import plots, tables
from lab.display.export import export
from lab.display.style import stamp
from lab.errors import LabError
from lab.evaluate import comparison, probing, tasks
from lab.evaluate.contract import gold_column
from lab.evaluate.metrics import Metric
from lab.evaluate.probing import ScoreFunction
from lab.evaluate.protocols import Task
from lab.evaluate.scorers import Scorer
from lab.files import atomic_write
from lab.language import say
from lab.names import unused_name
from lab.paths import from_home
from lab.workbench.result_plots import ablation_plot

FORMAT = "lab-result"
VERSION = 3  # 1 does not say whether higher is better, and 2 does not say of which metric
_SAVED_VALUES = ("task", "seconds", "baseline", "seed", "sample")
_SAVED_TABLES = ("predictions", "settings")
_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def _right_answers(predictions: pd.DataFrame) -> np.ndarray:
    """The items' right answers, from the first method's rows."""
    gold = gold_column(predictions)
    if gold is None:
        raise LabError("A metric needs labels, or a column named by gold=.")
    is_first_method = predictions["method"] == predictions["method"].iloc[0]
    return predictions[gold][is_first_method].to_numpy()


def _column_for(metric: ScoreFunction) -> str:
    """The heading of a user's metric in a table."""
    return unused_name(probing.name_of(metric), comparison.TABLE_COLUMNS)


def metrics_of(
    task: Task,
    predictions: pd.DataFrame,
    metric: ScoreFunction | None,
    higher_is_better: bool | None,
) -> dict[str, Metric | Scorer]:
    """A result's metrics, by name: the user's `metric`, if there is one, and then the task's."""
    if metric is None:
        return dict(task.metrics)
    name = _column_for(metric)
    right_answers = _right_answers(predictions)
    if higher_is_better is None:
        higher_is_better = probing.evident_direction(metric, right_answers)
    if higher_is_better is None:
        raise LabError(
            f"Is a higher value of the metric {name!r} better? Pass higher_is_better=False for a "
            "loss or an error, or higher_is_better=True."
        )
    others = {other: scorer for other, scorer in task.metrics.items() if other != name}
    return {name: Scorer(metric, higher_is_better)} | others


def _pop_saved_direction(record: dict[str, Any], metric: ScoreFunction | None) -> bool | None:
    """Take the saved direction out of the record, and give it if it holds for this metric."""
    saved_name = record.pop("metric", None)
    direction = record.pop("higher_is_better", None)
    if metric is None or saved_name == _column_for(metric):
        return direction
    if saved_name is not None:
        return None
    # Version 2 may have guessed the direction, or have saved that of another metric.
    measured = probing.measured_direction(metric, _right_answers(record["predictions"]))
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
        """The table that a notebook shows. A comparison's has the times too."""
        is_ablation = self.settings is not None
        return self.table(also=() if is_ablation else ("seconds",))

    def _heading(self) -> str:
        """A sentence that names the task, as a table's columns may have decided that."""
        first_method = next(iter(self.seconds))
        count = f"{len(self.of(first_method)):,}"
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
        """Draw the scores of a comparison, or a curve, heat map or forest plot of an ablation.

        Parameters
        ----------
        metric, baseline, where, by
            As for `table`.

        Returns
        -------
        matplotlib.figure.Figure
        """
        metric = metric or next(iter(self.metrics))
        table = self.table(metric, baseline=baseline, where=where, by=by)
        groups = self.heading_of(by) if by else by
        if self.settings is None:
            figure = plots.intervals(table, metric, groups)
        else:
            settings = list(self.named_settings)
            figure = ablation_plot(table, metric, groups, settings, variants=list(self.seconds))
        if self.sample:
            stamp(figure, SAMPLE_MARK)
        return figure

    def export(self, path: str | Path, metric: str | None = None) -> None:
        """Write the plot to a .png, .svg or .pdf file, or the table to any other.

        Parameters
        ----------
        path
            The file, whose extension chooses the format: a table's, or a picture's for the plot.
        metric
            By default, the first.
        """
        is_picture = Path(path).suffix.lower() in _PICTURE_SUFFIXES
        export(self.plot(metric) if is_picture else self.table(metric), path)

    def save(self, path: str | Path) -> None:
        """Write a JSON file with every prediction, from which `Result.load` can make any table."""
        record: dict[str, object] = {"format": FORMAT, "version": VERSION}
        for name in _SAVED_VALUES:
            record[name] = getattr(self, name)
        first_metric = next(iter(self.metrics))
        record["metric"] = first_metric
        record["higher_is_better"] = self.metrics[first_metric].higher_is_better
        for name in _SAVED_TABLES:
            table = getattr(self, name)
            if table is not None:
                record[name] = json.loads(table.to_json(orient="table", double_precision=15))
        with atomic_write(Path(from_home(path))) as scratch:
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
        """Read a result that `save` wrote.

        Parameters
        ----------
        path
            The JSON file.
        task, metric
            A task or a metric of your own must be passed again: the file cannot hold functions.
        higher_is_better
            As for `lab.compare`. The metric that the result was saved with keeps its direction.

        Returns
        -------
        Result
        """
        try:
            record = _read_record(path)
            if task is None and record["task"] not in tasks.__all__:
                raise LabError(f"{path} is from your own task, {record['task']}; pass it as task=.")
            for name in record.keys() & _SAVED_TABLES:
                record[name] = pd.read_json(io.StringIO(json.dumps(record[name])), orient="table")
            saved_direction = _pop_saved_direction(record, metric)
            if higher_is_better is None:
                higher_is_better = saved_direction
            scoring_task = task or getattr(tasks, record["task"])
            metrics = metrics_of(scoring_task, record["predictions"], metric, higher_is_better)
            if not metrics:
                raise LabError(f"{path} was scored by your own function; pass it as metric=.")
            return cls(metrics=metrics, **record)
        except LabError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise LabError(f"{path} is damaged, or is not a result that lab saved.") from error


def _read_record(path: str | Path) -> dict[str, Any]:
    """A saved result's JSON, without its format and version, which are checked."""
    record = json.loads(Path(from_home(path)).read_bytes())
    if record.pop("format") != FORMAT:
        raise KeyError(FORMAT)
    version = record.pop("version")
    if version not in (1, 2, VERSION):
        raise LabError(f"{path} has format version {version}; upgrade lab to open it.")
    return record
