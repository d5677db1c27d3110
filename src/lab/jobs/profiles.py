"""`lab profiles`: the person that each page is about, with the text that each field came from."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lab.data.inputs.columns import Shape
from lab.data.inputs.documents import Document, read_documents, read_files
from lab.data.inputs.tables import Source
from lab.errors import LabError, require_choice
from lab.jobs.pagewise import Record, each_page, frame
from lab.methods.profiles import FIELDS, paper_profile, profile
from lab.pages.page import Page, as_html
from lab.parallel import Workers
from lab.text.normalise import HAN, squeeze

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("lab")
METHODS = ("best", "paper")
# A column headed "name" may hold something else, such as the names of files.
_PERSON = re.compile(r"[^\W\d_]{1,30}(?:(?:[ ·•'-]|[.,] )[^\W\d_]{1,30}){0,5}")


def _labels(fields: str | Sequence[str]) -> list[str]:
    given = [fields] if isinstance(fields, str) else fields
    return list(dict.fromkeys(squeeze(label).rstrip(":： ") for label in given))


def columns_of(fields: Sequence[str] = ()) -> list[str]:
    """A labelled field has no column for evidence, as its value is the page's own text."""
    own = ["id", *FIELDS, *(f"{field}_evidence" for field in FIELDS), "error"]
    labels = _labels(fields)
    for label in labels:
        if not label or label in (*own, "url"):
            raise LabError(
                f"A field cannot be called {label!r}. "
                "Give its label as the pages write it, as in --field 办公地点."
            )
    return [*own[: len(FIELDS) + 1], *labels, *own[len(FIELDS) + 1 :]]


def read_biographies(
    pages: Source, columns: Mapping[str, str], gold: Sequence[str] = ("name",)
) -> Iterator[Document]:
    if isinstance(pages, str | Path) and Path(pages).suffix.lower() == ".txt" and not columns:
        return read_files(Path(pages), plain_text=True)  # one biography, and not a table
    return read_documents(pages, Shape(["id", "html", "text", *gold], [["text", "html"]], columns))


def markup_of(document: Document) -> str:
    return document.html or as_html(document.cells.get("text", ""))


def _row(method: str, labels: Sequence[str], document: Document) -> Record:
    page, name = Page(markup_of(document)), squeeze(document.cells.get("name", ""))
    name = name if _PERSON.fullmatch(name) and method == "best" else ""
    name = re.sub(f"(?<=[{HAN}]) (?=[{HAN}])", "", name)  # tables pad short names: 岑 屿
    found = profile(page, name=name, labels=labels) if method == "best" else paper_profile(page)
    row = {key: field.value for key, field in found.items()} | ({"name": name} if name else {})
    return row | {f"{key}_evidence": found[key].evidence for key in FIELDS if key in found}


def profiled(
    pages: Source,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    fields: Sequence[str] = (),
) -> Iterator[Record]:
    require_choice("method", method, METHODS)
    if fields and method == "paper":
        raise LabError("The paper's method reads no labels; leave out --field or --method paper.")
    unseen = {*columns_of(fields)} & {*_labels(fields)}
    work, nobody = partial(_row, method, _labels(fields)), 0
    for row in each_page(work, read_biographies(pages, columns or {}), Workers(jobs, scheduler)):
        nobody += not (row["error"] or row.keys() & set(FIELDS))
        unseen -= row.keys()
        yield row
    if nobody:
        log.warning("Pages about nobody, or about several people, and so left empty: %d.", nobody)
    if unseen:
        log.warning("No one's page has a value labelled %s.", " or ".join(sorted(unseen)))


def profiles(
    pages: Source,
    *,
    method: str = "best",
    fields: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> "pd.DataFrame":
    """One row a page; a page about nobody has empty fields. Options are as for `lab.extract`.

    Each of `fields` is a label, such as 办公地点, whose value gets a column of that name.
    """
    return frame(profiled(pages, method, columns, jobs, scheduler, fields), columns_of(fields))
