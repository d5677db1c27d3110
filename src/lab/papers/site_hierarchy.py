"""Tables for Deng, Zheng and Peng (2006)."""

from collections.abc import Callable, Iterable, Mapping

import pandas as pd

from lab.data.loading import load
from lab.errors import require_choice
from lab.evaluate.statistics import means
from lab.evaluate.tasks import Trees
from lab.methods import hierarchy
from lab.methods.hierarchy.merging import merge_trees
from lab.pages.site import Site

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


def stalls(task: Trees, k: int, clustering: str, shared_by: str) -> pd.DataFrame:
    """Each site, and where the published method stops on it."""
    sites = task.pages.groupby("site", sort=False).agg(
        kind=("kind", "first"), language=("language", "first"), pages=("id", "size")
    )
    ends = [
        hierarchy.reduce_links(site.outlinks, k=k, clustering=clustering, shared_by=shared_by)
        for site in task.sites.values()
    ]
    return sites.reset_index().assign(
        links=[len(site.links) for site in task.sites.values()],
        rounds=[len(end.rounds) for end in ends],
        links_left=[len(end.remaining) for end in ends],
    )


def share_finished(sites: pd.DataFrame, seed: int) -> pd.DataFrame:
    return means(pd.DataFrame({"as published": sites["links_left"] == 0}), "method", "share", seed)


def chinese_sites(sites: pd.DataFrame) -> list[str]:
    """The Chinese web sites, smallest first; or all, if there is none."""
    chinese = sites.query("language == 'zh' and kind == 'web'").sort_values("pages")
    return list((chinese if len(chinese) else sites)["site"])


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


def outcomes(task: Trees, pages: pd.DataFrame, seed: int) -> pd.DataFrame:
    """From one method's predictions: could it have found each parent, and did it?"""
    linked = pd.Series([p.id in task.sites[p.site].outlinks[p.parent] for p in pages.itertuples()])
    kinds = {
        "right": pages["correct"],
        "wrong, though the true parent links to the page": ~pages["correct"] & linked,
        "wrong, and the true parent does not link to it": ~pages["correct"] & ~linked,
    }
    return means(pd.DataFrame(kinds).groupby(pages["site"]).mean(), "outcome", "share", seed)
