"""Seeded splits into training and test pages.

Pages that share a value in the column `group`, as near-copies do, always stay on one side. Each
function that splits returns a list of `Split`s, even if it makes only one.
"""

import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import check_cv

from lab.errors import LabError, require_choice
from lab.evaluate.protocols import CrossValidation

Split = tuple[np.ndarray, np.ndarray]  # row positions: training, test

# Never change it: our methods were designed on the development halves that it draws.
HALVES_SEED = 2024


def groups_of(pages: pd.DataFrame) -> np.ndarray:
    """Return each row's group, numbered from 0. A row without one is a group of its own."""
    if "group" in pages:
        groups, _ = pd.factorize(pages["group"])  # -1 where it is missing
    else:
        groups = np.full(len(pages), -1)
    ungrouped = groups < 0
    first_unused = groups.max(initial=-1) + 1
    groups[ungrouped] = first_unused + np.arange(ungrouped.sum())
    return groups


def _shuffled_groups(pages: pd.DataFrame, seed: int) -> list[np.ndarray]:
    """Return the row positions of each group, with the groups in a random order."""
    members = list(pages.groupby(groups_of(pages)).indices.values())
    order = np.random.default_rng(seed).permutation(len(members))
    return [members[group] for group in order]


def holdout(pages: pd.DataFrame, size: float, seed: int = 0) -> list[Split]:
    """Hold back `size` pages, or that share if below 1, with the classes in proportion."""
    share = size if size < 1 else size / len(pages)
    if share >= 1:
        raise LabError(f"Cannot hold back {size:,} of {len(pages):,} pages and still train.")
    labels, _ = pd.factorize(pages["label"])
    # Rounding the running total makes the classes' quotas add up exactly.
    running_total = (np.bincount(labels).cumsum() * share).round()
    quota_left = np.diff(running_total, prepend=0)  # (n_classes,)
    is_test = np.zeros(len(pages), dtype=bool)
    for rows in _shuffled_groups(pages, seed):
        class_counts = np.bincount(labels[rows], minlength=len(quota_left))
        if (class_counts <= quota_left).all():
            quota_left -= class_counts
            is_test[rows] = True
    return [(np.flatnonzero(~is_test), np.flatnonzero(is_test))]


def by_mark(pages: pd.DataFrame, mark: str) -> list[Split]:
    """Test on the pages whose `split` is `mark`, and train on the rest, less their near-copies."""
    require_choice("split", mark, pages["split"].unique())
    is_test = (pages["split"] == mark).to_numpy()
    groups = groups_of(pages)
    is_train = ~np.isin(groups, groups[is_test])
    return [(np.flatnonzero(is_train), np.flatnonzero(is_test))]


def folds(pages: pd.DataFrame, count: int = 5, seed: int = 0) -> list[Split]:
    """Split for stratified cross-validation, into `count` folds unless the groups are fewer.

    Each group joins the fold that so far has least of its first page's class. A tie goes to the
    smallest fold, and then to the first.
    """
    labels, _ = pd.factorize(pages["label"])
    class_counts = np.zeros((labels.max() + 1, count))  # (n_classes, n_folds)
    fold_of_page = np.zeros(len(pages), dtype=int)
    for rows in _shuffled_groups(pages, seed):
        fold_sizes = class_counts.sum(axis=0)
        counts_of_its_class = class_counts[labels[rows[0]]]
        fold_of_page[rows] = np.lexsort((fold_sizes, counts_of_its_class))[0]  # last key first
        np.add.at(class_counts, (labels[rows], fold_of_page[rows]), 1)
    return [
        (np.flatnonzero(fold_of_page != fold), np.flatnonzero(fold_of_page == fold))
        for fold in np.unique(fold_of_page)
    ]


def by_splitter(
    cv: CrossValidation, rows: pd.DataFrame, truths: pd.Series, groups: np.ndarray
) -> list[Split]:
    """Split as scikit-learn's `cv` does, but never train on a group that is tested."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        proposed = list(check_cv(cv, truths, classifier=True).split(rows, truths, groups))
    positions = np.arange(len(rows))  # a split may also be a pair of masks
    splits = []
    for train, test in proposed:
        is_group_tested = np.isin(groups[train], groups[test])
        splits.append((positions[train][~is_group_tested], positions[test]))
    if any(len(train) == 0 for train, _ in splits):
        raise LabError("A split of this cv tests every group; use one that keeps groups whole.")
    return splits


def limit_training(splits: list[Split], labels: pd.Series, size: int, seed: int = 0) -> list[Split]:
    """Keep at most `size` training pages, drawn anew for each split.

    One page of each class comes first, so that no class is lost while there is room. A smaller
    size keeps a subset of a larger one.
    """
    if size < 1 or size % 1:
        raise LabError(f"train_size must be a whole number of pages, 1 or more, not {size}.")
    rng = np.random.default_rng(seed)
    limited = []
    for train, test in splits:
        shuffled = rng.permutation(train)
        repeats_a_class = labels.iloc[shuffled].duplicated().to_numpy()
        new_classes_first = shuffled[np.argsort(repeats_a_class, kind="stable")]
        limited.append((np.sort(new_classes_first[: int(size)]), test))
    return limited


def of_classes(pages: pd.DataFrame, labels: list[str]) -> pd.DataFrame:
    """Return the pages of these classes, each of which must occur."""
    for label in labels:
        require_choice("class", label, pages["label"].unique())
    return pages[pages["label"].isin(labels)].reset_index(drop=True)


def per_class(pages: pd.DataFrame, size: int, seed: int = 0) -> pd.DataFrame:
    """Draw the same number of pages from each class, at random.

    Parameters
    ----------
    pages
        A table with a column `label`.
    size
        How many pages to draw from each class. A smaller class gives all that it has.
    seed
        For the draw.

    Returns
    -------
    DataFrame
        The pages drawn, in the order of their index, and numbered anew from 0.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import per_class
    >>> pages = pd.DataFrame({"label": ["sport", "sport", "sport", "sport", "finance"]})
    >>> per_class(pages, 2)["label"].tolist()
    ['sport', 'sport', 'finance']
    """
    shuffled = pages.sample(frac=1, random_state=seed)
    chosen = shuffled.groupby("label").head(size)
    return chosen.sort_index().reset_index(drop=True)


def halves(keys: pd.Series) -> pd.Series:
    """Put each row in the "development" or "held out" half, by its host, page or story.

    Our own methods were designed on the development half alone. The keys must come from the whole
    data set, or the halves will be other ones.
    """
    shuffled = np.random.default_rng(HALVES_SEED).permutation(sorted(set(keys)))
    is_development = keys.isin(shuffled[: len(shuffled) // 2])
    return is_development.map({True: "development", False: "held out"})
