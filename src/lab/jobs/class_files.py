"""Reading labelled texts that come as one file for each class, such as pos.xls and neg.xls.

Such a file has one text a row, often without a header, and only its name gives the class.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lab.errors import LabError
from lab.jobs.class_names import SPLIT_NAME
from lab.jobs.inputs import grids
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.documents import Document, read_documents
from lab.jobs.inputs.tables import Source, is_table, is_workbook
from lab.jobs.inputs.workbooks import read_sheets
from lab.text.fields import FIELDS

# Past these, a folder's files are more likely documents, named by their headlines.
MAX_FILES = 50
MAX_NAME_BYTES = 18  # six Chinese characters

_TEXT_COLUMNS = ["id", "html", *FIELDS]
_NOTES = re.compile(
    r"(?i)\.|~\$|(readme|licen[cs]e|说明|thumbs\.db|desktop\.ini)"
)  # a name's start
_NUMBERING = re.compile(r"[\d\W_]+")


def class_files(sources: list[Source], is_asked_for: bool) -> dict[Path, str]:
    """Return each file with the class that its name gives, or {} if the sources are not such.

    They are several files, or a folder of them. Unless this `is_asked_for`, names that differ only
    by a number, or that name a data set's splits, are not taken for classes.
    """
    if not all(isinstance(source, str | Path) for source in sources):
        return {}
    files = [Path(source) for source in sources]
    is_folder = len(files) == 1 and files[0].is_dir()
    if is_folder:
        files = sorted(path for path in files[0].iterdir() if not _NOTES.match(path.name))
    if len(files) < 2 or not all(path.is_file() and is_table(path) for path in files):
        return {}

    classes = {path: _class_of(path) for path in files}
    if is_asked_for or _look_like_classes(list(classes.values()), is_folder):
        return classes
    return {}


def _class_of(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def _look_like_classes(names: list[str], is_folder: bool) -> bool:
    if any(SPLIT_NAME.search(name.lower()) for name in names):
        return False
    if len({_NUMBERING.sub("", name) for name in names}) < len(set(names)):
        return False
    is_short = all(len(name.encode(errors="replace")) <= MAX_NAME_BYTES for name in names)
    return not is_folder or (is_short and len(names) <= MAX_FILES)


def read_class_file(path: Path, columns: Mapping[str, str]) -> list[Document] | None:
    """Return a file's texts, or None if it has a column that may hold labels of its own.

    Any column beside the texts' and the ids' may, unless `columns` says that none does.
    """
    documents = _bare_column(path) if not columns.keys() - {"label"} else None
    if documents is None:
        try:
            documents = _rows_without_labels(path, columns)
        except LabError:  # reading it as a labelled table will say what is wrong
            return None
    if documents is None:
        return None
    return [replace(document, id=f"{path.name}:{document.id}") for document in documents]


def _bare_column(path: Path) -> list[Document] | None:
    """Return the cells of a workbook or a CSV that has one column and no header, or else None."""
    rows: grids.Grid
    if is_workbook(path):
        rows = (row for _, grid in read_sheets(path) for row in grid)
    elif path.suffix.lower() == ".csv":
        rows = grids.delimited_rows(path, ",")
    else:
        return None

    wanted = WantedColumns([*_TEXT_COLUMNS, "label"], needed=[])
    documents: list[Document] = []
    try:
        for number, cells in rows:
            texts = [cell.strip() for cell in cells if cell.strip()]
            is_header = not documents and wanted.likeness(re.split("[\t;|，；]", "\t".join(texts)))
            if len(texts) > 1 or is_header:
                return None
            documents += [Document(str(number), cells={"text": text}) for text in texts]
    except LabError:
        return None
    return documents or None


def _rows_without_labels(path: Path, columns: Mapping[str, str]) -> list[Document] | None:
    has_no_labels = columns.get("label") == ""
    wanted = WantedColumns(
        columns=[*_TEXT_COLUMNS, "label"],
        needed=[["title", "text", "html"]],
        named={column: given for column, given in columns.items() if given != ""},
        may_lack_header=True,
        keeps_others=not has_no_labels,
    )
    documents = []
    for document in read_documents(path, wanted):
        others = {column for column, text in document.cells.items() if text} - set(FIELDS)
        if others and not has_no_labels:
            return None
        documents.append(document)
    return documents
