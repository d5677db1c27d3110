"""`lab profiles`: the person that each page is about, with the text that each field came from."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lab.data.inputs.columns import Shape
from lab.data.inputs.documents import Document, read_documents, read_files
from lab.data.inputs.tables import Source
from lab.errors import require_choice
from lab.jobs.pagewise import Row, each_page, frame
from lab.methods.profiles import FIELDS, Profile, paper_profile, profile
from lab.pages.page import Page, as_html
from lab.parallel import Workers

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["id", *FIELDS, *(f"{field}_evidence" for field in FIELDS), "error"]
_METHODS: dict[str, Callable[[Page], Profile]] = {"best": profile, "paper": paper_profile}


def markup_of(document: Document) -> str:
    return document.html or as_html(document.cells.get("text", ""))


def _row(method: str, document: Document) -> Row:
    found = _METHODS[method](Page(markup_of(document)))
    values = {name: field.value for name, field in found.items()}
    return values | {f"{name}_evidence": field.evidence for name, field in found.items()}


def profiled(
    pages: Source,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Row]:
    require_choice("method", method, _METHODS)
    if isinstance(pages, str | Path) and Path(pages).suffix.lower() == ".txt" and not columns:
        documents = read_files(Path(pages), plain_text=True)  # one biography, and not a table
    else:
        documents = read_documents(
            pages, Shape(["id", "html", "text"], [["html", "text"]], columns or {})
        )
    return each_page(partial(_row, method), documents, Workers(jobs, scheduler))


def profiles(pages: Source, **options: Any) -> "pd.DataFrame":
    """One row a page; a page about nobody has empty fields. Options are as for `lab.extract`."""
    return frame(profiled(pages, **options), COLUMNS)
