"""Reading a user's labelled texts or pages, and checking that a classifier can learn from them."""

import logging
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import pandas as pd

from lab.errors import LabError
from lab.jobs.class_files import class_files, read_class_file
from lab.jobs.class_names import class_folders
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.documents import Document, read_documents
from lab.jobs.inputs.tables import Source, is_table, name_of
from lab.jobs.labels import only_labelled
from lab.jobs.pagewise import in_batches
from lab.jobs.text_fields import fields_of_each
from lab.jobs.unsure import is_unsure_table
from lab.parallel import Workers
from lab.paths import from_home
from lab.text.fields import FIELDS

Sources: TypeAlias = "Source | list[Source]"

MAX_CLASSES = 500  # with more, the wrong column was probably taken for the labels
TINY_CLASS = 2  # pages. If no class is larger, a class of one page is nothing to warn of
MAX_CLASSES_LISTED = 5  # in the warning about classes of one page
_IF_FILES_ARE_CLASSES = "If each file is one class, with a text a row, give --column label= alone."
_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz")
log = logging.getLogger("lab")


def list_sources(labelled: Sources) -> list[Source]:
    """Return one source or several as a list, with any leading ~ spelt out."""
    sources = labelled if isinstance(labelled, list) else [labelled]
    return [from_home(source) for source in sources]


def read_labelled(labelled: Sources, columns: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Return each page's `id`, `label` and text fields.

    They come from tables with labels, or from a folder or a file for each class.
    """
    sources = list_sources(labelled)
    tables = _read_class_files(sources, columns or {})
    if not tables:
        tables = _read_sources(sources, columns)
    pages = only_labelled(pd.concat(tables, ignore_index=True).fillna(""))

    from_unsure = pages.pop("from_unsure")
    _warn_of_new_classes(pages["label"], from_unsure)
    if pages.empty and class_files(sources, is_asked_for=True):
        raise LabError(
            f"{name_of(sources[0])} has no labels or class folders. {_IF_FILES_ARE_CLASSES}"
        )
    require_classes(pages, " with ".join(map(name_of, sources)))
    return pages


def _read_class_files(sources: list[Source], columns: Mapping[str, str]) -> list[pd.DataFrame]:
    """Return a table for each file, if they all hold only texts, and are named for their class."""
    if columns.get("label"):
        return []
    files = class_files(sources, is_asked_for="label" in columns)
    documents_by_file = {}
    for path in files:
        documents = read_class_file(path, columns)
        if documents is None:
            return []
        documents_by_file[path] = documents
    if files:
        log.warning("Each file is taken for one class, and each of its rows for one text.")
    return [
        _with_fields(documents).assign(label=files[path], from_unsure=False)
        for path, documents in documents_by_file.items()
    ]


def _read_sources(sources: list[Source], columns: Mapping[str, str] | None) -> list[pd.DataFrame]:
    tables = []
    for source in sources:
        try:
            table = _read_source(source, columns)
        except LabError as error:
            if class_files(sources, is_asked_for=True) and (
                len(sources) == 1 or "label" in str(error)
            ):
                raise LabError(f"{error} {_IF_FILES_ARE_CLASSES}") from error
            raise
        tables.append(table.assign(from_unsure=is_unsure_table(source)))
    return tables


def _with_fields(documents: Iterable[Document]) -> pd.DataFrame:
    """Return the documents that can be read, with their text fields and any label."""
    pages = pd.DataFrame(in_batches(fields_of_each, documents, Workers()))
    return pages[pages["error"] == ""].filter(["id", "label", *FIELDS])


def _read_source(source: Source, columns: Mapping[str, str] | None) -> pd.DataFrame:
    """Return the pages of one source that can be read, with their labels as typed."""
    if is_unsure_table(source):
        columns = None  # its headings are ours, whatever those of the user's other tables are
    wanted = WantedColumns(
        columns=["id", "label", "html", *FIELDS],
        needed=[["label"], ["title", "text", "html"]],
        named=columns or {},
        may_lack_header=True,
    )
    pages = _with_fields(read_documents(source, wanted))
    if is_table(source):
        return pages.assign(label=pages.get("label", ""))
    return pages.assign(label=class_folders(pages["id"], wanted.named.get("label")))


def _warn_of_new_classes(labels: pd.Series, from_unsure: pd.Series) -> None:
    """Warn of classes that only the rows from `lab classify --unsure` have: they may be slips."""
    if from_unsure.all():
        return
    new_classes = set(labels[from_unsure]) - set(labels[~from_unsure])
    if new_classes:
        log.warning("Classes new in the rows from --unsure: %s.", ", ".join(sorted(new_classes)))


def require_classes(pages: pd.DataFrame, source: Source) -> None:
    """Raise a `LabError` about `source` if the labels are unfit to train on."""
    classes = pages["label"].unique()
    if len(classes) < 2:
        what = f"only the class {classes[0]!r}" if len(classes) else "no labels or class folders"
        message = f"{name_of(source)} has {what}, and training needs two classes or more."
        if name_of(source).lower().endswith(_ARCHIVE_SUFFIXES):
            message += " If it holds a file for each class, unpack it first."
        raise LabError(message)
    if len(classes) > MAX_CLASSES:
        raise LabError(
            f"{name_of(source)} has {len(classes):,} labels, past the limit of "
            f"{MAX_CLASSES}; is that the right column?"
        )
    for label in classes:
        if "\n" in label:
            raise LabError(f"{name_of(source)} has the labels {label!r} on one row; give it one.")
    _warn_of_one_page_classes(pages)


def _warn_of_one_page_classes(pages: pd.DataFrame) -> None:
    alone_in_class = pages.drop_duplicates("label", keep=False)
    largest_class_size = pages["label"].value_counts().iloc[0]
    if len(alone_in_class) and largest_class_size > TINY_CLASS:
        first_rows = alone_in_class[:MAX_CLASSES_LISTED].itertuples()
        listed = ", ".join(f"{row.label!r} (id {row.id})" for row in first_rows)
        log.warning("Classes of one page, which may be slips or a header: %s.", listed)
