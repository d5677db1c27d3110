"""Dictionaries of chosen sizes, all cut from jieba's."""

import re
from collections import defaultdict
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from lab.errors import require_choice
from lab.text.normalise import HAN

# Zhang et al.'s dictionary: how many words of 2, 3, 4 and 5 or more characters.
PAPER_SIZES = {2: 32_826, 3: 7_195, 4: 16_699, 5: 2_469}
_LONGEST = {"2": 2, "2-3": 3, "2-4": 4, "2-5": 5}
DICTIONARIES = ("characters", *_LONGEST, "paper", "jieba")


def _jieba_words(digits: int = 1) -> dict[str, int]:
    """Its Chinese words whose counts have that many digits or more. Importing jieba is slow."""
    source = Path(str(distribution("jieba").locate_file("jieba/dict.txt"))).read_text("utf-8")
    entries = re.findall(rf"^([{HAN}]+) (\d{{{digits},}})", source, flags=re.MULTILINE)
    return {word: int(frequency) for word, frequency in entries}


def common_pairs() -> dict[str, float]:
    """How often, for each word of ordinary text, two characters stand together in a common word."""
    words, rates = _jieba_words(digits=3), defaultdict[str, float](float)
    total = sum(words.values())
    for word, frequency in words.items():
        for start in range(len(word) - 1):
            rates[word[start : start + 2]] += frequency / total
    return rates


@cache
def dictionary(name: str) -> dict[str, int]:
    """Words and their frequencies.

    "paper" has jieba's commonest words of each length, in the paper's numbers; "2" to "2-5" are
    its words of those lengths; "characters" has single characters; "jieba" has everything.
    """
    require_choice("dictionary", name, DICTIONARIES)
    if name == "jieba":
        return _jieba_words()
    if name == "characters":
        return {chr(code): 1 for code in range(0x4E00, 0xA000)}
    if name != "paper":
        return {word: n for word, n in dictionary("paper").items() if len(word) <= _LONGEST[name]}
    room, words = dict(PAPER_SIZES), {}
    for word, frequency in sorted(dictionary("jieba").items(), key=lambda entry: -entry[1]):
        length = min(len(word), 5)
        if room.get(length):
            room[length] -= 1
            words[word] = frequency
    return words
