"""Dictionaries of Chinese words in several sizes, cut from the one that comes with jieba."""

import re
from collections import defaultdict
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from lab.errors import require_choice
from lab.text.normalise import HAN

# How many words of each length Zhang, Li and Lu's dictionary had. The last is for 5 or more.
PAPER_SIZES = {2: 32_826, 3: 7_195, 4: 16_699, 5: 2_469}
# The parts of that dictionary which their Table 1 compares, each with its longest word's length.
_MAX_WORD_LENGTH = {"2": 2, "2-3": 3, "2-4": 4, "2-5": 5}
DICTIONARIES = ("characters", *_MAX_WORD_LENGTH, "paper", "jieba")

_UNIFIED_IDEOGRAPHS = range(0x4E00, 0xA000)  # Unicode's main block of Chinese characters
_COMMON_WORD_DIGITS = 3  # a word is common if its frequency in jieba's dictionary is 100 or more


@cache
def dictionary(name: str) -> dict[str, int]:
    """Return the words of one of the `DICTIONARIES`, with their frequencies.

    - "jieba" has all the Chinese words of jieba's dictionary.
    - "paper" has the commonest of those of each length, in the numbers of `PAPER_SIZES`.
    - "2", "2-3", "2-4" and "2-5" have the words of "paper" with that many characters.
    - "characters" has single characters, each with a frequency of 1.
    """
    require_choice("dictionary", name, DICTIONARIES)
    if name == "jieba":
        return _read_jieba_words()
    if name == "paper":
        return _commonest_of_each_length(dictionary("jieba"))
    if name == "characters":
        return {chr(code): 1 for code in _UNIFIED_IDEOGRAPHS}
    words = dictionary("paper")
    max_length = _MAX_WORD_LENGTH[name]
    return {word: frequency for word, frequency in words.items() if len(word) <= max_length}


def _commonest_of_each_length(frequencies: dict[str, int]) -> dict[str, int]:
    """Return as many words of each length as `PAPER_SIZES` allows, the commonest first."""
    places_left = dict(PAPER_SIZES)
    longest = max(PAPER_SIZES)
    chosen = {}
    for word, frequency in sorted(frequencies.items(), key=lambda entry: -entry[1]):
        length = min(len(word), longest)
        if places_left.get(length, 0) > 0:
            places_left[length] -= 1
            chosen[word] = frequency
    return chosen


def character_pair_rates() -> dict[str, float]:
    """Return how often each pair of adjacent characters occurs inside a common word.

    The rates are per word of ordinary text, going by the frequencies of jieba's common words.
    """
    words = _read_jieba_words(min_digits=_COMMON_WORD_DIGITS)
    total = sum(words.values())
    rates: defaultdict[str, float] = defaultdict(float)
    for word, frequency in words.items():
        for start in range(len(word) - 1):
            rates[word[start : start + 2]] += frequency / total
    return rates


def _read_jieba_words(min_digits: int = 1) -> dict[str, int]:
    """Return jieba's Chinese words whose frequencies have at least so many digits.

    The file is read directly, as importing jieba is slow.
    """
    path = Path(str(distribution("jieba").locate_file("jieba/dict.txt")))
    # A line has a word, its frequency and its part of speech, as in "绿茶 139 n".
    word_and_frequency = rf"^([{HAN}]+) (\d{{{min_digits},}})"
    entries = re.findall(word_and_frequency, path.read_text("utf-8"), flags=re.MULTILINE)
    return {word: int(frequency) for word, frequency in entries}
