"""Taggers of personal names, which stand in for the paper's ICTCLAS.

ICTCLAS knows a Chinese name by its parts: a surname, and one or two characters more. jieba has no
such step, so it takes 友情链接 for a name, and cuts up a name that it has not met. The tagger
"surnames" adds that step to jieba. We designed it on the development halves of the expert pages.
THULAC is an independent tagger, which is slower and far larger.
"""

import re
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from io import StringIO

from lab.errors import LabError, require_choice
from lab.methods.profiles.fields import RANKS, ROLES
from lab.text.dictionary import dictionary
from lab.text.normalise import HAN
from lab.text.segment import tagger
from lab.text.surnames import SURNAME

TAGGERS = ("surnames", "thulac", "rjieba", "jieba")
MAX_GIVEN_NAME = 2  # characters
# A word that jieba's dictionary counts more often is an ordinary one, as 高级 and 金融 are.
MAX_NAME_FREQUENCY = 20

Names = dict[int, str]  # by their positions in the text
Tagged = list[tuple[str, str]]  # words, each with its part of speech

# The words that may touch a name: labels, ranks and forms of address.
_BESIDE_A_NAME = re.compile(f"姓名|简介|性别|职称|{RANKS}|{ROLES}|院士|博士|先生|女士")
_CHINESE_RUN = re.compile(rf"(?<![\d{HAN}])[{HAN}]+")  # after a digit comes a unit, such as 年


def tag_names(text: str, segmenter: str = "surnames") -> Names:
    """Find the personal names in a text, in order, with one of the `TAGGERS`.

    >>> tag_names("岑屿，男。友情链接：卫采薇教授")
    {0: '岑屿', 10: '卫采薇'}
    """
    require_choice("segmenter", segmenter, TAGGERS)
    if segmenter == "thulac":
        return _words_tagged("np", _thulac()(text), text)
    if segmenter != "surnames":
        return _words_tagged("nr", tagger(segmenter)(text), text)

    by_jieba = _words_tagged("nr", tagger("rjieba")(text), text)
    names = {start: word for start, word in by_jieba.items() if _is_plausible(word)}
    names |= _standing_alone(text)
    return dict(sorted(names.items()))


def _words_tagged(tag_prefix: str, tagged: Tagged, text: str) -> Names:
    """The words of two characters or more whose tag begins so."""
    names = {}
    position = 0
    for word, tag in tagged:
        start = text.find(word, position)
        if start < 0 or not word.strip():  # THULAC does not give white space back as it was
            continue
        position = start + len(word)
        if tag.startswith(tag_prefix) and len(word) > 1:
            names[start] = word
    return names


def _has_shape_of_name(word: str) -> bool:
    surname = SURNAME.match(word)
    return surname is not None and 0 < len(word) - surname.end() <= MAX_GIVEN_NAME


def _is_plausible(word: str) -> bool:
    """Whether to believe jieba. With a rare surname, a word of its dictionary is seldom a name."""
    surname = SURNAME.match(word)
    if surname is None or not _has_shape_of_name(word):
        return False
    return surname.lastgroup != "rare" or word not in dictionary("jieba")


def _standing_alone(text: str) -> Names:
    """The name-shaped words that stand between punctuation, labels or ranks."""
    spaced = _BESIDE_A_NAME.sub(lambda match: " " * len(match[0]), text)
    frequency = dictionary("jieba")
    return {
        run.start(): run[0]
        for run in _CHINESE_RUN.finditer(spaced)
        if _has_shape_of_name(run[0]) and frequency.get(run[0], 0) <= MAX_NAME_FREQUENCY
    }


@cache
def _thulac() -> Callable[[str], Tagged]:
    try:
        import thulac
    except ImportError:
        message = 'THULAC is not installed: run pip install ".[thulac]" in the checkout.'
        raise LabError(message) from None
    with redirect_stdout(StringIO()):  # it announces that its model has loaded
        return thulac.thulac().cut
