"""The job `lab profiles`, which extracts the profile of the person whom each page is about.

A page's row has each field's value, and its evidence: the text that the value came from. A user may
ask for further fields by their labels, such as 办公地点, and may give a column of known names.
"""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lab.errors import LabError, require_choice
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.documents import Document, read_documents, read_files
from lab.jobs.inputs.tables import Source
from lab.jobs.pagewise import Record, each_page, to_frame
from lab.methods.profiles import FIELDS, Profile, paper_profile, profile
from lab.methods.profiles.ours.names import is_surely_a_name, name_in
from lab.pages.page import Page, text_to_html
from lab.parallel import Workers
from lab.paths import from_home
from lab.text.normalise import squeeze

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("lab")
METHODS = ("best", "paper")

# Notes on a row. They are counted, and logged when all the pages are done.
_EMPTY = "Pages about nobody, or about several people, and so left empty"
_NOT_A_NAME = "Cells in the column of names that are not a person's name, and so passed over"
_SOMEONE_ELSE = "Rows whose text is not about the person named, and so left with only the name"
_NOTES_KEY = "notes:"  # where a row carries them. No label ends in a colon, so this key is free


def _clean_labels(fields: str | Sequence[str]) -> list[str]:
    """The labels that a user asked for, once each, and without a colon at the end."""
    if isinstance(fields, str):
        fields = [fields]
    labels = (squeeze(label).rstrip(":： ") for label in fields)
    return list(dict.fromkeys(labels))


def output_columns(fields: Sequence[str] = ()) -> list[str]:
    """The columns of the output, given the labels of further fields. A bad label is refused.

    A labelled field has no column for evidence, as its value is the page's own text.
    """
    before_labels = ["id", *FIELDS]
    after_labels = [*(f"{field}_evidence" for field in FIELDS), "error"]
    labels = _clean_labels(fields)
    for label in labels:
        if not label or label in (*before_labels, *after_labels, "url"):
            raise LabError(
                f"A field cannot be called {label!r}. "
                "Give its label as the pages write it, as in --field 办公地点."
            )
    return [*before_labels, *labels, *after_labels]


def read_biographies(
    pages: Source, columns: Mapping[str, str], gold: Sequence[str] = ("name",)
) -> Iterator[Document]:
    """Read pages, text files or a table's rows. `gold` names further columns to take from it."""
    if isinstance(pages, str | Path) and Path(pages).suffix.lower() == ".txt" and not columns:
        return read_files(Path(pages), plain_text=True)  # one biography, and not a table
    wanted = WantedColumns(["id", "html", "text", *gold], [["text", "html"]], columns)
    return read_documents(pages, wanted)


def markup_of(document: Document) -> str:
    """A document's HTML, which is made from its text if it has none."""
    return document.html or text_to_html(document.cells.get("text", ""))


def _cells(fields: Profile) -> Record:
    """A profile's values, and then their evidence."""
    values = {key: field.value for key, field in fields.items()}
    evidence = {f"{key}_evidence": fields[key].evidence for key in FIELDS if key in fields}
    return values | evidence


def _paper_row(document: Document) -> Record:
    fields = paper_profile(Page(markup_of(document)))
    return _cells(fields) | {_NOTES_KEY: [] if fields else [_EMPTY]}


def _our_row(labels: Sequence[str], document: Document) -> Record:
    """One page's row by our method, which takes the name in the document's table into account."""
    page = Page(markup_of(document))
    name_cell = document.cells.get("name", "").strip()
    name = _known_name(name_cell, page)
    fields = profile(page, name=name, labels=labels)
    row = _cells(fields)
    if name:
        row["name"] = name

    notes = []
    if not fields and not name:
        notes.append(_EMPTY)
    if name_cell and not name:
        notes.append(_NOT_A_NAME)
    # Without its gate, which may answer "nobody", the extractor gives any person that it finds.
    if name and not fields and "name" in profile(page, without="gate"):
        notes.append(_SOMEONE_ELSE)
    return row | {_NOTES_KEY: notes}


def _known_name(cell: str, page: Page) -> str:
    """The name in a cell; "" if it holds none, or a doubtful one that the page contradicts."""
    name = name_in(cell)
    if not name or is_surely_a_name(name):
        return name
    name_on_page = profile(page).get("name")
    if name_on_page and name_on_page.value != name:
        return ""
    return name


def profile_rows(
    pages: Source,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    fields: Sequence[str] = (),
) -> Iterator[Record]:
    """Yield the rows of `profiles` one at a time, and at the end log what was left empty."""
    require_choice("method", method, METHODS)
    if fields and method == "paper":
        raise LabError("The paper's method reads no labels; leave out --field or --method paper.")
    output_columns(fields)  # refuses a bad label before any page is read
    labels = _clean_labels(fields)
    make_row = _paper_row if method == "paper" else partial(_our_row, labels)
    documents = read_biographies(pages, columns or {})

    unseen_labels = set(labels)
    note_counts: Counter[str] = Counter()
    first_with_note: dict[str, object] = {}
    for row in each_page(make_row, documents, Workers(jobs, scheduler)):
        for note in row.pop(_NOTES_KEY, ()):
            note_counts[note] += 1
            first_with_note.setdefault(note, row["id"])
        unseen_labels -= row.keys()
        yield row

    for note, count in note_counts.items():
        log.warning("%s: %d. The first is %s.", note, count, first_with_note[note])
    if unseen_labels:
        log.warning("No one's page has a value labelled %s.", " or ".join(sorted(unseen_labels)))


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
    rows = profile_rows(from_home(pages), method, columns, jobs, scheduler, fields)
    return to_frame(rows, output_columns(fields))
