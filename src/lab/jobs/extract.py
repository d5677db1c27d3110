"""`lab extract`: each page's DocView record."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from lab.data.inputs.columns import Shape
from lab.data.inputs.documents import Document, read_documents
from lab.data.inputs.tables import Source
from lab.errors import require_choice
from lab.jobs.pagewise import Record, each_page, frame
from lab.methods.extraction import doc_view, paragraph_text
from lab.pages.page import Page
from lab.parallel import Workers

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["id", "url", "type", "title", "text", "keywords", "abstract", "related_links", "error"]


def _best(document: Document) -> Record:
    view = doc_view(Page(document.html), document.url)
    links = [f"{text} <{address}>" for text, address in view.related_links]
    return vars(view) | {"related_links": links}


def _paper(document: Document) -> Record:
    page = Page(document.html)
    return {"title": page.title, "text": paragraph_text(page)}


def extracted(
    pages: Source,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Record]:
    require_choice("method", method, ("best", "paper"))
    documents = read_documents(pages, Shape(["id", "url", "html"], [["html"]], columns or {}))
    return each_page(_best if method == "best" else _paper, documents, Workers(jobs, scheduler))


def extract(
    pages: Source,
    *,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> "pd.DataFrame":
    """One row a page. `method` is "best" or "paper"; `columns` maps our names to your headings."""
    return frame(extracted(pages, method, columns, jobs, scheduler), COLUMNS)
