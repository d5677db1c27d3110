"""`lab train` and `lab classify`."""

from collections.abc import Iterator
from math import isnan
from pathlib import Path
from typing import Any, TypedDict

import click

from lab.cli.options import (
    INPUT,
    OUTPUT,
    column_option,
    force_option,
    table_output_options,
    worker_options,
)
from lab.cli.output import require_table_output, write_table
from lab.errors import LabError
from lab.files import atomic_write, has_marker, require_replaceable

_PLOT_MARKER = "lab-reliability"  # in a plot's metadata, so that a later run may replace the file
MAX_CLASSES_LISTED = 12  # in the line that says that the model was saved
MAX_SMALL_CLASSES_LISTED = 40  # in the lines about classes that are too small


class _ClassScore(TypedDict):
    """One class's recall, with the bounds of its interval. They are NaN if it has none."""

    label: str
    pages: int
    recall: float
    low: float
    high: float


class _Score(TypedDict):
    """The row that `lab.train` gives as its score. `low` and `high` bound the accuracy."""

    accuracy: float
    low: float
    high: float
    macro_recall: float
    folds: int
    pages: int
    classes: list[_ClassScore]
    reliability: list[dict[str, float]]


def _with_interval(value: float, low: float, high: float) -> str:
    if isnan(low):
        return f"{value:.3f}"
    return f"{value:.3f} [{low:.3f}, {high:.3f}]"


def _short_list(names: list[str], limit: int) -> str:
    """Join the first names, and count the rest.

    >>> _short_list(["tea", "rice", "silk"], limit=2)
    'tea, rice and 1 more'
    """
    text = ", ".join(names[:limit])
    if len(names) > limit:
        text += f" and {len(names) - limit} more"
    return text


def _score_lines(score: _Score, classes: list[str]) -> Iterator[str]:
    """Yield the lines that report a cross-validation. `classes` are all that the model has."""
    from lab.evaluate.validation import MIN_RELIABLE_PAGES

    accuracy = _with_interval(score["accuracy"], score["low"], score["high"])
    yield (
        f"Cross-validated accuracy {accuracy}, mean recall {score['macro_recall']:.3f} "
        f"({score['folds']} folds, {score['pages']:,} distinct pages)."
    )
    if isnan(score["low"]):
        yield "The pages are too few for an interval, so take these figures as rough."

    yield f"{'pages':>8}  {'recall':<20}  class"
    for row in sorted(score["classes"], key=lambda row: -row["pages"]):
        recall = _with_interval(row["recall"], row["low"], row["high"])
        yield f"{row['pages']:>8,}  {recall:<20}  {row['label']}"

    sizes = {row["label"]: row["pages"] for row in score["classes"]}
    small_classes = [label for label in sizes if sizes[label] < MIN_RELIABLE_PAGES]
    if small_classes:
        small_classes.sort(key=lambda label: sizes[label])
        listed = _short_list(small_classes, MAX_SMALL_CLASSES_LISTED)
        yield f"Too small to trust, with under {MIN_RELIABLE_PAGES} pages: {listed}."
    unscored_classes = [label for label in classes if label not in sizes]
    if unscored_classes:
        listed = _short_list(unscored_classes, MAX_SMALL_CLASSES_LISTED)
        yield f"Too small to score, without two different pages: {listed}."


def _require_plot_output(plot: Path, model_path: Path, folds: int, force: bool) -> None:
    """Raise a `LabError` unless a reliability plot can be made, and may be written to `plot`."""
    if plot.suffix.lower() != ".png" or plot.resolve() == model_path.resolve() or folds < 2:
        raise LabError("--plot needs a .png file of its own, and two folds or more.")
    require_replaceable(
        plot, lambda path: has_marker(path, _PLOT_MARKER), "a plot that lab train drew", force
    )


def _save_reliability_plot(score: _Score, path: Path) -> None:
    import pandas as pd

    from lab.display.plots import reliability

    table = pd.DataFrame(score["reliability"]).assign(method="cross-validated")
    with atomic_write(path) as scratch:
        reliability(table).savefig(scratch, metadata={"Software": _PLOT_MARKER})
    click.echo(f"Reliability plot: {path}")


@click.command()
@click.argument("labelled", type=INPUT, nargs=-1, required=True)
@click.option("-o", "--out", required=True, type=OUTPUT, metavar="MODEL", help="Where to save it.")
@force_option
@click.option(
    "--method",
    type=click.Choice(["best", "paper", "keywords", "svm"]),
    default="best",
    show_default=True,
    help="paper is naive Bayes on titles; keywords is Zhang, Li and Lu's.",
)
@click.option(
    "--encoder",
    metavar="NAME",
    help="Blend in a pretrained model: a folder, or a hub name such as"
    " google-bert/bert-base-chinese, which is then downloaded.",
)
@click.option(
    "--folds",
    type=click.IntRange(0, 20),
    default=5,
    show_default=True,
    help="Of the cross-validation that scores the model; 0 or 1 skips it.",
)
@click.option("--plot", type=OUTPUT, metavar="FILE.png", help="Plot how often each score is right.")
@column_option
def train(
    labelled: tuple[Path, ...],
    out: Path,
    force: bool,
    folds: int,
    plot: Path | None,
    **options: Any,
) -> None:
    """Train a classifier on tables with label and title or text, or on a folder or file a class."""
    from lab.jobs import train as job

    if plot:
        _require_plot_output(plot, out, folds, force)
    model, score_table = job.train(list(labelled), out, folds=folds, force=force, **options)

    if not score_table.empty:
        (score,) = score_table.to_dict("records")
        click.echo("\n".join(_score_lines(score, model.classes)))
        if plot and score["reliability"]:
            _save_reliability_plot(score, plot)
    elif folds > 1:
        wanted = "cross-validate or plot" if plot else "cross-validate"
        click.echo(f"There are too few distinct pages a class to {wanted}.")
        click.echo("The scores that this model gives are therefore rough.")

    if model.encoder:
        click.echo(f"Encoder: {model.encoder.source}")
    listed = _short_list(model.classes, MAX_CLASSES_LISTED)
    click.echo(f"Saved a model of {len(model.classes)} classes to {out}: {listed}")


@click.command()
@click.argument("model", type=INPUT)
@click.argument("pages", type=INPUT, metavar="INPUT")
@table_output_options
@click.option("--explain", is_flag=True, help="Add the words that decided each label.")
@click.option(
    "--unsure",
    type=click.IntRange(1),
    metavar="N",
    help="Give only the N rows most worth labelling next. Fill in label, and train on them too.",
)
@click.option(
    "--encoder", metavar="NAME", help="Download the model's encoder, or say where its folder is."
)
@column_option
@worker_options
def classify(model: Path, pages: Path, out: Path, force: bool, **options: Any) -> None:
    """Label pages, or the rows of a table, with a model from lab train."""
    from lab.jobs.classify import classify_rows, output_columns
    from lab.jobs.unsure import is_unsure_table

    if not force and is_unsure_table(out):
        raise LabError(f"{out} may hold your labels; choose another output, or add --force.")
    # An earlier output may have been made with --explain, even if this one is not.
    require_table_output(out, force, [model, pages], output_columns(explain=True))
    rows, columns = classify_rows(model, pages, **options)
    write_table(rows, columns, out)


COMMANDS = (train, classify)
