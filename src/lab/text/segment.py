"""Word segmentation (分词) and tagging: rjieba for speed, jieba as its reference."""

import re
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from lab.errors import require_choice
from lab.text.dictionary import dictionary
from lab.text.normalise import HAN
from lab.text.reuse import is_reusing, reusable

ENGINES = ("rjieba", "jieba")


def _jieba_tokenizer(words: dict[str, int]) -> Any:
    with warnings.catch_warnings(action="ignore"):  # jieba's own source warns on Python 3.12+
        import jieba
    tokenizer = jieba.Tokenizer()
    # Filled by hand: initialize() would trust a cache in the shared temp folder.
    if words:
        tokenizer.FREQ = {word[:end]: 0 for word in words for end in range(1, len(word))} | words
        tokenizer.total = sum(words.values())
    else:
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


@cache
def cutter(engine: str, dictionary_name: str | None = None) -> Callable[[str], list[str]]:
    """A function from text to tokens. Given a dictionary, it invents no words outside it."""
    require_choice("segmenter", engine, ENGINES)
    words = {} if dictionary_name is None else dictionary(dictionary_name)
    if engine == "jieba":
        return partial(_jieba_tokenizer(words).lcut, HMM=not words)
    import rjieba

    if not words:
        return rjieba.cut
    tokenizer = rjieba.Jieba.empty()
    for word, frequency in words.items():
        tokenizer.add_word(word, frequency, None)
    return partial(tokenizer.cut, hmm=False)


@cache
def tagger(engine: str) -> Callable[[str], list[tuple[str, str]]]:
    """A function from text to (word, part of speech) pairs that together spell the text."""
    require_choice("segmenter", engine, ENGINES)
    if engine == "rjieba":
        import rjieba

        return rjieba.tag
    tokenizer = _jieba_tokenizer({})
    from jieba.posseg import POSTokenizer

    reference = POSTokenizer(tokenizer)
    return lambda text: [(pair.word, pair.flag) for pair in reference.cut(text)]


@dataclass(frozen=True)
class Words:
    """An analyser for scikit-learn: lower-case words without punctuation.

    Unlike scikit-learn's default it keeps one-character words, and it can be pickled.
    """

    engine: str = "rjieba"

    def __call__(self, text: str) -> list[str]:
        return _words(text, self.engine)


@reusable()
def _words(text: str, engine: str) -> list[str]:
    words = [word for word in cutter(engine)(text.lower()) if word[0].isalnum()]
    return list(map(sys.intern, words)) if is_reusing() else words  # a kept word is stored once


def nouns(text: str) -> list[str]:
    """Nouns, names, and words in Latin letters, which a tagger of Chinese cannot judge."""
    tagged = tagger("rjieba")(text.lower())
    return [word for word, tag in tagged if tag[0] == "n" or tag in ("eng", "vn", "an", "j")]


_PAIRS = re.compile(f"(?=([{HAN}]{{2}}))")
_OTHER_WORDS = re.compile(rf"[^\W_{HAN}]+")
_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")


def character_pairs(text: str) -> list[str]:
    """Adjacent Chinese characters, and whole words of other scripts. New names need no lexicon."""
    text = _SPACE_IN_CHINESE.sub("", text.lower())
    return _PAIRS.findall(text) + _OTHER_WORDS.findall(text)


def known_words(text: str) -> list[tuple[str, str]]:
    """Each word with its tag, by the dictionary alone."""
    import rjieba  # loading the dictionary takes a tenth of a second

    return rjieba.tag(text, False)
