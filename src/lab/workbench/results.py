"""Comparisons and ablations as a researcher holds them: to show, plot, export, save and load."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Literal, Self

import pandas as pd
from matplotlib.figure import Figure

from lab.data.runs import SAMPLE_MARK
from lab.display import plots, tables
from lab.display.browser import Browser, browse_answers
from lab.display.export import export
from lab.display.style import stamp
from lab.errors import LabError, require_choice
from lab.evaluate import comparison, tasks
from lab.evaluate.items import changes
from lab.evaluate.probing import ScoreFunction
from lab.language import say
from lab.paths import from_home
from lab.workbench import provenance, saved_results
from lab.workbench.result_plots import ablation_plot

_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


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

    def _made(self, table: pd.DataFrame, metric: str, where: str | None, by: str | None) -> None:
        provenance.note(table, provenance.Behind(self, metric, where, by))

    def errors(
        self, method: str | None = None, *, metric: str | None = None, where: str | None = None
    ) -> pd.DataFrame:
        """List the items that a method got wrong, the worst first.

        Parameters
        ----------
        method
            Its name. It may be left out if there is only one.
        metric, where
            As for `table`.

        Returns
        -------
        DataFrame
            A row for each error: its `id`, `input`, `gold`, `answer`, kind of `error`, and `score`.
            A body is an error unless it is clean. With several seeds, each has its own row.
        """
        rows = self._rows_of(method) & self.chosen(where)
        scorer = self.metrics[self._checked_metric(metric)]
        return changes.errors(self.source, scorer, self.predictions[rows])

    def wins(
        self,
        method: str | None = None,
        *,
        baseline: str | None = None,
        metric: str | None = None,
        where: str | None = None,
        every_item: bool = False,
    ) -> pd.DataFrame:
        """List where a method does better than the baseline, the largest gain first.

        It has as many rows as `table` counts `wins`: one for each unit. A unit is usually one item.
        Where it is more, as a site or a page's fields are, the row has the unit's scores, counts
        of its `items_better` and `items_worse`, and the item that gained most.

        Parameters
        ----------
        method
            Its name. It may be left out if there is only one beside the baseline.
        baseline, metric, where
            As for `table`.
        every_item
            Whether to list every item that is better, whatever became of the rest of its unit.

        Returns
        -------
        DataFrame
            With `id`, `input`, `gold`, `answer`, `baseline_answer`, `score` and `baseline_score`.
        """
        return self._changes(changes.WIN, method, baseline, metric, where, every_item)

    def losses(
        self,
        method: str | None = None,
        *,
        baseline: str | None = None,
        metric: str | None = None,
        where: str | None = None,
        every_item: bool = False,
    ) -> pd.DataFrame:
        """List where a method does worse than the baseline, just as `wins` lists the opposite."""
        return self._changes(changes.LOSS, method, baseline, metric, where, every_item)

    def browse(
        self,
        method: str | None = None,
        *,
        metric: str | None = None,
        where: str | None = None,
        limit: int | None = 300,
    ) -> Browser:
        """Show one item at a time, with the differences marked, and let the gold be corrected.

        Parameters
        ----------
        method
            The method that the view opens on. By default, the last.
        metric, where
            As for `table`.
        limit
            The most items to hold, or None for all. They are taken in turn from each method's
            losses, wins and kinds of error, the worst first, and from the items without gold.

        Returns
        -------
        Browser
            A notebook shows it. Its `save(path)` writes one HTML file that needs no network.
        """
        chosen = self.chosen(where)
        methods = self.predictions["method"][chosen].unique().tolist()
        method = methods[-1] if method is None else str(method)
        require_choice("method", method, methods)
        metric = self._checked_metric(metric)
        return browse_answers(self, metric, chosen, method=method, limit=limit)

    def _checked_metric(self, metric: str | None) -> str:
        metric = metric or next(iter(self.metrics))
        require_choice("metric", metric, self.metrics)
        return metric

    def _rows_of(self, method: str | None, other_than: str | None = None) -> pd.Series:
        """Mark a method's predictions. Without a name, it is the only one `other_than` that."""
        candidates = [name for name in self.seconds if name != other_than]
        if method is None and len(candidates) != 1:
            raise LabError(f"Name a method: {', '.join(candidates)}.")
        method = candidates[0] if method is None else str(method)
        require_choice("method", method, self.seconds)
        return self.predictions["method"] == method

    def _changes(
        self,
        direction: int,
        method: str | None,
        baseline: str | None,
        metric: str | None,
        where: str | None,
        every_item: bool,
    ) -> pd.DataFrame:
        baseline = self.baseline if baseline is None else str(baseline)
        if baseline is None:
            raise LabError("Wins and losses need a baseline, and this result has one method.")
        if str(method) == baseline:
            raise LabError(f"{baseline!r} is the baseline. Name another method, or baseline=.")
        predictions = self.predictions.assign(**{changes.CHOSEN: self.chosen(where)})
        return changes.changes(
            self.source,
            self.metrics[self._checked_metric(metric)],
            predictions[self._rows_of(method, other_than=baseline)],
            predictions[self._rows_of(baseline)],
            direction,
            every_item,
        )

    def plot(
        self,
        metric: str | None = None,
        *,
        baseline: str | Literal[False] | None = None,
        where: str | None = None,
        by: str | None = None,
        published: Mapping[str, float] | None = None,
    ) -> Figure:
        """Draw the scores of a comparison, or a curve, heat map or forest plot of an ablation.

        Parameters
        ----------
        metric, baseline, where, by, published
            As for `table`.

        Returns
        -------
        matplotlib.figure.Figure
        """
        metric = metric or next(iter(self.metrics))
        table = self.table(metric, baseline=baseline, where=where, by=by, published=published)
        groups = self.heading_of(by) if by else by
        if self.settings is None:
            figure = plots.intervals(table, metric, groups)
        else:
            settings = list(self.named_settings)
            figure = ablation_plot(table, metric, groups, settings, variants=list(self.seconds))
        if self.sample:
            stamp(figure, SAMPLE_MARK)
        return figure

    def export(self, path: str | Path, metric: str | None = None, *, caption: str = "") -> None:
        """Write the plot to a .png, .svg or .pdf file, or the table to any other.

        Parameters
        ----------
        path
            The file, whose extension chooses the format: a table's, or a picture's for the plot.
        metric
            By default, the first.
        caption
            As for `lab.export`.
        """
        is_picture = Path(path).suffix.lower() in _PICTURE_SUFFIXES
        export(self.plot(metric) if is_picture else self.table(metric), path, caption=caption)

    def save(self, path: str | Path) -> None:
        """Write a JSON file with every prediction, from which `Result.load` can make any table.

        It has the data's numbers and short texts too. A name that ends in .gz is compressed.
        """
        predictions = self.source.joined(self.predictions, saved_results.short_columns(self))
        saved_results.write(replace(self, predictions=predictions), Path(from_home(path)))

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
            Pass any task again to have its pages back, for `errors` and `browse`.
        higher_is_better
            As for `lab.compare`. The metric that the result was saved with keeps its direction.

        Returns
        -------
        Result
        """
        return cls(**saved_results.read(Path(from_home(path)), task, metric, higher_is_better))
