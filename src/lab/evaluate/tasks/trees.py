"""A method maps a `Site` to a dict from page to parent. Each site is one unit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from lab.evaluate.metrics import Metric, mean_of
from lab.methods.hierarchy.categories import ancestors
from lab.pages.site import Site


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
    """`pages` is as `lab.load("sites")` gives it. Methods see the sites with the gold masked."""

    pages: pd.DataFrame

    @property
    def metrics(self) -> dict[str, Metric]:
        return {
            "parent_accuracy": mean_of("correct", by_unit=True),
            "ancestor_accuracy": mean_of("overlap", by_unit=True),
        }

    @cached_property
    def sites(self) -> dict[str, Site]:
        return {
            name: Site(
                dict(zip(pages["id"], pages["html"], strict=True)),
                **pages.filter(["home", "prefixes", "mask"]).iloc[0],
            )
            for name, pages in self.pages.groupby("site", sort=False)
        }

    def predict(self, method: Callable[[Site], Mapping[str, str]]) -> pd.DataFrame:
        judged = self.pages.dropna(subset="parent").drop(columns=["html", "prefixes", "mask"])
        results = []
        for name, pages in judged.groupby("site", sort=False):
            site = self.sites[name]
            found, gold = method(site), dict(zip(pages["id"], pages["parent"], strict=True))
            overlaps = [
                ancestor_overlap(ancestors(found, page), ancestors(gold, page), site.home)
                for page in gold
            ]
            predicted = [found.get(page) for page in gold]
            results.append(pages.assign(predicted=predicted, overlap=overlaps, unit=name))
        items = pd.concat(results, ignore_index=True)
        return items.assign(correct=items["predicted"] == items["parent"])
