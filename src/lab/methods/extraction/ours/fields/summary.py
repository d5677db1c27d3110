"""Keywords and abstract. Many sites repeat one set on every page, so the page's own are checked."""

import re
from collections.abc import Iterator

from lab.text.normalise import HAN, squeeze

_MAX_KEYWORDS = 10
_MAX_DECLARED_LENGTH = 1000  # characters of the keywords that are read
_KEYWORD_SEPARATOR = re.compile("[,，、;；|]")
_CHINESE_OR_WORD = re.compile(rf"([{HAN}]+)|([^\W\d{HAN}]{{4,}})")
_STOP_WORDS = frozenset(
    "about after been from have into more that their this what when will with your".split()  # noqa: SIM905
)
_NOUN_TAGS = ("n", "vn", "an", "j", "l", "s", "z", "x")  # the dictionary files some nouns oddly

_MAX_ABSTRACT_LENGTH = 200
_MAX_COMPARED_LENGTH = 300
_MIN_PIECES = 11
_SENTENCE_END = re.compile(r"[。！？][”’」]?|[.!?](?= )")


def keywords(declared: str, title: str, text: str) -> list[str]:
    """Return the declared keywords that the page uses, else the title's nouns that it repeats."""
    text = text.lower()
    content = f"{title.lower()}\n{text}"
    used = [
        word
        for word in _split(declared[:_MAX_DECLARED_LENGTH])
        if len(word) > 1 and word != title and word.lower() in content
    ]
    return list(dict.fromkeys(used or _repeated_words(title, text)))[:_MAX_KEYWORDS]


def _split(declared: str) -> list[str]:
    words = _KEYWORD_SEPARATOR.split(declared)
    if len(words) == 1 and not declared.isascii():
        return declared.split()
    return [word.strip() for word in words]


def _repeated_words(title: str, text: str) -> list[str]:
    """Return the title's words that the text has twice, those that fill most of it first."""
    counts = {word: text.count(word.lower()) for word in _title_words(title, text)}
    repeated = [word for word, count in counts.items() if len(word) > 1 and count > 1]
    return sorted(repeated, key=lambda word: -len(word) * counts[word])


def _title_words(title: str, text: str) -> Iterator[str]:
    for chinese, word in _CHINESE_OR_WORD.findall(title):
        if chinese and text:
            yield from _nouns(chinese, text)
        elif word.lower() not in _STOP_WORDS:
            yield word


def _nouns(chinese: str, text: str) -> Iterator[str]:
    """A compound that the text does not repeat gives way to its head: 冬候鸟 to 候鸟."""
    from lab.text.segment import tagger  # only here, as its dictionary is slow to load

    tag = tagger("rjieba")
    for word, kind in tag(chinese):
        if kind.startswith(_NOUN_TAGS):
            head = word[-2:]
            gives_way = text.count(word) < 2 and tag(head) == [(head, "n")]
            yield head if gives_way else word


def abstract(description: str, text: str) -> str:
    """Return the declared description if it is about this body, else the body's first sentences."""
    description = squeeze(description)
    if not text or _is_about(description, text):
        return description
    opening = text[: _MAX_ABSTRACT_LENGTH + 1].replace("\n", " ")
    if len(opening) <= _MAX_ABSTRACT_LENGTH:
        return opening
    ends = [stop.end() for stop in _SENTENCE_END.finditer(opening[:_MAX_ABSTRACT_LENGTH])]
    return opening[: ends[-1]] if ends else opening[: _MAX_ABSTRACT_LENGTH - 1] + "…"


def _is_about(description: str, text: str) -> bool:
    """Whether the text has half of the description's runs of two characters, or of five letters."""
    length = 5 if description.isascii() else 2
    compared = description[:_MAX_COMPARED_LENGTH]
    pieces = [compared[start : start + length] for start in range(len(compared) - length + 1)]
    return len(pieces) >= _MIN_PIECES and 2 * sum(piece in text for piece in pieces) >= len(pieces)
