"""Learning the block model from pages and their true bodies. Extraction never imports this."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import repeat
from random import Random
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted

from lab.errors import LabError
from lab.methods.extraction.blocks import cut
from lab.methods.extraction.body import Measured, measure
from lab.methods.extraction.features import Features, stacked
from lab.methods.extraction.model import BlockModel, judged
from lab.methods.extraction.variations import Lesson, fits, varied
from lab.methods.logit import fit_logit, log_softmax
from lab.pages.page import Page
from lab.text.normalise import unspaced

PIECE = 8  # so many characters seldom match the gold by chance
NEAR_FIT = 0.03  # a box this much worse in F1 than the best is wanted 1/e as much
SMALL_STAKE = 0.05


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


Example = tuple[Features, np.ndarray]


def _examples(page: Measured, gold: str, variations: int) -> list[Example]:
    """The page and its variations, each with its labels. Folds share them."""
    known = page.examples
    if (gold, variations) not in known:
        found = known[gold, variations] = []
        if page.features and (body := in_gold(page.texts, gold)).any():
            found.append((page.features, body))
            chance, lesson = Random(gold), Lesson(page.layout, body, page.features.headline)
            for _ in range(variations):
                new = varied(lesson, page.features, chance)
                description = chance.choice([page.description, ""])
                found.append(
                    (Features(new.layout, new.headline, description, page.forum), new.body)
                )
    return known[gold, variations]


def _fit_container(examples: list[Example], c: float) -> np.ndarray:
    """Softmax regression over each page's boxes, towards those that give the best F1."""
    table = np.hstack([features.box_table for features, _ in examples])
    sizes = np.array([len(features.candidates) for features, _ in examples])
    fit = np.concatenate([fits(features, body)[features.candidates] for features, body in examples])
    return fit_logit(table.T, sizes, np.exp(log_softmax(fit / NEAR_FIT, sizes)), 1 / c)


class BodyExtractor(BaseEstimator):
    """Our extractor as a learner. It takes pages from `prepare`, so folds can share that work."""

    def __init__(self, rounds: int = 2, c: float = 0.5, variations: int = 3) -> None:
        self.rounds = rounds
        self.c = c
        self.variations = variations

    @staticmethod
    def prepare(page: Page) -> Measured:
        # Without its links and pictures, a layout does not hold the DOM in memory.
        return measure(page, replace(cut(page), links=[], pictures=[]))

    def fit(self, pages: Sequence[Measured], bodies: Iterable[str]) -> Self:
        pairs = zip(pages, bodies, strict=True)
        examples = [one for page, gold in pairs for one in _examples(page, gold, self.variations)]
        if all(body.all() for _, body in examples[:: self.variations + 1]):
            raise LabError("Learning needs pages that have both body text and other text.")
        container = _fit_container(examples, self.c)
        measures = [features for features, _ in examples]
        contained = [f.contained(container @ f.box_table) for f in measures]
        beliefs = [inside * f.plain for f, inside in zip(measures, contained, strict=True)]

        # A block counts by what it can do to its page's F1, so that long pages do not rule.
        stakes = np.concatenate([(f.size + 10) / (f.size @ body + 200) for f, body in examples])
        # For speed, a sample stands for the many blocks of small stake.
        drawn = np.random.default_rng(0).random(len(stakes)) < stakes / SMALL_STAKE
        weights = stakes[drawn].clip(SMALL_STAKE, 0.3) / np.sqrt(self.variations + 1)
        labels = np.concatenate([body for _, body in examples])[drawn]
        chosen = np.split(drawn, np.cumsum([len(body) for _, body in examples])[:-1])
        fixed = np.hstack([f.block_table[:, at] for f, at in zip(measures, chosen, strict=True)])
        rounds = []
        for _ in range(self.rounds):
            contexts = list(map(stacked, map(Features.context, measures, contained, beliefs)))
            table = np.vstack([fixed, np.hstack(contexts)[:, drawn]])
            learner = LogisticRegression(solver="newton-cholesky", fit_intercept=False)
            rounds.append(learner.fit(table.T, labels, sample_weight=self.c * weights).coef_[0])
            beliefs = list(map(judged, repeat(rounds[-1]), measures, contexts))
        first = measures[0]
        names = list(first.boxes), list(first.blocks | first.context(contained[0], beliefs[0]))
        self.model_ = BlockModel(names, container, np.array(rounds))
        return self

    def predict(self, pages: Iterable[Measured]) -> list[str]:
        check_is_fitted(self)
        return [page.body(self.model_) for page in pages]


def build_model(htmls: Iterable[str], bodies: Iterable[str]) -> str:
    """The text of `lab/models/extraction.json`, given all of `magic-html-benchmark`."""
    pages = [BodyExtractor.prepare(Page(html)) for html in htmls]
    return BodyExtractor().fit(pages, bodies).model_.to_json()
