"""Names as a table's column gives them. A column headed "name" may hold anything."""

import re
from unicodedata import normalize

from lab.methods.profiles.ours import patterns
from lab.methods.profiles.ours.values import folded
from lab.text.normalise import HAN, squeeze
from lab.text.segment import known_words


def name_in(cell: str) -> str:
    """Without padding, rank or remark; "" if it cannot be a person's name."""
    text = re.sub(f"(?<=[{HAN}·]) (?=[{HAN}·])", "", squeeze(normalize("NFC", cell[:100])))
    plain = patterns.AROUND_NAME.sub("", folded(text)).strip()
    plain = re.sub(f"(?<=[{HAN}]{{2}}) ?[A-Za-z][A-Za-z ,.-]*$", "", plain)  # given in English too
    name = text[folded(text).find(plain) :][: len(plain)]
    if not patterns.CHINESE_NAME.fullmatch(plain):
        return name if patterns.OTHER_NAME.fullmatch(plain) else ""
    if not plain.isalpha() or is_surely_a_name(name) or patterns.SPELT_OUT.fullmatch(plain):
        return name
    words = [(word, tag) for word, tag in known_words(plain) if len(word) > 1]
    if len(plain) > 3:
        phrase = bool(words) and all(tag[:2] != "nr" for _, tag in words)
    else:  # a name may be a place, or a short word that begins with a surname, as 黎明 is
        phrase = any(word == plain and tag[:2] not in ("nr", "ns") for word, tag in words)
        phrase &= not (len(plain) == 2 and patterns.SURNAME.match(plain))
    return "" if phrase or patterns.NOT_NAME.search(plain) else name


def is_surely_a_name(name: str) -> bool:
    """It has a surname and a name's length, and is no word or place."""
    plain = folded(name)
    surname = patterns.SURNAME.match(plain)
    if not surname or not 0 < len(plain) - surname.end() < 3 or patterns.NOT_NAME.search(plain):
        return False
    word, tag = known_words(plain)[0]
    return word != plain or tag[:2] == "nr"
