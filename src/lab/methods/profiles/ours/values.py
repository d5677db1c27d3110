"""From a match to a normalised value."""

import re
from itertools import pairwise

from lab.methods.profiles.fields import Field, normal_date, normal_role
from lab.methods.profiles.ours import patterns
from lab.text.normalise import half_width, simplified, unspaced

_DIGITS = str.maketrans("〇○零一二三四五六七八九元正", "00012345678911")
_GENDERS = {"m": "男", "male": "男", "f": "女", "female": "女"}
_LATE_MONTHS = {"十": "10", "十一": "11", "十二": "12"}


def folded(text: str) -> str:
    """Simplified characters, each in its original's place, so that positions carry over."""
    plain = simplified(text)
    return plain if len(plain) == len(text) else "".join((simplified(c) or c)[0] for c in text)


def read(kind: str, match: re.Match[str] | None, written: str) -> Field | None:
    """The field in a match on the folded text, unless it cannot be of that kind."""
    if match is None:
        return None
    if kind == "birth":
        month = _LATE_MONTHS.get(match["month"], match["month"] or "").translate(_DIGITS)
        start, end = match.start("year"), max(match.end("year"), match.end("month"))
        end += written.startswith(("年", "月"), end)
        year = int(match["year"].translate(_DIGITS))
        year += 1911 * (year < 100)  # 民国
        return Field(normal_date(str(year), month), written[start:end], start)
    start, end = match.span("value")
    value, evidence = unspaced(match["value"]), written[start:end]
    if kind in ("born", "native"):
        if patterns.NOT_PLACE.search(value):
            return None
        value = unspaced(evidence)
    elif kind == "research":
        value = evidence = evidence.rstrip(" ，,、:：.")
    elif kind == "email":
        value = normal_email(evidence)
    elif kind == "degree":
        value = "博士" if value.isascii() else value
    elif kind == "supervisor_role":
        value = normal_role(value)
    elif kind == "title":
        value = re.sub("高工$", "高级工程师", value)
    return Field(value, evidence, start)


def normal_email(text: str) -> str:
    """Without the disguises, such as [at], that keep an address from harvesters."""
    return re.sub(patterns.DOT, ".", re.sub(patterns.AT, "@", text)).lower()


def normal_value(field: str, text: str) -> str:
    """A value as someone typed it, in the form that answers take. Any other stays as it is."""
    written = half_width(text).strip()
    plain = folded(written)
    if field == "birth":
        found = read(field, patterns.VALUES[field].search(plain), written)
    elif field == "title":
        found = read(field, patterns.VALUES[field].fullmatch(unspaced(plain)), written)
    elif field == "supervisor_role":  # the highest that is stated
        mark = next((mark for mark in ("博", "硕", "研究生导师") if mark in plain), "")
        return normal_role(mark) if mark else written
    elif field == "degree":
        return next((f"{mark}士" for mark in "博硕" if mark in plain), plain[-2:])
    elif field == "email":
        return normal_email(written)
    elif field == "gender":
        return _GENDERS.get(plain.lower(), plain.removesuffix("性"))
    else:
        return unspaced(text).removesuffix("人" if field == "birthplace" else "")
    return found.value if found else unspaced(plain)


def agree(field: str, one: str, other: str) -> bool:
    """Of two normal values. 江苏省扬州市 is 江苏扬州, and topics need only overlap."""
    if field == "birthplace":
        return re.sub("[省市县]", "", one) == re.sub("[省市县]", "", other)
    if field == "research" and one != other:
        pairs = [set(pairwise(unspaced(text))) for text in (one, other)]
        return 2 * len(pairs[0] & pairs[1]) >= max(min(map(len, pairs)), 3)
    return one == other
