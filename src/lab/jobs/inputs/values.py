"""Parsing counts and times as people type them. What could mean two things is refused.

A refusal is a `ValueError` whose message goes on from the value: "... is not a count".
"""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone

from dateutil import parser

from lab.text.normalise import simplified, unspaced

BEIJING = timezone(timedelta(hours=8))
# Any sign that a cell holds a time: 5月, 8:05, 6.5.2024, 昨天, a long number or a year.
LIKE_A_TIME = re.compile(r"\d ?[-/:：－年月点]|\d\.\d+\.|前|刚|[今昨]|\d{5}|\b(19|20)\d\d\b")
# The start of a cell that has no day: 8:05, 晚上8点, or nothing at all.
CLOCK_ALONE = re.compile(r"\D{0,2} ?\d\d?[:：点时]|$")

_MISSING_VALUES = {
    *("", "-", "--", "—", "/"),
    *("na", "n/a", "nan", "null", "none", "#n/a"),
    *("无", "暂无", "未知", "不详"),
}

_TOTAL = re.compile(
    r"\W*([本当全].)?([合总小共累]计|汇总|总[和数]|求和|平均[值数]?|均值|(grand|sub)?totals?|sum|average|共(?=\d))"
    r"\W*(共?\d+([条行篇个帖]|rows?)?\W*)?",
    re.IGNORECASE,
)
_MAX_TOTAL_CHARS = 30

# Counts: 1,200 or 1.2e3 or 1.2万+ or 35次.
_COUNT = re.compile(
    r"(?P<whole>\d{1,3}(?:[, ']\d{3})+|\d+)(?P<fraction>\.\d+)?(?P<exponent>e\+?\d{1,2})?"
    r" ?(?P<unit>[k千w万m亿]?)\+?[次条个人]?"
)
_UNITS = {"": 1, "k": 10**3, "千": 10**3, "w": 10**4, "万": 10**4, "m": 10**6, "亿": 10**8}
# What sites print beside a count, as in 阅读(120).
_BESIDE_A_COUNT = re.compile(r"抢首评|评论|回复|阅读|浏览|点击|播放|观看|[\[\]():]")

# What sites print beside a time: a weekday after the date, the author's province or telephone.
_BESIDE_A_TIME = re.compile(
    r"(?<=[\d日号]) ?\(?(星期|周)[一二三四五六日天]\)?|^(发[表布]|编辑)于|"
    r"(?<=[\d前刚天])[ ·]+(来自.*|[^\0-\x7f午晚晨夜早前]{2,6})$"
)
_ZONE_NAME = re.compile(r"(GMT|UTC)(?=[+-])|\([^()]*\)$")  # in "GMT+0800 (China Standard Time)"
_CLOCK_RANGE = re.compile(r"\d:\d\d ?[-~至] ?\d\d?:\d\d")  # 8:00-9:30
_ISO_OR_SECONDS = re.compile(r"\dT\d|:\d\d:\d\d")  # after these, -05:00 is a zone and no range

# Times as numbers.
_UNIX_TIME = re.compile(r"(?P<seconds>1\d{9})(\d{3}|\.\d+)?")  # perhaps with milliseconds
_SPREADSHEET_DAY = re.compile(r"[3-5]\d{4}(\.\d+)?")  # 45418.5 is noon on 6 May 2024
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)

# Dates with a year: 2024年5月6日 8:05, and 06/05/2024.
_YEAR_FIRST = re.compile(
    r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?!\d)"
    r" ?[日号]?(?P<clock>.*)"
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}\b")
_N_MONTHS = 12

# Times that count back from when they were collected.
_AGO = re.compile(r"刚刚|(?P<count>\d{1,4}|半) ?个?(?P<unit>秒|分|小时|天|周)钟?之?前")  # 25分钟前
_RECENT_DAY = re.compile(r"(?P<day>今|昨|前)[天日](?P<clock>.*)")  # 昨天 10:20
_CLOCK_TODAY = re.compile(r"[^\d周]{0,2} ?\d\d?[:点时].{0,9}")  # 10:20 or 下午3点
_NO_YEAR = re.compile(  # 08-02 10:49
    r"(?P<month>\d\d?) ?[-/月] ?(?P<day>\d\d?)(?![-/.]?\d) ?[日号]?(?P<clock>.*)"
)
_RELATIVE_TIMES = (_AGO, _RECENT_DAY, _CLOCK_TODAY, _NO_YEAR)
_SECONDS_IN = {"秒": 1, "分": 60, "小时": 3600, "天": 86400, "周": 7 * 86400}
_DAYS_AGO = {"今": 0, "昨": 1, "前": 2}
_ANY_COLLECTION_TIME = datetime(2000, 12, 31)  # enough for comparing two times with each other

# 8:05:30 or 晚上8点5分.
_CLOCK = re.compile(
    r"(?:(?P<morning>凌晨|[清早]晨|早上|上午)|(?P<afternoon>中午|下午|傍晚)"
    r"|(?P<night>晚上?|夜[里间]|[深半]夜))? ?"
    r"(?P<hour>\d\d?)[:时点](?:(?P<minute>\d\d?)[:分]?)?(?:(?P<second>\d\d?)秒?)?"
)
_LAST_MIDDAY_HOUR = 2  # 中午2点 is 14:00, but 中午11点 is 11:00
_FIRST_EVENING_HOUR = 6  # 晚上6点 is 18:00, but 夜里5点 is 05:00

# dateutil fills what a text lacks from a default. These differ in their year, month and day.
_TWO_DEFAULTS = (datetime(2000, 2, 2), datetime(2001, 3, 3))


def _normalise(text: str) -> str:
    """Return a cell's text stripped, in half-width and simplified characters."""
    text = unicodedata.normalize("NFKC", text).strip()
    return text if text.isascii() else simplified(text)


def is_blank_or_placeholder(text: str) -> bool:
    """Whether a cell is empty, or has a mark for a missing value, such as N/A."""
    return _normalise(text).lower() in _MISSING_VALUES


def names_a_total(text: str) -> bool:
    """Whether a cell is the label of a row that sums up the others.

    >>> names_a_total("合 计："), names_a_total("Total (4 rows)"), names_a_total("合计不对怎么办")
    (True, True, False)
    """
    return len(text) <= _MAX_TOTAL_CHARS and bool(_TOTAL.fullmatch(unspaced(_normalise(text))))


def parse_count(text: str) -> float:
    """Parse a count, or return NaN if the cell says nothing.

    >>> parse_count("1,200"), parse_count("1.2万"), parse_count("暂无")
    (1200, 12000, nan)
    """
    text = _normalise(text).lower()
    if text in _MISSING_VALUES:
        return float("nan")
    number = _BESIDE_A_COUNT.sub("", text).strip()
    match = _COUNT.fullmatch(number or "0")  # a site prints the bare word where the count is 0
    if not match:
        raise ValueError("is not a count; write it as 1200 or 1.2万")

    whole, fraction, exponent, unit = match.groups(default="")
    if fraction and not unit and not exponent:
        could_mark_thousands = len(fraction) == len(".000")
        if could_mark_thousands or float(fraction) != 0:
            raise ValueError("is not a whole number; if the point marks thousands, take it out")
    digits = re.sub(r"\D", "", whole)
    return round(float(digits + fraction + exponent) * _UNITS[unit])


def day_comes_first(texts: list[str]) -> bool | None:
    """Whether a column's dates have the day before the month. None if they show neither, or both.

    >>> day_comes_first(["02/08/2022", "25/08/2022"])
    True
    """
    evidence = set()
    for text in texts:
        if match := _YEAR_LAST.match(_normalise(text)):
            first, second = map(int, match.groups())
            if first > _N_MONTHS:
                evidence.add(True)
            elif second > _N_MONTHS:
                evidence.add(False)
    return evidence.pop() if len(evidence) == 1 else None


def agree(ones: Sequence[str], others: Sequence[str], as_times: bool) -> bool:
    """Whether two columns say the same wherever both say anything."""
    for one, other in zip(map(str.strip, ones), map(str.strip, others), strict=True):
        if one == other or not one or not other:
            continue
        if not (as_times and _could_be_same_time(one, other)):
            return False
    return True


def _could_be_same_time(one: str, other: str) -> bool:
    """Whether two times differ only in precision. A clock time alone fits any day."""
    if CLOCK_ALONE.match(one) or CLOCK_ALONE.match(other):
        return True
    try:
        times = [parse_time(text, False, _ANY_COLLECTION_TIME) for text in (one, other)]
    except ValueError:
        return False
    earlier, later = sorted(times)
    start_of_minute = later.replace(second=0)
    start_of_day = datetime(later.year, later.month, later.day)
    return earlier in (later, start_of_minute, start_of_day)


def parse_time(text: str, day_first: bool | None = None, at: datetime | None = None) -> datetime:
    """Parse a time, and return it without a zone. One that names its zone becomes Beijing time.

    `day_first` says how to read 02/08/2022, which is refused without it. A time without its year
    or its day, or one such as 25分钟前, counts back from `at`.

    >>> print(parse_time("2022年8月2日 晚上8点"))
    2022-08-02 20:00:00
    >>> print(parse_time("昨天 10:20", at=datetime(2022, 8, 2)))
    2022-08-01 10:20:00
    """
    text = _BESIDE_A_TIME.sub(" ", _normalise(text)).strip()
    # dateutil reads GMT+8 as POSIX does, as eight hours behind.
    text = _ZONE_NAME.sub("", text).strip()
    if _CLOCK_RANGE.search(text) and not _ISO_OR_SECONDS.search(text):
        raise ValueError("is a range of times; give only its start")
    if not text:
        raise ValueError("is empty; fill it in or, if the row is a total or a note, delete the row")

    if match := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(match["seconds"]), BEIJING).replace(tzinfo=None)
    if _SPREADSHEET_DAY.fullmatch(text):
        seconds = round(float(text) * _SECONDS_IN["天"])
        return _SPREADSHEET_EPOCH + timedelta(seconds=seconds)

    if any(pattern.fullmatch(text) for pattern in _RELATIVE_TIMES):
        if at is None:
            raise ValueError(
                "counts back from when it was collected; give that time with --at "
                "(in a notebook, as moment)"
            )
        text = _count_back(text, at)
    time = _parse_written_date(text, day_first)
    if time.tzinfo:
        return time.astimezone(BEIJING).replace(tzinfo=None)
    return time


def _count_back(text: str, at: datetime) -> str:
    """Rewrite a time that matches one of `_RELATIVE_TIMES` with its whole date, the year first."""
    if match := _AGO.fullmatch(text):
        count = 0.5 if match["count"] == "半" else int(match["count"] or 0)  # 刚刚 has none
        return str(at - timedelta(seconds=count * _SECONDS_IN[match["unit"] or "秒"]))
    if match := _RECENT_DAY.fullmatch(text):
        recent_day = at.date() - timedelta(days=_DAYS_AGO[match["day"]])
        return f"{recent_day} {match['clock']}"
    if match := _NO_YEAR.fullmatch(text):
        month = int(match["month"])
        day = int(match["day"])
        return f"{_latest_year_with(month, day, at)}-{month}-{day} {match['clock']}"
    return f"{at.date()} {text}"  # a clock time alone


def _latest_year_with(month: int, day: int, at: datetime) -> int:
    """Return the last year in which this day had come by the time `at`."""
    year = at.year
    if (month, day) > (at.month, at.day):
        year -= 1
    if (month, day) == (2, 29):
        year -= year % 4
    return year


def _parse_written_date(text: str, day_first: bool | None) -> datetime:
    """Parse a text that should have a year, a month and a day, and may have a clock and a zone."""
    is_day_first = False
    if match := _YEAR_FIRST.fullmatch(text):
        clock = _as_24_hour_clock(match["clock"])
        text = f"{match['year']}-{match['month']:0>2}-{match['day']:0>2} {clock}"
    elif match := _YEAR_LAST.match(text):
        if day_first is None and int(match[1]) != int(match[2]):
            raise ValueError(
                "could have its day or its month first; write the year first, as 2022-08-02"
            )
        is_day_first = bool(day_first)
    try:
        return _parse_without_gaps(text, is_day_first)
    except (ValueError, OverflowError, Warning):
        raise ValueError("is not a full date; write it as 2022-08-02 10:49") from None


def _as_24_hour_clock(text: str) -> str:
    """Rewrite a clock time so that dateutil can read it. Other forms are left to dateutil.

    >>> _as_24_hour_clock("下午3点半")
    '15:30:00'
    """
    match = _CLOCK.fullmatch(text.strip().replace("点半", "点30"))
    if not match:
        return text.removeprefix("T")

    hour = int(match["hour"])
    if match["morning"]:
        hour %= 12
    elif match["afternoon"]:
        last_hour = _LAST_MIDDAY_HOUR if match["afternoon"] == "中午" else 11
        if hour <= last_hour:
            hour += 12
    elif match["night"]:
        if hour == 12:
            raise ValueError("could be either midnight of that day; write it with a 24-hour clock")
        if _FIRST_EVENING_HOUR <= hour < 12:
            hour += 12
    minute = match["minute"] or "0"
    second = match["second"] or "0"
    return f"{hour}:{minute:0>2}:{second:0>2}"


def _parse_without_gaps(text: str, day_first: bool) -> datetime:
    """Parse with dateutil, and raise a `ValueError` if it had to fill in a part of the date."""
    has_full_year = re.search(r"\d{4}", text)
    if not has_full_year:
        raise ValueError(text)
    with warnings.catch_warnings(action="error"):  # a time zone that it does not know
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first) for default in _TWO_DEFAULTS
        )
    if one != other:
        raise ValueError(text)
    return one
