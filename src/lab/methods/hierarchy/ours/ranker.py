"""Our method: believe what pages declare, and rank the other pages' parents by learnt weights."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, compress

import numpy as np

from lab.methods.hierarchy.ours.breadcrumbs import declared
from lab.methods.hierarchy.ours.candidates import Candidates, candidates
from lab.methods.hierarchy.ours.cues import CUES
from lab.methods.logit import log_softmax
from lab.pages.site import Site
from lab.paths import MODELS

FORMAT = 1
ALL_CUES = ("breadcrumbs", *CUES)


def rank_parents(
    site: Site, weights: Mapping[str, float], cues: Sequence[str] = ALL_CUES
) -> dict[str, str]:
    """Every page's parent, home aside."""
    table = usable(site, cues)
    scores = np.zeros(len(table.pairs))
    for name, column in sorted(table.features.items()):
        scores += weights.get(name, 0) * column
    likeliest = np.argsort(-log_softmax(scores, table.sizes).round(6), kind="stable")
    own, others = declared(site) if "breadcrumbs" in cues else ([], [])
    ranked = (table.pairs[row] for row in likeliest)
    parents = _grow(chain(own, table.first.items(), others, ranked), site.home)
    return {page: parents[page] for page in site.ids if page != site.home}


def usable(site: Site, cues: Sequence[str]) -> Candidates:
    """Without the other cues' features, and the candidates that only they proposed."""
    return site.derived(_usable, *cues)


def _usable(site: Site, *cues: str) -> Candidates:
    table = site.derived(candidates)
    features = {
        name: column
        for name, column in table.features.items()
        if name.partition(":")[0] in (*cues, "page")
    }
    proposed = [c for name, c in features.items() if not name.startswith("page")]
    keep = np.any([features["page: home"], *proposed], axis=0)
    features = {name: column[keep] for name, column in features.items()}
    return Candidates(list(compress(table.pairs, keep)), features, table.first)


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


def weights_json(weights: Mapping[str, float]) -> str:
    return json.dumps({"format": FORMAT, "weights": weights}, indent=2) + "\n"


@cache
def shipped_weights() -> dict[str, float]:
    return json.loads((MODELS / "hierarchy.json").read_bytes())["weights"]


def site_tree(site: Site) -> dict[str, str]:
    """Each page's parent, by the shipped model. Score `ParentRanker()` on the sites it has seen."""
    return rank_parents(site, shipped_weights())
