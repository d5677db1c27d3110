"""Learning the weights of our method's cues."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lab.errors import LabError, require_choice
from lab.methods.hierarchy.ours.candidates import Candidates
from lab.methods.hierarchy.ours.cues import CUES
from lab.methods.hierarchy.ours.ranker import ALL_CUES, rank_parents, usable
from lab.methods.logit import fit_logit
from lab.pages.site import Site


class ParentRanker(BaseEstimator):
    """A conditional logit: P(parent | child) is the softmax of w·x over the child's candidates.

    `cues` names the kinds of evidence that it may use, `penalty` shrinks the weights, and
    `dropout` is the chance that a cue is hidden from a training page, drawn by `seed`.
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
        """Each gold maps some of its site's pages to their parents. All sites weigh the same."""
        for cue in self.cues:
            require_choice("cue", cue, ALL_CUES)
        tables = [usable(site, self.cues) for site in sites]
        names = sorted({name for table in tables for name in table.features})
        examples = [_examples(t, gold, names) for t, gold in zip(tables, golds, strict=True)]
        if not any(len(right) for _, right, _, _ in examples):
            raise LabError("There is no page with a known parent to learn from.")
        x, right, sizes, weight = map(np.concatenate, zip(*examples, strict=True))
        # Hiding cues at random teaches each to stand alone, for sites that lack the others.
        cue_of = np.array([name.partition(":")[0] for name in names])
        luck = np.random.default_rng(self.seed).random((len(sizes), len(CUES))) >= self.dropout
        for cue, shown in zip(CUES, luck.T, strict=True):
            x[np.ix_(~shown.repeat(sizes), cue_of == cue)] = 0
        wanted = (weight / weight.sum()).repeat(sizes) * right
        best = fit_logit(csr_array(x, dtype=float), sizes, wanted, self.penalty, 1e-9)
        # Rounded, so that another machine's arithmetic gives the same model.
        self.weights_ = dict(zip(names, best.round(2).tolist(), strict=True))
        return self

    def predict(self, site: Site) -> dict[str, str]:
        check_is_fitted(self)
        return rank_parents(site, self.weights_, self.cues)


def _examples(
    table: Candidates, gold: Mapping[str, str], names: list[str]
) -> tuple[np.ndarray, ...]:
    """The rows of the children whose true parent is a candidate, and those children's weights."""
    true = {(child, table.first.get(parent)) for child, parent in gold.items()}
    right = np.fromiter(map(true.__contains__, table.pairs), bool, len(table.pairs))
    sizes = table.sizes
    child = np.arange(len(sizes)).repeat(sizes)
    known = np.bincount(child, right, len(sizes)) > 0
    x = np.column_stack(
        [table.features.get(name, np.zeros(len(right), np.float32))[known[child]] for name in names]
    )
    # A hundred products of one category teach little more than ten do.
    _, family, size = np.unique(
        [p for _, p in compress(table.pairs, right)], return_inverse=True, return_counts=True
    )
    weight = size[family] ** -0.5
    return x, right[known[child]], sizes[known], weight / max(weight.sum(), 1)
