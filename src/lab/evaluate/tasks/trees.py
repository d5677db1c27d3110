"""A method maps a `Site` to a dict from page to parent. Each site is one unit."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeAlias

import pandas as pd
from sklearn.base import BaseEstimator, clone

from lab.errors import LabError, require_choice
from lab.evaluate.metrics import mean_of
from lab.evaluate.splits import halves
from lab.methods.hierarchy.categories import ancestors
from lab.pages.site import Site

Method: TypeAlias = Callable[[Site], Mapping[str, str]] | BaseEstimator


def ancestor_overlap(found: list[str], gold: list[str], home: str) -> float:
    """Dice overlap of two chains of ancestors, each listed from the parent upwards.

    The home page is above everything, so it does not count. Some gold chains end below it, and
    what a method puts above their end cannot be judged.
    """
    judged = found[: found.index(gold[-1]) + 1] if gold[-1] in found else found
    ours, theirs = set(judged) - {home}, set(gold) - {home}
    if not (ours or theirs):
        return float(bool(found))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


@dataclass(frozen=True, eq=False)
class Trees:
    """`pages` is as `lab.load("sites")` gives it. Methods see the sites with the gold masked.

    An estimator is fitted anew for each value of the column `leave_out`, "site" or "generator",
    on the sites that have another. `parsed` may give the same pages' sites, ready made.
    """

    pages: pd.DataFrame
    leave_out: str = "site"
    parsed: dict[str, Site] | None = None

    metrics: ClassVar = {
        "parent_accuracy": mean_of("correct", by_unit=True),
        "ancestor_accuracy": mean_of("overlap", by_unit=True),
    }

    @cached_property
    def sites(self) -> dict[str, Site]:
        return self.parsed or {
            name: Site(
                dict(zip(pages["id"], pages["html"], strict=True)),
                **pages.filter(["home", "prefixes", "mask", "root", "redirects"]).iloc[0],
            )
            for name, pages in self.pages.groupby("site", sort=False)
        }

    @cached_property
    def golds(self) -> dict[str, dict[str, str]]:
        return {
            name: dict(zip(pages["id"], pages["parent"], strict=True))
            for name, pages in self.pages.dropna(subset="parent").groupby("site", sort=False)
        }

    def leaving_out(self, column: str) -> "Trees":
        """The same task with other folds. It shares the sites, so none is parsed again."""
        return Trees(self.pages, column, self.sites)

    def fit(self, estimator: BaseEstimator, names: Iterable[str] | None = None) -> Any:
        """A copy of the estimator, fitted on the named sites or on all."""
        names = sorted(self.golds if names is None else names)
        return clone(estimator).fit([self.sites[n] for n in names], [self.golds[n] for n in names])

    def _trees(self, method: Method) -> dict[str, Mapping[str, str]]:
        if not isinstance(method, BaseEstimator):
            return {name: method(self.sites[name]) for name in self.golds}
        require_choice("thing to leave out", self.leave_out, ("site", "generator"))
        trees: dict[str, Mapping[str, str]] = {}
        for _, held in self.pages.dropna(subset="parent").groupby(self.leave_out)["site"]:
            if not (others := set(self.golds) - set(held)):
                raise LabError(f"Leaving one {self.leave_out} out needs at least two.")
            model = self.fit(method, others)
            trees |= {name: model.predict(self.sites[name]) for name in held.unique()}
        return trees

    def predict(self, method: Method) -> pd.DataFrame:
        judged = self.pages.assign(half=halves(self.pages["site"])).dropna(subset="parent")
        judged = judged.drop(columns=["html", "prefixes", "mask"])
        trees = self._trees(method)
        results = []
        for name, pages in judged.groupby("site", sort=False):
            site = self.sites[name]
            found, gold = trees[name], self.golds[name]
            overlaps = [
                ancestor_overlap(ancestors(found, page), ancestors(gold, page), site.home)
                for page in gold
            ]
            predicted = [found.get(page) for page in gold]
            results.append(pages.assign(predicted=predicted, overlap=overlaps, unit=name))
        items = pd.concat(results, ignore_index=True)
        return items.assign(correct=items["predicted"] == items["parent"])
