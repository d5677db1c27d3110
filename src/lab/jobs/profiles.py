"""`lab profiles`: the person that each page is about, with the text that each field came from."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lab.data.inputs.columns import Shape
from lab.data.inputs.documents import Document, read_documents, read_files
from lab.data.inputs.tables import Source
from lab.errors import require_choice
from lab.jobs.pagewise import Record, each_page, frame
from lab.methods.profiles import FIELDS, Profile, paper_profile, profile
from lab.pages.page import Page, as_html
from lab.parallel import Workers

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("lab")
COLUMNS = ["id", *FIELDS, *(f"{field}_evidence" for field in FIELDS), "error"]
_METHODS: dict[str, Callable[[Page], Profile]] = {"best": profile, "paper": paper_profile}


def read_biographies(
    pages: Source, columns: Mapping[str, str], gold: Sequence[str] = ()
) -> Iterator[Document]:
    if isinstance(pages, str | Path) and Path(pages).suffix.lower() == ".txt" and not columns:
        return read_files(Path(pages), plain_text=True)  # one biography, and not a table
    return read_documents(pages, Shape(["id", "html", "text", *gold], [["text", "html"]], columns))


def markup_of(document: Document) -> str:
    return document.html or as_html(document.cells.get("text", ""))


def _row(method: str, document: Document) -> Record:
    found = _METHODS[method](Page(markup_of(document)))
    values = {name: field.value for name, field in found.items()}
    return values | {f"{name}_evidence": field.evidence for name, field in found.items()}


def profiled(
    pages: Source,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Record]:
    require_choice("method", method, _METHODS)
    workers = Workers(jobs, scheduler)
    nobody = 0
    for row in each_page(partial(_row, method), read_biographies(pages, columns or {}), workers):
        nobody += not (row["error"] or row.keys() & set(FIELDS))
        yield row
    if nobody:
        log.warning("Pages about nobody, or about several people, and so left empty: %d.", nobody)


def profiles(
    pages: Source,
    *,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> "pd.DataFrame":
    """One row a page; a page about nobody has empty fields. Options are as for `lab.extract`."""
    return frame(profiled(pages, method, columns, jobs, scheduler), COLUMNS)
