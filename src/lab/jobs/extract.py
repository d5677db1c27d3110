"""`lab extract`: each page's body, headline, date and so on, which together are its `DocView`.

Our method has two passes. The first reads each page by itself, into a `Draft`. The second compares
the drafts, and removes the site's template: text that many pages have in the same place.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING

from lab.errors import require_choice
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.documents import Document, read_documents
from lab.jobs.inputs.tables import Source
from lab.jobs.pagewise import Record, each_page, result_or_error, to_frame
from lab.methods.extraction import DocView, paragraph_text
from lab.methods.extraction.ours.template import Draft, views
from lab.pages.page import Page
from lab.parallel import Workers
from lab.paths import from_home

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = [
    "id",
    "url",
    "type",
    "title",
    "text",
    "keywords",
    "abstract",
    "related_links",
    "error",
    "date",
    "source",
    "author",
    "attachments",
]
BATCH_SIZE = (
    500  # pages are compared in batches of this many, so that memory does not grow with them
)
log = logging.getLogger("lab")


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
        "best" is ours, and "paper" is that of Zhao, Zhao and Miao, which gives only title and text.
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
    rows = extract_rows(from_home(pages), method, columns, jobs, scheduler)
    return to_frame(rows, COLUMNS)


def extract_rows(
    pages: Source,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Record]:
    """Return the rows of `extract` as a stream."""
    require_choice("method", method, ("best", "paper"))
    wanted = WantedColumns(columns=["id", "url", "html"], needed=[["html"]], named=columns or {})
    documents = read_documents(pages, wanted)
    workers = Workers(jobs, scheduler)
    work = _draft_page if method == "best" else _extract_as_the_paper_does
    return finish_drafts(each_page(work, documents, workers))


def _draft_page(document: Document) -> Record:
    return {"draft": Draft.of(Page(document.html), document.url)}


def _extract_as_the_paper_does(document: Document) -> Record:
    page = Page(document.html)
    return {"title": page.title, "text": paragraph_text(page)}


def finish_drafts(rows: Iterable[Record]) -> Iterator[Record]:
    """Yield the rows, each with its `draft` replaced by the columns of its final view.

    The template is found among the pages of the same batch and of the batch before. A row without
    a draft passes as it is.
    """
    stream = iter(rows)
    previous_drafts: list[Draft] = []
    n_changed = 0
    first_changed_id = ""
    while batch := list(islice(stream, BATCH_SIZE)):
        drafts = [row["draft"] for row in batch if "draft" in row]
        view_makers = views(drafts, previous_drafts)
        previous_drafts = drafts
        for row in batch:
            if "draft" in row:
                draft = row.pop("draft")
                row |= result_or_error(_view_columns, next(view_makers))
                if _lost_text(row, draft):
                    n_changed += 1
                    first_changed_id = first_changed_id or row["id"]
            yield row
    if n_changed:
        message = "Pages that lost text which many others repeat: %d, such as %s."
        log.info(message, n_changed, first_changed_id)


def _view_columns(make_view: Callable[[], DocView]) -> Record:
    """Make a page's view, and return its fields, with each link written as `text <address>`."""
    columns = dict(vars(make_view()))
    for name in ("related_links", "attachments"):
        columns[name] = [f"{text} <{address}>" for text, address in columns[name]]
    return columns


def _lost_text(row: Record, draft: Draft) -> bool:
    """Whether removing the template changed the page's body. A hub, or list, does not count."""
    if row["error"] or row["type"] == "hub":
        return False
    return row["text"] != draft.view.text
