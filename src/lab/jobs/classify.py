"""`lab classify`: apply a saved model."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lab.data import model_files
from lab.data.inputs.columns import Shape
from lab.data.inputs.documents import Document, read_documents
from lab.data.inputs.tables import Source
from lab.errors import LabError
from lab.jobs.pagewise import Record, each_page, frame
from lab.methods.classification.model import Model
from lab.methods.classification.terms import FIELDS, texts_read
from lab.methods.extraction import DocView, doc_view
from lab.pages.page import Page
from lab.parallel import Workers

if TYPE_CHECKING:
    import pandas as pd


def load_model(path: str | Path) -> Model:
    parts = model_files.read_model(Path(path))
    try:
        return Model(**parts)
    except (TypeError, ValueError, AttributeError) as error:
        raise model_files.damaged(Path(path)) from error


def fields_of(document: Document) -> dict[str, str]:
    """A row's own cells, and for HTML whatever the page adds to them."""
    cells = {name: text for name, text in document.cells.items() if text}
    if not document.html:
        return cells
    page = Page(document.html)
    return page_fields(page, doc_view(page, document.url)) | cells


def page_fields(page: Page, view: DocView) -> dict[str, str]:
    return {
        "title": view.title,
        "description": page.description,
        "keywords": page.keywords,
        "text": view.text or page.text,
        "anchors": "\n".join(text for text, _ in view.related_links),
    }


def _row(model: Model, explain: bool, document: Document) -> Record:
    return class_of(model, fields_of(document), explain)


def class_of(model: Model, page: dict[str, str], explain: bool = False) -> Record:
    if not texts_read(page, model.method, model.fields):
        raise LabError("there is no text to classify")
    scores = model.scores(page)
    label = model.classes[scores.argmax()]
    words = {"words": " ".join(model.deciding_words(page, label))} if explain else {}
    return {"label": label, "score": round(float(scores.max()), 4)} | words


def columns_for(explain: bool) -> list[str]:
    return ["id", "label", "score", *["words"] * explain, "error"]


def classified(
    model: Model | str | Path,
    pages: Source,
    explain: bool = False,
    columns: Mapping[str, str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Record]:
    work = partial(_row, model if isinstance(model, Model) else load_model(model), explain)
    shape = Shape(
        ["id", "html", *FIELDS], [["title", "text", "html"]], columns or {}, bare_lines=True
    )
    return each_page(work, read_documents(pages, shape), Workers(jobs, scheduler))


def classify(
    model: Model | str | Path,
    pages: Source,
    explain: bool = False,
    *,
    columns: Mapping[str, str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> "pd.DataFrame":
    """One row a page. With `explain`, `words` holds the words that decided its label."""
    return frame(classified(model, pages, explain, columns, jobs, scheduler), columns_for(explain))
