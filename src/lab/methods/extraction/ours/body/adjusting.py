"""Correct the model's probabilities where blocks belong together, or are known to be no body."""

import re

import numpy as np

from lab.methods.extraction.ours.boxes import Boxes, boxes_of
from lab.methods.extraction.ours.features import links, markup, page, posts, repeats, writing
from lab.methods.extraction.ours.features.writing import SENTENCE_SIZE
from lab.methods.extraction.ours.lot import Lot

# All these were set on the development halves of the three sets of pages.
MIN_BODY_PROBABILITY = 0.1  # a page with no block as likely as this has no body
_MIN_SHORT_REPLY_PROBABILITY = 0.02
_MIN_TABLE_PROBABILITY = 0.2
_MAX_TABLE_LINK_SHARE = 0.2
_MIN_DATA_CELLS = 4
_SURE = 0.8
_LIKELY = 0.6
_MIN_TURN_PROBABILITY = 0.3
_MIN_CLOSING_PROBABILITY = 0.3
_MIN_ADVERT_PROBABILITY = 0.3

# Known by its label, or by a site's speaking of itself in legal terms
_DISCLAIMER = re.compile(
    r"\W?(?:(?:免责|免責|版权|版權|特别|平台)[声聲]明[】\]：: ])"
    r"|(?=.{0,40}(?:本站|本网|本網|本平台|本文))"
    r"(?=.{0,200}(?:仅代表作者|不代表本|立场无关|[如若].{0,12}(?:侵权|版权问题)|不得转载))"
)


def adjusted(probability: np.ndarray, lot: Lot) -> np.ndarray:
    """Apply each of the rules below to the probabilities of a lot's blocks."""
    probability = _with_their_fellows(probability, lot)
    probability = _with_gaps_filled(probability, lot)
    _drop_signatures(probability, lot)
    _drop_labels_of_posts(probability, lot)
    _keep_tables_whole(probability, lot)
    _keep_lists_whole(probability, lot)
    _drop_adverts(probability, lot)
    return probability


def _with_their_fellows(probability: np.ndarray, lot: Lot) -> np.ndarray:
    """Raise a reply of a few words to those styled like it, and a sentence towards its box."""
    boxes = boxes_of(lot)
    size = writing.size(lot)
    body = probability * size
    is_plain = (links.link_share(lot) == 0) & (writing.advert_words(lot) == 0)

    is_short = is_plain & (size < SENTENCE_SIZE) & (probability > _MIN_SHORT_REPLY_PROBABILITY)
    alike = boxes.alike["same_path"]
    of_alike = alike.total(body) / alike.total(size)
    raised = np.where(is_short, np.maximum(probability, of_alike), probability)

    is_sentence = is_plain & writing.ends_in_a_stop(lot) & (probability > MIN_BODY_PROBABILITY)
    is_reply = is_sentence & posts.in_a_turn(lot) & (of_alike > _MIN_TURN_PROBABILITY)
    raised = np.where(is_reply, np.maximum(raised, _SURE), raised)
    of_box = (boxes.totals(body) / boxes.totals(size))[boxes.around[0]]
    return np.where(is_sentence, np.maximum(raised, (probability + of_box) / 2), raised)


def _with_gaps_filled(probability: np.ndarray, lot: Lot) -> np.ndarray:
    """Keep a heading, a listing or a sentence that stands among sure paragraphs, as their sibling.

    A heading needs one only below it, and a fairly likely paragraph only just above it.
    """
    boxes = boxes_of(lot)
    own_box = markup.own_box(lot)
    parent = boxes.around[0]
    is_paragraph = (probability > _SURE) & (writing.size(lot) >= SENTENCE_SIZE)
    sure = np.flatnonzero(is_paragraph)
    first_sure = np.full(len(boxes.start), lot.n_blocks)
    last_sure = np.full(len(boxes.start), -1)
    np.minimum.at(first_sure, parent[sure], sure)
    np.maximum.at(last_sure, parent[sure], sure)

    is_between = (first_sure[parent] < lot.blocks) & (lot.blocks < last_sure[parent])
    is_code = boxes.have("code")[boxes.own]
    is_text = is_code | (writing.ends_in_a_stop(lot) & own_box["paragraph"])
    heads_a_paragraph = own_box["heading"] & (lot.shifted(is_paragraph, 1) > 0)
    heads_a_paragraph &= lot.shifted(parent, 1) == parent
    is_closing = (lot.blocks == last_sure[parent] + 1) & (probability > _MIN_CLOSING_PROBABILITY)
    is_closing &= own_box["paragraph"] & (writing.counts(lot)["stops"] > 0)
    is_plain = (links.link_share(lot) < links.MAINLY_LINK) & (writing.advert_words(lot) == 0)
    belongs = (is_between & (is_text | own_box["heading"])) | heads_a_paragraph | is_closing
    belongs &= is_plain
    return np.where(belongs, np.maximum(probability, _SURE), probability)


def _drop_labels_of_posts(probability: np.ndarray, lot: Lot) -> None:
    """Drop the short lines that most of a thread's posts have besides their text, such as ranks.

    A reply may be as short, but it is styled like the longer replies.
    """
    boxes = boxes_of(lot)
    is_post = posts.posts(lot)
    n_twin_posts = np.bincount(boxes.twins, is_post)[boxes.twins]
    n_posts = np.zeros(len(lot.pages))
    np.maximum.at(n_posts, boxes.page, n_twin_posts)
    is_short = (writing.size(lot) < SENTENCE_SIZE) & ~writing.ends_in_a_stop(lot)
    alike = boxes.alike["same_path"]
    is_in_most_posts = (alike.n_blocks > 1) & (2 * alike.n_blocks > lot.per_block(n_posts))
    is_dateline = is_short & writing.has_a_date(lot) & (repeats.copies_but_for_digits(lot) > 0)
    is_label = is_dateline | (is_in_most_posts & (alike.mean(is_short) == 1))
    has_text = boxes.totals(~is_label & (probability > 0.5)) > 0
    in_a_post_with_text = boxes.enclosing(is_post & has_text) > 0
    probability[is_label & in_a_post_with_text & page.names_a_forum(lot)] = 0


def _drop_signatures(probability: np.ndarray, lot: Lot) -> None:
    probability[(markup.inside(lot)["signature"] > 0.5) & posts.in_a_post(lot)] = 0


def _keep_tables_whole(probability: np.ndarray, lot: Lot) -> None:
    """Make a table of data stand or fall as one, because its rows would otherwise lose cells."""
    boxes = boxes_of(lot)
    has_few_links = boxes.totals(links.link_share(lot)) < _MAX_TABLE_LINK_SHARE * boxes.n_blocks
    for table in np.flatnonzero(boxes.have("table") & has_few_links).tolist():
        cells = slice(boxes.start[table], boxes.end[table])
        mean = probability[cells].mean()
        if _continues_the_body(table, probability, lot):
            least = probability[cells.start - 1]
        elif mean > _MIN_TABLE_PROBABILITY and _has_regular_rows(table, boxes):
            least = min(2 * mean, 1)
        else:
            continue
        if np.median(writing.size(lot)[cells]) < SENTENCE_SIZE:
            probability[cells] = np.maximum(probability[cells], least)


def _keep_lists_whole(probability: np.ndarray, lot: Lot) -> None:
    """Keep every item of a plain list that continues the body, those of its sublists too."""
    boxes = boxes_of(lot)
    is_list = np.zeros(len(boxes.start), bool)
    is_list[boxes.parent[boxes.have("item")]] = True
    follows_the_body = lot.shifted(probability, -1)[boxes.start] >= _LIKELY
    for box in np.flatnonzero(is_list & follows_the_body).tolist():
        if _continues_the_body(box, probability, lot):
            items = slice(boxes.start[box], boxes.end[box])
            probability[items] = np.maximum(probability[items], probability[items.start - 1])


def _continues_the_body(box: int, probability: np.ndarray, lot: Lot) -> bool:
    """Whether a box without links or adverts is the next sibling of a likely block of the body."""
    boxes = boxes_of(lot)
    blocks = slice(boxes.start[box], boxes.end[box])
    previous = blocks.start - 1
    if lot.position[blocks.start] == 0 or probability[previous] < _LIKELY:
        return False
    if boxes.around[0][previous] != boxes.parent[box] or boxes.n_blocks[box] < 2:
        return False
    # Such a box may well say 下载, so a few of an advert's words prove nothing.
    has_advert_words = writing.advert_words(lot)[blocks] > 0
    return not links.has_a_link(lot)[blocks].any() and bool(has_advert_words.mean() < 0.5)


def _has_regular_rows(table: int, boxes: Boxes) -> bool:
    """Whether most of a table's blocks are in rows of one length, with two cells or more."""
    if boxes.n_blocks[table] < _MIN_DATA_CELLS:
        return False
    inner = slice(boxes.own[boxes.start[table]], table)
    row_lengths = boxes.n_blocks[inner][boxes.parent[inner] == table]
    n_rows_by_length = np.bincount(row_lengths[row_lengths > 1], minlength=1)
    length = n_rows_by_length.argmax()
    n_rows = n_rows_by_length[length]
    return bool(n_rows > 1 and 2 * n_rows * length > boxes.n_blocks[table])


def _drop_adverts(probability: np.ndarray, lot: Lot) -> None:
    """A block with an advert's words stays only if it is fairly likely, and is no disclaimer."""
    is_suspect = writing.advert_words(lot) > 0
    probability[is_suspect & (probability <= _MIN_ADVERT_PROBABILITY)] = 0
    for block in np.flatnonzero(is_suspect & (probability > 0)).tolist():
        if _DISCLAIMER.match(lot.texts[block]):
            probability[block] = 0
