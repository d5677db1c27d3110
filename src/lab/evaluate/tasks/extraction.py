"""A method maps a `Page` to its body text. Each page is one unit."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from lab.evaluate.metrics import Metric, mean_of
from lab.pages.page import Page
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
    """`pages` has `id`, `html` and the gold `text`. A page without gold cannot be scored."""

    pages: pd.DataFrame

    @property
    def metrics(self) -> dict[str, Metric]:
        return {name: mean_of(name) for name in ("f1", "precision", "recall", "clean")}

    def predict(self, method: Callable[[Page], str]) -> pd.DataFrame:
        pages = self.pages[self.pages["text"].str.strip() != ""].reset_index(drop=True)
        found = [method(Page(html)) for html in pages["html"]]
        scores = pd.DataFrame(
            map(bigram_scores, found, pages["text"]), columns=["precision", "recall", "f1"]
        )
        items = pages.drop(columns=["html", "text"]).assign(predicted=found, unit=pages["id"])
        return items.join(scores).assign(clean=scores["f1"] >= CLEAN)
