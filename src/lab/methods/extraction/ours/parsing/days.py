"""Find the dates in a text or an address, however they are spelt."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

YEAR = r"(?:199|20[0-4])\d"

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAME = rf"(?i:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?|\d\d?月"
_ORDINAL = "st|nd|rd|th"
_IN_TEXT = [
    # 112-03-07, in the calendar of Taiwan (民國)
    re.compile(r"(?<![\d.-])(?P<year>1[01]\d)[-/年](?P<month>\d\d?)[-/月](?P<day>\d\d?)(?![\d-])"),
    # 2023-03-07 and 2023年3月7日
    re.compile(rf"(?P<year>{YEAR}) ?(?:[-/.年] ?| )(?P<month>\d\d?) ?[-/.月] ?(?P<day>[0-3]\d|\d)"),
    # 23-03-07 09:30, which only the time of day shows to be a date
    re.compile(
        r"(?<![\d.-])(?P<year>[0-2]\d)[-/年](?P<month>\d\d?)[-/月](?P<day>\d\d?)日? ?(?=\d\d?:\d\d)"
    ),
    # 202303/07 and 072023-03, where spans for the parts have run together
    re.compile(rf"^(?P<year>{YEAR})(?P<month>[01]\d)[-/](?P<day>[0-3]\d)"),
    re.compile(rf"^(?P<day>[0-3]\d) ?(?P<year>{YEAR})[-/.](?P<month>[01]\d)(?![-/.\d])"),
    # March 7, 2023
    re.compile(
        rf"\b(?P<month>{_MONTH_NAME}) ?(?P<day>\d\d?)(?:{_ORDINAL}|日)?,? "
        rf"(?:[\d:]{{8}} )?(?P<year>{YEAR})"
    ),
    # 7 Mar 2023
    re.compile(rf"\b(?P<day>\d\d?)(?:{_ORDINAL})? (?P<month>{_MONTH_NAME}),? (?P<year>{YEAR})"),
]
_IN_ADDRESS = re.compile(rf"(?<!\d)(?P<year>{YEAR})[-/]?(?P<month>[01]\d)[-/]?(?P<day>[0-3]\d)")
_FIRST_YEAR_BY_DIGITS = {2: 2000, 3: 1911, 4: 0}
_TO_DIGITS = str.maketrans(
    "〇○零一二三四五六七八九０１２３４５６７８９－／．", "0001234567890123456789-/."
)
_TENS = re.compile(r"(\d?)十(\d?)")
_TWO_DIGITS = re.compile(r"\d\d")


class FoundDay(NamedTuple):
    day: str  # as YYYY-MM-DD
    before: str  # the text before it, with its numerals as digits
    after: str


def days_in(text: str) -> Iterator[FoundDay]:
    """Yield each whole date. One such as 03/04/2020 is not read, as it can mean two days.

    >>> list(days_in("发布于二〇一九年十二月二十日"))
    [FoundDay(day='2019-12-20', before='发布于', after='日')]
    """
    if not text.isascii():
        text = _TENS.sub(_tens_as_digits, text.translate(_TO_DIGITS))
    if _TWO_DIGITS.search(text):
        for pattern in _IN_TEXT:
            yield from _matching_days(pattern, text)


def days_in_address(address: str) -> Iterator[FoundDay]:
    """Yield each date in an address, such as those of /2023/03/07/ and t20230307_1.html."""
    return _matching_days(_IN_ADDRESS, address)


def _tens_as_digits(match: re.Match[str]) -> str:
    return (match[1] or "1") + (match[2] or "0")


def _matching_days(pattern: re.Pattern[str], text: str) -> Iterator[FoundDay]:
    for match in pattern.finditer(text):
        year = int(match["year"]) + _FIRST_YEAR_BY_DIGITS[len(match["year"])]
        name = match["month"].rstrip("月").lower()
        try:
            month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
            day = date(year, month, int(match["day"]))
        except ValueError:  # such as 30 February
            continue
        yield FoundDay(day.isoformat(), text[: match.start()], text[match.end() :])
