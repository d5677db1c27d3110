"""Put values into their normal form, and compare them.

The normal form is the one that answers take: 1962-03 for 一九六二年三月, or 博士生导师 for 博导.
"""

import re
from itertools import pairwise

from lab.methods.profiles.fields import Field, normal_date, normal_role
from lab.methods.profiles.ours.patterns.fields import AT_SIGN, DOT, LABELLED_VALUE, NOT_PLACE
from lab.text.normalise import half_width, simplified, unspaced

MINGUO_YEAR_ZERO = 1911  # 民国1年, the Republic's first year, is 1912
# A topic counts as having at least so many bigrams, so that to share only 研究 is too little.
MIN_TOPIC_BIGRAMS = 3

_DIGITS = str.maketrans(
    "〇○零一二三四五六七八九元正", "00012345678911"
)  # 元月 and 正月 are month 1
_TWO_DIGIT_MONTHS = {"十": "10", "十一": "11", "十二": "12"}
_DEGREES = {"博士": r"博(士|$|研)|ph\.? ?d", "硕士": r"硕(士|$|研)", "学士": "学士"}
_GENDERS = {"m": "男", "male": "男", "f": "女", "female": "女"}
_PLACE_SUFFIX = re.compile("[省市县]")  # province, city, county


def folded(text: str) -> str:
    """The text in simplified characters, each in its original's place, so positions carry over."""
    converted = simplified(text)
    if len(converted) == len(text):
        return converted
    return "".join((simplified(character) or character)[0] for character in text)


def field_from_match(kind: str, match: re.Match[str] | None, original: str) -> Field | None:
    """Turn a match on the folded text into a field, whose evidence is quoted from `original`.

    The result is None if there is no match, or if what matched cannot be a value of that kind.
    """
    if match is None:
        return None
    if kind == "birth":
        return _birth_from_match(match, original)

    start, end = match.span("value")
    value = unspaced(match["value"])
    evidence = original[start:end]
    if kind in ("born", "native"):
        if NOT_PLACE.search(value):
            return None
        value = unspaced(evidence)  # a place keeps its traditional characters
    elif kind == "research":
        evidence = evidence.rstrip(" ，,、:：.")
        value = evidence
    elif kind == "email":
        value = normal_email(evidence)
    elif kind == "degree" and value.isascii():  # Ph.D
        value = "博士"
    elif kind == "supervisor_role":
        value = normal_role(value)
    elif kind == "title":
        value = re.sub("高工$", "高级工程师", value)
    return Field(value, evidence, start)


def _birth_from_match(match: re.Match[str], original: str) -> Field:
    year = int(match["year"].translate(_DIGITS))
    if year < 100:
        year += MINGUO_YEAR_ZERO
    month = match["month"] or ""
    month = _TWO_DIGIT_MONTHS.get(month, month).translate(_DIGITS)

    start = match.start("year")
    end = max(match.end("year"), match.end("month"))
    if original.startswith(("年", "月"), end):
        end += 1
    return Field(normal_date(str(year), month), original[start:end], start)


def normal_email(text: str) -> str:
    """The address in lower case, without the disguises, such as [at], that hide it from robots."""
    with_at_sign = re.sub(AT_SIGN, "@", text)
    return re.sub(DOT, ".", with_at_sign).lower()


def normal_value(field: str, text: str) -> str:
    """Put a value that someone typed into normal form. One that is not understood is only tidied.

    >>> normal_value("birth", "1962年3月"), normal_value("degree", "工学博士")
    ('1962-03', '博士')
    """
    original = half_width(text).strip()
    simple = folded(original)
    if field in ("birth", "title"):
        if field == "birth":
            match = LABELLED_VALUE[field].search(simple)
        else:
            match = LABELLED_VALUE[field].fullmatch(unspaced(simple))
        parsed = field_from_match(field, match, original)
        return parsed.value if parsed else unspaced(simple)
    if field == "supervisor_role":
        for role in ("博", "硕", "研究生导师"):  # the highest that is stated
            if role in simple:
                return normal_role(role)
        return original
    if field == "degree":
        for degree, pattern in _DEGREES.items():  # likewise
            if re.search(pattern, simple, re.IGNORECASE):
                return degree
        return simple
    if field == "email":
        return normal_email(original)
    if field == "gender":
        return _GENDERS.get(simple.lower(), simple.removesuffix("性"))
    if field == "birthplace":
        return unspaced(text).removesuffix("人")
    return unspaced(text)


def agree(field: str, first: str, second: str) -> bool:
    """Whether two values in normal form count as the same.

    江苏省扬州市 is 江苏扬州. Research topics need only share half of the shorter one's bigrams.
    """
    if first == second:
        return True
    if field == "birthplace":
        return _PLACE_SUFFIX.sub("", first) == _PLACE_SUFFIX.sub("", second)
    if field == "research":
        first_bigrams = set(pairwise(unspaced(first)))
        second_bigrams = set(pairwise(unspaced(second)))
        n_shared = len(first_bigrams & second_bigrams)
        n_shorter = min(len(first_bigrams), len(second_bigrams))
        return 2 * n_shared >= max(n_shorter, MIN_TOPIC_BIGRAMS)
    return False
