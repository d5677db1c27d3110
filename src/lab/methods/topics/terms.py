"""Cutting texts into terms, and hashing each term to a column of the threads' vectors.

Hashing needs no vocabulary, so a stream of threads can bring new words, as every new topic does.
"""

from collections.abc import Callable, Iterable
from functools import cache
from zlib import crc32

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from lab.methods.topics.cleaning import trim_flooding
from lab.text.dictionary import character_pair_rates
from lab.text.normalise import canonical
from lab.text.reuse import reusable
from lab.text.segment import Words, character_pairs, nouns

N_COLUMNS = 2**22

# The background is an imagined corpus of ordinary Chinese, which shows what terms are common.
N_BACKGROUND_TEXTS = 100
BACKGROUND_TEXT_LENGTH = 2000  # words
STOP_TERM_SHARE = 0.8  # of the background texts, which are taken to have any given stop term
PARTICLES = "的了是在和"
COMMON_NUMBERS = [*range(100), *range(1990, 2050)]  # small numbers, and years

_ANALYSERS: dict[str, Callable[[str], list[str]]] = {
    "words": Words(),
    "nouns": nouns,
    "pairs": character_pairs,
}


@reusable()
def term_columns(texts: tuple[str, ...], term_kind: str, min_reply: int | None) -> np.ndarray:
    """The column of each occurrence of a term in the texts.

    `term_kind` is "words", "nouns" or "pairs". Unless `min_reply` is None, the texts are replies,
    and their flooding is trimmed first.
    """
    if min_reply is not None:
        texts = tuple(trim_flooding(text, min_reply) for text in texts)
    analyse = _ANALYSERS[term_kind]
    return _hash_to_columns(analyse(canonical("\n".join(texts))))


@cache
def background_document_frequency() -> np.ndarray:
    """How many of the background texts would have each term, with shape (N_COLUMNS,)."""
    pair_rates = character_pair_rates()  # occurrences of a character pair for each word of text
    expected_counts = BACKGROUND_TEXT_LENGTH * np.array(list(pair_rates.values()))
    # If the count is Poisson, a text has the pair with probability 1 - exp(-expected count).
    probabilities = -np.expm1(-expected_counts)

    frequency = np.zeros(N_COLUMNS, np.float32)
    frequency[_hash_to_columns(pair_rates)] = N_BACKGROUND_TEXTS * probabilities
    frequency[_hash_to_columns(_stop_terms(pair_rates))] = STOP_TERM_SHARE * N_BACKGROUND_TEXTS
    return frequency


def _stop_terms(dictionary_pairs: Iterable[str]) -> list[str]:
    """Terms that say nothing of a topic, although the dictionary does not show them as common.

    They are numbers, English stop words, and the pairs that a particle makes with its neighbour.
    """
    terms = list(ENGLISH_STOP_WORDS)
    for number in COMMON_NUMBERS:
        terms += [str(number), f"{number:02}"]
    for character in {pair[0] for pair in dictionary_pairs}:
        for particle in PARTICLES:
            terms += [character + particle, particle + character]
    return terms


def _hash_to_columns(terms: Iterable[str]) -> np.ndarray:
    hashes = np.fromiter(map(crc32, map(str.encode, terms)), np.int64)
    return (hashes % N_COLUMNS).astype(np.int32)
