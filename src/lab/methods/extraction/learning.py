"""Learning the block model from pages and their true bodies. Extraction never imports this."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from lab.errors import LabError
from lab.methods.extraction.blocks import cut
from lab.methods.extraction.body import Measured, measure
from lab.methods.extraction.model import BlockModel, sigmoid
from lab.pages.page import Page
from lab.text.normalise import unspaced

PIECE = 8  # so many characters seldom match the gold by chance


def in_gold(texts: list[str], gold: str) -> np.ndarray:
    """Whether most of each block is in the true body. Of copies, the first ones are."""
    body, lines = unspaced(gold), set(map(unspaced, gold.split("\n")))
    seen: Counter[str] = Counter()
    labels = []
    for text in map(unspaced, texts):
        pieces = [text[at : at + PIECE] for at in range(0, max(len(text) - PIECE, 0) + 1, PIECE)]
        found = 2 * sum(piece in body for piece in pieces) > len(pieces)
        spare = not seen[text] or seen[text] < body.count(text)
        labels.append(found and spare and (len(text) > PIECE / 2 or text in lines))
        seen[text] += 1
    return np.array(labels)


class BodyExtractor(BaseEstimator):
    """Our extractor as a learner. It takes pages from `prepare`, so folds can share that work."""

    def __init__(self, rounds: int = 3, c: float = 0.7) -> None:
        self.rounds = rounds
        self.c = c

    @staticmethod
    def prepare(page: Page) -> Measured:
        return measure(page, cut(page))

    def fit(self, pages: Sequence[Measured], bodies: Iterable[str]) -> Self:
        pairs = [
            (page.features, in_gold(page.texts, body))
            for page, body in zip(pages, bodies, strict=True)
            if page.features and body.strip()
        ]
        labels = np.concatenate([[], *(label for _, label in pairs)])
        if len(set(labels)) < 2:
            raise LabError("Learning needs pages that have both body text and other text.")
        # A block counts by what it can do to its page's F1, so that long pages do not rule.
        stakes = np.concatenate([(f.size + 10) / (f.size @ label + 200) for f, label in pairs])
        beliefs, rounds = [features.first_guess for features, _ in pairs], []
        for _ in range(self.rounds):
            tables = [f.table(belief) for (f, _), belief in zip(pairs, beliefs, strict=True)]
            learner = LogisticRegression(C=self.c, solver="newton-cholesky", fit_intercept=False)
            learner.fit(np.hstack(tables).T, labels, sample_weight=np.minimum(stakes, 0.3))
            rounds.append(learner.coef_[0])
            beliefs = [sigmoid(rounds[-1] @ table) for table in tables]
        self.model_ = BlockModel(pairs[0][0].names(), np.array(rounds))
        return self

    def predict(self, pages: Iterable[Measured]) -> list[str]:
        return [page.body(self.model_) for page in pages]


def build_model(htmls: Iterable[str], bodies: Iterable[str]) -> str:
    """The text of `lab/models/extraction.json`, given all of `magic-html-benchmark`."""
    pages = [BodyExtractor.prepare(Page(html)) for html in htmls]
    return BodyExtractor().fit(pages, bodies).model_.to_json()
