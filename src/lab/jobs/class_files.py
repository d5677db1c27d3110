"""Reading labelled texts that come as one file for each class, such as pos.xls and neg.xls.

Such a file has one text a row, often without a header, and only its name gives the class.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from lab.errors import LabError
from lab.jobs.class_names import SPLIT_NAME, is_split_or_batch
from lab.jobs.inputs import grids
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.documents import Document, read_documents
from lab.jobs.inputs.headings import WORDS
from lab.jobs.inputs.tables import Source, is_table, is_workbook
from lab.jobs.inputs.workbooks import read_sheets
from lab.text.fields import FIELDS

# Past these, a folder's files are more likely documents, named by their headlines.
MAX_FILES = 50
MAX_NAME_BYTES = 18  # six Chinese characters
MIN_LINES = 4  # of a file that may be a list of texts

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
    has_folder = any(path.is_dir() for path in files)
    files = list(islice((file for path in files for file in _files_in(path)), MAX_FILES + 1))
    if not 2 <= len(files) <= MAX_FILES or not all(map(is_table, files)):
        return {}

    classes = {path: _class_of(path) for path in files}
    if is_asked_for:
        return classes
    if not _look_like_classes(set(classes.values()), has_folder):
        return {}
    folders = {path.parent for path in files if not is_split_or_batch(path.parent.name)}
    if not has_folder or len(folders) <= 1:
        return classes
    _require_folders_are_classes(classes)
    return {}


def _files_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    else:
        for entry in sorted(path.iterdir()):
            if not _NOTES.match(entry.name) and not (entry.is_symlink() and entry.is_dir()):
                yield from _files_in(entry)


def _class_of(path: Path) -> str:
    """A file's name without its suffix, or the word for a split: pos, for pos_train.txt."""
    stem = Path(path.name.removesuffix(".gz")).stem
    parts = [part for part in re.split("[_. -]", stem) if not SPLIT_NAME.search(part.lower())]
    return "_".join(parts) if SPLIT_NAME.search(stem.lower()) else stem


def _look_like_classes(names: set[str], is_from_folder: bool) -> bool:
    unnumbered = {_NUMBERING.sub("", name) for name in names} - {""}
    if len(names) < 2 or len(unnumbered) < len(names):
        return False
    is_short = all(len(name.encode(errors="replace")) <= MAX_NAME_BYTES for name in names)
    return is_short or not is_from_folder


def _require_folders_are_classes(classes: Mapping[Path, str]) -> None:
    """Raise a `LabError` if files of many lines recur in each folder, as 新浪/体育.txt may."""
    names = sorted(set(classes.values()))
    if len(classes) < 2 * len(names) or any(name.isascii() and len(name) == 1 for name in names):
        return
    if all(is_workbook(path) or path.read_bytes().count(b"\n") >= MIN_LINES for path in classes):
        raise LabError(
            f"The classes could be the folders, or the files in them, such as {names[0]}. For the "
            "folders, give --column label=1. For the files, with a text a row, give "
            "--column label= alone."
        )


def read_class_file(path: Path, columns: Mapping[str, str]) -> list[Document] | None:
    """Return a file's texts, or None if it has a column that may hold labels of its own.

    Any column beside the texts' and the ids' may, unless `columns` says that none does.
    """
    documents = (
        _bare_column(path, columns.get("label") == "") if not columns.keys() - {"label"} else None
    )
    if documents is None:
        try:
            documents = _rows_without_labels(path, columns)
        except LabError:  # reading it as a labelled table will say what is wrong
            return None
    if documents is None:
        return None
    return [replace(document, id=f"{path.name}:{document.id}") for document in documents]


def _bare_column(path: Path, has_no_labels: bool) -> list[Document] | None:
    """Return the cells of a file that has one column and no header but 句子 or the like, or None.

    If it is known that the file `has_no_labels`, a CSV's commas are part of its texts.
    """
    is_csv = path.suffix.lower() == ".csv"
    rows: grids.Grid
    if is_workbook(path):
        rows = (row for _, grid in read_sheets(path) for row in grid)
    elif is_csv:
        rows = grids.delimited_rows(path, ",")
    else:
        return None

    wanted = WantedColumns([*_TEXT_COLUMNS, "label"], needed=[])
    documents: list[Document] = []
    try:
        for number, cells in rows:
            texts = [cell.strip() for cell in cells if cell.strip()]
            if not documents and wanted.likeness(re.split("[\t;|，；]", "\t".join(texts))):
                return None
            if len(texts) > 1 and not (is_csv and has_no_labels):
                return None
            text = ",".join(texts)
            is_heading = not documents and re.fullmatch(WORDS["text"][1], text.lower())
            if text and not is_heading:
                documents.append(Document(str(number), cells={"text": text}))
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
