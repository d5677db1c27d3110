"""A method maps a `Site` to a dict from page to parent. Each site is one unit."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeAlias

import pandas as pd
from sklearn.base import BaseEstimator, clone

from lab.ancestry import ancestors
from lab.errors import LabError, require_choice
from lab.evaluate import contract
from lab.evaluate.answers import is_missing
from lab.evaluate.contract import MISSING, ask, refusal, shown
from lab.evaluate.labels import only_unknown, warn_of_unknown
from lab.evaluate.metrics import mean_of
from lab.evaluate.splits import halves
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


def gold_tree(parents: Mapping[str, str], home: str, source: str) -> dict[str, str]:
    """The gold parents, checked. `source` names them in an error.

    People often mark the root by giving the home page as its own parent. That is no parent.
    """
    tree = {page: parent for page, parent in parents.items() if (page, parent) != (home, home)}
    for page, parent in tree.items():
        if page == parent or page in ancestors(tree, parent):
            raise LabError(
                f"{source}: the page {page!r} is its own ancestor. Parents must lead up to the "
                f"home page, {home!r}."
            )
    if home in tree:
        raise LabError(
            f"{source}: {home!r} is the home page, to which no method can give a parent. Take "
            "that row out."
        )
    return tree


def _parents(answer: Any, name: str) -> dict[Any, Any]:
    """A method's tree for the site of that name, without the pages that it gives no parent."""
    if is_missing(answer):
        return {}
    if isinstance(answer, pd.DataFrame) and {"id", "parent"} <= set(answer):  # as from lab.tree
        answer = answer.set_index("id")["parent"]
    if not isinstance(answer, Mapping | pd.Series):
        raise refusal(
            f"answered {shown(answer)} for the site {name!r}, and must give a dict from page to "
            "parent."
        )
    parents: dict[Any, Any] = {}
    for page, parent in answer.items():
        if not isinstance(parent, Hashable) or page in parents:
            raise refusal(
                f"answered {shown(parent)} for the page {shown(page)} of {name!r}, and must give "
                "each page one parent."
            )
        if not (is_missing(parent) or parent == ""):
            parents[page] = parent
    return parents


def _require_known_pages(trees: Mapping[str, Mapping[Any, Any]], sites: Mapping[str, Site]) -> None:
    """Refuse trees that name their pages otherwise than by `Site.ids`, as by title or number."""
    strays, edges = [], sum(map(len, trees.values()))
    for name, tree in trees.items():
        ids = sites[name].html
        for page, parent in tree.items():
            if page not in ids or parent not in ids:
                strays.append((parent if page in ids else page, name, sites[name].ids))
    if strays and len(strays) == edges:
        raise only_unknown("page ids", *strays[0])
    if strays:
        warn_of_unknown("page ids", *strays[0], len(strays))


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
        for column in ("site", "id", "html", "home"):
            if column not in self.pages:
                raise LabError(f'The pages need a column {column}, as lab.load("sites") has.')
        twice = self.pages["id"][self.pages.duplicated(["site", "id"])]
        if len(twice):
            raise LabError(f"The page {twice.iloc[0]!r} is listed twice in one site.")
        return self.parsed or {
            name: Site(
                dict(zip(pages["id"], pages["html"], strict=True)),
                **pages.filter(["home", "prefixes", "mask", "root", "redirects"]).iloc[0],
            )
            for name, pages in self.pages.groupby("site", sort=False)
        }

    @cached_property
    def golds(self) -> dict[str, dict[str, str]]:
        golds, sites = {}, self.sites
        for name, pages in self.pages.dropna(subset="parent").groupby("site", sort=False):
            parents = dict(zip(pages["id"], pages["parent"], strict=True))
            golds[name] = gold_tree(parents, sites[name].home, f"The gold of {name}")
        return {name: gold for name, gold in golds.items() if gold}

    def leaving_out(self, column: str) -> "Trees":
        """The same task with other folds. It shares the sites, so none is parsed again."""
        return Trees(self.pages, column, self.sites)

    def fit(self, estimator: BaseEstimator, names: Iterable[str] | None = None) -> Any:
        """A copy of the estimator, fitted on the named sites or on all."""
        names = sorted(self.golds if names is None else names)
        model = clone(estimator)
        ask(model.fit, [self.sites[n] for n in names], [self.golds[n] for n in names])
        return model

    def _tree(self, method: Callable[[Site], Any], name: str) -> dict[Any, Any]:
        (answer,) = contract.ask_each(method, [self.sites[name]], [name])
        return _parents(answer, name)

    def _trees(self, method: Method) -> dict[str, dict[Any, Any]]:
        if not isinstance(method, BaseEstimator):
            return {name: self._tree(method, name) for name in self.golds}
        require_choice("thing to leave out", self.leave_out, ("site", "generator"))
        trees: dict[str, dict[Any, Any]] = {}
        judged = self.pages[self.pages["site"].isin(self.golds)]
        for _, held in judged.groupby(self.leave_out)["site"]:
            if not (others := set(self.golds) - set(held)):
                raise LabError(f"Leaving one {self.leave_out} out needs at least two.")
            model = self.fit(method, others)
            trees |= {name: self._tree(model.predict, name) for name in held.unique()}
        return trees

    def predict(self, method: Method) -> pd.DataFrame:
        if not self.golds:
            raise LabError("No page has a gold parent, so there is nothing to score.")
        trees = self._trees(method)
        _require_known_pages(trees, self.sites)
        pages = contract.carried(self.pages, ["overlap", "correct"])
        pages = pages.assign(half=halves(pages["site"]))
        pages = pages.drop(columns=["html", "prefixes", "mask"], errors="ignore")
        results = []
        for name, gold in self.golds.items():
            found, home = trees[name], self.sites[name].home
            overlaps = [
                ancestor_overlap(ancestors(found, page), ancestors(gold, page), home)
                for page in gold
            ]
            predicted = [found.get(page) for page in gold]
            judged = pages[(pages["site"] == name) & pages["id"].isin(gold)]
            results.append(judged.assign(predicted=predicted, overlap=overlaps, unit=name))
        items = pd.concat(results, ignore_index=True)
        items["correct"] = items["predicted"] == items["parent"]
        items[MISSING] = items["predicted"].isna()
        return items
