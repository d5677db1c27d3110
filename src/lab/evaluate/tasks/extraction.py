"""A method maps a `Page` to its body text. Each page is one unit."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar
from urllib.parse import urlsplit

import pandas as pd
from sklearn.base import clone

from lab.errors import LabError
from lab.evaluate import splits
from lab.evaluate.metrics import mean_of
from lab.pages.page import Page, page_for_method
from lab.text.normalise import unspaced

CLEAN = 0.9  # the F1 from which a page counts as cleanly extracted


def bigram_scores(found: str, gold: str) -> tuple[float, float, float]:
    """Precision, recall and F1 over the multisets of character pairs, white space removed."""
    ours, theirs = (Counter(pairwise(unspaced(text))) for text in (found, gold))
    common = (ours & theirs).total()
    if not common:
        return 0.0, 0.0, 0.0
    sizes = ours.total(), theirs.total()
    return common / sizes[0], common / sizes[1], 2 * common / sum(sizes)


@dataclass(frozen=True, eq=False)
class Extraction:
    """`pages` has `id`, `url`, `html` and the gold `text`. A page without gold cannot be scored.

    A learner (`prepare`, `fit`, `predict`) is cross-validated by host. Score that, not
    `main_text`, on the pages that the shipped model was learnt from.
    """

    pages: pd.DataFrame
    folds: int = 5

    metrics: ClassVar = {name: mean_of(name) for name in ("f1", "precision", "recall", "clean")}

    def predict(self, method: Callable[[Page], str] | Any) -> pd.DataFrame:
        hosts = self.pages.get("url", self.pages["id"]).map(
            lambda url: urlsplit(url).hostname or url
        )
        pages = self.pages.assign(host=hosts, half=splits.halves(hosts))
        pages = pages[pages["text"].str.strip() != ""].reset_index(drop=True)
        if callable(method):
            found = [method(page_for_method(html)) for html in pages["html"]]
        else:
            found = self._cross_validated(method, pages)
        scores = pd.DataFrame(
            map(bigram_scores, found, pages["text"]), columns=["precision", "recall", "f1"]
        )
        items = pages.drop(columns=["html", "text"]).assign(predicted=found, unit=pages["id"])
        return items.join(scores).assign(clean=scores["f1"] >= CLEAN)

    def _cross_validated(self, learner: Any, pages: pd.DataFrame) -> list[str]:
        if pages["host"].nunique() < 2:
            raise LabError("Scoring a learner needs pages from at least two hosts.")
        prepared = [learner.prepare(page_for_method(html)) for html in pages["html"]]
        found = pd.Series("", index=pages.index)
        by_host = pd.DataFrame({"group": pages["host"], "label": pages.get("kind", "")})
        for train, test in splits.folds(by_host, self.folds):
            fitted = clone(learner).fit([prepared[row] for row in train], pages["text"].iloc[train])
            found.iloc[test] = fitted.predict([prepared[row] for row in test])
        return found.tolist()
