"""`lab train`: fit a classifier to a user's labelled pages, and say how good it is."""

import logging
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from lab.data import model_files
from lab.data.inputs.columns import Shape
from lab.data.inputs.documents import Document, is_table, read_documents
from lab.data.inputs.tables import Source, name_of
from lab.errors import LabError, require_choice
from lab.evaluate.comparison import compare
from lab.evaluate.tasks.classification import Classification
from lab.jobs.classify import fields_of
from lab.jobs.pagewise import Row, each_page
from lab.methods.classification.model import Model
from lab.methods.classification.terms import FIELDS, METHODS
from lab.methods.classification.training import TextClassifier
from lab.parallel import Workers
from lab.text.normalise import canonical
from lab.text.reuse import reusing

MAX_CLASSES = 500
_NOT_CLASSES = {
    "",
    "train",
    "test",
    "dev",
    "val",
    "valid",
    "validation",
    "训练集",
    "测试集",
    "验证集",
}
log = logging.getLogger("lab")


def _labelled_row(document: Document) -> Row:
    if document.cells.get("label") in ("", "#N/A", "#REF!", "#VALUE!", "NULL"):
        raise LabError("it has no label")
    return fields_of(document)


def read_labelled(source: Source, columns: Mapping[str, str] | None = None) -> pd.DataFrame:
    """`id, label` and the text fields, from a table or from one folder a class."""
    needed = [["label"], ["title", "text", "html"]]
    shape = Shape(["id", "label", "html", *FIELDS], needed, columns or {}, bare_lines=True)
    pages = pd.DataFrame(each_page(_labelled_row, read_documents(source, shape), Workers()))
    pages = pages[pages["error"] == ""].filter(["id", "label", *FIELDS]).fillna("")
    if not is_table(source):
        pages = pages.assign(label=class_folders(pages["id"]))
        if loose := list(pages["id"][pages["label"] == ""]):
            log.warning(
                "%d files are in no class's folder, and were left out: %s",
                len(loose),
                ", ".join(loose[:10]),
            )
        pages = pages[pages["label"] != ""]
    pages = pages.assign(label=one_spelling(pages["label"]))
    require_classes(pages, source)
    return pages.reset_index(drop=True)


def one_spelling(labels: pd.Series) -> pd.Series:
    """Labels that differ only in case, width, script or a trailing ".0" take the commonest form."""
    forms = labels.value_counts().index.to_series()
    keys = forms.map(canonical).str.casefold().str.replace(r"(?<=\d)\.0$", "", regex=True)
    usual = forms.groupby(keys).transform("first")
    for form in forms[forms != usual]:
        log.warning("The label %r was read as %r.", form, usual[form])
    return labels.map(usual)


def require_classes(pages: pd.DataFrame, source: Source) -> None:
    classes = pages["label"].unique()
    if len(classes) < 2:
        found = f"only the class {classes[0]!r}" if len(classes) else "no folder for each class"
        raise LabError(f"{name_of(source)} has {found}, and training needs two classes or more.")
    if len(classes) > MAX_CLASSES:
        raise LabError(
            f"{name_of(source)} has {len(classes):,} labels, past the limit of "
            f"{MAX_CLASSES}; is that the right column?"
        )


def class_folders(ids: pd.Series) -> list[str]:
    """Each file's folder, at the first level that has more than one: archives add a top folder."""
    paths = [name.split("/")[:-1] for name in ids]
    levels = [[path[depth] if depth < len(path) else "" for path in paths] for depth in range(4)]
    classes = (
        level for level in levels if len({name.lower() for name in level} - _NOT_CLASSES) > 1
    )
    return next(classes, levels[0])


def train(
    labelled: Source,
    out: str | Path | None = None,
    *,
    method: str = "best",
    folds: int = 5,
    columns: Mapping[str, str] | None = None,
) -> tuple[Model, pd.DataFrame]:
    """The model, also saved to `out` if that is given, and its cross-validated score.

    `method` is "best", "paper" (titles and naive Bayes), "keywords" or "svm". The score's table is
    empty if `folds` is 0 or the pages are too few.
    """
    require_choice("method", method, METHODS)
    if out is not None:
        model_files.require_replaceable(Path(out))
    pages, score = read_labelled(labelled, columns), pd.DataFrame()
    with reusing():
        model = TextClassifier(method).fit(pages, pages["label"]).model_
    task = Classification.without_copies(pages, folds=folds) if folds > 1 else None
    if task and (copies := len(pages) - len(task.pages)):
        log.warning("%d copies, or texts with two labels, are trained on but not scored.", copies)
    if (
        task
        and len(task.pages)
        and all(task.pages["label"][rows].nunique() > 1 for rows, _ in task.splits)
    ):
        result = compare({method: TextClassifier(method)}, task, reuse=True)
        score = result.table(also=("macro_recall",)).assign(
            pages=len(task.pages), folds=len(task.splits)
        )
    if out is not None:
        model_files.write_model(vars(model), Path(out))
    return model, score
