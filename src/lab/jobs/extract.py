"""`lab extract`: each page's body, headline, date and so on, which together are its `DocView`.

A page's row depends on that page alone. Pages are taken several at a time only for speed.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lab.errors import LabError, require_choice
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.documents import Document, read_documents
from lab.jobs.inputs.tables import Source
from lab.jobs.pagewise import Record, each_page, in_batches, to_frame
from lab.methods.extraction import DocView, paragraph_text
from lab.methods.extraction.ours.analysis import Analysis, analyse
from lab.methods.extraction.ours.model import shipped_model
from lab.methods.extraction.ours.parsing.page import ParsedPage
from lab.methods.extraction.ours.selectors import Selection, require_selectors
from lab.methods.extraction.ours.view import view_of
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
    "images",
]
log = logging.getLogger("lab")


def extract(
    pages: Source,
    *,
    method: str = "best",
    markdown: bool = False,
    select: Mapping[str, str] | None = None,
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
    markdown
        Whether `text` is Markdown, with the body's headings, lists, tables, code and formulas.
    select
        A CSS selector for any of "body", "title", "date" and "author", as in {"body": "#zoom"}.
        It overrules our model on each page where it finds something.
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
    rows = extract_rows(from_home(pages), method, columns, jobs, scheduler, markdown, select)
    return to_frame(rows, COLUMNS)


def extract_rows(
    pages: Source,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    markdown: bool = False,
    select: Mapping[str, str] | None = None,
) -> Iterator[Record]:
    """Return the rows of `extract` as a stream."""
    require_choice("method", method, ("best", "paper"))
    if method == "paper" and (markdown or select):
        raise LabError("The paper's method gives no Markdown, and takes no selectors.")
    extractor = Extractor(markdown, select or {})
    wanted = WantedColumns(columns=["id", "url", "html"], needed=[["html"]], named=columns or {})
    documents = read_documents(pages, wanted)
    workers = Workers(jobs, scheduler)
    if method == "paper":
        return each_page(_extract_as_the_paper_does, documents, workers)
    return extractor.noting_unmatched(in_batches(extractor.records, documents, workers))


def _extract_as_the_paper_does(document: Document) -> Record:
    page = Page(document.html)
    return {"title": page.title, "text": paragraph_text(page)}


@dataclass(frozen=True)
class Extractor:
    """Our method, with the user's options."""

    markdown: bool = False
    select: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_selectors(self.select)

    def records(self, documents: list[Document]) -> list[Record]:
        pages = [Page(document.html) for document in documents]
        urls = [document.url for document in documents]
        analyses = analyse(map(ParsedPage.of, pages, urls), shipped_model())
        return list(map(self.record, analyses, pages, urls))

    def record(self, analysis: Analysis, page: Page, url: str) -> Record:
        """Return a page's columns, its `view`, and the fields whose selectors went `unmatched`."""
        selection = Selection(page, self.select)
        view = view_of(analysis, page, url, self.markdown, selection)
        return _columns_of(view) | {"view": view, "unmatched": selection.unmatched()}

    def noting_unmatched(self, rows: Iterable[Record]) -> Iterator[Record]:
        """Yield the rows, and then warn of each selector that found nothing on some pages."""
        n_pages: Counter[str] = Counter()
        first_id: dict[str, str] = {}
        for row in rows:
            for name in row.get("unmatched", ()):
                n_pages[name] += 1
                first_id.setdefault(name, row["id"])
            yield row
        for name, count in n_pages.items():
            message = "Pages on which %s found no %s, so that the model chose it: %d, such as %s."
            log.warning(message, self.select[name], name, count, first_id[name])


def _columns_of(view: DocView) -> Record:
    """Return a view's fields, with each link written as `text <address>`."""
    columns = dict(vars(view))
    for name in ("related_links", "attachments"):
        columns[name] = [f"{text} <{address}>" for text, address in columns[name]]
    return columns
