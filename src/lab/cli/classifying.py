"""`lab train` and `lab classify`."""

from collections.abc import Iterator
from math import isnan
from pathlib import Path
from typing import Any

import click

from lab.cli.jobs import require_output, write
from lab.cli.options import (
    INPUT,
    OUTPUT,
    column_option,
    force_option,
    output_option,
    worker_options,
)
from lab.errors import LabError
from lab.files import has_marker, require_replaceable, whole_file

_PLOT_MARK = "lab-reliability"


def _with_interval(value: float, row: dict[str, Any]) -> str:
    return f"{value:.3f}" + ("" if isnan(row["low"]) else f" [{row['low']:.3f}, {row['high']:.3f}]")


def _some(names: list[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def _report(score: dict[str, Any], classes: list[str]) -> Iterator[str]:
    from lab.evaluate.validation import FEW

    yield (
        f"Cross-validated accuracy {_with_interval(score['accuracy'], score)}, mean recall "
        f"{score['macro_recall']:.3f} ({score['folds']} folds, {score['pages']:,} distinct pages)."
    )
    if isnan(score["low"]):
        yield "The pages are too few for an interval, so take these figures as rough."
    yield f"{'pages':>8}  {'recall':<20}  class"
    for row in sorted(score["classes"], key=lambda row: -row["pages"]):
        yield f"{row['pages']:>8,}  {_with_interval(row['recall'], row):<20}  {row['label']}"
    sizes = {row["label"]: row["pages"] for row in score["classes"]}
    if small := sorted((name for name in sizes if sizes[name] < FEW), key=sizes.__getitem__):
        yield f"Too small to trust, with under {FEW} pages: {_some(small, 40)}."
    if lone := [name for name in classes if name not in sizes]:
        yield f"Too small to score, without two different pages: {_some(lone, 40)}."


def _save_plot(score: dict[str, Any], path: Path) -> None:
    import pandas as pd

    from lab.display.plots import reliability

    with whole_file(path) as scratch:
        figure = reliability(pd.DataFrame(score["reliability"]).assign(method="cross-validated"))
        figure.savefig(scratch, metadata={"Software": _PLOT_MARK})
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
    labelled: tuple[Path, ...], out: Path, force: bool, plot: Path | None, **options: Any
) -> None:
    """Train a classifier on tables with label and title or text, or on one folder a class."""
    from lab.jobs import train as job

    if plot:
        if plot.suffix.lower() != ".png" or plot.resolve() == out.resolve() or options["folds"] < 2:
            raise LabError("--plot needs a .png file of its own, and two folds or more.")
        what = "a plot that lab train drew"
        require_replaceable(plot, lambda path: has_marker(path, _PLOT_MARK), what, force)
    model, score = job.train(list(labelled), out, force=force, **options)
    for row in score.to_dict("records"):
        click.echo("\n".join(_report(row, model.classes)))
        if plot and row["reliability"]:
            _save_plot(row, plot)
    if score.empty and options["folds"] > 1:
        click.echo(
            "There are too few distinct pages a class to cross-validate"
            + " or plot" * bool(plot)
            + "."
        )
        click.echo("The scores that this model gives are therefore rough.")
    if model.encoder:
        click.echo(f"Encoder: {model.encoder.source}")
    click.echo(f"Saved a model of {len(model.classes)} classes to {out}: {_some(model.classes)}")


@click.command()
@click.argument("model", type=INPUT)
@click.argument("pages", type=INPUT, metavar="INPUT")
@output_option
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
    from lab.jobs.classify import classified, columns_for
    from lab.jobs.unsure import is_unsure_table

    if not force and is_unsure_table(out):
        raise LabError(f"{out} may hold your labels; choose another output, or add --force.")
    require_output(out, force, [model, pages], columns_for(True))
    write(*classified(model, pages, **options), out)


COMMANDS = (train, classify)
