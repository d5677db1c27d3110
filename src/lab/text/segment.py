"""Cutting Chinese text into words (分词), and tagging them with their parts of speech.

There are two engines. rjieba is fast, and jieba, of which it is a port, serves as its reference.
Each is imported only when it is first used, as its dictionary takes time to load.
"""

import re
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from lab.errors import require_choice
from lab.text.dictionary import dictionary
from lab.text.normalise import HAN
from lab.text.reuse import is_reusing, reusable

if TYPE_CHECKING:
    import jieba

ENGINES = ("rjieba", "jieba")

# jieba's tags that count as nouns, beside those that start with "n": a word in Latin letters, a
# verb used as a noun, an adjective used as a noun, and an abbreviation.
_OTHER_NOUN_TAGS = ("eng", "vn", "an", "j")

# The lookahead lets matches overlap, so that 绿茶叶 gives 绿茶 and 茶叶.
_CHINESE_PAIR = re.compile(f"(?=([{HAN}]{{2}}))")
_OTHER_SCRIPT_WORD = re.compile(rf"[^\W_{HAN}]+")  # letters and digits, as in "iphone15"
_SPACE_WITHIN_CHINESE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")  # as in "绿 茶"


@cache
def word_cutter(engine: str, dictionary_name: str | None = None) -> Callable[[str], list[str]]:
    """Return a function that cuts a text into tokens, punctuation and spaces among them.

    By default it uses the engine's own dictionary, and guesses at new words with a hidden Markov
    model (HMM). Given one of `lab.text.dictionary`'s dictionaries, it invents no words outside it.
    """
    require_choice("segmenter", engine, ENGINES)
    words = None if dictionary_name is None else dictionary(dictionary_name)
    if engine == "jieba":
        return partial(_jieba_tokenizer(words).lcut, HMM=words is None)

    import rjieba

    if words is None:
        return rjieba.cut
    tokenizer = rjieba.Jieba.empty()
    for word, frequency in words.items():
        tokenizer.add_word(word, frequency, None)
    return partial(tokenizer.cut, hmm=False)


@cache
def tagger(engine: str) -> Callable[[str], list[tuple[str, str]]]:
    """Return a function from a text to (word, part of speech) pairs that together spell it."""
    require_choice("segmenter", engine, ENGINES)
    if engine == "rjieba":
        import rjieba

        return rjieba.tag

    tokenizer = _jieba_tokenizer()  # first, as it imports jieba with its warnings silenced
    from jieba.posseg import POSTokenizer

    pos_tokenizer = POSTokenizer(tokenizer)
    return lambda text: [(pair.word, pair.flag) for pair in pos_tokenizer.cut(text)]


def _jieba_tokenizer(words: dict[str, int] | None = None) -> "jieba.Tokenizer":
    """Return a tokeniser for these words and their frequencies, or else for jieba's own."""
    with warnings.catch_warnings(action="ignore"):  # jieba's own source warns on Python 3.12+
        import jieba

    # Filled by hand: initialize() would trust a cache in the shared temp folder.
    tokenizer = jieba.Tokenizer()
    if words is None:
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    else:
        # jieba's table also holds each word's prefixes, with a frequency of 0 if they are no words.
        prefixes = {word[:end]: 0 for word in words for end in range(1, len(word))}
        tokenizer.FREQ = prefixes | words
        tokenizer.total = sum(words.values())
    tokenizer.initialized = True
    return tokenizer


@dataclass(frozen=True)
class Words:
    """An analyser for scikit-learn, which cuts a text into lower-case words without punctuation.

    Unlike scikit-learn's default it keeps one-character words, and it can be pickled.

    >>> Words()("我爱NBA！")
    ['我', '爱', 'nba']
    """

    engine: str = "rjieba"

    def __call__(self, text: str) -> list[str]:
        return _words(text, self.engine)


@reusable()
def _words(text: str, engine: str) -> list[str]:
    tokens = word_cutter(engine)(text.lower())
    words = [token for token in tokens if token[0].isalnum()]
    if is_reusing():
        return list(map(sys.intern, words))  # so that a word kept for many texts is stored once
    return words


def nouns(text: str) -> list[str]:
    """Return the nouns and names, and the words in Latin letters, which the tagger cannot judge."""
    tagged = tagger("rjieba")(text.lower())
    return [word for word, tag in tagged if tag[0] == "n" or tag in _OTHER_NOUN_TAGS]


def character_pairs(text: str) -> list[str]:
    """Return the pairs of adjacent Chinese characters, and then the words of other scripts.

    These terms need no dictionary, so they serve for new names too.

    >>> character_pairs("NBA总决赛")
    ['总决', '决赛', 'nba']
    """
    text = _SPACE_WITHIN_CHINESE.sub("", text.lower())
    return _CHINESE_PAIR.findall(text) + _OTHER_SCRIPT_WORD.findall(text)


def tag_by_dictionary(text: str) -> list[tuple[str, str]]:
    """Return (word, part of speech) pairs by the dictionary alone, guessing at no new words."""
    import rjieba  # loading the dictionary takes a tenth of a second

    return rjieba.tag(text, hmm=False)
