"""Gather the parents that the cues propose into one table of features."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from lab.copying import private_copy
from lab.methods.hierarchy.ours.cues import CUES, parent_features
from lab.methods.hierarchy.ours.survey import Survey
from lab.pages.site import Site
from lab.store import stored

Pair = tuple[str, str]  # a child and a possible parent
# This stands for the cue in the names of the `parent_features`, which every pair has.
_NO_CUE = "page"


@dataclass(frozen=True)
class Candidates:
    """A table with a row for each child and each of its possible parents.

    It holds only first pages, and the home page is a candidate for all the others.
    """

    pairs: list[Pair]  # sorted, so each child's rows are together
    # Columns of shape (n_pairs,), each named by its cue and itself, as in "url: nearest folder".
    features: dict[str, np.ndarray]
    first_page: dict[str, str]  # of every page of the site; see `pagination`

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many candidates each child has, in shape (n_children,)."""
        counts = Counter(child for child, _ in self.pairs)
        return np.array(list(counts.values()), int)

    def __deepcopy__(self, memo: object) -> "Candidates":
        """Copy the table without visiting each pair, as `deepcopy` would in every fold."""
        copy = Candidates(list(self.pairs), private_copy(self.features), dict(self.first_page))
        vars(copy)["sizes"] = self.sizes.copy()  # where `cached_property` looks for it
        return copy


def cue_of(feature: str) -> str:
    """The cue that a feature belongs to, such as "url" for "url: nearest folder"."""
    return feature.partition(":")[0]


@stored
def candidates(site: Site) -> Candidates:
    """The table of all the cues' proposals for a site."""
    survey = Survey(site)
    proposals = _proposals(survey)
    to_home = {(page, site.home) for page in survey.pages if page != site.home}
    pairs = sorted(to_home.union(*proposals.values()))
    row_of = {pair: row for row, pair in enumerate(pairs)}

    features = {}
    for name, value_of in proposals.items():
        rows = [row_of[pair] for pair in value_of]
        features[name] = np.zeros(len(pairs), dtype=np.float32)
        features[name][rows] = list(value_of.values())
    for name, values in parent_features(survey, pairs).items():
        features[f"{_NO_CUE}: {name}"] = np.array(values, dtype=np.float32)
    return Candidates(pairs, features, survey.first_page)


def _proposals(survey: Survey) -> dict[str, dict[Pair, float]]:
    """Run the cues. For each feature, give the pairs that have it, with their largest values."""
    proposals: dict[str, dict[Pair, float]] = defaultdict(dict)
    for cue_name, cue in CUES.items():
        for child, parent, feature, value in cue(survey):
            if not value or child in (parent, survey.home):
                continue
            # A date archive is no section: only another archive, such as a month's, goes under it.
            if parent in survey.date_archives and child not in survey.date_archives:
                continue
            value_of = proposals[f"{cue_name}: {feature}"]
            value_of[child, parent] = max(value, value_of.get((child, parent), 0))
    return proposals


def candidates_of_cues(site: Site, cues: Sequence[str]) -> Candidates:
    """The site's table without the other cues' features, and the rows that only they proposed."""
    return site.derived(_candidates_of_cues, *cues)


def _candidates_of_cues(site: Site, *cues: str) -> Candidates:
    table = site.derived(candidates)
    names = [name for name in table.features if cue_of(name) in (*cues, _NO_CUE)]
    cue_columns = [table.features[name] for name in names if cue_of(name) != _NO_CUE]
    parent_is_home = table.features[f"{_NO_CUE}: home"]
    keep = np.any([parent_is_home, *cue_columns], axis=0)  # (n_pairs,)
    features = {name: table.features[name][keep] for name in names}
    return Candidates(list(compress(table.pairs, keep)), features, table.first_page)
