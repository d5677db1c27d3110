"""Times and counts as people type them. What could mean two things is refused."""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone

from dateutil import parser

from lab.text.normalise import simplified

BEIJING = timezone(timedelta(hours=8))
_NOTHING = {
    "",
    "-",
    "--",
    "—",
    "/",
    "na",
    "n/a",
    "nan",
    "null",
    "none",
    "#n/a",
    "无",
    "暂无",
    "未知",
    "不详",
}
_UNITS = {"": 1, "k": 10**3, "千": 10**3, "w": 10**4, "万": 10**4, "m": 10**6, "亿": 10**8}
_COUNT = re.compile(
    r"(\d{1,3}(?:[, ']\d{3})+|\d+)(\.\d+)?(e\+?\d{1,2})? ?([k千w万m亿]?)\+?[次条个人]?"
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d) ?[日号]?(.*)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}\b")
_NO_YEAR = re.compile(r"(\d\d?) ?[-/月] ?(\d\d?)(?![-/.]?\d) ?[日号]?(.*)")
_RECENT = re.compile(r"(今|昨|前)[天日](.*)|()([^\d周]{0,2} ?\d\d?[:点时].{0,9})")
_AGO = re.compile(r"刚刚|(\d{1,4}|半) ?个?(秒|分|小时|天|周)钟?之?前")
_SECONDS = {"秒": 1, "分": 60, "小时": 3600, "天": 86400, "周": 7 * 86400}
_CLOCK = re.compile(
    r"(?:(凌晨|[清早]晨|早上|上午)|(中午|下午|傍晚)|(晚上?|夜[里间]|[深半]夜))? ?"
    r"(\d\d?)[:时点](?:(\d\d?)[:分]?)?(?:(\d\d?)秒?)?"
)
# What sites print beside a time: a weekday after the date, the author's province or telephone.
_ABOUT_A_TIME = re.compile(
    r"(?<=[\d日号]) ?\(?(星期|周)[一二三四五六日天]\)?|^(发[表布]|编辑)于|"
    r"(?<=[\d前刚天])[ ·]+(来自.*|[^\0-\x7f午晚晨夜早前]{2,6})$"
)
_ABOUT_A_COUNT = re.compile(r"抢首评|评论|回复|阅读|浏览|点击|播放|观看|[\[\]():]")
LIKE_A_TIME = re.compile(r"\d ?[-/:：－年月点]|\d\.\d+\.|前|刚|[今昨]|\d{5}|\b(19|20)\d\d\b")
CLOCK_ALONE = r"\D{0,2} ?\d\d?[:：点时]|$"


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip()
    return text if text.isascii() else simplified(text)


def says_nothing(text: str) -> bool:
    return _plain(text).lower() in _NOTHING


def parse_count(text: str) -> float:
    """NaN if the cell says nothing."""
    text = _plain(text).lower()
    if text in _NOTHING:
        return float("nan")
    # A site prints the bare word where the count is 0.
    if not (match := _COUNT.fullmatch(_ABOUT_A_COUNT.sub("", text).strip() or "0")):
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


def agree(ones: Sequence[str], others: Sequence[str], as_times: bool) -> bool:
    """Whether two columns say the same wherever both say anything. A day fits any time in it."""

    def same(*texts: str) -> bool:
        if not as_times or any(re.match(CLOCK_ALONE, text) for text in texts):
            return as_times
        try:
            early, late = sorted(parse_time(text, False, datetime(2000, 12, 31)) for text in texts)
        except ValueError:
            return False
        return early in (late, late.replace(second=0), datetime(*late.timetuple()[:3]))

    pairs = zip(map(str.strip, ones), map(str.strip, others), strict=True)
    return all(a == b or not (a and b) or same(a, b) for a, b in pairs)


def parse_time(text: str, day_first: bool | None = None, at: datetime | None = None) -> datetime:
    """A time without a zone. One that names its zone becomes Beijing time.

    One without its year or its day, or one such as 25分钟前, counts back from `at`.
    """
    text = _ABOUT_A_TIME.sub(" ", _plain(text)).strip()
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
    if match := _AGO.fullmatch(text) or _RECENT.fullmatch(text) or _NO_YEAR.fullmatch(text):
        if at is None:
            raise ValueError(
                "counts back from when it was collected; give that time with --at "
                "(in a notebook, as moment)"
            )
        text = _counted_back(match, at)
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


def _counted_back(match: re.Match[str], at: datetime) -> str:
    if match.re is _AGO:
        count = 0.5 if match[1] == "半" else int(match[1] or 0)
        return str(at - timedelta(seconds=count * _SECONDS[match[2] or "秒"]))
    if match.re is _RECENT:
        day = at.date() - timedelta("今昨前".index(match[1] or "今"))
        return f"{day} {match[2] or match[4] or ''}"
    month, day_number = int(match[1]), int(match[2])
    year = at.year - ((month, day_number) > (at.month, at.day))
    return f"{year - year % 4 * ((month, day_number) == (2, 29))}-{month}-{day_number} {match[3]}"


def _clock(text: str) -> str:
    if not (match := _CLOCK.fullmatch(text.strip().replace("点半", "点30"))):
        return text.removeprefix("T")
    morning, afternoon, night, hour = *match.groups()[:3], int(match[4])
    if night and hour == 12:
        raise ValueError("could be either midnight of that day; write it with a 24-hour clock")
    later = (afternoon and hour < (3 if afternoon == "中午" else 12)) or (night and 5 < hour < 12)
    hour = hour + 12 if later else hour % 12 if morning else hour
    return f"{hour}:{match[5] or 0:0>2}:{match[6] or 0:0>2}"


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
