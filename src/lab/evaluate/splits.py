"""Seeded splits that keep each `group` of near-duplicates on one side."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import check_cv

from lab.errors import LabError, require_choice

Split = tuple[np.ndarray, np.ndarray]  # row positions: training, test


def groups_of(pages: pd.DataFrame) -> np.ndarray:
    """Each row's group, numbered from 0. A row without one is a group of its own."""
    groups = pd.factorize(pages["group"])[0] if "group" in pages else np.full(len(pages), -1)
    alone = groups < 0
    groups[alone] = groups.max(initial=-1) + 1 + np.arange(alone.sum())
    return groups


def _shuffled_groups(pages: pd.DataFrame, seed: int) -> list[np.ndarray]:
    members = list(pages.groupby(groups_of(pages)).indices.values())
    return [members[i] for i in np.random.default_rng(seed).permutation(len(members))]


def holdout(pages: pd.DataFrame, size: float, seed: int = 0) -> list[Split]:
    """Hold back `size` pages, or that share if below 1, with the classes in proportion."""
    share = size if size < 1 else size / len(pages)
    if share >= 1:
        raise LabError(f"Cannot hold back {size:,} of {len(pages):,} pages and still train.")
    labels = pd.factorize(pages["label"])[0]
    # Rounding the running total makes the classes' quotas add up exactly.
    room = np.diff((np.bincount(labels).cumsum() * share).round(), prepend=0)
    held = np.zeros(len(pages), dtype=bool)
    for rows in _shuffled_groups(pages, seed):
        needed = np.bincount(labels[rows], minlength=len(room))
        if (needed <= room).all():
            room -= needed
            held[rows] = True
    return [(np.flatnonzero(~held), np.flatnonzero(held))]


def marked(pages: pd.DataFrame, mark: str) -> list[Split]:
    """Test on the pages whose `split` is `mark`, and train on the rest, less their near-copies."""
    require_choice("split", mark, pages["split"].unique())
    held, groups = (pages["split"] == mark).to_numpy(), groups_of(pages)
    return [(np.flatnonzero(~np.isin(groups, groups[held])), np.flatnonzero(held))]


def folds(pages: pd.DataFrame, count: int = 5, seed: int = 0) -> list[Split]:
    """Cross-validation: each group joins the fold that so far has least of its class."""
    labels = pd.factorize(pages["label"])[0]
    filled = np.zeros((labels.max() + 1, count))
    fold = np.zeros(len(pages), dtype=int)
    for rows in _shuffled_groups(pages, seed):
        fold[rows] = np.lexsort((filled.sum(axis=0), filled[labels[rows[0]]]))[0]
        np.add.at(filled, (labels[rows], fold[rows]), 1)
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in np.unique(fold)]


def by_splitter(cv: Any, rows: pd.DataFrame, truths: pd.Series, groups: np.ndarray) -> list[Split]:
    """`cv` is as in scikit-learn. A group that is tested is never also trained on."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        parts = list(check_cv(cv, truths, classifier=True).split(rows, truths, groups))
    positions = np.arange(len(rows))  # a split may also be a pair of masks
    apart = [(positions[a][~np.isin(groups[a], groups[b])], positions[b]) for a, b in parts]
    if not all(len(train) for train, _ in apart):
        raise LabError("A split of this cv tests every group; use one that keeps groups whole.")
    return apart


def thinned(splits: list[Split], labels: pd.Series, size: int, seed: int = 0) -> list[Split]:
    """Keep at most `size` training pages, drawn anew for each split.

    One page of each class comes first, so that no class is lost while there is room. A smaller
    size keeps a subset of a larger one.
    """
    if size < 1 or size % 1:
        raise LabError(f"train_size must be a whole number of pages, 1 or more, not {size}.")
    rng, kept = np.random.default_rng(seed), []
    for train, test in splits:
        drawn = rng.permutation(train)
        repeats_a_class = labels.iloc[drawn].duplicated().to_numpy()
        ordered = drawn[np.argsort(repeats_a_class, kind="stable")]
        kept.append((np.sort(ordered[: int(size)]), test))
    return kept


def of_classes(pages: pd.DataFrame, labels: list[str]) -> pd.DataFrame:
    for label in labels:
        require_choice("class", label, pages["label"].unique())
    return pages[pages["label"].isin(labels)].reset_index(drop=True)


def per_class(pages: pd.DataFrame, size: int, seed: int = 0) -> pd.DataFrame:
    """A random `size` pages of each class, or all that it has."""
    chosen = pages.sample(frac=1, random_state=seed).groupby("label").head(size)
    return chosen.sort_index().reset_index(drop=True)


def halves(keys: pd.Series) -> pd.Series:
    """Put each row in the "development" or "held out" half, by its host, page or story.

    Our own methods were designed on the development half alone. The seed is frozen, and the keys
    must come from the whole data set.
    """
    distinct = np.random.default_rng(2024).permutation(sorted(set(keys)))
    developed = keys.isin(distinct[: len(distinct) // 2])
    return developed.map({True: "development", False: "held out"})
