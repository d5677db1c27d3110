"""From a match to a normalised value."""

import re
from collections.abc import Iterable

from lab.methods.profiles import patterns
from lab.methods.profiles.fields import Field, normal_date, normal_role
from lab.text.normalise import simplified, unspaced

_DIGITS = str.maketrans("〇○零一二三四五六七八九元正", "00012345678911")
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
        return Field(
            normal_date(match["year"].translate(_DIGITS), month), written[start:end], start
        )
    start, end = match.span("value")
    value, evidence = unspaced(match["value"]), written[start:end]
    if kind in ("name", "born", "native"):
        if (patterns.NOT_NAME if kind == "name" else patterns.NOT_PLACE).search(value):
            return None
        value = unspaced(evidence)
    elif kind == "supervisor_role":
        value = normal_role(value)
    elif kind == "title":
        value = re.sub("高工$", "高级工程师", value)
    return Field(value, evidence, start)


def first(kind: str, matches: Iterable[re.Match[str] | None], written: str) -> Field | None:
    return next(filter(None, (read(kind, match, written) for match in matches)), None)
