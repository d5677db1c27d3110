"""What the jobs that work page by page share.

Each document gives one row, even if only to say what went wrong. Every row has the document's `id`
and `url`, and an `error` that is empty if all went well. The job adds its own columns.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from lab.errors import LabError
from lab.jobs.inputs.documents import MAX_LISTED_FAILURES, Document, report_failures
from lab.parallel import Workers
from lab.progress import progress

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]  # a row, by column. It may also carry objects that a later stage needs
Item = TypeVar("Item")

PAGES_PER_TASK = 64  # pages that are sent to a worker at once
# A batch of pages, for work that takes several at once, ends at either of these.
MAX_BATCH_PAGES = 50  # a parsed page takes a megabyte, however small it is
MAX_BATCH_CHARACTERS = 3_000_000


def result_or_error(work: Callable[[Item], Record], item: Item) -> Record:
    """Return `work(item)`, or a record with only an `error` if that raises."""
    try:
        return work(item)
    except LabError as error:
        return {"error": str(error)}
    except Exception as error:  # a fault of ours on one odd page must not cost the user the rest
        return {"error": f"could not be processed ({type(error).__name__}: {error})"}


def page_row(work: Callable[[Document], Record], document: Document) -> Record:
    """Return the document's row. `work` is not tried on a document that could not be read."""
    row = {"id": document.id, "url": document.url, "error": document.error}
    if document.error:
        return row
    return row | result_or_error(work, document)


def each_page(
    work: Callable[[Document], Record], documents: Iterable[Document], workers: Workers
) -> Iterator[Record]:
    """Yield each document's row, in order, with the columns that `work` gives it.

    Failures are counted, and logged at the end. If every page fails, that is a `LabError`.
    """
    return _counted(workers.map(partial(page_row, work), documents, batch=PAGES_PER_TASK))


def in_batches(
    work: Callable[[list[Document]], list[Record]], documents: Iterable[Document], workers: Workers
) -> Iterator[Record]:
    """Do as `each_page` does, with `work` that takes several documents and gives a record each."""
    batches_of_rows = workers.map(partial(_batch_rows, work), _batches(documents))
    return _counted(chain.from_iterable(batches_of_rows))


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch = []
    n_characters = 0
    for document in documents:
        batch.append(document)
        n_characters += len(document.html)
        if len(batch) >= MAX_BATCH_PAGES or n_characters >= MAX_BATCH_CHARACTERS:
            yield batch
            batch = []
            n_characters = 0
    if batch:
        yield batch


def _batch_rows(
    work: Callable[[list[Document]], list[Record]], batch: list[Document]
) -> list[Record]:
    try:
        records = iter(work([document for document in batch if not document.error]))
    except Exception:  # take the pages one by one, so that only the one at fault fails
        return [page_row(lambda document: work([document])[0], document) for document in batch]
    return [page_row(lambda _: next(records), document) for document in batch]


def _counted(rows: Iterable[Record]) -> Iterator[Record]:
    n_pages = 0
    n_failed = 0
    first_failures = []
    for row in progress(rows, "Pages"):
        n_pages += 1
        if row["error"]:
            n_failed += 1
            if n_failed <= MAX_LISTED_FAILURES:
                first_failures.append((row["id"], row["error"]))
        yield row
    report_failures(n_pages, n_failed, first_failures)


def to_frame(rows: Iterable[Record], columns: list[str]) -> "pd.DataFrame":
    """Gather the rows in a DataFrame of just those columns."""
    import pandas as pd  # the commands stream rows, and start faster without it

    return pd.DataFrame(rows, columns=columns)
