"""`lab classify`: label texts or pages with a model from `lab train`."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from lab.errors import LabError
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.documents import Document, read_documents
from lab.jobs.inputs.tables import Source
from lab.jobs.models import load_model
from lab.jobs.pagewise import Record, in_batches, page_row, result_or_error, to_frame
from lab.jobs.text_fields import document_fields, fields_of_each
from lab.jobs.unsure import unsure_rows
from lab.methods.classification.model import Model
from lab.parallel import Workers
from lab.paths import from_home
from lab.text.fields import FIELDS

if TYPE_CHECKING:
    import pandas as pd

NOTHING_KNOWN = "nothing in the text is known to the model"
ENCODER_BATCH = 1024  # pages that an encoder gets at once
LONGEST_TITLE = 100  # characters of a text's first line that stand in for a missing title
SCORE_DECIMALS = 4
log = logging.getLogger("lab")


def classify(
    model: Model | str | Path,
    pages: Source,
    explain: bool = False,
    *,
    unsure: int | None = None,
    encoder: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "pd.DataFrame":
    """Give each text or page its class.

    Parameters
    ----------
    model
        A classifier from `lab.train`, or its file.
    pages
        Pages, a table with `title` or `text`, or a text file with one text a line.
    explain
        Whether to add `words`: those that decided the label.
    unsure
        Give only this many rows: those most worth labelling next, in a form that `train` reads.
    encoder
        Lets the model's encoder be downloaded, or gives the folder that it is now in.
    columns
        Which of your headings to take for our names, as in {"title": "题目"}.
    jobs, scheduler
        How many processes to use, with -1 for every core; or the address of a Dask cluster.

    Returns
    -------
    DataFrame
        One row a page, with its `label` and `score`. The label is empty if no word is known.

    Examples
    --------
    >>> import pandas as pd
    >>> titles = ["球队赢得比赛", "球员比赛进球", "银行下调利率", "银行股票上涨"]
    >>> labelled = pd.DataFrame({"title": titles, "label": ["体育", "体育", "财经", "财经"]})
    >>> model, _ = lab.train(labelled, folds=0)
    >>> lab.classify(model, pd.DataFrame({"title": ["银行利率"]}))["label"].tolist()
    ['财经']
    """
    pages = from_home(pages)
    rows, headings = classify_rows(model, pages, explain, unsure, encoder, columns, jobs, scheduler)
    return to_frame(rows, headings)


def classify_rows(
    model: Model | str | Path,
    pages: Source,
    explain: bool = False,
    unsure: int | None = None,
    encoder: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> tuple[Iterable[Record], list[str]]:
    """Return the rows of `classify` as a stream, and the names of their columns."""
    if unsure is not None and unsure < 1:
        raise LabError(f"unsure must be 1 or more, not {unsure}.")
    model = load_model(model, encoder)
    workers = Workers(jobs, scheduler)
    wanted = WantedColumns(
        columns=["id", "html", *FIELDS],
        needed=[["title", "text", "html"]],
        named=columns or {},
        may_lack_header=True,
    )
    documents = read_documents(pages, wanted)
    if model.encoder:
        documents = _encode_in_batches(model, documents)
        workers = Workers()  # PyTorch uses every core itself, and the vectors are on this machine
    rows = in_batches(partial(_classify_batch, model, explain), documents, workers)
    if unsure:
        return unsure_rows(rows, unsure, explain)
    return _explain_missing_labels(rows), output_columns(explain)


def output_columns(explain: bool) -> list[str]:
    if explain:
        return ["id", "label", "score", "words", "error", "title"]
    return ["id", "label", "score", "error", "title"]


def predict(model: Model, fields: dict[str, str], explain: bool = False) -> Record:
    """Return a page's `label`, its `score`, and the `margin` by which it beats the next class.

    `explain` adds the `words` that decided it. The record is empty if the model knows nothing in
    the page.
    """
    scores = model.scores(fields)  # (n_classes,)
    if scores.min() == scores.max():
        return {}
    label = model.classes[scores.argmax()]
    second_best, best = sorted(scores)[-2:]
    prediction = {
        "label": label,
        "score": round(float(best), SCORE_DECIMALS),
        "margin": best - second_best,
    }
    if explain:
        prediction["words"] = " ".join(model.deciding_words(fields, label))
    return prediction


def _classify_batch(model: Model, explain: bool, documents: list[Document]) -> list[Record]:
    classify_one = partial(_classify_fields, model, explain)
    return [result_or_error(classify_one, fields) for fields in fields_of_each(documents)]


def _classify_fields(model: Model, explain: bool, fields: dict[str, str]) -> Record:
    """Return the prediction, a `title` to know the row by, and the `fields` for `unsure_rows`."""
    if not model.text_groups(fields):
        raise LabError("there is no text to classify")
    return predict(model, fields, explain) | {"title": _title_of(fields), "fields": fields}


def _title_of(fields: Mapping[str, str]) -> str:
    """Return the page's title, or else the start of its text's first line."""
    if fields.get("title"):
        return fields["title"]
    first_line = fields.get("text", "").strip().partition("\n")[0]
    return first_line.rstrip()[:LONGEST_TITLE]


def _encode_in_batches(model: Model, documents: Iterator[Document]) -> Iterator[Document]:
    """Yield the documents, each once its vector is in the encoder's cache.

    They come with their fields in place of their HTML, so that no page is parsed twice.
    """
    while batch := list(islice(documents, ENCODER_BATCH)):
        rows = [page_row(document_fields, document) for document in batch]
        model.encode_ahead(rows)
        for document, row in zip(batch, rows, strict=True):
            yield replace(document, html="", cells=row, error=row["error"])


def _explain_missing_labels(rows: Iterable[Record]) -> Iterator[Record]:
    """Yield the rows, with `NOTHING_KNOWN` as the error of any that was read but got no label."""
    n_unknown = 0
    for row in rows:
        if not row["error"] and "label" not in row:
            row["error"] = NOTHING_KNOWN
            n_unknown += 1
        yield row
    if n_unknown:
        log.warning("Left without a label, as %s: %s.", NOTHING_KNOWN, f"{n_unknown:,}")
