"""The task of extracting a page's body text. Each page is one unit.

A body is scored by the pairs of adjacent characters (bigrams) that it shares with the true body.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import has_fit_parameter

from lab.errors import LabError
from lab.evaluate import contract, splits
from lab.evaluate.answers import aligned, is_missing
from lab.evaluate.contract import DATA_ROW, MISSING_COLUMN, refusal, short_repr
from lab.evaluate.items.given import GivenAnswers
from lab.evaluate.metrics import mean_of
from lab.evaluate.protocols import Method
from lab.pages.page import parsed_page
from lab.text.codes import CODE_BITS, code_points
from lab.text.normalise import unspaced

MIN_CLEAN_F1 = 0.9  # the F1 from which a page counts as cleanly extracted
# The columns that this task adds to the predictions.
_TASK_COLUMNS = (
    "host",
    "precision",
    "recall",
    "f1",
    "clean",
    "right_title",
    "right_date",
    "gold_digest",
)
# The end of a host's name that its owner registered: example.org, sina.com.cn or name.github.io.
_REGISTERED_DOMAIN = re.compile(r"[^.]+(\.(com?|net|org|edu|gov|ac|github))?\.[a-z]+$")


class BigramScores(NamedTuple):
    """How well an extracted body matches the true one."""

    precision: float
    recall: float
    f1: float


def _count_bigrams(text: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct pairs of adjacent characters, each as one integer, and their counts."""
    codes = code_points(text).astype(np.int64)
    bigrams = (codes[:-1] << CODE_BITS) | codes[1:]
    return np.unique(bigrams, return_counts=True)


def bigram_scores(found: str, gold: str) -> BigramScores:
    """Score an extracted body by the multiset of its character pairs, with white space removed.

    >>> bigram_scores("首页 主队胜", "主队胜")
    BigramScores(precision=0.5, recall=1.0, f1=0.666...)
    """
    found = unspaced(found)
    gold = unspaced(gold)
    found_bigrams, found_counts = _count_bigrams(found)
    gold_bigrams, gold_counts = _count_bigrams(gold)
    _, in_found, in_gold = np.intersect1d(
        found_bigrams, gold_bigrams, assume_unique=True, return_indices=True
    )
    n_shared = int(np.minimum(found_counts[in_found], gold_counts[in_gold]).sum())
    if n_shared == 0:
        if len(gold) == 1 and found == gold:  # a single character has no pair
            return BigramScores(1.0, 1.0, 1.0)
        return BigramScores(0.0, 0.0, 0.0)
    n_found = int(found_counts.sum())
    n_gold = int(gold_counts.sum())
    return BigramScores(n_shared / n_found, n_shared / n_gold, 2 * n_shared / (n_found + n_gold))


def _site_of(host: str) -> str:
    """Return the registered domain, near enough: news.sina.com.cn and sina.com.cn are one site."""
    match = _REGISTERED_DOMAIN.search(str(host))
    return match[0] if match else host


def _host_of(url: object) -> object:
    """Return the host in an address. What has none, such as a file's name, is its own host."""
    return urlsplit(str(url)).hostname or url


@dataclass(frozen=True, eq=False)
class Extraction:
    """The task of extracting each page's body, scored by F1 over pairs of adjacent characters.

    The other metrics are `precision`, `recall`, and `clean`: the share of pages whose F1 is 0.9 or
    more. A method is a function from a `Page` to its body. It may also return an object or a dict
    with `text`, `title` and `date`, which are compared with the gold of those names.

    A learner, with the methods `prepare`, `fit` and `predict`, is cross-validated by site.
    On the pages that the shipped model was learnt from, score the learner `BodyExtractor()`, and
    not `main_text`.

    Parameters
    ----------
    pages
        A table with `html` and the true body, `text`, and perhaps `id`, `url`, `title` and `date`.
        A page without a true body is left out. A column `group` replaces the host in `url`.
    folds
        The number of folds in which a learner is cross-validated.
    seed
        For those folds.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Extraction
    >>> from lab.methods.extraction import all_text, paragraph_text
    >>> pages = pd.DataFrame({"html": ["<div>首页</div><p>主队胜</p>"], "text": ["主队胜"]})
    >>> result = lab.compare({"all": all_text, "paragraphs": paragraph_text}, Extraction(pages))
    >>> result.table("precision")["precision"].tolist()
    [0.5, 1.0]
    """

    pages: pd.DataFrame
    folds: int = 5
    seed: int = 0

    items_class: ClassVar = "lab.tasks.items.extraction:ExtractionItems"
    metrics: ClassVar = {name: mean_of(name) for name in ("f1", "precision", "recall", "clean")}

    def predict(self, method: Method) -> pd.DataFrame:
        """Return a row for each page, with the extracted body in `predicted`, and its scores."""
        pages = self.scorable_pages()
        if isinstance(method, GivenAnswers):
            answers = self._look_up(method, pages)
        elif callable(method):
            answers = contract.ask_each(method, map(parsed_page, pages["html"]), pages["id"])
        else:
            answers = self._cross_validate(method, pages)
        bodies = list(map(_body_of, answers, pages["id"]))

        scores = pd.DataFrame(
            [
                bigram_scores(body or "", gold)
                for body, gold in zip(bodies, pages["text"], strict=True)
            ],
            columns=["precision", "recall", "f1"],
        )
        for field in pages.columns.intersection(["title", "date"]):
            predicted = [unspaced(str(_field_of(answer, field) or "")) for answer in answers]
            truths = pages[field].fillna("").astype(str).map(unspaced)
            scores[f"right_{field}"] = truths == predicted
        # By this, two runs are known to have had the same gold, which is too long to repeat.
        scores["gold_digest"] = [
            crc32(unspaced(gold).encode(errors="replace")) for gold in pages["text"]
        ]
        scores["clean"] = scores["f1"] >= MIN_CLEAN_F1
        scores[MISSING_COLUMN] = [body is None for body in bodies]

        items = pages.assign(predicted=bodies, unit=contract.page_units(pages))
        return items.drop(columns=["html", "text"]).join(scores)

    def scorable_pages(self) -> pd.DataFrame:
        """Return the pages that have a gold body, each with its `id`, `host` and frozen `half`."""
        if self.pages.attrs.get(contract.GUESSED_BODIES):
            raise LabError(
                "This table's text is what our extractor found, and not the true bodies. Give "
                "those in a file, as gold=."
            )
        pages = contract.rename_reserved_columns(
            contract.with_unique_index(self.pages), _TASK_COLUMNS
        )
        pages["id"] = contract.ids_of(pages)
        pages[DATA_ROW] = range(len(pages))
        urls = pages.get("url", pages["id"])
        hosts = pages.get("group", urls.map(_host_of))
        if hosts.isna().any():  # a page from nowhere is a host of its own
            hosts = hosts.map(str).where(hosts.notna(), pages["id"].map("page {}".format))
        halves = pages.get("half", splits.halves(hosts))  # of all the pages, with gold or without
        pages = pages.assign(host=hosts, half=halves)
        has_gold = pages["text"].fillna("").str.strip() != ""
        return pages[has_gold].reset_index(drop=True)

    def splits_by_site(self, pages: pd.DataFrame) -> list[splits.Split]:
        """Split the `scorable_pages` into folds for a learner. One site alone gives none."""
        # The folds keep each site whole, and balance the kinds of page, such as article and forum.
        sites = pd.DataFrame({"group": pages["host"].map(_site_of), "label": pages.get("kind", "")})
        return splits.folds(sites, self.folds, self.seed) if sites["group"].nunique() > 1 else []

    def _look_up(self, given: GivenAnswers, pages: pd.DataFrame) -> list[dict[str, Any]]:
        """Take each page's body from a table, and its title and date if the table has those."""
        known = contract.with_ids(self.pages)["id"]
        bodies = given.answers_for(pages["id"], known, "text")
        fields = given.rows_for(pages["id"], known).filter(["title", "date"])
        return fields.assign(text=bodies).to_dict("records")

    def _cross_validate(self, learner: BaseEstimator, pages: pd.DataFrame) -> list[Any]:
        """Return each page's answer from a copy of the learner that never saw the page's site."""
        contract.require_learner(learner, "prepare", "fit", "predict")
        folds = self.splits_by_site(pages)
        if not folds:
            raise LabError(
                "Scoring a learner needs pages from at least two hosts, of unlike sites."
            )
        prepared = contract.ask_each(learner.prepare, map(parsed_page, pages["html"]), pages["id"])
        answer_by_row: dict[int, Any] = {}
        for train, test in folds:
            fitted = fit_learner(learner, [prepared[row] for row in train], pages.iloc[train])
            predict = getattr(fitted, "read", fitted.predict)  # `read` adds the title and the date
            answers = predict([prepared[row] for row in test])
            answer_by_row.update(aligned(answers, pages.iloc[test])["predicted"].items())
        return [answer_by_row[row] for row in pages.index]


def _field_of(answer: object, name: str) -> object:
    """Return a field of an answer that is an object or a dict, or None if it has no such field."""
    if isinstance(answer, str):  # whose `title` is a method
        return None
    value = answer.get(name) if isinstance(answer, Mapping) else getattr(answer, name, None)
    return None if is_missing(value) else value


def _body_of(answer: object, page_id: object) -> str | None:
    """Return the body in an answer, or None if there is none, as when an extractor finds none."""
    has_fields = "text" in answer if isinstance(answer, Mapping) else hasattr(answer, "text")
    body = _field_of(answer, "text") if has_fields else answer
    if isinstance(body, str):
        return body
    if is_missing(body):
        return None
    raise refusal(
        f"answered {short_repr(body)} for the page {short_repr(page_id)}, and must give its body "
        "as one text, or None."
    )


def fit_learner(learner: BaseEstimator, prepared: list[Any], pages: pd.DataFrame) -> BaseEstimator:
    """Fit a copy of the learner on the bodies, and on the titles and dates if it takes them.

    `prepared` has what the learner's `prepare` made of each page. An unknown title or date is None.
    """
    gold = pages.reindex(columns=["title", "date"]).astype(object)
    further_gold = {}
    for column, parameter in [("title", "titles"), ("date", "dates")]:
        if has_fit_parameter(learner, parameter):
            further_gold[parameter] = gold[column].where(gold[column].notna(), None).tolist()
    return clone(learner).fit(prepared, pages["text"], **further_gold)
