"""Features of the boxes that a page repeats: cards, which advertise other pages, and posts.

Replies are the body of a thread, whose opening is short, but are no part of an article.
"""

import numpy as np

from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import links, markup, page, writing
from lab.methods.extraction.ours.features.repeats import prose
from lab.methods.extraction.ours.features.table import Columns, Feature
from lab.methods.extraction.ours.lot import Lot, once_per_lot

_MIN_CARD_LINK_SHARE = 0.8
_MIN_CARD_LINK_SIZE = 30
_MIN_PARAGRAPH_SIZE = 60
_MAX_CARD_BLOCKS = 11
_MIN_POST_BLOCKS = 3  # a name, a date and a text
_MAX_POST_DATES = 4
_MAX_NAME_SIZE = 25
_MAX_TURN_BLOCKS = 3


@once_per_lot
def cards(lot: Lot) -> np.ndarray:
    """Return whether each box is small, and has a long link for each of its paragraphs."""
    boxes = boxes_of(lot)
    size = writing.size(lot)
    link_share = links.link_share(lot)
    n_links = boxes.totals((link_share > _MIN_CARD_LINK_SHARE) & (size > _MIN_CARD_LINK_SIZE))
    n_paragraphs = boxes.totals(size * (1 - link_share) > _MIN_PARAGRAPH_SIZE)
    return (n_links > 0) & (n_paragraphs <= n_links) & (boxes.n_blocks <= _MAX_CARD_BLOCKS)


@once_per_lot
def posts(lot: Lot) -> np.ndarray:
    """Return whether each box is dated, and has a twin that is dated too."""
    boxes = boxes_of(lot)
    n_dates = boxes.totals(writing.has_a_date(lot))
    # In a forum, the name and the date may share a line. Elsewhere that is a list's item.
    is_reply = page.names_a_forum(lot)[boxes.start] & ~links.has_a_link(lot)[boxes.end - 1]
    is_reply &= writing.has_a_date(lot)[boxes.start] & (boxes.n_blocks == 2) & (n_dates == 1)
    is_dated = (n_dates > 0) & ((boxes.n_blocks >= _MIN_POST_BLOCKS) | is_reply) & ~cards(lot)
    n_dated_twins = np.bincount(boxes.twins, is_dated)[boxes.twins]
    return is_dated & (n_dated_twins > 1) & (n_dates <= _MAX_POST_DATES)


@once_per_lot
def in_a_card(lot: Lot) -> np.ndarray:
    return boxes_of(lot).enclosing(cards(lot)) > 0


@once_per_lot
def in_a_post(lot: Lot) -> np.ndarray:
    return boxes_of(lot).enclosing(posts(lot)) > 0


@once_per_lot
def in_a_turn(lot: Lot) -> np.ndarray:
    """Whether it is in one of several twin boxes that each have a name, a sentence and no link.

    The replies of a plain thread are so, while cards and most comments are linked.
    """
    boxes = boxes_of(lot)
    is_name = (writing.size(lot) <= _MAX_NAME_SIZE) & ~writing.ends_in_a_stop(lot)
    is_turn = is_name[boxes.start] & writing.ends_in_a_stop(lot)[boxes.end - 1]
    is_turn &= (boxes.n_blocks <= _MAX_TURN_BLOCKS) & (boxes.totals(links.has_a_link(lot)) == 0)
    n_twin_turns = np.bincount(boxes.twins, is_turn)[boxes.twins]
    return boxes.enclosing(is_turn & (n_twin_turns > 1)) > 0


@once_per_lot
def is_a_reply(lot: Lot) -> np.ndarray:
    return in_a_post(lot) | (markup.under(lot)["comment"] > 0)


@once_per_lot
def thread(lot: Lot) -> Columns:
    """How like a thread the page is: its replies' share, its opening's size, and its posts."""
    in_replies = lot.page_total(prose(lot) * is_a_reply(lot))
    in_opening = lot.page_total(prose(lot) * ~is_a_reply(lot))
    n_posts = np.bincount(boxes_of(lot).page, posts(lot), len(lot.pages))
    return {
        "replies": in_replies / (in_replies + in_opening),
        "opening": np.log1p(in_opening / 100) / 3,
        "posts": lot.per_block(np.log1p(n_posts) / 3),
    }


def reply_in(lot: Lot) -> Columns:
    """The same, and two more signs of a thread, for the replies alone. Other blocks get 0."""
    signs = thread(lot) | {"forum": page.names_a_forum(lot), "chinese": page.is_chinese(lot)}
    return {name: column * is_a_reply(lot) for name, column in signs.items()}


FEATURES: list[Feature] = [in_a_card, in_a_post, in_a_turn, thread, reply_in]
