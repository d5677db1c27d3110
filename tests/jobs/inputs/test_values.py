"""Times and counts as people type them."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.jobs.inputs.values import day_comes_first, parse_count, parse_time

AT = datetime(2024, 8, 4, 12, 0)


@pytest.mark.parametrize(
    "text",
    [
        "2022-08-02 13:49", "2022年8月2日 13:49", "2022/8/2 13:49:00", "2022.8.2 13:49", "２０２２－８－２　１３：４９",
        "2022年08月02日 下午1:49", "2022年8月2日 星期二 13时49分", "2022-08-02T05:49:00Z", "2022-08-02T13:49:00+08:00",
        "Aug 2, 2022 1:49 PM", "Tue Aug 02 2022 13:49:00 GMT+0800 (中国标准时间)", "2022-08-02 13:49 UTC+8", "2022年8月2日 中午1:49", "202208021349", "1659419340", "1659419340000", "44775.57569444",
    ],
)  # fmt: skip
def test_times(text):
    assert parse_time(text) == datetime(2022, 8, 2, 13, 49)


@pytest.mark.parametrize(
    "text",
    [
        "02/08/2022",
        "8月2日",
        "昨天 10:49",
        "2022-13-01",
        "2022-08",
        "22-08-02",
        "2022-08-02 08:00-09:00",
        "",
    ],
)
def test_ambiguous_or_partial_times_are_refused(text):
    with pytest.raises(ValueError):
        parse_time(text)


def test_a_column_can_show_that_its_days_come_first():
    assert parse_time("02/08/2022", day_comes_first(["02/08/2022", "25/08/2022"])) == datetime(
        2022, 8, 2
    )


@pytest.mark.parametrize(
    "text",
    [
        "12000",
        "1.2万",
        "1.2萬",
        "1.2W",
        "12k",
        "12,000",
        "12 000",
        "１２０００",
        "12000.0",
        "1.2万+",
        "1.2万次播放",
        "评论[12000]",
        "1.2E+04",
    ],
)
def test_counts(text):
    assert parse_count(text) == 12000


@pytest.mark.parametrize("text", ["1.234", "1.000", "1,2", "-5", "很多"])
def test_ambiguous_counts_are_refused(text):
    with pytest.raises(ValueError):
        parse_count(text)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("08-02 10:49", "2024-08-02 10:49"),
        ("8月2日 下午3点半", "2024-08-02 15:30"),
        ("08-04 23:00", "2024-08-04 23:00"),
        ("12/31", "2023-12-31 00:00"),
        ("今天 10:20", "2024-08-04 10:20"),
        ("今天10：20", "2024-08-04 10:20"),
        ("10:20", "2024-08-04 10:20"),
        ("昨天 23:59", "2024-08-03 23:59"),
        ("前天", "2024-08-02 00:00"),
        ("25分钟前", "2024-08-04 11:35"),
        ("25分鐘前", "2024-08-04 11:35"),
        ("半小时前", "2024-08-04 11:30"),
        ("3天前", "2024-08-01 12:00"),
        ("刚刚", "2024-08-04 12:00"),
        ("3天前·天津", "2024-08-01 12:00"),
        ("编辑于 08-02 上海", "2024-08-02 00:00"),
        ("08月02日 10:49 来自iPhone 15", "2024-08-02 10:49"),
    ],
)
def test_a_partial_time_counts_back_from_the_moment(text, time):
    assert parse_time(text, at=AT) == datetime.fromisoformat(time)
    with pytest.raises(ValueError, match="--at"):
        parse_time(text)


@given(st.integers(0, 365), st.datetimes(datetime(2001, 1, 1), datetime(2090, 1, 1)))
def test_a_day_within_the_last_year_needs_no_year(days, at):
    day = at.date() - timedelta(min(days, 364))
    assert parse_time(f"{day:%m-%d}", at=at).date() == day


@pytest.mark.parametrize(
    ("clock", "hour"),
    [("晚上1点", 1), ("晚上8点", 20), ("夜里2点", 2), ("凌晨12点", 0), ("中午11点", 11), ("中午12点", 12), ("下午13:00", 13)],
)  # fmt: skip
def test_parts_of_the_day(clock, hour):
    assert parse_time(f"2024年5月6日 {clock}") == datetime(2024, 5, 6, hour)


@pytest.mark.parametrize("text", ["星期一 10:00", "周三 10:00"])
def test_a_weekday_alone_is_not_taken_for_today(text):
    with pytest.raises(ValueError):
        parse_time(text, at=AT)
