"""`lab train`: fit a classifier to a user's labelled pages, and say how good it is."""

import logging
from collections.abc import Mapping
from math import isnan
from pathlib import Path

import pandas as pd

from lab.errors import LabError, require_choice
from lab.evaluate.tasks.classification import Classification
from lab.evaluate.tasks.estimators import whole_text
from lab.evaluate.validation import cross_validate
from lab.files import require_replaceable
from lab.jobs.model_files import is_model
from lab.jobs.models import save_model
from lab.jobs.training_data import Sources, list_sources, read_labelled
from lab.methods.classification.model import Model
from lab.methods.classification.terms import METHODS
from lab.methods.classification.training import TextClassifier
from lab.paths import from_home
from lab.text.reuse import reusing

MAX_IDS_LISTED = 20  # in the warning about texts with two labels
MAX_CLASSES_LISTED = 5  # in the message about a model that has learnt nothing
log = logging.getLogger("lab")


def train(
    labelled: Sources,
    out: str | Path | None = None,
    *,
    method: str = "best",
    encoder: str | Path | None = None,
    folds: int = 5,
    columns: Mapping[str, str] | None = None,
    force: bool = False,
) -> tuple[Model, pd.DataFrame]:
    """Fit a classifier to labelled texts or pages, and cross-validate it.

    Parameters
    ----------
    labelled
        A table with `label` and `title` or `text`, a folder with a folder for each class, or a
        list of those. Or a file of texts for each class, such as pos.txt and neg.txt.
    out
        Where to save the model, if anywhere.
    method
        "best" is ours. The others are "paper" (titles and naive Bayes), "keywords" and "svm".
    encoder
        A pretrained model's folder, or its name on the Hugging Face hub.
    folds
        Of the cross-validation. With 0, nothing is scored.
    columns
        Which of your headings to take for our names, as in {"title": "题目"}.
    force
        Whether `out` may replace a file that is not a model, and whether to save a model that does
        no better than guessing.

    Returns
    -------
    model
        For `lab.classify`.
    score : DataFrame
        One row, whose `classes` and `reliability` are lists of records. It is empty if `folds`
        is 0 or the pages are too few.

    Examples
    --------
    >>> import pandas as pd
    >>> titles = ["球队赢得比赛", "球员比赛进球", "银行下调利率", "银行股票上涨"]
    >>> labelled = pd.DataFrame({"title": titles, "label": ["体育", "体育", "财经", "财经"]})
    >>> model, score = lab.train(labelled, "news.model", folds=2)
    >>> score["pages"].tolist()
    [4]
    """
    require_choice("method", method, METHODS)
    out = from_home(out)
    if out is not None:
        require_replaceable(Path(out), is_model, "a model", force, list_sources(labelled))

    pages = read_labelled(labelled, columns)
    classifier = TextClassifier(method, str(encoder) if encoder else None)
    score = _cross_validate(classifier, pages, folds) if folds > 1 else pd.DataFrame()
    if not score.empty and not score["beats_guessing"].iloc[0]:
        _report_nothing_learnt(score.iloc[0], refuses=out is not None and not force)
    with reusing():
        model = classifier.fit(pages, pages["label"]).model_
    if out is not None:
        save_model(model, Path(out))
    return model, score


def _report_nothing_learnt(score: pd.Series, refuses: bool) -> None:
    """Warn, or raise a `LabError` if it `refuses`. Too few pages show nothing either way."""
    if isnan(score["low"]):
        log.warning("With so few pages, the model is not shown to do better than guessing.")
        return
    listed = ", ".join(row["label"] for row in score["classes"][:MAX_CLASSES_LISTED])
    finding = (
        f"The model does no better than guessing: its cross-validated accuracy is "
        f"{score['accuracy']:.3f} on {score['pages']:,} pages of classes such as {listed}."
    )
    if refuses:
        raise LabError(
            f"{finding} It was not saved. Check that those are the classes and that each label "
            "is beside its own text, or add more pages. --force saves it all the same."
        )
    log.warning(finding)


def _cross_validate(classifier: TextClassifier, pages: pd.DataFrame, folds: int) -> pd.DataFrame:
    """Score the classifier on the distinct texts, and warn of the pages that this leaves out."""
    task = Classification.without_copies(pages, folds=folds)
    n_left_out = len(pages) - len(task.pages)
    if n_left_out:
        message = "%d copies, or texts with two labels, are trained on but not scored."
        log.warning(message, n_left_out)

    labels_per_text = pages["label"].groupby(whole_text(pages)).transform("nunique")
    conflicting_ids = pages["id"][labels_per_text > 1]
    if len(conflicting_ids):
        listed = ", ".join(conflicting_ids[:MAX_IDS_LISTED])
        log.warning("One text has two labels, at the ids %s.", listed)
    return cross_validate(classifier, task)
