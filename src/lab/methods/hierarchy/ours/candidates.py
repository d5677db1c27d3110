"""Each page's possible parents, as the cues propose them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lab.copying import private_copy
from lab.methods.hierarchy.ours.cues import CUES, standing
from lab.methods.hierarchy.ours.survey import Survey
from lab.pages.site import Site
from lab.store import stored


@dataclass(frozen=True)
class Candidates:
    """One row a pair of child and parent, sorted. A feature is named "cue: feature"."""

    pairs: list[tuple[str, str]]
    features: dict[str, np.ndarray]
    first: dict[str, str]

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many candidates each child has."""
        return np.array([*Counter(child for child, _ in self.pairs).values()], int)

    def __deepcopy__(self, memo: object) -> "Candidates":
        """Much quicker than the general copy, which would visit every pair in every fold."""
        copy = Candidates(list(self.pairs), private_copy(self.features), dict(self.first))
        vars(copy)["sizes"] = self.sizes.copy()
        return copy


@stored
def candidates(site: Site) -> Candidates:
    survey = Survey(site)
    found: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
    for name, cue in CUES.items():
        for child, parent, feature, value in cue(survey):
            by_date = parent in survey.dated and child not in survey.dated
            if value and child not in (parent, site.home) and not by_date:
                column = found[f"{name}: {feature}"]
                column[child, parent] = max(value, column.get((child, parent), 0))
    to_home = ((page, site.home) for page in survey.pages if page != site.home)
    pairs = sorted(set(to_home).union(*found.values()))
    rows = {pair: row for row, pair in enumerate(pairs)}
    features: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(pairs), dtype=np.float32))
    for name, column in found.items():
        features[name][[rows[pair] for pair in column]] = list(column.values())
    for name, values in standing(survey, pairs).items():
        features[f"page: {name}"][:] = values
    return Candidates(pairs, dict(features), survey.first)
