"""Learn the weights of the cues' features, from sites whose trees are known."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lab.errors import LabError, require_choice
from lab.methods.hierarchy.ours.candidates import Candidates, candidates_of_cues, cue_of
from lab.methods.hierarchy.ours.cues import CUES
from lab.methods.hierarchy.ours.ranker import ALL_CUES, rank_parents
from lab.methods.logit import fit_logit
from lab.pages.site import Site

TOLERANCE = 1e-9  # at which the optimiser stops
WEIGHT_DECIMALS = 2  # rounded, so that another machine's arithmetic gives the same model


class ParentRanker(BaseEstimator):
    """Our method for a site's tree, as an estimator that learns its weights from other sites.

    Cues propose candidates for each page's parent, and give each candidate features x. The model is
    a conditional logit: P(parent | child) is the softmax of w·x over the child's candidates.

    Parameters
    ----------
    cues
        The kinds of evidence that it may use, of those in `lab.methods.hierarchy.ALL_CUES`.
        "breadcrumbs" has no weights: with it, the parents that pages declare are taken as they are.
    penalty
        The strength of the L2 penalty, which shrinks the weights.
    dropout
        The chance that a cue is hidden from a training page. It teaches each cue to stand alone,
        for sites that lack the others.
    seed
        The seed of the dropout.

    Attributes
    ----------
    weights_
        Each feature's weight, by a name such as "url: nearest folder".

    Examples
    --------
    It learns from one site that a page goes under its folder's page, and applies that to another.

    >>> from lab.methods.learners import ParentRanker
    >>> shop = lab.Site.saved({"index.html": "", "tea.html": "", "tea/green.html": ""})
    >>> model = ParentRanker(cues=["url"], dropout=0).fit([shop], [{"tea/green.html": "tea.html"}])
    >>> model.weights_["url: nearest folder"] > 0
    True
    >>> model.predict(lab.Site.saved({"index.html": "", "news.html": "", "news/1.html": ""}))
    {'news.html': 'index.html', 'news/1.html': 'news.html'}
    """

    def __init__(
        self,
        cues: Sequence[str] = ALL_CUES,
        penalty: float = 0.0003,
        dropout: float = 0.15,
        seed: int = 0,
    ) -> None:
        self.cues = cues
        self.penalty = penalty
        self.dropout = dropout
        self.seed = seed

    def fit(self, sites: Sequence[Site], golds: Sequence[Mapping[str, str]]) -> Self:
        """Learn the weights, and return the estimator.

        Each gold maps some of its site's pages to their parents. All sites weigh the same.
        """
        for cue in self.cues:
            require_choice("cue", cue, ALL_CUES)
        tables = [candidates_of_cues(site, self.cues) for site in sites]
        names = sorted({name for table in tables for name in table.features})
        by_site = [
            _site_examples(table, gold, names) for table, gold in zip(tables, golds, strict=True)
        ]
        if not any(len(examples.is_parent) for examples in by_site):
            raise LabError("There is no page with a known parent to learn from.")

        x = np.concatenate([examples.x for examples in by_site])
        is_parent = np.concatenate([examples.is_parent for examples in by_site])
        sizes = np.concatenate([examples.sizes for examples in by_site])
        sample_weight = np.concatenate([examples.sample_weight for examples in by_site])
        self._drop_out_cues(x, sizes, names)

        # Each child's share of the loss stands in its true parent's row, and 0 in its other rows.
        targets = (sample_weight / sample_weight.sum()).repeat(sizes) * is_parent
        weights = fit_logit(csr_array(x, dtype=float), sizes, targets, self.penalty, TOLERANCE)
        self.weights_ = dict(zip(names, weights.round(WEIGHT_DECIMALS).tolist(), strict=True))
        return self

    def _drop_out_cues(self, x: np.ndarray, sizes: np.ndarray, names: list[str]) -> None:
        """Hide cues from children at random, by zeroing their columns of `x` in place."""
        rng = np.random.default_rng(self.seed)
        is_shown = rng.random((len(sizes), len(CUES))) >= self.dropout  # (n_children, n_cues)
        cue_of_column = np.array([cue_of(name) for name in names])
        for number, cue in enumerate(CUES):
            hidden_rows = ~is_shown[:, number].repeat(sizes)
            x[np.ix_(hidden_rows, cue_of_column == cue)] = 0

    def predict(self, site: Site) -> dict[str, str]:
        """Build the site's tree, as a dict with the parent of each page but the home page."""
        check_is_fitted(self)
        return rank_parents(site, self.weights_, self.cues)


class _Examples(NamedTuple):
    """One site's training data. A row is a child with one candidate, as in `Candidates`."""

    x: np.ndarray  # (n_rows, n_features)
    is_parent: np.ndarray  # (n_rows,): whether the candidate is the true parent
    sizes: np.ndarray  # (n_children,): how many rows each child has
    sample_weight: np.ndarray  # (n_children,), with a sum of 1


def _site_examples(table: Candidates, gold: Mapping[str, str], names: list[str]) -> _Examples:
    """The rows of the children whose true parent is a candidate, with the features `names`."""
    n_rows = len(table.pairs)
    n_children = len(table.sizes)
    true_pairs = {(child, table.first_page.get(parent)) for child, parent in gold.items()}
    is_parent = np.fromiter(map(true_pairs.__contains__, table.pairs), bool, n_rows)

    child_of_row = np.arange(n_children).repeat(table.sizes)
    keep_child = np.bincount(child_of_row, weights=is_parent, minlength=n_children) > 0
    keep_row = keep_child[child_of_row]
    absent = np.zeros(n_rows, np.float32)  # the column of a feature that this site never has
    x = np.column_stack([table.features.get(name, absent)[keep_row] for name in names])

    # A hundred products of one category teach little more than ten do. So the children of one
    # parent weigh, together, the square root of their number.
    true_parents = [parent for _, parent in compress(table.pairs, is_parent)]
    _, family, family_sizes = np.unique(true_parents, return_inverse=True, return_counts=True)
    sample_weight = family_sizes[family] ** -0.5
    sample_weight = sample_weight / max(sample_weight.sum(), 1)
    return _Examples(x, is_parent[keep_row], table.sizes[keep_child], sample_weight)
