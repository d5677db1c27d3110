"""The task of finding sites' trees, scored against the parents that the sites themselves declare.

A method maps a `Site` to a dict from page to parent. Each page that has a gold parent is an item,
and each site is a unit: scores are means over sites, however many pages each has.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeAlias

import pandas as pd
from sklearn.base import BaseEstimator, clone

from lab.ancestry import ancestors
from lab.errors import LabError, require_choice
from lab.evaluate import contract
from lab.evaluate.answers import is_missing
from lab.evaluate.contract import DATA_ROW, MISSING_COLUMN, ask, refusal, short_repr
from lab.evaluate.items.given import GivenAnswers
from lab.evaluate.labels import only_unknown_error, warn_of_unknown
from lab.evaluate.metrics import mean_of
from lab.evaluate.splits import halves
from lab.pages.site import Site

Method: TypeAlias = Callable[[Site], Mapping[str, str]] | BaseEstimator
# A method's dict from page to parent. Until it has been checked, it may hold anything.
Answer: TypeAlias = dict[Any, Any]

_REQUIRED_COLUMNS = ("site", "id", "html", "home")
_SITE_COLUMNS = ["home", "prefixes", "mask", "root", "redirects"]  # which are fields of a `Site`


def ancestor_overlap(predicted: list[str], gold: list[str], home: str) -> float:
    """The Dice overlap of two chains of ancestors, each listed from the parent upwards.

    The home page is above everything, so it does not count. Some gold chains end below it, and
    what a method puts above their end cannot be judged.

    >>> ancestor_overlap(["tea", "home"], ["green", "tea", "home"], "home")  # 2 * 1 / (1 + 2)
    0.666...
    """
    if not predicted:
        return 0.0
    gold_top = gold[-1]
    if gold_top in predicted:
        predicted = predicted[: predicted.index(gold_top) + 1]
    predicted_set = set(predicted) - {home}
    gold_set = set(gold) - {home}
    if not predicted_set and not gold_set:  # both put the page just under home
        return 1.0
    return 2 * len(predicted_set & gold_set) / (len(predicted_set) + len(gold_set))


def checked_gold_tree(parents: Mapping[str, str], home: str, source: str) -> dict[str, str]:
    """Check that gold parents form a tree, and return it. `source` names them in an error.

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


def _read_answer(answer: Any, name: str) -> Answer:
    """Turn a method's answer for the named site into a dict, without pages that have no parent."""
    if is_missing(answer):
        return {}
    if isinstance(answer, pd.DataFrame) and {"id", "parent"} <= set(answer):  # as from lab.tree
        answer = answer.set_index("id")["parent"]
    if not isinstance(answer, Mapping | pd.Series):
        raise refusal(
            f"answered {short_repr(answer)} for the site {name!r}, and must give a dict from page "
            "to parent."
        )
    parents: Answer = {}
    for page, parent in answer.items():
        if not isinstance(parent, Hashable) or page in parents:
            raise refusal(
                f"answered {short_repr(parent)} for the page {short_repr(page)} of {name!r}, "
                "and must give each page one parent."
            )
        if not (is_missing(parent) or parent == ""):
            parents[page] = parent
    return parents


class _UnknownPage(NamedTuple):
    """What a method gave as a page or a parent, though its site has no such id."""

    page: object
    site_name: str


def _require_known_pages(trees: Mapping[str, Answer], sites: Mapping[str, Site]) -> None:
    """Refuse trees that name their pages otherwise than by `Site.ids`, as by title or number.

    If only some of their pairs of page and parent do so, warn of it.
    """
    unknown = []  # one for each pair that has any
    for name, tree in trees.items():
        ids = sites[name].html
        for page, parent in tree.items():
            if page not in ids:
                unknown.append(_UnknownPage(page, name))
            elif parent not in ids:
                unknown.append(_UnknownPage(parent, name))
    if not unknown:
        return

    example = unknown[0]
    known_ids = sites[example.site_name].ids
    n_pairs = sum(len(tree) for tree in trees.values())
    if len(unknown) == n_pairs:
        raise only_unknown_error("page ids", example.page, example.site_name, known_ids)
    warn_of_unknown("page ids", example.page, example.site_name, known_ids, len(unknown))


def _make_site(pages: pd.DataFrame) -> Site:
    """The site of these rows, each of which repeats the site's own columns."""
    html = dict(zip(pages["id"], pages["html"], strict=True))
    fields = pages.filter(_SITE_COLUMNS).iloc[0]
    return Site(html, **fields)


@dataclass(frozen=True, eq=False)
class Trees:
    """The task of finding each page's parent in its site.

    A method is a function from a `Site` to a dict from page to parent, or an estimator with
    `fit(sites, golds)` and `predict(site)`. It sees each site without what the site's `mask`
    matches, as the gold was read from that.

    `parent_accuracy` is the share of pages that get the right parent. `ancestor_accuracy` is the
    Dice overlap of a page's predicted and gold ancestors. Both are means over sites.

    Parameters
    ----------
    pages
        A row for each page, as `lab.load("sites")` gives them. It needs the columns `site`, `id`,
        `html`, `home` and `parent`, which is missing where a page has no gold. It may have the
        other fields of a `Site`, such as `mask`. Without `site` and `home`, it is one saved site.
    leave_out
        The column that makes the folds: "site" or "generator". For each of its values, an estimator
        is fitted anew on the sites that have another.
    parsed
        The same pages' sites by name, if they have been made already.

    Examples
    --------
    Of the two pages below home, only the first belongs directly under it.

    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Trees
    >>> from lab.methods.hierarchy import all_under_home
    >>> pages = pd.DataFrame({
    ...     "id": ["index.html", "tea.html", "tea/green.html"],
    ...     "parent": [None, "index.html", "tea.html"],
    ... })
    >>> task = Trees(pages.assign(site="shop", home="index.html", html=""))
    >>> task.predict(all_under_home)[["id", "parent", "predicted", "correct"]]
                   id      parent   predicted  correct
    0        tea.html  index.html  index.html     True
    1  tea/green.html    tea.html  index.html    False
    """

    pages: pd.DataFrame
    leave_out: str = "site"
    parsed: dict[str, Site] | None = None

    items_class: ClassVar = "lab.tasks.items.trees:TreeItems"
    metrics: ClassVar = {
        "parent_accuracy": mean_of("correct", by_unit=True),
        "ancestor_accuracy": mean_of("overlap", by_unit=True),
    }

    @cached_property
    def table(self) -> pd.DataFrame:
        """The pages, checked, with the columns of their site."""
        pages = self.pages
        is_one_site = {"site", "home"}.isdisjoint(pages) and {"id", "html"} <= set(pages)
        if is_one_site and pages["id"].is_unique:
            site = Site.saved(dict(zip(pages["id"], pages["html"], strict=True)))
            prefixes = [site.prefixes] * len(pages)
            pages = pages.assign(site="site", home=site.home, root=site.root, prefixes=prefixes)
        for column in _REQUIRED_COLUMNS:
            if column not in pages:
                raise LabError(f'The pages need a column {column}, as lab.load("sites") has.')
        repeated = pages["id"][pages.duplicated(["site", "id"])]
        if len(repeated):
            raise LabError(f"The page {repeated.iloc[0]!r} is listed twice in one site.")
        return pages.reset_index(drop=True)

    @cached_property
    def sites(self) -> dict[str, Site]:
        """Each `Site`, by its name."""
        by_site = self.table.groupby("site", sort=False)
        return self.parsed or {name: _make_site(pages) for name, pages in by_site}

    @cached_property
    def file_ids(self) -> pd.Series:
        """What a file calls each page: its id, after its site's name if sites are many."""
        if len(self.sites) == 1:
            return self.table["id"]
        return self.table["site"].astype(str) + "/" + self.table["id"]

    @cached_property
    def golds(self) -> dict[str, dict[str, str]]:
        """The gold dict from page to parent, by the name of each site that has any gold."""
        golds = {}
        for name, pages in self.table.dropna(subset="parent").groupby("site", sort=False):
            parents = dict(zip(pages["id"], pages["parent"], strict=True))
            gold = checked_gold_tree(parents, self.sites[name].home, f"The gold of {name}")
            if gold:
                golds[name] = gold
        return golds

    def leaving_out(self, column: str) -> "Trees":
        """The same task, with folds by this column. It shares the sites, so parses none again."""
        return Trees(self.pages, column, self.sites)

    def fit(self, estimator: BaseEstimator, names: Iterable[str] | None = None) -> BaseEstimator:
        """Return a copy of the estimator, fitted on the named sites or on all that have gold."""
        names = sorted(self.golds if names is None else names)
        model = clone(estimator)
        sites = [self.sites[name] for name in names]
        golds = [self.golds[name] for name in names]
        ask(model.fit, sites, golds)
        return model

    def predict(self, method: Method) -> pd.DataFrame:
        """Run a method on the sites, and return a row for each page that has a gold parent.

        Beside the page's own columns, a row has the `predicted` parent, whether that is `correct`,
        the `overlap` of the ancestors, and the `predicted_path`, with an ancestor on each line.
        """
        if not self.golds:
            raise LabError("No page has a gold parent, so there is nothing to score.")
        if isinstance(method, GivenAnswers):
            trees = self._look_up(method)
        elif isinstance(method, BaseEstimator):
            trees = self._cross_validate(method)
        else:
            trees = {name: self._ask_for_tree(method, name) for name in self.golds}
        _require_known_pages(trees, self.sites)

        pages = contract.rename_reserved_columns(self.table, ["overlap", "correct"])
        pages = pages.assign(half=halves(pages["site"]), **{DATA_ROW: pages.index})
        pages = pages.drop(columns=["html", "prefixes", "mask"], errors="ignore")
        by_site = [self._score_site(name, trees[name], pages) for name in self.golds]
        items = pd.concat(by_site, ignore_index=True)
        items["correct"] = items["predicted"] == items["parent"]
        items[MISSING_COLUMN] = items["predicted"].isna()
        return items

    def _ask_for_tree(self, method: Callable[[Site], object], name: str) -> Answer:
        (answer,) = contract.ask_each(method, [self.sites[name]], [name])
        return _read_answer(answer, name)

    def _look_up(self, given: GivenAnswers) -> dict[str, Answer]:
        """Read each site's tree from a table. Only the pages with gold must be in it."""
        pages = self.table[["site", "id"]].assign(file_id=self.file_ids)
        has_gold = [page in self.golds.get(site, ()) for site, page, _ in pages.to_numpy()]
        pages = pages[pages["file_id"].isin(given.table["id"]) | pd.Series(has_gold)]
        parents = given.answers_for(pages["file_id"], self.file_ids, "parent")

        trees: dict[str, Answer] = {name: {} for name in self.sites}
        for site, page, parent in zip(pages["site"], pages["id"], parents, strict=True):
            if parent is not None:
                is_page_id = parent in self.sites[site].html
                trees[site][page] = parent if is_page_id else str(parent).removeprefix(f"{site}/")
        return trees

    def held_out_sites(self) -> list[list[str]]:
        """The names of each fold's sites, of those that have gold."""
        require_choice("thing to leave out", self.leave_out, ("site", "generator"))
        pages = self.table[self.table["site"].isin(self.golds)]
        folds = pages.groupby(self.leave_out, dropna=False)["site"]
        return [list(sites.unique()) for _, sites in folds]

    def _cross_validate(self, estimator: BaseEstimator) -> dict[str, Answer]:
        """Each site's tree, by a model that was fitted without the sites of its fold."""
        trees = {}
        for held_out in self.held_out_sites():
            training_sites = set(self.golds) - set(held_out)
            if not training_sites:
                raise LabError(f"Leaving one {self.leave_out} out needs at least two.")
            model = self.fit(estimator, training_sites)
            for name in held_out:
                trees[name] = self._ask_for_tree(model.predict, name)
        return trees

    def _score_site(self, name: str, tree: Answer, pages: pd.DataFrame) -> pd.DataFrame:
        """The rows of `pages` that have gold in the named site, with what the tree says of each."""
        gold = self.golds[name]
        home = self.sites[name].home
        predicted = [tree.get(page) for page in gold]
        paths = [ancestors(tree, page) for page in gold]
        overlaps = [
            ancestor_overlap(path, ancestors(gold, page), home)
            for page, path in zip(gold, paths, strict=True)
        ]
        from_the_top = ["\n".join(map(str, reversed(path))) for path in paths]
        rows = pages[(pages["site"] == name) & pages["id"].isin(gold)]
        return rows.assign(
            predicted=predicted, predicted_path=from_the_top, overlap=overlaps, unit=name
        )
