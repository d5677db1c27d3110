"""References, inputs and usual mistakes for the lesson on site hierarchies."""

from collections import Counter
from collections.abc import Callable
from heapq import nlargest
from random import Random

from lab.papers.common.exercise import Arguments, Exercise

Links = dict[str, list[str]]


def _site(random: Random, size: int) -> Links:
    """The pages are not in alphabetical order, so that "earlier" means something."""
    pages = random.sample("ABCDEFG"[: size + 1], size + 1)
    return {
        p: sorted(random.sample(sorted({*pages} - {p}), random.randint(0, size))) for p in pages
    }


def _linked(links: Links) -> Counter[str]:
    return Counter(page for targets in links.values() for page in targets)


def seeds(links: Links, k: int) -> list[str]:
    return nlargest(k, links, key=lambda page: len(links[page]))


def _members(random: Random, size: int) -> Arguments:
    pages = "PQRSTUV"[: size + 1]
    members = "BCDE"[: random.randint(2, 4)]
    return ({member: random.sample(pages, random.randint(0, size)) for member in members},)


def _counted(targets: Links, is_enough: Callable[[int], bool]) -> list[str]:
    return sorted(page for page, count in _linked(targets).items() if is_enough(count))


def shared(targets: Links) -> list[str]:
    return _counted(targets, lambda count: count >= 2)


def _without(links: Links, is_menu: Callable[[int], bool]) -> Links:
    menu = _counted(links, is_menu)
    return {page: [to for to in targets if to not in menu] for page, targets in links.items()}


def without_menus(links: Links, share: float) -> Links:
    return _without(links, lambda count: count / len(links) > share)


EXERCISES = [
    Exercise(
        seeds,
        lambda random, size: (_site(random, size), random.randint(1, size)),
        "Sort the pages by the length of their lists, longest first, and take the first k.",
        {
            "These pages have the fewest links. Seeds have the most.": lambda links, k: sorted(
                links, key=lambda page: len(links[page])
            )[:k],
            "Count the links out of a page, not the links into it.": lambda links, k: nlargest(
                k, links, key=_linked(links).__getitem__
            ),
            "A tie goes to the page that comes first in `links`, whatever its name.": (
                lambda links, k: seeds(dict(sorted(links.items())), k)
            ),
            "Reversing a sorted list also reverses its ties. Sort with `reverse=True`.": (
                lambda links, k: seeds(dict(reversed(links.items())), k)
            ),
        },
    ),
    Exercise(
        shared,
        _members,
        "For each page, count the members that link to it. List a page only once.",
        {
            "Two members are enough. Not all of them need to link to the page.": (
                lambda targets: _counted(targets, lambda count: count == len(targets))
            ),
            "A page that three or more members link to is shared too.": (
                lambda targets: _counted(targets, lambda count: count == 2)
            ),
        },
        ordered=False,
    ),
    Exercise(
        without_menus,
        lambda random, size: (_site(random, size), random.choice([0.25, 0.5, 0.75])),
        "First count the links into each page. Then build a new dict with the same keys.",
        {
            "A page that exactly `share` of the pages link to is not yet a menu.": (
                lambda links, share: _without(links, lambda count: count / len(links) >= share)
            ),
            "`share` is a share of all the pages, not of all the links.": (
                lambda links, share: _without(links, lambda n: n > share * _linked(links).total())
            ),
            "Keep every page as a key, even if its list is now empty.": lambda links, share: {
                page: to for page, to in without_menus(links, share).items() if to
            },
            "Remove only the links to a menu page. The page itself stays.": lambda links, share: {
                page: to
                for page, to in without_menus(links, share).items()
                if _linked(links)[page] <= share * len(links)
            },
        },
        ordered=False,
        copies=True,
    ),
]
