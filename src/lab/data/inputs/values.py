"""Times and counts as people type them. What could mean two things is refused."""

import re
import unicodedata
import warnings
from datetime import datetime, timedelta, timezone

from dateutil import parser

from lab.text.normalise import simplified

BEIJING = timezone(timedelta(hours=8))
_NOTHING = {"", "-", "--", "—", "/", "na", "n/a", "nan", "null", "none", "#n/a", "无", "暂无"}
_UNITS = {"": 1, "k": 10**3, "千": 10**3, "w": 10**4, "万": 10**4, "m": 10**6, "亿": 10**8}
_COUNT = re.compile(
    r"(\d{1,3}(?:[, ']\d{3})+|\d+)(\.\d+)?(e\+?\d{1,2})? ?([k千w万m亿]?)\+?[次条个人]?"
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d) ?[日号]?(.*)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}\b")
_HALF_DAYS = {"凌晨": "am", "早上": "am", "上午": "am", "下午": "pm", "傍晚": "pm", "晚上": "pm"}


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip()
    return text if text.isascii() else simplified(text)


def parse_count(text: str) -> float:
    """NaN if the cell says nothing."""
    text = _plain(text).lower()
    if text in _NOTHING:
        return float("nan")
    if not (match := _COUNT.fullmatch(text)):
        raise ValueError("is not a count; write it as 1200 or 1.2万")
    whole, fraction, exponent, unit = match.groups("")
    if not (unit or exponent) and fraction and (len(fraction) == 4 or float(fraction)):
        raise ValueError("is not a whole number; if the point marks thousands, take it out")
    return round(float(re.sub(r"\D", "", whole) + fraction + exponent) * _UNITS[unit])


def day_comes_first(texts: list[str]) -> bool | None:
    """What a column's dates such as 25/08/2022 show about its 02/08/2022; None if nothing."""
    dates = filter(None, (_YEAR_LAST.match(_plain(text)) for text in texts))
    shown = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[2])) > 12}
    return shown.pop() if len(shown) == 1 else None


def parse_time(text: str, day_first: bool | None = None) -> datetime:
    """A time without a zone. One that names its zone becomes Beijing time."""
    text = re.sub(r"\(?(星期|周)[一二三四五六日天]\)?|^发[表布]于", " ", _plain(text)).strip()
    # dateutil reads GMT+8 as POSIX does, as eight hours behind.
    text = re.sub(r"(GMT|UTC)(?=[+-])|\([^()]*\)$", "", text).strip()
    if re.search(r"\d:\d\d ?[-~至] ?\d\d?:\d\d", text) and not re.search(r"\dT\d|:\d\d:\d\d", text):
        raise ValueError("is a range of times; give only its start")
    if not text:
        raise ValueError("is empty; fill it in or, if the row is a total or a note, delete the row")
    if re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", text):  # Unix seconds or milliseconds
        return datetime.fromtimestamp(int(text[:10]), BEIJING).replace(tzinfo=None)
    if re.fullmatch(r"[3-5]\d{4}(\.\d+)?", text):  # a spreadsheet's day number
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86400))
    if match := _YEAR_FIRST.fullmatch(text):
        text, day_first = "{}-{:0>2}-{:0>2} {}".format(*match.groups()[:3], _clock(match[4])), False
    elif (match := _YEAR_LAST.match(text)) and day_first is None and int(match[1]) != int(match[2]):
        raise ValueError(
            "could have its day or its month first; write the year first, as 2022-08-02"
        )
    try:
        found = _complete(text, bool(day_first and _YEAR_LAST.match(text)))
    except (ValueError, OverflowError, Warning):
        raise ValueError("is not a full date; write it as 2022-08-02 10:49") from None
    return found.astimezone(BEIJING).replace(tzinfo=None) if found.tzinfo else found


def _clock(text: str) -> str:
    half = next((mark for word, mark in _HALF_DAYS.items() if word in text), "")
    half = "pm" if re.search("中午 ?0?[12](?!\\d)", text) else half
    if re.search("晚上 ?12", text):
        raise ValueError("could be either midnight of that day; write it with a 24-hour clock")
    text = re.sub("|".join(_HALF_DAYS) + "|中午|^T", "", text).replace("点半", "点30")
    return (
        re.sub(r"(\d+)[时点](?:(\d+)分?)?(?:(\d+)秒)?", lambda m: ":".join(m.groups("00")), text)
        + half
    )


def _complete(text: str, day_first: bool) -> datetime:
    """dateutil fills gaps from a default, so two defaults show whether there were any."""
    if not re.search(r"\d{4}", text):
        raise ValueError(text)
    with warnings.catch_warnings(action="error"):  # a time zone that it does not know
        one, other = (
            parser.parse(text, default=datetime(year, year % 9, year % 9), dayfirst=day_first)
            for year in (2000, 2001)
        )
    if one != other:
        raise ValueError(text)
    return one
