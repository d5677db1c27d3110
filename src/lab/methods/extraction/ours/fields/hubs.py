"""The features by which a hub, which is a page that lists other pages, is told from the rest."""

import re
from collections.abc import Callable

import numpy as np

from lab.methods.extraction.ours.analysis import Analysis
from lab.methods.extraction.ours.features import links, posts, repeats, writing
from lab.methods.extraction.ours.features.table import columns_of
from lab.methods.extraction.ours.fields.links import DOCUMENT, in_an_item, is_entry
from lab.methods.extraction.ours.lot import TINY
from lab.methods.extraction.ours.page_in_lot import is_furniture

_SURE = 0.8
_DATELINE_BLOCKS = 3
_MIN_LIST_LENGTH = 3
_MAX_LABEL_SIZE = 200
_LABEL_LENGTH = 30
_PRICE = re.compile(r"[$€£¥￥] ?\d|\d ?[$€£]")
_WORDS = {
    "turns_pages": re.compile(
        r"[下末尾]一?[页頁]|共 ?\d+ ?(?:[页条篇]|记录)|每页 ?\d|页次|(?m:^Next\b)"
    ),
    "turns_articles": re.compile("[上下]一[篇条個个]"),
    "credits": re.compile("[来來]源|作者|[发發][布佈表]"),
}


class HubSigns:
    """A page, and the measures of it that several features use."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.is_entry = is_entry(analysis)
        self.is_item = analysis.column(in_an_item).copy()
        for block, address, text in analysis.layout.links:
            if block < len(self.is_item) and self.is_item[block]:
                self.is_item[block] = not DOCUMENT.search(f"{address} {text}")
        self.own_size = own_size(analysis)
        self.body = analysis.probability * analysis.size + TINY
        short = np.flatnonzero(analysis.size < _MAX_LABEL_SIZE).tolist()
        self.labels = "\n".join(analysis.texts[block][:_LABEL_LENGTH] for block in short)

    def share_of_body(self, column: np.ndarray) -> float:
        return float((self.body * column).sum() / self.body.sum())


def own_size(analysis: Analysis) -> np.ndarray:
    """Return each block's size, or 0 if it is mainly a link, or advertises another page."""
    is_own = (analysis.link_share <= links.MAINLY_LINK) & ~analysis.column(posts.in_a_card)
    return analysis.size * is_own


def _in_sentences(size: float) -> float:
    return float(np.log1p(size / writing.SENTENCE_SIZE))


def bias(signs: HubSigns) -> float:
    return 3  # more than 1, so that the penalty on weights holds it back less


def own_text(signs: HubSigns) -> dict[str, float]:
    probability = signs.analysis.probability
    return {
        "expected": _in_sentences((signs.own_size * probability).sum()),
        "sure": _in_sentences(signs.own_size[probability > _SURE].sum()),
        "longest": _in_sentences((signs.own_size * probability).max()),
    }


def body_in(signs: HubSigns) -> dict[str, float]:
    analysis = signs.analysis
    in_twin_boxes = np.log(analysis.n_alike("in_twin_boxes")) / 3
    return {
        "cards": signs.share_of_body(analysis.column(posts.in_a_card)),
        "links": signs.share_of_body(analysis.link_share),
        "lists": signs.share_of_body(np.minimum(in_twin_boxes, 1)),
        "items": signs.share_of_body(signs.is_item),
    }


def entries(signs: HubSigns) -> dict[str, float]:
    return {
        "all": np.log1p(signs.is_entry.sum()),
        "in_body": np.log1p(signs.analysis.probability[signs.is_entry].sum()),
    }


def listed_dates(signs: HubSigns) -> float:
    analysis = signs.analysis
    n_alike = analysis.n_alike("same_style")
    return float(np.log1p(analysis.column(writing.has_a_date)[n_alike >= _MIN_LIST_LENGTH].sum()))


def headline_size(signs: HubSigns) -> float:
    return float(np.log1p(signs.analysis.size[signs.analysis.headline].sum() / 10))


def title_size(signs: HubSigns) -> float:
    return float(np.log1p(len(signs.analysis.head.headline.encode(errors="replace")) / 10))


def has_a_dateline(signs: HubSigns) -> bool:
    """Whether a date that is of no list stands just below the headline."""
    analysis = signs.analysis
    if not analysis.headline:
        return False
    n_twins = analysis.n_alike("twins")
    is_listed = (n_twins >= _MIN_LIST_LENGTH) | signs.is_entry | signs.is_item
    is_dateline = analysis.column(writing.has_a_date) & ~is_listed
    return bool(is_dateline[analysis.headline.stop :][:_DATELINE_BLOCKS].any())


def declares_a_topic(signs: HubSigns) -> bool:
    return signs.analysis.head.is_article or signs.analysis.head.is_product


def body_is_in_description(signs: HubSigns) -> bool:
    return bool(signs.analysis.column(repeats.is_in_description)[signs.analysis.body].any())


def names_a_forum(signs: HubSigns) -> bool:
    return signs.analysis.head.names_a_forum


def has_words(signs: HubSigns) -> dict[str, float]:
    return {name: words.search(signs.labels) is not None for name, words in _WORDS.items()}


FEATURES: list[Callable[[HubSigns], float | dict[str, float]]] = [
    bias,
    own_text,
    body_in,
    entries,
    listed_dates,
    headline_size,
    title_size,
    has_a_dateline,
    declares_a_topic,
    body_is_in_description,
    names_a_forum,
    has_words,
]


def hub_evidence(signs: HubSigns) -> dict[str, float]:
    return columns_of(FEATURES, signs)


def is_a_short_list(signs: HubSigns) -> bool:
    """Whether a page is only a dated list, however few its items. Too few pages are so to learn it.

    It has no date and no sentence but its items', and they follow its headline or have a pager.
    """
    analysis = signs.analysis
    if names_a_forum(signs) or declares_a_topic(signs):
        return False
    is_dated = analysis.column(writing.has_a_date) & ~analysis.column(is_furniture)
    if not is_dated.any() or not signs.is_item[is_dated].all():
        return False
    is_sentence = analysis.column(writing.ends_in_a_stop) & (analysis.probability > 0.5)
    if (is_sentence & ~signs.is_item).any():
        return False
    follows_headline = analysis.headline and signs.is_item[analysis.headline.stop :][:2].any()
    return bool(follows_headline or has_words(signs)["turns_pages"])


def has_its_own_price(analysis: Analysis) -> bool:
    """Whether a price that is of no list stands just below the headline, as a product's does."""
    if not analysis.headline:
        return False
    is_alone = analysis.n_alike("same_path") == 1
    below = range(analysis.headline.stop, len(analysis.texts))[:_DATELINE_BLOCKS]
    return any(is_alone[block] and _PRICE.search(analysis.texts[block]) for block in below)
