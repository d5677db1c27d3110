"""Deng, Zheng and Peng's central claim: a tree sorts pages into levels better than their text does.

The classes are each site's own sections. A page's section at level 1 is its ancestor just below the
home page in the gold tree, at level 2 the ancestor below that, and so on.

The claim is tested twice. Without labels, a tree is set against k-means on the pages' text. With a
few labelled pages of each section, it is set against an SVM.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.svm import LinearSVC

from lab.ancestry import ancestors
from lab.evaluate.contract import DATA_ROW
from lab.evaluate.metrics import mean_of
from lab.evaluate.tasks import Clustering, Trees
from lab.methods.site_search import site_text
from lab.methods.topics.vectors import drop_empty_columns
from lab.pages.site import Site
from lab.papers.site_hierarchy import TreeMethod
from lab.tasks.clustering import b_cubed
from lab.workbench.studies import compare

LEVELS = (1, 2, 3)
LABELLED_PER_SECTION = 3  # pages whose section a method is told
MIN_SECTION_PAGES = 6  # for a section to be a class

SectionMethod = Callable[..., np.ndarray | list[str]]  # `Sections` says what it is given


def _path(parents: Mapping[str, str], page: str, home: str) -> list[str]:
    """Return the page's ancestors from the top down, without the home page."""
    return [ancestor for ancestor in reversed(ancestors(parents, page)) if ancestor != home]


def _site_vectors(site: Site) -> tuple[pd.Index, sparse.csr_matrix]:
    """Return the ids of all the site's pages, and their TF-IDF vectors in the same order."""
    return pd.Index(site.ids), site_text(site).vectors


def _page_vectors(site: Site, pages: pd.Index) -> sparse.csr_array:
    """Return these pages' TF-IDF vectors, of shape (n_pages, n_terms that they use)."""
    ids, vectors = site.derived(_site_vectors)
    return drop_empty_columns(vectors[ids.get_indexer(pages)])


def tree_groups(tree: Mapping[str, str], site: Site, pages: pd.Index, count: int) -> np.ndarray:
    """Group pages by cutting a tree at the depth that comes nearest to `count` groups.

    Nearness is a ratio, so twice too many groups is as far off as half too few. A tie goes to the
    shallower cut.

    Parameters
    ----------
    tree
        Each page's parent.
    site
        The site, for its home page.
    pages
        The ids of the pages to group.
    count
        The number of groups wanted.

    Returns
    -------
    ndarray of shape (n_pages,)
        Each page's group, numbered from 0.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import site_sections
    >>> site = lab.Site.saved({"index.html": "<p>Home</p>"})
    >>> tree = {"green": "tea", "black": "tea", "mug": "cups"}
    >>> tree |= {"tea": site.home, "cups": site.home}
    >>> site_sections.tree_groups(tree, site, pd.Index(["green", "mug", "black"]), 2).tolist()
    [0, 1, 0]
    """
    paths = [_path(tree, page, site.home) for page in pages]

    def groups_at(depth: int) -> np.ndarray:
        prefixes = pd.Series(["\n".join(path[:depth]) for path in paths])
        groups, _ = pd.factorize(prefixes)
        return groups

    def distance_from_count(groups: np.ndarray) -> float:
        n_groups = groups.max() + 1
        return abs(np.log(n_groups / count))

    deepest = max(len(path) for path in paths)
    cuts = (groups_at(depth) for depth in range(1, deepest + 2))
    return min(cuts, key=distance_from_count)


def tree_classes(
    tree: Mapping[str, str], site: Site, pages: pd.Index, known: pd.Series
) -> list[str]:
    """Give each page the commonest label among its nearest labelled relatives in a tree.

    Those are the labelled pages of the smallest subtree that holds both the page and any of them.

    Parameters
    ----------
    tree
        Each page's parent.
    site
        The site, for its home page.
    pages
        The ids of the pages to classify.
    known
        The labels of some other pages, indexed by id.

    Returns
    -------
    list of str
        Each page's label.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import site_sections
    >>> site = lab.Site.saved({"index.html": "<p>Home</p>"})
    >>> tree = {"green": "tea", "black": "tea", "mug": "cups", "bowl": "cups"}
    >>> known = pd.Series({"green": "drink", "mug": "china"})
    >>> site_sections.tree_classes(tree, site, pd.Index(["black", "bowl"]), known)
    ['drink', 'china']
    """

    def upwards_from(page: str) -> list[str]:
        return [page, *ancestors(tree, page), site.home]

    labels_below: dict[str, Counter[str]] = defaultdict(Counter)
    for page, label in known.items():
        for node in set(upwards_from(page)):
            labels_below[node][label] += 1

    predicted = []
    for page in pages:
        nearest = next(node for node in upwards_from(page) if node in labels_below)
        commonest, _ = labels_below[nearest].most_common(1)[0]
        predicted.append(commonest)
    return predicted


def text_groups(seed: int, site: Site, pages: pd.Index, count: int) -> np.ndarray:
    """Group pages by k-means on the TF-IDF vectors of their text.

    Parameters
    ----------
    seed
        Seeds k-means.
    site
        The site that holds the pages.
    pages
        The ids of the pages to group.
    count
        The number of groups.

    Returns
    -------
    ndarray of shape (n_pages,)
        Each page's group, numbered from 0.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import site_sections
    >>> texts = {"index.html": "首页", "a.html": "绿茶上市", "b.html": "绿茶降价", "c.html": "招聘"}
    >>> site = lab.Site.saved(texts)
    >>> a, b, c = site_sections.text_groups(0, site, pd.Index(["a.html", "b.html", "c.html"]), 2)
    >>> bool(a == b != c)
    True
    """
    k_means = KMeans(count, n_init=1, random_state=seed)
    return k_means.fit_predict(_page_vectors(site, pages))


def text_classes(seed: int, site: Site, pages: pd.Index, known: pd.Series) -> np.ndarray:
    """Classify pages with a linear SVM, trained on the text of a few labelled pages.

    Parameters
    ----------
    seed
        Seeds the SVM.
    site
        The site that holds the pages.
    pages
        The ids of the pages to classify.
    known
        The labels of some other pages, indexed by id.

    Returns
    -------
    ndarray of shape (n_pages,)
        Each page's label.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import site_sections
    >>> texts = {"index.html": "首页", "a.html": "绿茶上市", "b.html": "绿茶降价", "c.html": "招聘"}
    >>> known = pd.Series({"a.html": "tea", "c.html": "jobs"})
    >>> site_sections.text_classes(0, lab.Site.saved(texts), pd.Index(["b.html"]), known).tolist()
    ['tea']
    """
    vectors = _page_vectors(site, known.index.append(pages))
    n_train = len(known)
    svm = LinearSVC(random_state=seed).fit(vectors[:n_train], known)
    return svm.predict(vectors[n_train:])


@dataclass(frozen=True, eq=False)
class Sections:
    """The task of sorting each site's pages into its sections, at each of the top three levels.

    A method is called once for each site and level, with the site, the ids of the pages to sort,
    and a third argument that depends on `labelled`. It gives a group or a section for each page.
    Each site counts once in the score, whatever its size.

    Parameters
    ----------
    trees
        The sites and their gold trees.
    labelled
        If true, the third argument is a Series of the sections of a few other pages, and the score
        is accuracy. If false, it is the number of sections, and the score is B-cubed F1.
    seed
        Seeds the order of the pages, and so which of them are labelled.

    Examples
    --------
    >>> from lab.evaluate.tasks import Trees
    >>> from lab.papers import site_sections
    >>> task = site_sections.Sections(Trees(lab.load("sites", sample=True)), labelled=False, seed=0)
    >>> items = task.predict(lambda site, pages, count: ["one group"] * len(pages))
    >>> float(items["recall"].mean())  # no section is split
    1.0
    """

    trees: Trees
    labelled: bool
    seed: int

    items_class: ClassVar = "lab.papers.site_hierarchy.section_items:SectionItems"
    metrics: ClassVar = {
        "accuracy": mean_of("correct", by_unit=True),  # only with labels
        "f1": replace(Clustering.metrics["f1"], by_unit=True),
    }

    @property
    def first_metric(self) -> str:
        """The name of the metric that a table shows."""
        return "accuracy" if self.labelled else "f1"

    @cached_property
    def levels(self) -> dict[tuple[str, int], pd.Series]:
        """For each site's name and level, the section of each page, in shuffled order.

        Small sections are left out, and so is a level that then has fewer than two.
        """
        levels = {}
        for name, gold in self.trees.golds.items():
            home = self.trees.sites[name].home
            paths = {page: _path(gold, page, home) for page in gold}
            for level in LEVELS:
                sections = _large_sections(paths, level)
                if sections.nunique() > 1:
                    levels[name, level] = sections.sample(frac=1, random_state=self.seed)
        return levels

    def predict(self, method: SectionMethod) -> pd.DataFrame:
        """Run the method, and return a row of scores for each tested page at each level."""
        all_pages = pd.MultiIndex.from_frame(self.trees.table[["site", "id"]])
        frames = []
        for (name, level), sections in self.levels.items():
            site = self.trees.sites[name]
            if self.labelled:
                known = sections.groupby(sections).head(LABELLED_PER_SECTION)
                tested = sections.drop(known.index)
                predicted = method(site, tested.index, known)
            else:
                tested = sections.copy()
                predicted = method(site, tested.index, sections.nunique())
            items = b_cubed(tested, predicted)
            if self.labelled:
                items["correct"] = tested.to_numpy() == predicted
            items[DATA_ROW] = all_pages.get_indexer([(name, page) for page in tested.index])
            items = items.assign(gold=tested.to_numpy(), predicted=list(predicted))
            frames.append(items.assign(id=tested.index, site=name, level=level, unit=name))
        return pd.concat(frames, ignore_index=True)


def _large_sections(paths: Mapping[str, list[str]], level: int) -> pd.Series:
    """Return each page's section at this level, for the pages in a section that is large enough."""
    section_of = {page: path[level - 1] for page, path in paths.items() if len(path) >= level}
    sections = pd.Series(section_of, dtype=object)
    section_sizes = sections.map(sections.value_counts())
    return sections[section_sizes >= MIN_SECTION_PAGES]


def has_sections(trees: Trees) -> bool:
    """Tell whether any site has enough sections for the claim to be tested.

    Parameters
    ----------
    trees
        The sites, with or without gold parents.

    Returns
    -------
    bool
        Whether some level of some gold tree has two sections of six pages or more.

    Examples
    --------
    >>> from lab.evaluate.tasks import Trees
    >>> from lab.papers import site_sections
    >>> pages = lab.load("sites", sample=True)
    >>> site_sections.has_sections(Trees(pages))
    True
    >>> site_sections.has_sections(Trees(pages.query("site == 'example'")))  # only twelve pages
    False
    """
    return "parent" in trees.pages and bool(Sections(trees, labelled=False, seed=0).levels)


def tree_against_text(trees: Trees, grow: TreeMethod, seed: int) -> list[pd.DataFrame]:
    """Compare a method's trees with the pages' text, as ways to sort pages into sections.

    Parameters
    ----------
    trees
        The sites and their gold trees.
    grow
        A method from a site to its tree. Its rows in the tables are called "paper".
    seed
        Seeds the choice of labelled pages, the text methods, and the intervals and tests.

    Returns
    -------
    list of DataFrame
        Three tables: B-cubed F1 without labels, accuracy with a few, and that accuracy by level.

    Examples
    --------
    >>> from lab.evaluate.tasks import Trees
    >>> from lab.methods.hierarchy import paper_tree
    >>> from lab.papers import site_sections
    >>> trees = Trees(lab.load("sites", sample=True))
    >>> unlabelled, labelled, by_level = site_sections.tree_against_text(trees, paper_tree, seed=0)
    >>> unlabelled["method"].tolist(), labelled["method"].tolist()
    (['paper', 'k-means on text'], ['paper', 'SVM on text'])
    """
    tree_of_site = {site: grow(site) for site in trees.sites.values()}

    # A method may be given a copy of a site, so its tree is found by the original.
    def group_by_tree(site: Site, pages: pd.Index, count: int) -> np.ndarray:
        return tree_groups(tree_of_site[site.original], site, pages, count)

    def classify_by_tree(site: Site, pages: pd.Index, known: pd.Series) -> list[str]:
        return tree_classes(tree_of_site[site.original], site, pages, known)

    clusterers = {"paper": group_by_tree, "k-means on text": partial(text_groups, seed)}
    classifiers = {"paper": classify_by_tree, "SVM on text": partial(text_classes, seed)}
    unlabelled = compare(clusterers, Sections(trees, labelled=False, seed=seed), seed=seed)
    labelled = compare(classifiers, Sections(trees, labelled=True, seed=seed), seed=seed)
    return [unlabelled.table(), labelled.table(), labelled.table(by="level")]
