"""Learning the block model from pages and their true bodies. Extraction never imports this."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.utils.validation import check_is_fitted

from lab.errors import LabError
from lab.methods.extraction.ours import headline
from lab.methods.extraction.ours.body import Measured, Reading
from lab.methods.extraction.ours.features import GRAM_BITS, Columns, stacked
from lab.methods.extraction.ours.labelling import bare, in_gold
from lab.methods.extraction.ours.model import BlockModel, Network, Weights, believed, chosen
from lab.methods.extraction.ours.page_types import hub_evidence
from lab.methods.extraction.ours.variations import is_thread, varied
from lab.methods.logit import fit_logit
from lab.pages.page import Page

SMALL_STAKE, LARGE_STAKE = 0.007, 0.2
NETWORKS, UNITS, PASSES = 3, 32, 10
VARIED = 0.2  # what a variation counts for, beside a real page


@dataclass(frozen=True, eq=False)
class Example:
    """A page, which of its blocks are body, and how much it counts."""

    page: Measured
    body: np.ndarray
    title: str
    weight: float

    @cached_property
    def grams(self) -> list[np.ndarray]:
        """Those of the body, and those of the rest."""
        features = self.page.features
        inside = self.body.repeat(features.length + 1)
        return [np.unique(features.grams[part]) for part in (inside, ~inside)]

    @cached_property
    def headline(self) -> np.ndarray:
        """Of the candidates that give the title, the one nearest the body. Chinese counts most."""
        page, blocks = self.page, self.page.headlines[0]
        lines = (headline.lines_of(at, page.texts, page.head, page.features) for at in blocks)
        said = (headline.spelt([page.texts[at] for at in each], page.head) for each in lines)
        right = np.array([bare(text) == bare(self.title) != "" for text in said])
        far = np.where(blocks < 0, len(page.texts), abs(blocks - self.body.argmax() + 1))
        nearest = np.arange(len(blocks)) == np.where(right, far, np.inf).argmin()
        return right * nearest * (0.2 + page.features.chinese)

    @property
    def stakes(self) -> np.ndarray:
        """A block counts by what it can do to its page's F1, so that long pages do not rule."""
        features = self.page.features
        at_stake = features.size @ self.body + features.prose.sum() / 2 + 200
        # Chinese pages and threads are few, and what we most need to get right.
        worth = self.weight * (1 + features.chinese) * (1 + is_thread(self.page, self.body))
        lost = self.body * features.size / (features.size @ self.body + 1)  # of a short body
        return worth * np.maximum((features.size + 30) / at_stake, lost / 2)


def _examples(page: Measured, gold: str, title: str, variations: int) -> list[Example]:
    """The page, then its variations: three times as many if it is Chinese. Folds share them."""
    key = gold, title, variations
    if key not in page.examples:
        body, chance = in_gold(page.texts, gold), Random(gold)
        found = page.examples[key] = [Example(page, body, title, 1)] if body.any() else []
        count = variations * len(found) * (3 if found and page.features.chinese > 0.5 else 1)
        for _ in range(count):
            found.append(Example(*varied(page, body, title, chance), title, VARIED / variations))
    return page.examples[key]


def _wordings(families: list[list[Example]]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each gram's log odds of being in a body, by pages; and each example's wording.

    A page's wording is judged by the other pages alone, as a new page's will be.
    """
    counts = np.full((2, 1 << GRAM_BITS), 2, np.float32)
    for family in families:
        for row, grams in zip(counts, family[0].grams, strict=True):
            row[grams] += 1
    rows = []
    for family in families:
        others = counts.copy()
        for row, grams in zip(others, family[0].grams, strict=True):
            row[grams] -= 1
        odds = np.log(others[0] / others[1])
        rows += [example.page.features.wording(odds) for example in family]
    return np.log(counts[0] / counts[1]), rows


def _fit_choice(choices: list[tuple[Columns, np.ndarray]]) -> Weights:
    """From each page's candidates, and which of them are right. Each may have a weight."""
    choices = [(evidence, right) for evidence, right in choices if right.any()]
    if not choices:
        return {"none": 1}
    table = np.hstack([stacked(evidence) for evidence, _ in choices]).T
    sizes = np.array([len(right) for _, right in choices])
    wanted = np.concatenate([right / np.count_nonzero(right) for _, right in choices])
    return dict(zip(choices[0][0], fit_logit(table, sizes, wanted, 1).tolist(), strict=True))


class BodyExtractor(BaseEstimator):
    """Our body extractor as an estimator, to train on your own pages or to cross-validate.

    It scores each block of a page's text in several rounds, and each round sees the scores that
    the one before gave. `fit` and `predict` take pages from `prepare`, so that folds can share
    that work.

    Parameters
    ----------
    rounds
        The number of rounds of logistic regression. A last round, a small network, follows them.
    c
        The inverse strength of the regularisation: a smaller `c` keeps the weights smaller.
    variations
        How many changed copies of each page to train on as well. A Chinese page gets three times
        as many.
    seed
        For the sample of blocks that is trained on, and for the network.

    Attributes
    ----------
    model_
        The fitted model.

    Examples
    --------
    >>> from lab.methods.learners import BodyExtractor
    >>> def page_with(body):
    ...     html = f"<nav><a href='/'>首页</a></nav><p>{body}</p><footer>版权所有</footer>"
    ...     return BodyExtractor.prepare(lab.Page(html))
    >>> bodies = ["图书馆从下周一起开放到晚上九点。", "主队昨晚以二比一获胜，升到第三名。"]
    >>> extractor = BodyExtractor(variations=0).fit([page_with(body) for body in bodies], bodies)
    >>> extractor.predict([page_with("明天有小雨，出门请带好雨伞。")])
    ['明天有小雨，出门请带好雨伞。']
    """

    def __init__(self, rounds: int = 2, c: float = 0.5, variations: int = 1, seed: int = 0) -> None:
        self.rounds = rounds
        self.c = c
        self.variations = variations
        self.seed = seed

    @staticmethod
    def prepare(page: Page) -> Measured:
        """Cut a page into blocks of text, in the form that `fit` and `predict` take."""
        return Measured.of(page)

    def fit(
        self,
        pages: Sequence[Measured],
        bodies: Iterable[str],
        titles: Sequence[str | None] = (),
        dates: Sequence[str | None] = (),
    ) -> Self:
        """Learn from prepared pages and their true bodies, and perhaps their titles and dates.

        None is a title or date that is unknown. A date is YYYY-MM-DD, or "" if there is none.
        If no title is known, the pages' own title tags stand in.
        """
        titles = titles if any(titles) else [page.head.headline for page in pages]
        labelled = zip(pages, bodies, [title or "" for title in titles], strict=True)
        families = [_examples(*each, self.variations) for each in labelled]
        families = list(filter(None, families))
        if all(family[0].body.all() for family in families):
            raise LabError("Learning needs pages that have both body text and other text.")
        examples = [example for family in families for example in family]
        wording, worded = _wordings(families)
        measures = [example.page.features for example in examples]
        ranker = _fit_choice([(each.page.headlines[1], each.headline) for each in examples])
        for number, (blocks, evidence) in enumerate(each.page.headlines for each in examples):
            standing = measures[number].standing(blocks[chosen(ranker, evidence)])
            worded[number] = np.concatenate([worded[number], standing])

        # For speed, a sample stands for the many blocks of small stake.
        chance, stakes = np.random.default_rng(self.seed), [each.stakes for each in examples]
        drawn = [chance.random(len(stake)) < stake / SMALL_STAKE for stake in stakes]

        def sampled(tables: Iterable[np.ndarray]) -> np.ndarray:
            return np.concatenate([t[..., at].T for t, at in zip(tables, drawn, strict=True)])

        def tables(contexts: list[list[np.ndarray]]) -> Iterable[np.ndarray]:
            parts = zip(measures, worded, contexts, strict=True)
            return (np.concatenate([f.table, words, *context]) for f, words, context in parts)

        labels = sampled(example.body for example in examples)
        weights = sampled(stakes).clip(SMALL_STAKE, LARGE_STAKE)
        contexts: list[list[np.ndarray]] = [[] for _ in examples]
        rounds = []
        for _ in range(self.rounds):
            rounds.append(self._regression(sampled(tables(contexts)), labels, weights))
            beliefs = [believed(rounds[-1], table) for table in tables(contexts)]
            contexts = [[f.context(belief)] for f, belief in zip(measures, beliefs, strict=True)]
        rounds.append(self._network(sampled(tables(contexts)), labels, weights))
        model = BlockModel(wording, rounds, ranker, {}, {})
        known = [(page, day) for page, day in zip(pages, dates, strict=False) if day is not None]
        self.model_ = replace(model, date=_fit_dates(known, model))
        return self

    def fit_types(self, pages: Iterable[Measured], hubs: Iterable[bool]) -> Self:
        """After `fit`, learn to tell the pages that list others. They need no true body.

        To take an article for a list is the worse mistake, so a hub counts for half.
        """
        labelled = zip(self.read(pages), hubs, strict=True)
        choices = [
            (hub_evidence(r), np.array([not hub, hub / 2])) for r, hub in labelled if r.page.texts
        ]
        self.model_ = replace(self.model_, hub=_fit_choice(choices))
        return self

    def _regression(self, table: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Network:
        learner = LogisticRegression(C=self.c / 10, solver="newton-cholesky", tol=1e-3)
        learner.fit(table, labels, sample_weight=weights / weights.mean())
        return [np.c_[learner.coef_, learner.intercept_].astype(np.float32)]

    def _network(self, table: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Network:
        """Several networks, joined into one that gives their mean score, which is steadier."""
        fitted = []
        for number in range(NETWORKS):
            learner = MLPClassifier(
                UNITS,
                alpha=0.15 / self.c,
                batch_size=min(512, len(table) // 50 + 1),
                learning_rate_init=0.003,
                max_iter=PASSES,
                random_state=self.seed * NETWORKS + number,
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                fitted.append(
                    learner.fit(table, labels, (weights / weights.mean()).astype(np.float32))
                )
        hidden = np.vstack([np.c_[net.coefs_[0].T, net.intercepts_[0]] for net in fitted])
        last = np.vstack(
            [*(net.coefs_[1] for net in fitted), sum(net.intercepts_[1] for net in fitted)]
        )
        return [hidden, last.T / len(fitted)]

    def predict(self, pages: Iterable[Measured]) -> list[str]:
        """Return the body of each prepared page."""
        return [reading.text for reading in self.read(pages)]

    def read(self, pages: Iterable[Measured]) -> list[Reading]:
        """Return an object for each prepared page, with its `text`, `title` and `date`."""
        check_is_fitted(self)
        return [Reading(page, self.model_) for page in pages]


def _fit_dates(known: list[tuple[Measured, str]], model: BlockModel) -> Weights:
    """Chinese pages count most, and "no date" least, as a label may just have missed it."""
    choices = []
    for page, day in known:
        days, evidence = Reading(page, model).days()
        chinese = page.features.chinese if page.texts else 0
        choices.append((evidence, (np.array(days) == day) * (0.3 + chinese) * (1 if day else 0.5)))
    return _fit_choice(choices)
