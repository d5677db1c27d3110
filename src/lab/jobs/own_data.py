"""Reading a user's own files for `lab.load` and `lab.compare`, with every column that they have."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from lab.errors import LabError
from lab.evaluate.contract import GUESSED_BODIES
from lab.jobs.class_names import UnclearLevelError, class_folders
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.documents import read_files
from lab.jobs.inputs.headings import SURE, fit
from lab.jobs.inputs.tables import is_table, read_rows
from lab.jobs.labels import classes_of
from lab.jobs.pagewise import each_page
from lab.parallel import Workers
from lab.text.fields import FIELDS

MAX_STRAY_FILES = 3  # outside the folders, for a note to say why those give no classes
log = logging.getLogger("lab")

_PROFILE_COLUMNS = ["name", "gender", "supervisor_role", "birth", "birthplace"]
_KNOWN_COLUMNS = ["id", "url", "html", "label", "parent", *FIELDS, *_PROFILE_COLUMNS]
_ALWAYS_TEXT = frozenset(_KNOWN_COLUMNS) - {"label"}
# A number that can be given back as it was written. 007 and an 18-digit id are codes, not numbers.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][+-]?[0-9]{1,2})?")


def load_own(path: Path, columns: Mapping[str, str] | None) -> pd.DataFrame:
    """Read a table, or the pages and texts in a folder, an archive or a WARC."""
    if is_table(path):
        return _table(path, columns or {})
    if columns:
        raise LabError(f"columns= goes with a table, and {path} is none.")
    return _files(path)


def _table(path: Path, columns: Mapping[str, str]) -> pd.DataFrame:
    wanted = WantedColumns(
        _KNOWN_COLUMNS, needed=[], named=columns, may_lack_header=True, keeps_others=True
    )
    table = pd.DataFrame({"id": row.id, **row.cells} for row in read_rows(path, wanted)).fillna("")
    # A separator at the end of each line makes a column without a heading or a value.
    table = table.drop(columns=[name for name in table if _is_stray(name, table[name])])
    if "label" in table:
        table["label"] = classes_of(table["label"])
    for name in table:
        if name not in _ALWAYS_TEXT:
            table[name] = _typed(table[name])
    if "parent" in table:
        table["parent"] = table["parent"].mask(table["parent"] == "")
    return table


def _is_stray(name: str, cells: pd.Series) -> bool:
    return re.fullmatch(r"column \d+", name) is not None and bool((cells == "").all())


def _typed(cells: pd.Series) -> pd.Series:
    """Make a column numbers if all its cells are. In any column, an empty cell is missing."""
    cells = cells.mask(cells == "")
    if all(map(_PLAIN_NUMBER.fullmatch, cells.dropna())) and cells.notna().any():
        numbers = pd.to_numeric(cells)
        if numbers.nunique() == cells.nunique():  # 1.1 and 1.10 may be two versions
            return numbers
    return cells


def _files(path: Path) -> pd.DataFrame:
    """Read each file as a row. Those that are sorted into folders get a class, and text fields."""
    from lab.jobs.text_fields import document_fields  # the extractor is slow to load

    documents = list(read_files(path, plain_text=True))
    try:
        folders = class_folders(pd.Series([document.id for document in documents]))
    except UnclearLevelError as error:  # they may be no classes at all, but two sites' sections
        log.warning("The folders are not taken for classes. %s", error.cause)
        folders = [""] * len(documents)
    has_classes = all(folders) and len(set(folders)) > 1
    if 0 < folders.count("") <= MAX_STRAY_FILES and len(set(folders) - {""}) > 1:
        stray = documents[folders.index("")].id
        log.warning("The folders are not taken for classes, since %s lies in none.", stray)

    read_fields = document_fields if has_classes else lambda document: dict(document.cells)
    pages = pd.DataFrame(each_page(read_fields, documents, Workers()))
    pages["html"] = [document.html for document in documents]
    if has_classes:
        pages["label"] = classes_of(pd.Series(folders))
    pages = pages[pages.pop("error") == ""].fillna("").reset_index(drop=True)
    pages = pages.loc[:, pages.ne("").any()]
    if has_classes:
        pages.attrs["task"] = "Classification.without_copies"
        pages.attrs[GUESSED_BODIES] = "html" in pages
    return pages


def with_our_headings(table: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """Give each of these columns our name, if just one heading surely names it, as 答案 does."""
    for column in columns:
        headings = [heading for heading in table if fit(column, str(heading)) == SURE]
        if column not in table and len(headings) == 1:
            table = table.rename(columns={headings[0]: column})
    return table


def read_by_id(path: Path, columns: Sequence[str]) -> pd.DataFrame:
    """Read a table of ids as texts, finding these `columns` by their usual headings too.

    The index says where each row is, as in "answers.csv, line 3".
    """
    wanted = WantedColumns(["id", "page", *columns], needed=[], option="", keeps_others=True)
    rows = {}
    for row in read_rows(path, wanted):
        cells = dict(row.cells)
        page = cells.pop("page", "")
        item_id = page if row.lacks_id else row.id
        if not item_id:
            raise LabError(f"{row.place} has no id. The table needs a column id, filled in.")
        rows[row.place] = {"id": item_id, **cells}
    return pd.DataFrame(rows.values(), list(rows)).fillna("")
