"""`lab extract`: each page's DocView record."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from lab.errors import require_choice
from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.documents import Document, read_documents
from lab.jobs.inputs.tables import Source
from lab.jobs.pagewise import Record, attempted, each_page, frame
from lab.methods.extraction import DocView, paragraph_text
from lab.methods.extraction.ours.template import Draft, views
from lab.pages.page import Page
from lab.parallel import Workers
from lab.paths import from_home

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["id", "url", "type", "title", "text", "keywords", "abstract", "related_links", "error"]
COLUMNS += ["date", "source", "author", "attachments"]
WINDOW = 500  # pages are compared in lots, so that memory does not grow with their number


def _best(document: Document) -> Record:
    return {"draft": Draft.of(Page(document.html), document.url)}


def _paper(document: Document) -> Record:
    page = Page(document.html)
    return {"title": page.title, "text": paragraph_text(page)}


def _fields(view: Callable[[], DocView], _: Document) -> Record:
    fields = dict(vars(view()))
    for name in ("related_links", "attachments"):
        fields[name] = [f"{text} <{address}>" for text, address in fields[name]]
    return fields


def finished(rows: Iterable[Record]) -> Iterator[Record]:
    """Each `draft` becomes its fields, less the template of its own lot and the one before."""
    stream, before = iter(rows), list[Draft]()
    changed, example = 0, ""
    while lot := list(islice(stream, WINDOW)):
        drafts = [row["draft"] for row in lot if "draft" in row]
        found, before = views(drafts, before), drafts
        for row in lot:
            if draft := row.pop("draft", None):
                row |= attempted(partial(_fields, next(found)), Document(row["id"], row["url"]))
                if not row["error"] and row["type"] != "hub" and row["text"] != draft.view.text:
                    changed, example = changed + 1, example or row["id"]
            yield row
    if changed:
        message = "Pages that lost text which many others repeat: %d, such as %s."
        logging.getLogger("lab").info(message, changed, example)


def extracted(
    pages: Source,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Record]:
    require_choice("method", method, ("best", "paper"))
    documents = read_documents(pages, Shape(["id", "url", "html"], [["html"]], columns or {}))
    work = _best if method == "best" else _paper
    return finished(each_page(work, documents, Workers(jobs, scheduler)))


def extract(
    pages: Source,
    *,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "pd.DataFrame":
    """Extract each page's body, headline, date and type.

    Parameters
    ----------
    pages
        A file, a folder or an archive of pages, or a table with a column `html`.
    method
        "best" is ours, and "paper" is that of Zhao, Zhao and Miao.
    columns
        Which of your headings to take for our names, as in {"title": "题目"}.
    jobs, scheduler
        How many processes to use, with -1 for every core; or the address of a Dask cluster.

    Returns
    -------
    DataFrame
        One row a page. One that cannot be read has the cause in `error`.

    Examples
    --------
    >>> import pandas as pd
    >>> html = "<h1>明前绿茶上市</h1><p>今年的明前绿茶已经到店，欢迎新老顾客前来品尝。</p>"
    >>> lab.extract(pd.DataFrame({"html": [html]})).loc[0, ["title", "text"]].tolist()
    ['明前绿茶上市', '今年的明前绿茶已经到店，欢迎新老顾客前来品尝。']
    """
    return frame(extracted(from_home(pages), method, columns, jobs, scheduler), COLUMNS)
