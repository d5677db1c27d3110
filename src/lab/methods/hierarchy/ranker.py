"""Our method: believe what pages declare, and rank the other pages' parents by learnt weights."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import chain, compress
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator

from lab.errors import LabError, require_choice
from lab.methods.hierarchy.candidates import Candidates, candidates
from lab.methods.hierarchy.cues import CUES
from lab.pages.site import Site

FORMAT = 1
ALL_CUES = ("breadcrumbs", *CUES)


class ParentRanker(BaseEstimator):
    """A conditional logit: P(parent | child) is the softmax of w·x over the child's candidates.

    `cues` names the kinds of evidence that it may use, `penalty` shrinks the weights, and
    `dropout` is the chance that a cue is hidden from a training page.
    """

    def __init__(
        self, cues: Sequence[str] = ALL_CUES, penalty: float = 0.001, dropout: float = 0.15
    ) -> None:
        self.cues = cues
        self.penalty = penalty
        self.dropout = dropout

    def fit(self, sites: Sequence[Site], golds: Sequence[Mapping[str, str]]) -> Self:
        """Each gold maps some of its site's pages to their parents. All sites weigh the same."""
        for cue in self.cues:
            require_choice("cue", cue, ALL_CUES)
        tables = [self._usable(site) for site in sites]
        names = sorted({name for table in tables for name in table.features})
        examples = [_examples(t, gold, names) for t, gold in zip(tables, golds, strict=True)]
        if not any(len(right) for _, right, _, _ in examples):
            raise LabError("There is no page with a known parent to learn from.")
        x, right, sizes, weight = map(np.concatenate, zip(*examples, strict=True))
        # Hiding cues at random teaches each to stand alone, for sites that lack the others.
        cue_of = np.array([name.partition(":")[0] for name in names])
        luck = np.random.default_rng(0).random((len(sizes), len(CUES))) >= self.dropout
        for cue, shown in zip(CUES, luck.T, strict=True):
            x[np.ix_(~shown.repeat(sizes), cue_of == cue)] = 0
        x, starts, weight = csr_array(x, dtype=float), sizes.cumsum() - sizes, weight / weight.sum()
        row_weight = weight.repeat(sizes)

        def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
            log_p = _log_softmax(x @ w, starts, sizes)
            slope = x.T @ (row_weight * (np.exp(log_p) - right))
            return self.penalty * w @ w / 2 - weight @ log_p[right], self.penalty * w + slope

        best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-9).x
        # Rounded, so that another machine's arithmetic gives the same model.
        self.weights_ = dict(zip(names, best.round(2).tolist(), strict=True))
        return self

    def predict(self, site: Site) -> dict[str, str]:
        """Every page's parent, home aside."""
        table = self._usable(site)
        scores = np.zeros(len(table.pairs))
        for name, column in sorted(table.features.items()):
            scores += self.weights_.get(name, 0) * column
        _, starts, sizes = np.unique(
            [child for child, _ in table.pairs], return_index=True, return_counts=True
        )
        likeliest = np.argsort(-_log_softmax(scores, starts, sizes).round(6), kind="stable")
        declared = table.declared if "breadcrumbs" in self.cues else []
        ranked = (table.pairs[row] for row in likeliest)
        parents = _grow(chain(table.first.items(), declared, ranked), site.home)
        return {page: parents[page] for page in site.ids if page != site.home}

    def _usable(self, site: Site) -> Candidates:
        """Without the other cues' features, and the candidates that only they proposed."""
        table = candidates(site)
        features = {
            name: column
            for name, column in table.features.items()
            if name.partition(":")[0] in (*self.cues, "page")
        }
        proposed = [c for name, c in features.items() if not name.startswith("page")]
        keep = np.any([features["page: home"], *proposed], axis=0)
        features = {name: column[keep] for name, column in features.items()}
        return Candidates(list(compress(table.pairs, keep)), features, table.first, table.declared)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, "weights": self.weights_}, indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        model, stored = cls(), json.loads(text)
        if stored.get("format") != FORMAT:
            raise LabError(f"This hierarchy model is not in format {FORMAT}. Train it again.")
        model.weights_ = stored["weights"]
        return model


def _examples(
    table: Candidates, gold: Mapping[str, str], names: list[str]
) -> tuple[np.ndarray, ...]:
    """The rows of the children whose true parent is a candidate, and those children's weights."""
    right = np.array([table.first.get(gold.get(c, "")) == p for c, p in table.pairs], dtype=bool)
    _, child, sizes = np.unique(
        [c for c, _ in table.pairs], return_inverse=True, return_counts=True
    )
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


def _log_softmax(scores: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return scores - np.log(np.add.reduceat(np.exp(scores), starts)).repeat(sizes)


def _grow(edges: Iterable[tuple[str, str]], home: str) -> dict[str, str]:
    """Take each edge in turn, unless the child has a parent or the edge would close a cycle."""
    parents: dict[str, str] = {}
    top: dict[str, str] = {}  # a short cut towards the root of each page's tree
    for child, parent in edges:
        if child == home or child in parents:
            continue
        root = parent
        while root in top:
            top[root] = top.get(top[root], top[root])
            root = top[root]
        if root != child:
            parents[child], top[child] = parent, root
    return parents


@cache
def shipped_ranker() -> ParentRanker:
    return ParentRanker.from_json((files("lab") / "models/hierarchy.json").read_text("utf-8"))


def site_tree(site: Site) -> dict[str, str]:
    """Each page's parent, by the shipped model. Score `ParentRanker()` on the sites it has seen."""
    return shipped_ranker().predict(site)
