"""A method maps a `Page` to its body text. Each page is one unit."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from lab.errors import LabError
from lab.evaluate import contract, splits
from lab.evaluate.answers import aligned, is_missing
from lab.evaluate.contract import MISSING, refusal, shown
from lab.evaluate.metrics import mean_of
from lab.pages.page import Page, parsed_page
from lab.text.codes import codes_of
from lab.text.normalise import unspaced

CLEAN = 0.9  # the F1 from which a page counts as cleanly extracted
_OWN_COLUMNS = ("host", "precision", "recall", "f1", "clean", "right_title", "right_date")


def bigram_scores(found: str, gold: str) -> tuple[float, float, float]:
    """Precision, recall and F1 over the multisets of character pairs, white space removed."""
    codes = (codes_of(unspaced(text)).astype(np.int64) for text in (found, gold))
    ours, theirs = (np.unique(each[:-1] << 21 | each[1:], return_counts=True) for each in codes)
    _, here, there = np.intersect1d(ours[0], theirs[0], assume_unique=True, return_indices=True)
    if not (common := int(np.minimum(ours[1][here], theirs[1][there]).sum())):
        is_exact = len(unspaced(gold)) == 1 and unspaced(found) == unspaced(gold)  # it has no pair
        return (1.0, 1.0, 1.0) if is_exact else (0.0, 0.0, 0.0)
    sizes = int(ours[1].sum()), int(theirs[1].sum())
    return common / sizes[0], common / sizes[1], 2 * common / sum(sizes)


def _site(host: str) -> str:
    """The registered domain, near enough: news.sina.com.cn and sina.com.cn are one site."""
    found = re.search(r"[^.]+(\.(com?|net|org|edu|gov|ac|github))?\.[a-z]+$", host)
    return found[0] if found else host


@dataclass(frozen=True, eq=False)
class Extraction:
    """`pages` has `id`, `url`, `html` and the gold `text`. A page without gold cannot be scored.

    A learner (`prepare`, `fit`, `predict`) is cross-validated by site. Score that, not
    `main_text`, on the pages that the shipped model was learnt from. An answer may also be an
    object with `text`, `title` and `date`, which are then compared with the gold of those names.
    """

    pages: pd.DataFrame
    folds: int = 5
    seed: int = 0

    metrics: ClassVar = {name: mean_of(name) for name in ("f1", "precision", "recall", "clean")}

    def predict(self, method: Callable[[Page], Any] | Any) -> pd.DataFrame:
        pages = self._scorable()
        if callable(method):
            answers = contract.ask_each(method, map(parsed_page, pages["html"]), pages["id"])
        else:
            answers = self._cross_validated(method, pages)
        bodies = list(map(_body, answers, pages["id"]))
        scores = pd.DataFrame(
            map(bigram_scores, (body or "" for body in bodies), pages["text"]),
            columns=["precision", "recall", "f1"],
        )
        for name in pages.columns.intersection(["title", "date"]):
            said = [unspaced(str(_part(answer, name) or "")) for answer in answers]
            scores[f"right_{name}"] = pages[name].fillna("").astype(str).map(unspaced) == said
        scores["clean"] = scores["f1"] >= CLEAN
        scores[MISSING] = [body is None for body in bodies]
        items = pages.assign(predicted=bodies, unit=contract.page_units(pages))
        return items.drop(columns=["html", "text"]).join(scores)

    def _scorable(self) -> pd.DataFrame:
        """The pages that have a gold body, each with its `id`, `host` and frozen `half`."""
        pages = contract.carried(contract.numbered(self.pages), _OWN_COLUMNS)
        pages["id"] = contract.ids_of(pages)
        urls = pages.get("url", pages["id"])
        hosts = pages.get("group", urls.map(lambda url: urlsplit(str(url)).hostname or url))
        pages = pages.assign(host=hosts, half=pages.get("half", splits.halves(hosts)))
        return pages[pages["text"].fillna("").str.strip() != ""].reset_index(drop=True)

    def _cross_validated(self, learner: Any, pages: pd.DataFrame) -> list[Any]:
        contract.require_learner(learner, "prepare", "fit", "predict")
        by_site = pd.DataFrame({"group": pages["host"].map(_site), "label": pages.get("kind", "")})
        if by_site["group"].nunique() < 2:
            raise LabError(
                "Scoring a learner needs pages from at least two hosts, of unlike sites."
            )
        prepared = contract.ask_each(learner.prepare, map(parsed_page, pages["html"]), pages["id"])
        answers: dict[int, Any] = {}
        for train, test in splits.folds(by_site, self.folds, self.seed):
            fitted = fit(learner, [prepared[row] for row in train], pages.iloc[train])
            read = getattr(fitted, "read", fitted.predict)
            found = read([prepared[row] for row in test])
            answers |= aligned(found, pages.iloc[test])["predicted"].items()
        return [answers[row] for row in pages.index]


def _part(answer: Any, name: str) -> Any:
    """A part of an answer that is an object or a dict; None if it has no such part."""
    if isinstance(answer, str):
        return None
    part = answer.get(name) if isinstance(answer, Mapping) else getattr(answer, name, None)
    return None if is_missing(part) else part


def _body(answer: Any, page_id: Any) -> str | None:
    """None where the method gave no answer, as extractors do for a page without a body."""
    has_parts = "text" in answer if isinstance(answer, Mapping) else hasattr(answer, "text")
    body = _part(answer, "text") if has_parts else answer
    if isinstance(body, str):
        return body
    if is_missing(body):
        return None
    raise refusal(
        f"answered {shown(body)} for the page {shown(page_id)}, and must give its body as one "
        "text, or None."
    )


def fit(learner: Any, prepared: list[Any], pages: pd.DataFrame) -> Any:
    """A copy of the learner, fitted on the bodies, and on the titles and dates if it takes them."""
    labels = pages.reindex(columns=["title", "date"]).astype(object)
    known = {f"{name}s": labels[name].where(labels[name].notna(), None).tolist() for name in labels}
    taken = {name: gold for name, gold in known.items() if has_fit_parameter(learner, name)}
    return clone(learner).fit(prepared, pages["text"], **taken)
