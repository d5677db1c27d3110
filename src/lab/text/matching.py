"""A compiled copy of jieba's dictionary segmentation, which gives words' numbers and no strings.

Making a Python string for each word is most of what a segmenter costs. This makes none, and is
tested to agree with jieba. A word's number is its position in the dictionary.

Like jieba, it cuts a text into the words whose probabilities have the largest product. It finds
the words that start at each character in a trie, which is laid out as a hash table. A node is a
slot of that table, and its key is made of its parent's slot and the character that leads to it.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from lab.text.codes import CODE_BITS, FIRST_HAN, LAST_HAN, code_points
from lab.text.compiled import compiled
from lab.text.dictionary import dictionary

NO_WORD = -1  # in place of a word's number

_ROOT = np.int64(1 << 30)  # stands for the root's slot, and lies beyond every real one
_EMPTY = 0  # the key of a slot that is not in use
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D  # a large odd number, which mixes a key into the high bits


class Trie(NamedTuple):
    """A dictionary in the form that `likeliest_words` takes."""

    keys: np.ndarray  # (n_slots,), where n_slots is a power of two
    words: np.ndarray  # (n_slots,): the number of the word that ends at the node, or NO_WORD
    log_probabilities: np.ndarray  # (n_words + 1,). The last is for a character that is no word


@cache
def build_trie(dictionary_name: str) -> Trie:
    """Return the trie of one of `lab.text.dictionary`'s dictionaries."""
    entries = dictionary(dictionary_name)
    codes = code_points("".join(entries))
    lengths = np.fromiter(map(len, entries), np.int64)
    # There is at most one node for each character, so the table is under half full.
    n_slots = 2 << len(codes).bit_length()
    keys, words = _fill_table(codes, lengths, n_slots)

    frequencies = np.fromiter(entries.values(), float)
    with_unknown = np.append(frequencies, 1)  # as in jieba, an unknown character has frequency 1
    return Trie(keys, words, np.log(with_unknown) - np.log(frequencies.sum()))


@compiled
def _find_slot(keys: np.ndarray, key: np.int64) -> np.int64:
    """Return the slot that holds the key, or else the empty one where it would go."""
    mask = len(keys) - 1  # `& mask` is the remainder on division by the table's size
    slot = ((key * _HASH_MULTIPLIER) >> 32) & mask
    while keys[slot] != _EMPTY and keys[slot] != key:
        slot = (slot + 1) & mask
    return slot


@compiled
def _fill_table(
    codes: np.ndarray, lengths: np.ndarray, n_slots: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return a trie's `keys` and `words`. `codes` spells all the words, which have `lengths`."""
    keys = np.full(n_slots, _EMPTY, np.int64)
    words = np.full(n_slots, NO_WORD, np.int32)
    start = 0
    for word, length in enumerate(lengths):
        slot = _ROOT
        for code in codes[start : start + length]:
            key = (slot << CODE_BITS) | code
            slot = _find_slot(keys, key)
            keys[slot] = key
        words[slot] = word
        start += length
    return keys, words


@compiled
def likeliest_words(
    codes: np.ndarray, keys: np.ndarray, words: np.ndarray, log_probabilities: np.ndarray
) -> np.ndarray:
    """Return the numbers of the dictionary words in a text's likeliest segmentation, in order.

    `codes` is the text, and the other arguments are a `Trie`. A tie goes to the longer word.
    """
    # Working backwards, find the best segmentation of the text from each position on: its log
    # probability, its first word, and the length of that word.
    n_characters = len(codes)
    best_score = np.zeros(n_characters + 1)
    first_word = np.full(n_characters, NO_WORD, np.int32)
    first_length = np.ones(n_characters, np.int32)
    for start in range(n_characters - 1, -1, -1):
        if not FIRST_HAN <= codes[start] <= LAST_HAN:
            continue  # no word crosses this character, so the score starts again from 0

        # The fallback is the character alone. Even a rare word that starts here replaces it.
        best_score[start] = log_probabilities[-1] + best_score[start + 1]
        slot = _ROOT
        for last in range(start, n_characters):
            slot = _find_slot(keys, (slot << CODE_BITS) | codes[last])
            if keys[slot] == _EMPTY:
                break  # no word begins with these characters
            word = words[slot]
            if word == NO_WORD:
                continue
            score = log_probabilities[word] + best_score[last + 1]
            if first_word[start] == NO_WORD or score >= best_score[start]:
                best_score[start] = score
                first_word[start] = word
                first_length[start] = last + 1 - start

    # Follow the best segmentation from the start. Its words overwrite entries already passed.
    path = first_word
    n_words = 0
    position = 0
    while position < n_characters:
        if first_word[position] != NO_WORD:
            path[n_words] = first_word[position]
            n_words += 1
        position += first_length[position]
    return path[:n_words]
