"""The exercises of the lesson on expert profiles.

Each has a reference answer, a function that makes random arguments for it, and the usual mistakes.
A student whose answer behaves as one of those mistakes does is given its hint.
"""

import re
from collections.abc import Callable
from random import Random

from lab.papers.common.exercise import Arguments, Exercise

_NAMES = ["Wang", "Li", "Zhang", "Liu", "Chen", "Yang", "Zhao"]
_DATE = r"(\d{4})\.(\d+)\.\d+"  # 1937.12.11, with the year and the month as groups
_BIRTH = f"（{_DATE}- ）"
_SHARE_WITH_BIRTH = 0.7  # of the random biographies


def nearest_name(names: dict[str, int], features: list[int]) -> str:
    """The paper's step 6: the name whose position is nearest to that of any feature."""
    return _name_with_least(names, lambda position: _nearest_distance(position, features))


def _nearest_distance(position: int, features: list[int]) -> int:
    return min(abs(position - feature) for feature in features)


def _name_with_least(names: dict[str, int], distance: Callable[[int], float]) -> str:
    return min(names, key=lambda name: distance(names[name]))


def _nearest_without_abs(names: dict[str, int], features: list[int]) -> str:
    return _name_with_least(names, lambda position: min(position - other for other in features))


def _nearest_to_first_feature(names: dict[str, int], features: list[int]) -> str:
    return nearest_name(names, features[:1])


def _nearest_by_sum(names: dict[str, int], features: list[int]) -> str:
    return _name_with_least(
        names, lambda position: sum(abs(position - other) for other in features)
    )


def _random_positions(rng: Random, size: int) -> Arguments:
    """Draw positions for names and features, until no two names are equally near to a feature."""
    n_names = size + 1
    while True:
        n_features = rng.randint(1, size)
        positions = rng.sample(range(10 * size), n_names + n_features)
        names = dict(zip(_NAMES[:n_names], positions, strict=False))
        features = positions[n_names:]
        distances = {_nearest_distance(position, features) for position in names.values()}
        if len(distances) == len(names):
            return names, features


def bracketed_birth(text: str) -> str | None:
    """The year and month of a birth that is written as （1937.12.11- ）, or None."""
    return _year_and_month(_BIRTH, text)


def _year_and_month(pattern: str, text: str, month_digits: int = 2) -> str | None:
    match = re.search(pattern, text)
    if match is None:
        return None
    year, month = match.groups()
    return f"{year}-{month.zfill(month_digits)}"


def _random_date(rng: Random, earliest_year: int) -> str:
    year = earliest_year + rng.randint(0, 30)
    return f"{year}.{rng.randint(1, 12)}.{rng.randint(1, 28)}"


def _random_biography(rng: Random, size: int) -> Arguments:
    """Draw a text that has dates which are not births, and usually a birth among them."""
    years_at_school = f"{_random_date(rng, 1970)}-{_random_date(rng, 2001)}"
    other_dates = [
        f"{_random_date(rng, 1970)}毕业",
        f"（{_random_date(rng, 1970)}入学）",
        f"{_random_date(rng, 1970)}-至今",
        f"（{years_at_school}）在校",
        f"获博士学位（{_random_date(rng, 1970)}）",
        f"任教授（{_random_date(rng, 1970)} ）",
        f"{_random_date(rng, 1970)}- 至今",
    ]
    birth = f"王志强（{_random_date(rng, rng.choice([1920, 1980]))}- ）"
    if rng.random() < _SHARE_WITH_BIRTH:
        clauses = [birth, *rng.sample(other_dates, size // 2)]
    else:
        clauses = rng.sample(other_dates, max(size // 2, 1))
    return ("，".join(rng.sample(clauses, len(clauses))),)


def both_recalls(right: int, wrong: int, missing: int) -> tuple[float, float]:
    """The paper's "recall", the share of stated fields that are answered, and then today's."""
    stated = right + wrong + missing
    return 1 - missing / stated, right / stated


def _recalls_swapped(right: int, wrong: int, missing: int) -> tuple[float, float]:
    answered, recall = both_recalls(right, wrong, missing)
    return recall, answered


def _precision_for_recall(right: int, wrong: int, missing: int) -> tuple[float, float]:
    answered, _ = both_recalls(right, wrong, missing)
    return answered, right / (right + wrong)


def _random_counts(rng: Random, size: int) -> Arguments:
    right = rng.randint(1, size**2)
    wrong = rng.randint(0, size**2)
    missing = rng.randint(0, size**2)
    return right, wrong, missing


EXERCISES = [
    Exercise(
        nearest_name,
        _random_positions,
        "Find each name's distance to its nearest feature. Give the name whose distance is least.",
        {
            "A feature may come before the name or after it: use `abs`.": _nearest_without_abs,
            "Look at every feature, not only the first.": _nearest_to_first_feature,
            "Only a name's nearest feature counts, not the sum over all the features.": (
                _nearest_by_sum
            ),
        },
    ),
    Exercise(
        bracketed_birth,
        _random_biography,
        "Use `re.search` for （, three numbers with dots between, a dash, a space and ）. "
        "A month or a day has one digit or two. Give the month with two, or else None itself.",
        {
            "The month needs two digits: 02, not 2.": (
                lambda text: _year_and_month(_BIRTH, text, month_digits=1)
            ),
            "A range of two dates is no birth date. After the dash come only a space and ）.": (
                lambda text: _year_and_month(f"（{_DATE}-", text)
            ),
            "A page has other dates too. A birth date is in brackets, before a dash.": (
                lambda text: _year_and_month(_DATE, text)
            ),
            "A date in brackets is a birth date only if a dash follows it.": (
                lambda text: _year_and_month(f"（{_DATE}", text)
            ),
            "The dash must be there: a date alone in brackets is no birth date.": (
                lambda text: _year_and_month(f"（{_DATE}-? ?）", text)
            ),
            "It matches no text. Use `re.search`, not `re.match`, for all of （1937.2.11- ）.": (
                lambda text: _year_and_month(rf"\({_DATE}- \)", text)
            ),
        },
    ),
    Exercise(
        both_recalls,
        _random_counts,
        "Both are shares, from 0 to 1, of all the stated fields: right + wrong + missing.",
        {
            "Give the paper's measure first, and today's second.": _recalls_swapped,
            "The second is precision. Recall divides by the missing fields too.": (
                _precision_for_recall
            ),
        },
    ),
]
