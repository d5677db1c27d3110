"""jieba's dictionary segmentation, compiled, going straight to word numbers.

Making a Python string for each word is most of what a segmenter costs. This makes none, and is
tested to agree with jieba.
"""

from functools import cache

import numpy as np

from lab.text.codes import codes_of
from lab.text.compiled import compiled
from lab.text.dictionary import dictionary

# A trie in one hash table: a slot holds (parent's slot, character), and the word that ends there.
Trie = tuple[np.ndarray, np.ndarray, np.ndarray]  # slots' keys, slots' words, words' log chances
ROOT = np.int64(1 << 30)


@compiled
def _slot(keys: np.ndarray, key: np.int64) -> np.int64:
    """Where the key is, or else the empty slot where it would go."""
    slot = (key * 0x2545F4914F6CDD1D >> 32) & (len(keys) - 1)
    while keys[slot] != 0 and keys[slot] != key:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@compiled
def _build(codes: np.ndarray, lengths: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    keys, words, at = np.zeros(size, np.int64), np.full(size, -1, np.int32), 0
    for word, length in enumerate(lengths):
        slot = ROOT
        for code in codes[at : at + length]:
            key = slot << 21 | code
            slot = _slot(keys, key)
            keys[slot] = key
        words[slot], at = word, at + length
    return keys, words


@cache
def trie(dictionary_name: str) -> Trie:
    entries = dictionary(dictionary_name)
    codes, frequencies = codes_of("".join(entries)), np.fromiter(entries.values(), float)
    size = 2 << len(codes).bit_length()
    keys, words = _build(codes, np.fromiter(map(len, entries), np.int64), size)
    return keys, words, np.log(np.append(frequencies, 1)) - np.log(frequencies.sum())


@compiled
def best_words(
    codes: np.ndarray, keys: np.ndarray, words: np.ndarray, chances: np.ndarray
) -> np.ndarray:
    """The dictionary words on the likeliest path through the text. A tie takes the longer word."""
    count = len(codes)
    score, step, chosen = (
        np.zeros(count + 1),
        np.ones(count, np.int32),
        np.full(count, -1, np.int32),
    )
    for start in range(count - 1, -1, -1):
        if not 0x3400 <= codes[start] <= 0x9FFF:
            continue  # no word crosses this, so the score starts again from 0
        score[start], slot = chances[-1] + score[start + 1], ROOT
        for end in range(start, count):
            slot = _slot(keys, slot << 21 | codes[end])
            if keys[slot] == 0:
                break
            word = words[slot]
            if word >= 0:
                total = chances[word] + score[end + 1]
                if chosen[start] < 0 or total >= score[start]:
                    score[start], step[start], chosen[start] = total, end + 1 - start, word
    at = found = 0
    while at < count:
        if chosen[at] >= 0:
            chosen[found], found = chosen[at], found + 1
        at += step[at]
    return chosen[:found]
