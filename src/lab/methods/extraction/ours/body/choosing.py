"""Choose the blocks of one page's body, from their probabilities."""

import re

import numpy as np

from lab.methods.extraction.ours.body import filler
from lab.methods.extraction.ours.body.adjusting import MIN_BODY_PROBABILITY
from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import links, posts, repeats, writing
from lab.methods.extraction.ours.features.writing import SENTENCE_SIZE
from lab.methods.extraction.ours.lot import Lot
from lab.methods.extraction.ours.page_in_lot import PageInLot
from lab.methods.extraction.ours.parsing.hints import BIT
from lab.methods.extraction.ours.parsing.titles import comparable

# Probabilities are raised to a power before the cut: above 1 is strict, and below it lenient. Both
# figures were set on the development halves.
_POWER_IF_NOTHING_IS_SURE = 0.65
_POWER_IF_ALL_IS_SURE = 1.35
_SURE = 0.9

_MAX_REPLY_SHARE_OF_AN_ARTICLE = 0.1
_MIN_SHARE_HELD_TWICE = 2 / 3
_OPENING_BLOCKS = 3  # in which a body may repeat the headline
_DATELINE_BLOCKS = 3  # below a headline
_HEADING_HINTS = BIT["h1"] | BIT["heading"] | BIT["header"]
_NOT_A_WORD = re.compile(r"[\W_]+")


def body_blocks(page: PageInLot, probability: np.ndarray, headline: range, title: str) -> list[int]:
    """Return the positions of the body's blocks, in order. A page may have none."""
    if probability.max(initial=0) < MIN_BODY_PROBABILITY:
        return []
    expected_sizes = probability * page.size
    reply_share = expected_sizes[page.column(posts.is_a_reply)].sum() / expected_sizes.sum()
    # A page that declares itself an article, and has no replies, has no list among its body.
    is_article = page.head.is_article and not (page.head.is_product or page.head.names_a_forum)
    body = best_cut(probability, page.size, strictness=1 - reply_share if is_article else 0)

    if reply_share < _MAX_REPLY_SHARE_OF_AN_ARTICLE:
        body = _without_second_copy(page, body)
    if headline and not page.head.names_a_forum:
        body = _without_next_article(page, body, headline)
        body = _within_its_article_element(page, body, headline)
    body = _without_repeated_headline(page, body, title)
    if body and filler.is_no_body(page, body, probability, headline):
        return []
    return body


def best_cut(probability: np.ndarray, size: np.ndarray, strictness: float = 0) -> list[int]:
    """Return the likeliest blocks, as many as make the expected F1 greatest.

    A fixed threshold would return nothing from a page on which the model is merely unsure.

    >>> best_cut(np.array([0.1, 0.9, 0.8]), size=np.ones(3))
    [1, 2]
    >>> best_cut(np.array([0.01, 0.2]), size=np.ones(2))
    [1]
    """
    # Beside text that is sure, doubtful text is seldom body. Without any, it often is.
    expected_sizes = probability * size
    sure_share = expected_sizes[probability > _SURE].sum() / expected_sizes.sum()
    power_range = _POWER_IF_ALL_IS_SURE - _POWER_IF_NOTHING_IS_SURE
    power = _POWER_IF_NOTHING_IS_SURE + sure_share * power_range + strictness

    likeliest_first = np.argsort(-probability, kind="stable")
    n_right = np.cumsum((probability**power * size)[likeliest_first])
    n_kept = np.cumsum(size[likeliest_first])
    expected_f1 = 2 * n_right / (n_kept + n_right[-1])
    return sorted(likeliest_first[: expected_f1.argmax() + 1].tolist())


def _without_second_copy(page: PageInLot, body: list[int]) -> list[int]:
    """Some pages hold their whole text twice, as for printing."""
    first_copy = page.column(repeats.first_copy) - page.blocks.start
    is_long = page.size > SENTENCE_SIZE
    is_repeated = is_long & (np.bincount(first_copy)[first_copy] > 1)
    size = page.size[body]
    if size[is_repeated[body]].sum() <= _MIN_SHARE_HELD_TWICE * size.sum():
        return body
    once = []
    seen = set()
    for block in body:
        if not is_long[block] or first_copy[block] not in seen:
            once.append(block)
        seen.add(first_copy[block])
    return once


def _without_repeated_headline(page: PageInLot, body: list[int], title: str) -> list[int]:
    """Editors often paste the headline in with the text, sometimes broken into lines."""
    wanted = _words_of(title)
    opening = body[:_OPENING_BLOCKS]
    lines = [_words_of(page.texts[block][: 2 * len(title)]) for block in opening]
    for first in range(len(opening)):
        for end in range(first + 1, len(opening) + 1):
            # A title may have been made from the first sentence, which is still the body's.
            is_sentence = page.texts[opening[end - 1]].endswith(("。", "."))
            if wanted and "".join(lines[first:end]) == wanted and not is_sentence:
                return body[:first] + body[end:]
    return body


def _words_of(text: str) -> str:
    return _NOT_A_WORD.sub("", comparable(text))


def _without_next_article(page: PageInLot, body: list[int], headline: range) -> list[int]:
    """End the body at a second headline, if that and its dateline are styled as the first are.

    A subheading may look the same, but it is in the box of the text before it.
    """
    layout = page.layout
    style = page.style(headline[0])
    if not layout.box_hints[layout.own_boxes[headline[0]]] & _HEADING_HINTS:
        return body
    dateline = _dateline_below(page, headline[-1])
    if dateline is None:
        return body

    ends_in_a_stop = page.column(writing.ends_in_a_stop)
    sentences = [block for block in body if block > dateline and ends_in_a_stop[block]]
    if not sentences:
        return body
    for block in range(sentences[0] + 1, body[-1]):
        if page.style(block) != style:
            continue
        next_dateline = _dateline_below(page, block)
        if next_dateline is None or page.style(next_dateline) != page.style(dateline):
            continue
        if block not in page.blocks_around(sentences[0]) or _begins_an_article(page, block):
            return [kept for kept in body if kept < block]
    return body


def _dateline_below(page: PageInLot, block: int) -> int | None:
    below = slice(block + 1, block + 1 + _DATELINE_BLOCKS)
    is_dated = page.column(writing.has_a_date)[below]
    is_other = page.column(writing.ends_in_a_stop)[below] | page.column(links.is_all_link)[below]
    is_dateline = is_dated & ~is_other
    return below.start + int(is_dateline.argmax()) if is_dateline.any() else None


def _within_its_article_element(page: PageInLot, body: list[int], headline: range) -> list[int]:
    """End the body with the headline's <article>, if another like it follows, with a heading."""
    boxes = boxes_of(page.lot)
    articles = page.lot.result_of(_article_boxes)
    first = page.blocks.start + headline[0]
    around = articles[(boxes.start[articles] <= first) & (first < boxes.end[articles])]
    if not len(around) or not body:
        return body
    own = around[0]  # the innermost
    end = int(boxes.end[own]) - page.blocks.start
    is_followed = (boxes.style[articles] == boxes.style[own]) & (
        boxes.start[articles] == boxes.end[own]
    )
    if body[0] < end < len(page.texts) and is_followed.any() and page.is_heading(end):
        return [block for block in body if block < end]
    return body


def _article_boxes(lot: Lot) -> np.ndarray:
    boxes = boxes_of(lot)
    return np.flatnonzero(boxes.have("article") & (boxes.n_blocks > 2))


def _begins_an_article(page: PageInLot, block: int) -> bool:
    boxes = zip(page.layout.box_starts, page.layout.box_hints, strict=True)
    return any(start == block and hints & BIT["article"] for start, hints in boxes)
