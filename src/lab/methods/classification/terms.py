"""The terms that each method counts in a text.

A term is a 64-bit number, so that a model holds none of the text that it learnt from. Its top bits
give its kind, and the rest say which one of that kind it is:

- A `CHARACTER` term is one character's code point, or the code points of two adjacent characters.
- A `WORD` term is the checksum of a word.
- A `STYLE` term is the checksum of a part of speech, or of a headline's length or number of spaces.

The method "best" counts all three kinds, and the others count only words. Saved models hold these
numbers, so a change to how they are made breaks every saved model.
"""

import re
from collections.abc import Iterable
from zlib import crc32

import numpy as np

from lab.text.codes import CODE_BITS, FIRST_HAN, LAST_HAN, code_points
from lab.text.dictionary import dictionary
from lab.text.normalise import canonical
from lab.text.reuse import reusable
from lab.text.segment import Words, tagger, word_cutter

# "best" is ours, "paper" is Zhao's title Bayes, "keywords" is Zhang's keyword weights, and "svm" is
# a baseline.
METHODS = ("best", "paper", "keywords", "svm")

CHARACTER = 0
WORD = 1
STYLE = 2
KIND_SHIFT = 44  # the kind lies above the 42 bits of a pair of characters

MAX_CHARACTERS = 2000  # "best" reads only this much of the start of a text
HEADLINE_LENGTH = 60  # a text of fewer characters is taken for a headline
FULL_COVERAGE_TERMS = 10  # known content terms, as of three or four words, earn full weight

# Put around a text, so that its first and last characters make pairs of their own.
_START_MARK = "\x02"
_END_MARK = "\x03"


@reusable()
def text_terms(text: str, method: str, is_whole_text: bool = True) -> np.ndarray:
    """Return the terms that a method counts in a text, each as often as it occurs.

    `is_whole_text` is false for a single word taken out of a text. Such a word gets no terms for
    a text's start, end or length.
    """
    if method == "best":
        opening = canonical(text[:MAX_CHARACTERS]).lower()
        return _terms_of_all_kinds(opening, is_whole_text)
    if method == "keywords":
        # Zhang's dictionary. It is applied by the quick segmenter, and to normalised text, so the
        # counts may differ a little from those of `keyword_classifier`.
        keywords = dictionary("paper")
        tokens = word_cutter("rjieba", "paper")(canonical(text))
        return _hashed(filter(keywords.get, tokens), WORD)
    return _hashed(Words()(canonical(text)), WORD)


def group_terms(texts: Iterable[str], method: str) -> np.ndarray:
    """Return the terms of several texts in one array, which is empty if there is no text."""
    no_terms = np.zeros(0, np.int64)
    return np.concatenate([no_terms, *(text_terms(text, method) for text in texts)])


def _terms_of_all_kinds(text: str, is_whole_text: bool) -> np.ndarray:
    """Return a text's characters, pairs of characters, words and style, as terms."""
    marked = _START_MARK + text + _END_MARK if is_whole_text else text
    digits_alike = re.sub(r"\d", "0", marked)
    characters = code_points(digits_alike).astype(np.int64)
    pairs = (characters[:-1] << CODE_BITS) + characters[1:]

    tagged = tagger("rjieba")(text)
    words = (word for word, _ in tagged if word[0].isalnum())
    style = [part_of_speech for _, part_of_speech in tagged]
    if is_whole_text and len(text) < HEADLINE_LENGTH:
        # Each news desk has its habits: how long a headline is, and how many clauses it has.
        style.append(f"length {len(text) // 2}")
        style.append(f"spaces {text.count(' ')}")
    return np.concatenate([characters, pairs, _hashed(words, WORD), _hashed(style, STYLE)])


def _hashed(names: Iterable[str], kind: int) -> np.ndarray:
    """Return a term of the given kind for each name."""
    checksums = np.fromiter(map(crc32, map(str.encode, names)), np.int64)
    return checksums + (kind << KIND_SHIFT)


def kind_of(terms: np.ndarray) -> np.ndarray:
    """Return `CHARACTER`, `WORD` or `STYLE` for each term."""
    return terms >> KIND_SHIFT


def is_content(terms: np.ndarray) -> np.ndarray:
    """Mark the content terms, which are words and single Chinese characters.

    Only these show that a model knows a text. Its Latin letters, spaces or length do not.
    """
    is_chinese_character = (terms >= FIRST_HAN) & (terms <= LAST_HAN)
    return (kind_of(terms) == WORD) | is_chinese_character


def coverage(n_known: np.ndarray | int, n_content: np.ndarray | int) -> np.ndarray:
    """Return how well a model's terms cover a text, from 0 to 1. It scales the text's margins.

    The text has `n_content` content terms, of which the model knows `n_known`. Both may be arrays,
    with an entry for each text.

    >>> coverage(np.array([20, 20, 1, 0]), np.array([20, 80, 1, 20])).tolist()
    [1.0, 0.5, 0.1, 0.0]
    """
    share_known = n_known / np.maximum(n_content, 1)
    # In a vector of unit length one known word would weigh as much as a whole title.
    discount_for_few = np.minimum(n_known / FULL_COVERAGE_TERMS, 1)
    return np.sqrt(share_known) * discount_for_few
