"""References, inputs and usual mistakes for the lesson on expert profiles."""

import re
from collections.abc import Callable
from random import Random

from lab.papers.common.exercise import Arguments, Exercise

_NAMES = ["Wang", "Li", "Zhang", "Liu", "Chen", "Yang", "Zhao"]
_DATE = r"(\d{4})\.(\d+)\.\d+"
_BIRTH = f"（{_DATE}- ）"


def _places(random: Random, size: int) -> Arguments:
    """No two names are equally near."""
    while True:
        places = random.sample(range(10 * size), size + 1 + random.randint(1, size))
        names, features = dict(zip(_NAMES[: size + 1], places, strict=False)), places[size + 1 :]
        if len({min(abs(at - f) for f in features) for at in names.values()}) == len(names):
            return names, features


def _least(names: dict[str, int], distance: Callable[[int], float]) -> str:
    return min(names, key=lambda name: distance(names[name]))


def nearest_name(names: dict[str, int], features: list[int]) -> str:
    return _least(names, lambda at: min(abs(at - feature) for feature in features))


def _biography(random: Random, size: int) -> Arguments:
    def date(earliest: int) -> str:
        return f"{earliest + random.randint(0, 30)}.{random.randint(1, 12)}.{random.randint(1, 28)}"

    years = f"{date(1970)}-{date(2001)}"
    others = [
        f"{date(1970)}毕业",
        f"（{date(1970)}入学）",
        f"{date(1970)}-至今",
        f"（{years}）在校",
    ]
    born = [f"王志强（{date(1920)}- ）"] * (random.random() < 0.7)
    parts = born + random.sample(others, max(size // 2, not born))
    return ("，".join(random.sample(parts, len(parts))),)


def _month(pattern: str, text: str, digits: int = 2) -> str | None:
    match = re.search(pattern, text)
    return match and f"{match[1]}-{match[2].zfill(digits)}"


def bracketed_birth(text: str) -> str | None:
    return _month(_BIRTH, text)


def both_recalls(right: int, wrong: int, missing: int) -> tuple[float, float]:
    stated = right + wrong + missing
    return 1 - missing / stated, right / stated


EXERCISES = [
    Exercise(
        nearest_name,
        _places,
        "Find each name's distance to its nearest feature. Give the name whose distance is least.",
        {
            "A feature may come before the name or after it: use `abs`.": (
                lambda names, features: _least(names, lambda at: min(at - f for f in features))
            ),
            "Look at every feature, not only the first.": (
                lambda names, features: nearest_name(names, features[:1])
            ),
            "Only a name's nearest feature counts, not the sum over all the features.": (
                lambda names, features: _least(names, lambda at: sum(abs(at - f) for f in features))
            ),
        },
    ),
    Exercise(
        bracketed_birth,
        _biography,
        "Use `re.search` for （, three numbers with dots between, a dash, a space and ）.",
        {
            "The month needs two digits: 02, not 2.": lambda text: _month(_BIRTH, text, 1),
            "A range of two dates is no birth date. After the dash come only a space and ）.": (
                lambda text: _month(f"（{_DATE}-", text)
            ),
            "A page has other dates too. A birth date is in brackets, before a dash.": (
                lambda text: _month(_DATE, text)
            ),
            "A date in brackets is a birth date only if a dash follows it.": (
                lambda text: _month(f"（{_DATE}", text)
            ),
        },
    ),
    Exercise(
        both_recalls,
        lambda random, size: (
            random.randint(1, size**2),
            random.randint(0, size**2),
            random.randint(0, size**2),
        ),
        "Both are shares, from 0 to 1, of all the stated fields: right + wrong + missing.",
        {
            "Give the paper's measure first, and today's second.": (
                lambda right, wrong, missing: both_recalls(right, wrong, missing)[::-1]
            ),
            "The second is precision. Recall divides by the missing fields too.": (
                lambda right, wrong, missing: (
                    both_recalls(right, wrong, missing)[0],
                    right / (right + wrong),
                )
            ),
        },
    ),
]
