"""The tables of the experiment on Deng, Zheng and Peng (2006), who find a site's tree in its links.

A tree is a dict from each page to its parent. A site's gold tree holds the true parents, as its
own breadcrumbs and "up" links give them. The paper's central claim, that the tree sorts pages
better than their text does, is tested in `sections`.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lab.data.catalogue import find
from lab.data.loading import load
from lab.display.graphs import View, clipped, tree_view
from lab.errors import require_choice
from lab.evaluate.statistics import column_means
from lab.evaluate.tasks import Clustering, Trees
from lab.loaders.sites import section_kinds
from lab.methods import hierarchy
from lab.methods.hierarchy.merging import cluster_names, merge_trees
from lab.methods.hierarchy.ours.labels import labels
from lab.methods.hierarchy.paper import site_reduction
from lab.pages.site import Site
from lab.workbench.studies import compare

TreeMethod = Callable[[Site], Mapping[str, str]]  # from a site to each page's parent
SHOWN_CATEGORIES = 10  # the most rows in a table of categories
LABEL_WIDTH = 16  # characters of a merged category's name, in a drawing


def example() -> Site:
    """Load the paper's worked example, a phone shop of twelve pages.

    Returns
    -------
    Site
        Its `ids` are in the order of the paper's letters, A to L. A is the home page.

    Examples
    --------
    >>> from lab.papers import site_hierarchy
    >>> shop = site_hierarchy.example()
    >>> len(shop.ids), len(shop.links)
    (12, 26)
    """
    return Trees(load("sites", sample=True)).sites["example"]


def example_rounds(repair: bool) -> pd.DataFrame:
    """Run the paper's method on its worked example, and list what each round does.

    A round takes the pages with most links as seeds, and finds the page that links to most of them.
    That parent adopts the pages whose URLs are like the seeds', and those adopt what they link to.

    Parameters
    ----------
    repair
        Whether to go on where the published rule stalls, by drawing seeds only from pages that
        still have an in-link.

    Returns
    -------
    DataFrame
        A row for each round, with pages named by letter: the `seeds`, their `parent`, the `members`
        of the seeds' clusters, each member's `children`, and the pages dropped as `shared`.

    Examples
    --------
    >>> from lab.papers import site_hierarchy
    >>> site_hierarchy.example_rounds(repair=False).head(1)
       round seeds parent members      children shared
    0      1   ABC      A     BCD  B→EF C→H D→I      G
    """
    site = example()
    letter = dict(zip(site.ids, "ABCDEFGHIJKL", strict=True))

    def letters(pages: Iterable[str]) -> str:
        return "".join(letter[page] for page in pages)

    rows = []
    for number, step in enumerate(hierarchy.reduce_links(site.outlinks, repair=repair).rounds, 1):
        families = [
            f"{letter[member]}→{letters(children)}"
            for member, children in step.children.items()
            if children
        ]
        rows.append(
            {
                "round": number,
                "seeds": letters(step.seeds),
                "parent": letter[step.parent],
                "members": letters(step.children),
                "children": " ".join(families),
                "shared": letters(step.shared),
            }
        )
    return pd.DataFrame(rows)


def parent_task(pages: pd.DataFrame, site_set: str) -> Trees:
    """Make the task of finding parents, on all the sites or on the shops alone.

    The shops are what the paper tried, so they get a `kind` of their own, "shop".

    Parameters
    ----------
    pages
        As `lab.load("sites")` gives them. If they have no column `shop`, all are kept.
    site_set
        "all" keeps every site, and "shops" only the shops.

    Returns
    -------
    Trees
        The task on those sites.

    Examples
    --------
    >>> from lab.papers import site_hierarchy
    >>> task = site_hierarchy.parent_task(lab.load("sites", sample=True), "shops")
    >>> sorted(task.sites)
    ['example', 'teashop']
    """
    if "shop" not in pages:
        return Trees(pages)
    pages = pages.assign(kind=pages["kind"].mask(pages["shop"], "shop"))
    if site_set != "all":
        pages = pages[pages["shop"]]
    return Trees(pages.reset_index(drop=True))


def with_any_parent(task: Trees, paper: partial[dict[str, str]]) -> TreeMethod:
    """Make the paper's method count as right whenever any of a page's parents is the true one.

    The paper allows a page several parents. The method returned looks at the gold tree, and takes
    the true parent if it is among them, and otherwise the oldest. So it is an upper bound.

    Parameters
    ----------
    task
        The source of the gold trees. The method works only on this task's sites.
    paper
        A `partial` of `paper_tree`. Its keywords are the settings to use.

    Returns
    -------
    callable
        A method from a site to its tree.

    Examples
    --------
    >>> from functools import partial
    >>> from lab.evaluate.tasks import Trees
    >>> from lab.methods.hierarchy import paper_tree
    >>> from lab.papers import site_hierarchy
    >>> task = Trees(lab.load("sites", sample=True).query("site == 'teashop'"))
    >>> paper = partial(paper_tree, repair=True)
    >>> methods = {"oldest": paper, "any": site_hierarchy.with_any_parent(task, paper)}
    >>> oldest, any_parent = lab.compare(methods, task).table()["parent_accuracy"]
    >>> any_parent >= oldest
    True
    """

    def best_parents(site: Site) -> dict[str, str]:
        parents = site_reduction(site, **paper.keywords).parents
        # A method is given a copy of the task's site, and not its name.
        gold = next(task.golds[name] for name in task.golds if task.sites[name] is site.original)
        tree = {}
        for page in site.ids:
            if page == site.home:
                continue
            candidates = parents.get(page, [site.home])
            tree[page] = gold[page] if gold.get(page) in candidates else candidates[0]
        return tree

    return best_parents


def site_summary(task: Trees, paper: partial[dict[str, str]]) -> pd.DataFrame:
    """List the sites, and where the method as published stops on each.

    The paper goes on while links remain. But once no seed has an in-link, a round changes nothing:
    the method has stalled.

    Parameters
    ----------
    task
        Its pages need the columns `kind` and `language`.
    paper
        A `partial` of `paper_tree`. Its keywords are the settings to use, except for `repair`.

    Returns
    -------
    DataFrame
        A row for each `site`: its `kind` and `language`, its numbers of `pages` and `links`, the
        `rounds` that ran, and the `links_left`, which are 0 unless the method stalled.

    Examples
    --------
    >>> from lab.evaluate.tasks import Trees
    >>> from functools import partial
    >>> from lab.methods.hierarchy import paper_tree
    >>> from lab.papers import site_hierarchy
    >>> task = Trees(lab.load("sites", sample=True).query("site == 'example'"))
    >>> sites = site_hierarchy.site_summary(task, partial(paper_tree))
    >>> sites[["site", "pages", "links", "links_left"]]
          site  pages  links  links_left
    0  example     12     26           2
    """
    sites = task.pages.groupby("site", sort=False).agg(
        kind=("kind", "first"), language=("language", "first"), pages=("id", "size")
    )
    as_published: dict[str, Any] = paper.keywords | {"repair": False}
    reductions = [site_reduction(site, **as_published) for site in task.sites.values()]
    return sites.reset_index().assign(
        links=[len(site.links) for site in task.sites.values()],
        rounds=[len(reduction.rounds) for reduction in reductions],
        links_left=[len(reduction.remaining) for reduction in reductions],
    )


def linked_parent_share(task: Trees, seed: int) -> pd.DataFrame:
    """Measure the share of pages that their true parent links to.

    A method that only follows links, as the paper's does, can find no other parent, except by
    falling back on the home page.

    Parameters
    ----------
    task
        Its pages need the column `kind`.
    seed
        Seeds the intervals, which resample sites.

    Returns
    -------
    DataFrame
        The mean over sites, `linked`, with its interval: for "all" sites, then for each `kind`.

    Examples
    --------
    >>> from lab.papers import site_hierarchy
    >>> task = site_hierarchy.parent_task(lab.load("sites", sample=True), "all")
    >>> site_hierarchy.linked_parent_share(task, seed=0)[["kind", "linked"]].round(2)
       kind  linked
    0   all    0.85
    1  shop    0.86
    2   web    0.84
    """
    share_of_site = {}
    for name, gold in task.golds.items():
        outlinks = task.sites[name].outlinks
        share_of_site[name] = np.mean([page in outlinks[parent] for page, parent in gold.items()])
    shares = pd.Series(share_of_site)

    kind_of_site = task.pages.groupby("site")["kind"].first()
    groups = {"all": shares}
    for kind, shares_of_kind in shares.groupby(kind_of_site):
        groups[kind] = shares_of_kind
    rows = [
        column_means(group.to_frame(kind), "kind", "linked", seed) for kind, group in groups.items()
    ]
    return pd.concat(rows, ignore_index=True)


def chinese_sites(sites: pd.DataFrame) -> list[str]:
    """Name the Chinese sites that are not manuals, smallest first.

    Parameters
    ----------
    sites
        The table that `site_summary` gives.

    Returns
    -------
    list of str
        Their names. If there is no such site, the names of all the sites, in the table's order.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import site_hierarchy
    >>> sites = pd.DataFrame({"site": ["tea", "silk", "books"], "pages": [90, 40, 10]})
    >>> site_hierarchy.chinese_sites(sites.assign(kind="web", language=["zh", "zh", "en"]))
    ['silk', 'tea']
    """
    chinese = sites.query("language == 'zh' and kind != 'manual'")
    if len(chinese) == 0:
        return list(sites["site"])
    return list(chinese.sort_values("pages")["site"])


def site_to_show(sites: pd.DataFrame, asked: str, sample: bool) -> tuple[str, str]:
    """Choose the site whose tree the notebook draws.

    Parameters
    ----------
    sites
        The table that `site_summary` gives.
    asked
        The site that the user named. If it is empty, the default is the second of `chinese_sites`,
        or the only one.
    sample
        Whether the run is on the sample. There, the default stands in for a site of the real data.

    Returns
    -------
    name : str
        The site to draw.
    remark : str
        A sentence to add to the caption if the default stands in, and otherwise empty.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import site_hierarchy
    >>> sites = pd.DataFrame({"site": ["tea", "silk"], "pages": [90, 40]})
    >>> sites = sites.assign(kind="web", language="zh")
    >>> site_hierarchy.site_to_show(sites, "", sample=True)
    ('tea', '')
    >>> site_hierarchy.site_to_show(sites, "python", sample=True)
    ('tea', ' python is in the real data, not in the sample.')
    """
    candidates = chinese_sites(sites)
    default = candidates[1] if len(candidates) > 1 else candidates[0]
    if sample and f"site-{asked}" in find("sites").members:
        return default, f" {asked} is in the real data, not in the sample."
    return asked or default, ""


def categories(task: Trees, name: str, grow: TreeMethod) -> pd.DataFrame:
    """Find one site's tree, and give each page its category: the path of names above it.

    Parameters
    ----------
    task
        The sites.
    name
        The name of one of them.
    grow
        A method from a site to its tree.

    Returns
    -------
    DataFrame
        A row for each page, as `lab.methods.hierarchy.categories` gives it.

    Examples
    --------
    >>> from lab.evaluate.tasks import Trees
    >>> from lab.methods.hierarchy import breadth_first
    >>> from lab.papers import site_hierarchy
    >>> task = Trees(lab.load("sites", sample=True))
    >>> tree = site_hierarchy.categories(task, "example", breadth_first)
    >>> len(tree), list(tree.columns)
    (12, ['id', 'parent', 'label', 'category', 'between'])
    """
    require_choice("site", name, task.sites)
    site = task.sites[name]
    return hierarchy.categories(site, grow(site))


def largest(tree: pd.DataFrame) -> pd.DataFrame:
    """List the ten categories that hold the most pages.

    Parameters
    ----------
    tree
        The table that `categories` gives.

    Returns
    -------
    DataFrame
        Each `category` as text, and the number of `pages` directly in it.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import site_hierarchy
    >>> tree = pd.DataFrame({"category": [(), ("tea", "green"), ("tea", "green")]})
    >>> site_hierarchy.largest(tree)
          category  pages
    0  tea > green      2
    1  (top level)      1
    """
    paths = tree["category"].map(" > ".join).replace("", "(top level)")
    return paths.value_counts().head(SHOWN_CATEGORIES).reset_index(name="pages")


def merged_tree(
    task: Trees, names: list[str], grow: TreeMethod, similarity: float, idf: bool = True
) -> pd.DataFrame:
    """Merge the top two levels of several sites' trees into one tree, as the paper proposes.

    Parameters
    ----------
    task
        The sites.
    names
        The names of those to merge.
    grow
        A method from a site to its tree.
    similarity
        How alike two labels must be to merge, from 0 to 1.
    idf
        Whether the characters that many labels have count for less.

    Returns
    -------
    DataFrame
        A row for each merged `category`, those that span the most sites first. It has the `labels`
        that it joins, the `sites` that they came from, and the number of `pages` at or below it.

    Examples
    --------
    >>> from lab.evaluate.tasks import Trees
    >>> from lab.methods.hierarchy import url_prefix
    >>> from lab.papers import site_hierarchy
    >>> task = Trees(lab.load("sites", sample=True))
    >>> list(site_hierarchy.merged_tree(task, ["college", "teashop"], url_prefix, similarity=0.4))
    ['category', 'labels', 'sites', 'pages']
    """
    trees = {name: categories(task, name, grow) for name in names}
    table = merge_trees(trees, similarity, idf=idf)
    order = table.assign(n_sites=table["sites"].map(len)).sort_values(["n_sites", "pages"])
    return table.loc[order.index[::-1]].reset_index(drop=True)


def merged_outputs(merged: pd.DataFrame) -> tuple[pd.DataFrame, View]:
    """List the ten merged categories that span the most sites, and draw the merged tree.

    Parameters
    ----------
    merged
        The table that `merged_tree` gives.

    Returns
    -------
    table : DataFrame
        Its first rows, with every cell as text.
    view : View
        The merged tree. After each name, square brackets say how many sites it joins.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import site_hierarchy
    >>> row = {"category": ("新闻",), "labels": ["新闻", "新闻中心"], "sites": ["a"], "pages": 3}
    >>> table, view = site_hierarchy.merged_outputs(pd.DataFrame([row]))
    >>> table["labels"].item()
    '新闻, 新闻中心'
    """
    top = merged.head(SHOWN_CATEGORIES)
    lists_as_text = top[["labels", "sites"]].map(", ".join)
    table = top.assign(category=top["category"].map(" > ".join), **lists_as_text)
    return table, tree_view(_as_tree(merged))


def _as_tree(merged: pd.DataFrame) -> pd.DataFrame:
    """The merged categories under one root, as `tree_view` takes them."""
    is_top = merged["category"].map(len) == 1
    rows: list[tuple[str, str | None, str, int]]
    rows = [(str(()), None, "All sites", merged["pages"][is_top].sum())]
    for node in merged.itertuples():
        label = f"{clipped(node.category[-1], LABEL_WIDTH)} [{len(node.sites)}]"
        rows.append((str(node.category), str(node.category[:-1]), label, node.pages))
    return pd.DataFrame(rows, columns=["id", "parent", "label", "pages"])


def merging_scores(task: Trees, similarity: float, seed: int, idf: bool = True) -> pd.DataFrame:
    """Score the merging of labels: do the true top sections cluster by what they are for?

    The project's labels say what each top section is for, such as news or contact. The baseline
    joins only identical labels.

    Parameters
    ----------
    task
        Sites from `lab.load("sites")`. No others have their sections labelled.
    similarity
        How alike two labels must be to merge, from 0 to 1.
    seed
        Seeds the intervals and tests.
    idf
        As in `merged_tree`.

    Returns
    -------
    DataFrame
        B-cubed F1, precision and recall, for the baseline and for clustered labels.

    Examples
    --------
    >>> from lab.evaluate.tasks import Trees
    >>> from lab.papers import site_hierarchy
    >>> task = Trees(lab.load("sites", sample=True))
    >>> table = site_hierarchy.merging_scores(task, similarity=0.4, seed=0, idf=False)
    >>> table[["method", "recall"]].round(2)
                 method  recall
    0   same label only    0.75
    1  clustered labels    0.88
    """
    sections = section_kinds()
    sections = sections[sections["site"].isin(task.sites)]
    labels_of_site = {name: labels(task.sites[name]) for name in set(sections["site"])}
    titles = [labels_of_site[section.site][section.id] for section in sections.itertuples()]

    def same_label(rows: pd.DataFrame) -> pd.Series:
        return rows["title"]

    def clustered_labels(rows: pd.DataFrame) -> pd.Series:
        return rows["title"].map(cluster_names(rows["title"], similarity, idf))

    methods = {"same label only": same_label, "clustered labels": clustered_labels}
    result = compare(methods, Clustering(sections.assign(title=titles)), seed=seed)
    return result.table(also=("precision", "recall"))


def outcomes(task: Trees, pages: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Divide one method's errors by whether following links could have avoided them.

    Parameters
    ----------
    task
        The task that the method was scored on.
    pages
        The method's predictions, as `Result.of` gives them.
    seed
        Seeds the intervals, which resample sites.

    Returns
    -------
    DataFrame
        For each of three values of `outcome`, the mean over sites of its `share` of the pages.

    Examples
    --------
    >>> from lab.evaluate.tasks import Trees
    >>> from lab.methods.hierarchy import all_under_home
    >>> from lab.papers import site_hierarchy
    >>> task = Trees(lab.load("sites", sample=True))
    >>> predictions = lab.compare({"flat": all_under_home}, task).of("flat")
    >>> site_hierarchy.outcomes(task, predictions, seed=0)[["outcome", "share"]].round(2)
                                               outcome  share
    0                                            right   0.25
    1  wrong, though the true parent links to the page   0.63
    2   wrong, and the true parent does not link to it   0.11
    """
    is_linked = pd.Series(
        [page.id in task.sites[page.site].outlinks[page.parent] for page in pages.itertuples()]
    )
    has_outcome = pd.DataFrame(
        {
            "right": pages["correct"],
            "wrong, though the true parent links to the page": ~pages["correct"] & is_linked,
            "wrong, and the true parent does not link to it": ~pages["correct"] & ~is_linked,
        }
    )
    shares_by_site = has_outcome.groupby(pages["site"]).mean()
    return column_means(shares_by_site, "outcome", "share", seed)
