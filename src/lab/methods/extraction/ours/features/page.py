"""Features of the whole page, which all its blocks share."""

import numpy as np

from lab.methods.extraction.ours import grams
from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import writing
from lab.methods.extraction.ours.features.repeats import prose
from lab.methods.extraction.ours.features.table import Columns, Feature
from lab.methods.extraction.ours.lot import Lot, once_per_lot

_WIDE_SHARE_OF_CHINESE = 1 / 3  # with so many wide characters, a page is wholly Chinese
# The labels that forums put on their posts
_FORUM_LABELS = frozenset(
    "引用 楼主 樓主 只看该作者 发帖 帖子 主题 积分 Quote Posts Posts: Joined Joined: Topics "  # noqa: SIM905
    "Threads Forum Forums Members Member Answers Replies".split()
)


@once_per_lot
def is_chinese(lot: Lot) -> np.ndarray:
    """How far the page is in Chinese, from 0 to 1."""
    n_wide = lot.page_total(writing.counts(lot)["wide"])
    n_characters = lot.page_total(grams.lengths(lot) + 1)
    return np.minimum(n_wide / n_characters / _WIDE_SHARE_OF_CHINESE, 1)


def names_a_forum(lot: Lot) -> np.ndarray:
    return lot.per_block([page.head.names_a_forum for page in lot.pages])


def forum_labels(lot: Lot) -> np.ndarray:
    n_labels = [len(_FORUM_LABELS.intersection(page.texts)) for page in lot.pages]
    return lot.per_block(np.log1p(n_labels))


def declares_itself(lot: Lot) -> Columns:
    heads = [page.head for page in lot.pages]
    return {
        "article": lot.per_block([head.is_article for head in heads]),
        "product": lot.per_block([head.is_product for head in heads]),
        "thread": lot.per_block([head.is_thread for head in heads]),
    }


def page_prose(lot: Lot) -> np.ndarray:
    return lot.per_block(np.log1p(lot.page_sums(prose(lot)) / 100) / 4)


def page_boxes(lot: Lot) -> Columns:
    """The number of the page's boxes that have each hint."""
    boxes = boxes_of(lot)
    columns = {}
    for hint in ("main", "thread", "post", "goods"):
        n_boxes = np.bincount(boxes.page, boxes.have(hint), len(lot.pages))
        columns[hint] = lot.per_block(np.log1p(n_boxes) / 3)
    return columns


FEATURES: list[Feature] = [
    is_chinese,
    names_a_forum,
    forum_labels,
    declares_itself,
    page_prose,
    page_boxes,
]
