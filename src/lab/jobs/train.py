"""`lab train`: fit a classifier to a user's labelled pages, and say how good it is."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from lab.errors import LabError, require_choice
from lab.evaluate.tasks.classification import Classification
from lab.evaluate.tasks.estimators import whole_text
from lab.evaluate.validation import cross_validated
from lab.files import require_replaceable
from lab.jobs import model_files
from lab.jobs.classify import fields_of
from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.documents import read_documents
from lab.jobs.inputs.tables import Source, is_table, name_of
from lab.jobs.labels import class_folders, only_labelled
from lab.jobs.models import save_model
from lab.jobs.pagewise import each_page
from lab.jobs.unsure import is_unsure_table
from lab.methods.classification.model import Model
from lab.methods.classification.terms import METHODS
from lab.methods.classification.training import TextClassifier
from lab.parallel import Workers
from lab.paths import from_home
from lab.text.fields import FIELDS
from lab.text.reuse import reusing

Sources: TypeAlias = "Source | list[Source]"
MAX_CLASSES = 500
log = logging.getLogger("lab")


def _listed(labelled: Sources) -> list[Source]:
    return list(map(from_home, labelled if isinstance(labelled, list) else [labelled]))


def _read(source: Source, columns: Mapping[str, str] | None) -> pd.DataFrame:
    own = {} if is_unsure_table(source) else columns or {}
    needed = [["label"], ["title", "text", "html"]]
    shape = Shape(["id", "label", "html", *FIELDS], needed, own, bare_lines=True)
    pages = pd.DataFrame(each_page(fields_of, read_documents(source, shape), Workers()))
    pages = pages[pages["error"] == ""].filter(["id", "label", *FIELDS])
    labels = pages.get("label", "") if is_table(source) else class_folders(pages["id"])
    return pages.assign(label=labels)


def read_labelled(labelled: Sources, columns: Mapping[str, str] | None = None) -> pd.DataFrame:
    """`id, label` and the text fields, from tables or from one folder a class."""
    sources = _listed(labelled)
    parts = [_read(source, columns).assign(later=is_unsure_table(source)) for source in sources]
    pages = only_labelled(pd.concat(parts, ignore_index=True).fillna(""))
    later = pages.pop("later")
    if (new := set(pages["label"][later]) - set(pages["label"][~later])) and not later.all():
        log.warning("Classes new in the rows from --unsure: %s.", ", ".join(sorted(new)))
    require_classes(pages, " with ".join(map(name_of, sources)))
    return pages


def require_classes(pages: pd.DataFrame, source: Source) -> None:
    classes = pages["label"].unique()
    if len(classes) < 2:
        found = f"only the class {classes[0]!r}" if len(classes) else "no labels or class folders"
        raise LabError(f"{name_of(source)} has {found}, and training needs two classes or more.")
    if len(classes) > MAX_CLASSES:
        raise LabError(
            f"{name_of(source)} has {len(classes):,} labels, past the limit of "
            f"{MAX_CLASSES}; is that the right column?"
        )
    if several := [label for label in classes if "\n" in label]:
        raise LabError(f"{name_of(source)} has the labels {several[0]!r} on one row; give it one.")
    lone = pages.drop_duplicates("label", keep=False)
    if len(lone) and pages["label"].value_counts().iloc[0] > 2:
        some = (f"{row.label!r} (id {row.id})" for row in lone[:5].itertuples())
        log.warning("Classes of one page, which may be slips or a header: %s.", ", ".join(some))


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
        list of those.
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
        Whether `out` may replace a file that is not a model.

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
        require_replaceable(Path(out), model_files.is_model, "a model", force, _listed(labelled))
    pages, score = read_labelled(labelled, columns), pd.DataFrame()
    classifier = TextClassifier(method, str(encoder) if encoder else None)
    if folds > 1:
        task = Classification.without_copies(pages, folds=folds)
        if copies := len(pages) - len(task.pages):
            log.warning(
                "%d copies, or texts with two labels, are trained on but not scored.", copies
            )
        disputed = pages["id"][pages["label"].groupby(whole_text(pages)).transform("nunique") > 1]
        if len(disputed):
            log.warning("One text has two labels, at the ids %s.", ", ".join(disputed[:20]))
        score = cross_validated(classifier, task)
    with reusing():
        model = classifier.fit(pages, pages["label"]).model_
    if out is not None:
        save_model(model, Path(out))
    return model, score
