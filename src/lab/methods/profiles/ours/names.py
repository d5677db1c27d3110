"""Check the names in a user's table. A column headed "name" may hold anything."""

from unicodedata import normalize

from lab.methods.profiles.ours.patterns.names import (
    AROUND_NAME,
    CHINESE_NAME,
    LATIN_ALIAS,
    NON_CHINESE_NAME,
    NOT_NAME,
    PADDING,
    TRANSLITERATED_NAME,
)
from lab.methods.profiles.ours.values import folded
from lab.text.normalise import squeeze
from lab.text.segment import tag_by_dictionary
from lab.text.surnames import SURNAME

MAX_CELL = 100  # characters of a cell that are read
# How jieba's part-of-speech tags begin.
PERSON_TAG = "nr"
PLACE_TAG = "ns"


def name_in(cell: str) -> str:
    """The name in a cell, without padding, rank or remark; "" if it cannot be a person's name.

    >>> name_in("岑 屿 副教授（外聘）"), name_in("外国语学院")
    ('岑屿', '')
    """
    text = PADDING.sub("", squeeze(normalize("NFC", cell[:MAX_CELL])))
    folded_text = folded(text)
    folded_name = AROUND_NAME.sub("", folded_text).strip()
    folded_name = LATIN_ALIAS.sub("", folded_name)
    start = folded_text.find(folded_name)
    name = text[start:][: len(folded_name)]  # in the cell's own characters

    if not CHINESE_NAME.fullmatch(folded_name):
        return name if NON_CHINESE_NAME.fullmatch(folded_name) else ""
    has_dot = not folded_name.isalpha()  # as 阿依娜·砚木 has
    if has_dot or is_surely_a_name(name) or TRANSLITERATED_NAME.fullmatch(folded_name):
        return name
    if _is_ordinary_phrase(folded_name) or NOT_NAME.search(folded_name):
        return ""
    return name


def _is_ordinary_phrase(text: str) -> bool:
    """Whether the dictionary takes the text for ordinary words, as it does 线性代数."""
    words = [(word, tag) for word, tag in tag_by_dictionary(text) if len(word) > 1]
    if len(text) > 3:  # longer than most names
        return bool(words) and not any(tag.startswith(PERSON_TAG) for _, tag in words)
    # A name may also be a short word that begins with a surname, as 黎明 (dawn) is, or a place.
    if len(text) == 2 and SURNAME.match(text):
        return False
    return any(word == text and not tag.startswith((PERSON_TAG, PLACE_TAG)) for word, tag in words)


def is_surely_a_name(name: str) -> bool:
    """Whether it is a surname and one or two more characters, and is no known word or place."""
    name = folded(name)
    surname = SURNAME.match(name)
    if not surname:
        return False
    given_name = name[surname.end() :]
    if len(given_name) not in (1, 2) or NOT_NAME.search(name):
        return False
    first_word, tag = tag_by_dictionary(name)[0]
    return first_word != name or tag.startswith(PERSON_TAG)
