"""`lab classify`: apply a saved model."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from lab.errors import LabError
from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.documents import Document, read_documents
from lab.jobs.inputs.tables import Source
from lab.jobs.models import load_model
from lab.jobs.pagewise import Record, attempted, each_page, frame
from lab.jobs.unsure import unsure_rows
from lab.methods.classification.model import Model
from lab.methods.extraction import DocView, doc_view
from lab.pages.page import Page
from lab.parallel import Workers
from lab.paths import from_home
from lab.text.fields import FIELDS

if TYPE_CHECKING:
    import pandas as pd

UNKNOWN = "nothing in the text is known to the model"
AHEAD = 1024  # pages that an encoder gets at once
log = logging.getLogger("lab")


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


def class_of(model: Model, page: dict[str, str], explain: bool = False) -> Record:
    """Empty if nothing in the page is known. `lead` is by how much the next class trails."""
    scores = model.scores(page)
    if scores.min() == scores.max():
        return {}
    label, (second, first) = model.classes[scores.argmax()], sorted(scores)[-2:]
    words = {"words": " ".join(model.deciding_words(page, label))} if explain else {}
    return {"label": label, "score": round(float(first), 4), "lead": first - second} | words


def _row(model: Model, explain: bool, document: Document) -> Record:
    page = fields_of(document)
    if not model.readings(page):
        raise LabError("there is no text to classify")
    title = page.get("title") or page.get("text", "").strip().partition("\n")[0][:100]
    return class_of(model, page, explain) | {"title": title, "page": page}


def _encoded(model: Model, documents: Iterator[Document]) -> Iterator[Document]:
    while batch := list(islice(documents, AHEAD)):
        pages = [attempted(fields_of, document) for document in batch]
        model.encode_ahead(pages)
        for document, page in zip(batch, pages, strict=True):
            yield replace(document, html="", cells=page, error=page["error"])


def _with_reasons(rows: Iterable[Record]) -> Iterator[Record]:
    unknown = 0
    for row in rows:
        if not (row["error"] or "label" in row):
            row["error"], unknown = UNKNOWN, unknown + 1
        yield row
    if unknown:
        log.warning("Left without a label, as %s: %s.", UNKNOWN, f"{unknown:,}")


def columns_for(explain: bool) -> list[str]:
    return ["id", "label", "score", *["words"] * explain, "error", "title"]


def classified(
    model: Model | str | Path,
    pages: Source,
    explain: bool = False,
    unsure: int | None = None,
    encoder: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> tuple[Iterable[Record], list[str]]:
    """The rows, and their columns."""
    if unsure is not None and unsure < 1:
        raise LabError(f"unsure must be 1 or more, not {unsure}.")
    model, workers = load_model(model, encoder), Workers(jobs, scheduler)
    shape = Shape(
        ["id", "html", *FIELDS], [["title", "text", "html"]], columns or {}, bare_lines=True
    )
    documents = read_documents(pages, shape)
    if model.encoder:  # PyTorch uses every core itself, and the vectors are on this machine
        documents, workers = _encoded(model, documents), Workers()
    rows = each_page(partial(_row, model, explain), documents, workers)
    if unsure:
        return unsure_rows(rows, unsure, explain)
    return _with_reasons(rows), columns_for(explain)


def classify(
    model: Model | str | Path,
    pages: Source,
    explain: bool = False,
    *,
    unsure: int | None = None,
    encoder: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "pd.DataFrame":
    """Give each text or page its class.

    Parameters
    ----------
    model
        A classifier from `lab.train`, or its file.
    pages
        Pages, a table with `title` or `text`, or a text file with one text a line.
    explain
        Whether to add `words`: those that decided the label.
    unsure
        Give only this many rows: those most worth labelling next, in a form that `train` reads.
    encoder
        Lets the model's encoder be downloaded, or gives the folder that it is now in.
    columns
        Which of your headings to take for our names, as in {"title": "题目"}.
    jobs, scheduler
        How many processes to use, with -1 for every core; or the address of a Dask cluster.

    Returns
    -------
    DataFrame
        One row a page, with its `label` and `score`. The label is empty if no word is known.

    Examples
    --------
    >>> import pandas as pd
    >>> titles = ["球队赢得比赛", "球员比赛进球", "银行下调利率", "银行股票上涨"]
    >>> labelled = pd.DataFrame({"title": titles, "label": ["体育", "体育", "财经", "财经"]})
    >>> model, _ = lab.train(labelled, folds=0)
    >>> lab.classify(model, pd.DataFrame({"title": ["银行利率"]}))["label"].tolist()
    ['财经']
    """
    pages = from_home(pages)
    return frame(*classified(model, pages, explain, unsure, encoder, columns, jobs, scheduler))
