"""Tables for Deng, Zheng and Peng (2006)."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from lab.data.catalogue import find
from lab.data.loading import load
from lab.errors import require_choice
from lab.evaluate.statistics import means
from lab.evaluate.tasks import Clustering, Trees
from lab.loaders.sites import section_kinds
from lab.methods import hierarchy
from lab.methods.hierarchy.merging import merge_trees, merged_names
from lab.methods.hierarchy.ours.labels import labels
from lab.methods.hierarchy.paper import reduced
from lab.pages.site import Site
from lab.workbench.studies import compare

Grower = Callable[[Site], Mapping[str, str]]


def example() -> Site:
    """The paper's phone shop of twelve pages, A to L."""
    return Trees(load("sites", sample=True)).sites["example"]


def example_rounds(repair: bool) -> pd.DataFrame:
    site = example()
    letter = dict(zip(site.ids, "ABCDEFGHIJKL", strict=True))

    def letters(pages: Iterable[str]) -> str:
        return "".join(letter[page] for page in pages)

    return pd.DataFrame(
        {
            "round": number,
            "seeds": letters(step.seeds),
            "parent": letter[step.parent],
            "members": letters(step.children),
            "children": " ".join(
                f"{letter[p]}→{letters(to)}" for p, to in step.children.items() if to
            ),
            "shared": letters(step.shared),
        }
        for number, step in enumerate(
            hierarchy.reduce_links(site.outlinks, repair=repair).rounds, 1
        )
    )


def chosen(pages: pd.DataFrame, site_set: str) -> Trees:
    """The shops, which are what the paper tried, become a kind of their own."""
    if "shop" not in pages:
        return Trees(pages)
    pages = pages.assign(kind=pages["kind"].mask(pages["shop"], "shop"))
    return Trees(pages[pages["shop"] | (site_set == "all")].reset_index(drop=True))


def with_any_parent(task: Trees, paper: partial[dict[str, str]]) -> Grower:
    """The paper allows several parents. This takes the true one if it is among them."""

    def kindest(site: Site) -> dict[str, str]:
        parents = reduced(site, **paper.keywords).parents
        found = {page: parents.get(page, [site.home]) for page in site.ids if page != site.home}
        gold = next(task.golds[name] for name in task.golds if task.sites[name] is site.original)
        return {p: gold[p] if gold.get(p) in found[p] else found[p][0] for p in found}

    return kindest


def stalls(task: Trees, k: int, clustering: str, shared_by: str) -> pd.DataFrame:
    """Each site, and where the published method stops on it."""
    sites = task.pages.groupby("site", sort=False).agg(
        kind=("kind", "first"), language=("language", "first"), pages=("id", "size")
    )
    ends = [reduced(site, k, False, clustering, shared_by) for site in task.sites.values()]
    return sites.reset_index().assign(
        links=[len(site.links) for site in task.sites.values()],
        rounds=[len(end.rounds) for end in ends],
        links_left=[len(end.remaining) for end in ends],
    )


def ceiling(task: Trees, seed: int) -> pd.DataFrame:
    """The share of pages that their true parent links to: mean over sites."""
    shares = pd.Series(
        {
            name: np.mean([page in task.sites[name].outlinks[gold[page]] for page in gold])
            for name, gold in task.golds.items()
        }
    )
    kinds = {"all": shares} | dict(iter(shares.groupby(task.pages.groupby("site")["kind"].first())))
    rows = (means(part.to_frame(kind), "kind", "linked", seed) for kind, part in kinds.items())
    return pd.concat(rows, ignore_index=True)


def chinese_sites(sites: pd.DataFrame) -> list[str]:
    """The Chinese web sites, smallest first; or all, if there is none."""
    chinese = sites.query("language == 'zh' and kind != 'manual'").sort_values("pages")
    return list((chinese if len(chinese) else sites)["site"])


def site_to_show(sites: pd.DataFrame, asked: str, sample: bool) -> tuple[str, str]:
    """By default the second smallest Chinese site. With a remark, if only the real data has it."""
    default = chinese_sites(sites)[:2][-1]
    if sample and f"site-{asked}" in find("sites").members:
        return default, f" {asked} is in the real data, not in the sample."
    return asked or default, ""


def categories(task: Trees, name: str, grow: Grower) -> pd.DataFrame:
    require_choice("site", name, task.sites)
    return hierarchy.categories(task.sites[name], grow(task.sites[name]))


def largest(tree: pd.DataFrame) -> pd.DataFrame:
    paths = tree["category"].map(" > ".join).replace("", "(top level)")
    return paths.value_counts().head(10).reset_index(name="pages")


def merged(task: Trees, names: list[str], grow: Grower, similarity: float) -> pd.DataFrame:
    """The merged categories that span the most sites."""
    table = merge_trees({name: categories(task, name, grow) for name in names}, similarity)
    table = table.sort_values("sites", key=lambda sites: -sites.map(len), kind="stable").head(10)
    lists = table[["labels", "sites"]].map(", ".join)
    return table.assign(category=table["category"].map(" > ".join), **lists)


def merging(task: Trees, similarity: float, seed: int) -> pd.DataFrame:
    """Do the labels of the true top sections cluster by what the sections are for?"""
    sections = section_kinds()
    sections = sections[sections["site"].isin(task.sites)]
    named = {name: labels(task.sites[name]) for name in set(sections["site"])}
    sections = sections.assign(title=[named[s.site][s.id] for s in sections.itertuples()])
    methods = {
        "same label only": lambda rows: rows["title"],
        "clustered labels": lambda rows: rows["title"].map(merged_names(rows["title"], similarity)),
    }
    result = compare(methods, Clustering(sections), seed=seed)
    return result.table(also=("precision", "recall"))


def outcomes(task: Trees, pages: pd.DataFrame, seed: int) -> pd.DataFrame:
    """From one method's predictions: could it have found each parent, and did it?"""
    linked = pd.Series([p.id in task.sites[p.site].outlinks[p.parent] for p in pages.itertuples()])
    kinds = {
        "right": pages["correct"],
        "wrong, though the true parent links to the page": ~pages["correct"] & linked,
        "wrong, and the true parent does not link to it": ~pages["correct"] & ~linked,
    }
    return means(pd.DataFrame(kinds).groupby(pages["site"]).mean(), "outcome", "share", seed)
