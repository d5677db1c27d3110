"""`lab profiles`: the person that each page is about, with the text that each field came from."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lab.errors import LabError, require_choice
from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.documents import Document, read_documents, read_files
from lab.jobs.inputs.tables import Source
from lab.jobs.pagewise import Record, each_page, frame
from lab.methods.profiles import FIELDS, paper_profile, profile
from lab.methods.profiles.ours.names import is_surely_a_name, name_in
from lab.pages.page import Page, as_html
from lab.parallel import Workers
from lab.paths import from_home
from lab.text.normalise import squeeze

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("lab")
METHODS = ("best", "paper")
_EMPTY = "Pages about nobody, or about several people, and so left empty"
_NO_NAME = "Cells in the column of names that are not a person's name, and so passed over"
_ANOTHER = "Rows whose text is not about the person named, and so left with only the name"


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
    page, cell = Page(markup_of(document)), document.cells.get("name", "").strip()
    if method == "paper":
        found, name, cell = paper_profile(page), "", ""
    else:
        name = name_in(cell)
        if name and not is_surely_a_name(name) and (own := profile(page).get("name")):
            name = name if own.value == name else ""  # the text knows better
        found = profile(page, name=name, labels=labels)
    row: Record = {key: field.value for key, field in found.items()}
    row |= {f"{key}_evidence": found[key].evidence for key in FIELDS if key in found}
    notes = {
        _EMPTY: not (found or name),
        _NO_NAME: cell and not name,
        _ANOTHER: name and not found and "name" in profile(page, without="gate"),
    }
    # No label ends in a colon, so this key is free.
    return row | ({"name": name} if name else {}) | {"notes:": [n for n in notes if notes[n]]}


def profiled(
    pages: Source,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    fields: Sequence[str] = (),
) -> Iterator[Record]:
    require_choice("method", method, METHODS)
    if fields and method == "paper":
        raise LabError("The paper's method reads no labels; leave out --field or --method paper.")
    unseen = {*columns_of(fields)} & {*_labels(fields)}
    work, counts = partial(_row, method, _labels(fields)), Counter[str]()
    first: dict[str, object] = {}
    for row in each_page(work, read_biographies(pages, columns or {}), Workers(jobs, scheduler)):
        for note in row.pop("notes:", ()):
            counts[note] += 1
            first.setdefault(note, row["id"])
        unseen -= row.keys()
        yield row
    for note, count in counts.items():
        log.warning("%s: %d. The first is %s.", note, count, first[note])
    if unseen:
        log.warning("No one's page has a value labelled %s.", " or ".join(sorted(unseen)))


def profiles(
    pages: Source,
    *,
    method: str = "best",
    fields: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "pd.DataFrame":
    """Extract the name, title, birth and other fields of the person whom each page is about.

    Parameters
    ----------
    pages
        Pages, text files, or a table with `text` or `html`.
    method
        "best" is ours, and "paper" is that of Zhu, Zhou, Yin, Chen and Liu.
    fields
        Further labels, such as 办公地点. The value beside each gets a column of that name.
    columns
        Which of your headings to take for our names, as in {"title": "题目"}.
    jobs, scheduler
        How many processes to use, with -1 for every core; or the address of a Dask cluster.

    Returns
    -------
    DataFrame
        One row a page. A page about nobody has empty fields.

    Examples
    --------
    >>> import pandas as pd
    >>> people = pd.DataFrame({"text": ["王志强，男，1962年3月生，江苏扬州人，教授。"]})
    >>> lab.profiles(people).loc[0, ["name", "title", "birth"]].tolist()
    ['王志强', '教授', '1962-03']
    """
    rows = profiled(from_home(pages), method, columns, jobs, scheduler, fields)
    return frame(rows, columns_of(fields))
