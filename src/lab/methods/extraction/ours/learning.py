"""Learn our extractor's model from pages and their true bodies. Extraction never imports this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lab.errors import LabError, require_choice
from lab.methods.extraction.ours import features
from lab.methods.extraction.ours.analysis import analyse, with_context
from lab.methods.extraction.ours.features import page as page_features
from lab.methods.extraction.ours.features import standing, wording
from lab.methods.extraction.ours.features.table import FAMILY_SEPARATOR, FEATURE_SCALE, Table
from lab.methods.extraction.ours.fields.dates import evidence_by_day, publication_date
from lab.methods.extraction.ours.fields.hubs import HubSigns, hub_evidence
from lab.methods.extraction.ours.fields.mentions import mentions
from lab.methods.extraction.ours.model import Model, Weights
from lab.methods.extraction.ours.network import Network
from lab.methods.extraction.ours.parsing.page import ParsedPage
from lab.methods.extraction.ours.training import fitting
from lab.methods.extraction.ours.training.family import Family
from lab.methods.extraction.ours.training.fitting import Blocks, Choice, GramCounts
from lab.pages.page import Page

# Blocks of less than the least weight are sampled, for speed. None counts for more than the most.
_LEAST_WEIGHT = 0.02
_MOST_WEIGHT = 0.2
_HEADLINE_PENALTY = 0.3  # set on the development halves
_HUB_WEIGHT = 0.5  # to take an article for a list is the worse mistake
_BASE_DATE_WEIGHT = 0.3  # to which a Chinese page adds 1
_NO_DATE_WEIGHT = 0.5  # a label that says "no date" may just have missed it


@dataclass(frozen=True)
class Extracted:
    text: str
    title: str
    date: str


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
    without
        The features to do without, for an ablation: one name, or several. A name is that of one of
        the `feature_groups`, or of one of their features.

    Attributes
    ----------
    model_
        The fitted model.
    feature_groups
        The names of each group's features.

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
    >>> BodyExtractor.feature_groups["links"]
    ['link_share', 'begins_with_a_link']
    """

    feature_groups: ClassVar = {
        name: [feature.__name__ for feature in group] for name, group in features.GROUPS.items()
    }

    def __init__(
        self,
        rounds: int = 1,
        c: float = 0.5,
        variations: int = 1,
        seed: int = 0,
        without: str | Sequence[str] = (),
    ) -> None:
        self.rounds = rounds
        self.c = c
        self.variations = variations
        self.seed = seed
        self.without = without

    @staticmethod
    def prepare(page: Page) -> ParsedPage:
        """Cut a page into blocks of text, in the form that `fit` and `predict` take."""
        return ParsedPage.of(page)

    def fit(
        self,
        pages: Sequence[ParsedPage],
        bodies: Iterable[str],
        titles: Sequence[str | None] = (),
        dates: Sequence[str | None] = (),
    ) -> Self:
        """Learn from prepared pages and their true bodies, and perhaps their titles and dates.

        None is a title or date that is unknown. A date is YYYY-MM-DD, or "" if there is none.
        If no title is known, the pages' own title tags stand in.
        """
        unused = self._unused_features()
        if not any(titles):
            titles = [page.head.headline for page in pages]
        families = []
        for page, body, title in zip(pages, bodies, titles, strict=True):
            if family := Family.of(page, body, title or "", self.variations):
                families.append(family)
        if all(family.is_body[family.lot.blocks_of(0)].all() for family in families):
            raise LabError("Learning needs pages that have both body text and other text.")

        headline = _fit_headlines(families)
        gram_counts = GramCounts(families)
        rounds = self._fit_rounds(families, gram_counts, headline, unused)
        model = Model(gram_counts.odds, rounds, headline, date={}, hub={})
        dated = {page: day for page, day in zip(pages, dates, strict=False) if day is not None}
        self.model_ = replace(model, date=_fit_dates(dated, model))
        return self

    def fit_types(self, pages: Iterable[ParsedPage], hubs: Iterable[bool]) -> Self:
        """After `fit`, learn to tell the pages that list others. They need no true body."""
        choices = []
        for analysis, is_hub in zip(analyse(pages, self.model_), hubs, strict=True):
            if not analysis.texts:
                continue
            wanted = np.array([0, _HUB_WEIGHT] if is_hub else [1, 0])
            choices.append(fitting.choice_among([{}, hub_evidence(HubSigns(analysis))], wanted))
        self.model_ = replace(self.model_, hub=fitting.fit_choice(choices))
        return self

    def predict(self, pages: Iterable[ParsedPage]) -> list[str]:
        """Return the body of each prepared page."""
        check_is_fitted(self)
        return [analysis.text for analysis in analyse(pages, self.model_)]

    def read(self, pages: Iterable[ParsedPage]) -> list[Extracted]:
        """Return an object for each prepared page, with its `text`, `title` and `date`."""
        check_is_fitted(self)
        return [
            Extracted(analysis.text, analysis.title, publication_date(analysis))
            for analysis in analyse(pages, self.model_)
        ]

    def _unused_features(self) -> set[str]:
        known = [name for group in self.feature_groups.values() for name in group]
        unused = set()
        for name in [self.without] if isinstance(self.without, str) else self.without:
            if name not in known:
                require_choice("group of features", name, self.feature_groups)
            unused.update(self.feature_groups.get(name, [name]))
        return unused

    def _fit_rounds(
        self, families: list[Family], gram_counts: GramCounts, headline: Weights, unused: set[str]
    ) -> list[Network]:
        rng = np.random.default_rng(self.seed)
        samples = [_Sample(family, gram_counts, headline, rng) for family in families]
        rounds = []
        for _ in range(self.rounds):
            rounds.append(fitting.fit_regression(_blocks(samples, unused), self.c))
            for sample in samples:
                sample.guess_with(rounds[-1])
        return [*rounds, fitting.fit_network(_blocks(samples, unused), self.c, self.seed)]


class _Sample:
    """A family in one fit: the features that depend on the fit, and the blocks that are drawn."""

    def __init__(
        self, family: Family, gram_counts: GramCounts, headline: Weights, rng: np.random.Generator
    ) -> None:
        lot = family.lot
        self.family = family
        self.is_drawn = rng.random(lot.n_blocks) < family.sample_weight / _LEAST_WEIGHT
        self.tables = [
            family.table,
            Table.of(wording.FEATURES, wording.Wording(lot, gram_counts.odds_without(family))),
            Table.of(standing.FEATURES, standing.Standing(lot, family.headlines.best(headline))),
        ]
        self.probability: np.ndarray | None = None

    def table(self) -> Table:
        table = Table.joined(self.tables)
        if self.probability is None:
            return table
        return with_context(self.family.lot, table, self.probability)

    def guess_with(self, network: Network) -> None:
        self.probability = network.predict_proba(self.table())


def _blocks(samples: list[_Sample], unused: set[str]) -> Blocks:
    names = samples[0].table().names
    is_used = [name.partition(FAMILY_SEPARATOR)[0] not in unused for name in names]
    if not any(is_used):
        raise LabError("Learning needs at least one feature that is not the context.")
    rows = np.concatenate([sample.table().hundredths[:, sample.is_drawn].T for sample in samples])
    is_body = np.concatenate([sample.family.is_body[sample.is_drawn] for sample in samples])
    weights = np.concatenate([sample.family.sample_weight[sample.is_drawn] for sample in samples])
    weights = weights.clip(_LEAST_WEIGHT, _MOST_WEIGHT)
    return Blocks(
        feature_names=tuple(compress(names, is_used)),
        features=np.compress(is_used, rows, axis=1) / FEATURE_SCALE,
        is_body=is_body,
        sample_weight=(weights / weights.mean()).astype(np.float32),
    )


def _fit_headlines(families: list[Family]) -> Weights:
    choices = [
        Choice(family.headlines.evidence, family.headlines.n_by_page, family.right_headlines)
        for family in families
    ]
    return fitting.fit_choice(choices, _HEADLINE_PENALTY)


def _fit_dates(true_days: dict[ParsedPage, str], model: Model) -> Weights:
    choices = []
    for analysis in analyse(true_days, model):
        true_day = true_days[analysis.parsed]
        evidence = evidence_by_day(analysis, list(mentions(analysis)))
        weight = _BASE_DATE_WEIGHT + analysis.column(page_features.is_chinese).max(initial=0)
        if not true_day:
            weight *= _NO_DATE_WEIGHT
        wanted = np.array([weight if day == true_day else 0 for day in evidence])
        choices.append(fitting.choice_among(list(evidence.values()), wanted))
    return fitting.fit_choice(choices)
