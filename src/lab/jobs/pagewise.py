"""What the page-by-page jobs share: each document gives one row, even if only to say why not."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from lab.errors import LabError
from lab.jobs.inputs.documents import LISTED, Document, report_failures
from lab.parallel import Workers
from lab.progress import progress

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]


def attempted(work: Callable[[Document], Record], document: Document) -> Record:
    try:
        result = {"error": document.error} if document.error else work(document)
    except LabError as error:
        result = {"error": str(error)}
    except Exception as error:  # a fault of ours on one odd page must not cost the user the rest
        result = {"error": f"could not be processed ({type(error).__name__}: {error})"}
    return {"id": document.id, "url": document.url, "error": ""} | result


def each_page(
    work: Callable[[Document], Record], documents: Iterable[Document], workers: Workers
) -> Iterator[Record]:
    """Failures are counted and logged at the end. If every page fails, that is an error."""
    total, failed, examples = 0, 0, []
    for row in progress(workers.map(partial(attempted, work), documents, batch=64), "Pages"):
        total += 1
        if row["error"]:
            failed += 1
            examples += [(row["id"], row["error"])] * (failed <= LISTED)
        yield row
    report_failures(total, failed, examples)


def frame(rows: Iterable[Record], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd  # the commands stream rows, and start faster without it

    return pd.DataFrame(rows, columns=columns)
