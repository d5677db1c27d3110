"""The exercises of the lesson on site hierarchies.

Each has a reference answer, a maker of random inputs, and the usual mistakes that earn a hint of
their own. `EXERCISES`, at the end, puts them together.
"""

from collections import Counter
from collections.abc import Callable
from heapq import nlargest
from random import Random

from lab.papers.common.exercise import Arguments, Exercise

Links = dict[str, list[str]]  # from each page to the pages that it links to


def _random_site(rng: Random, size: int) -> Links:
    """Return a site of `size` + 1 pages.

    They are not in alphabetical order, so that "earlier" means something.
    """
    pages = rng.sample("ABCDEFG"[: size + 1], size + 1)
    links = {}
    for page in pages:
        other_pages = sorted(set(pages) - {page})
        n_links = rng.randint(0, size)
        links[page] = sorted(rng.sample(other_pages, n_links))
    return links


def _in_degrees(links: Links) -> Counter[str]:
    return Counter(page for targets in links.values() for page in targets)


def _targets_by_in_degree(links: Links, is_wanted: Callable[[int], bool]) -> list[str]:
    """Return the linked pages whose number of in-links passes the test, in alphabetical order."""
    return sorted(page for page, in_degree in _in_degrees(links).items() if is_wanted(in_degree))


# Exercise 1: the seeds of a round.


def seeds(links: Links, k: int) -> list[str]:
    """Return the k pages with the most links out. A tie goes to the earlier page."""
    return nlargest(k, links, key=lambda page: len(links[page]))


def _seeds_case(rng: Random, size: int) -> Arguments:
    links = _random_site(rng, size)
    k = rng.randint(1, size)
    return links, k


def _seeds_with_fewest_links(links: Links, k: int) -> list[str]:
    return sorted(links, key=lambda page: len(links[page]))[:k]


def _seeds_by_in_degree(links: Links, k: int) -> list[str]:
    in_degrees = _in_degrees(links)
    return nlargest(k, links, key=lambda page: in_degrees[page])


def _seeds_with_ties_by_name(links: Links, k: int) -> list[str]:
    return seeds(dict(sorted(links.items())), k)


def _seeds_with_ties_reversed(links: Links, k: int) -> list[str]:
    return seeds(dict(reversed(links.items())), k)


# Exercise 2: the pages that a cluster's members share.


def shared(targets: Links) -> list[str]:
    """Return the pages that two or more members link to."""
    return _targets_by_in_degree(targets, lambda in_degree: in_degree >= 2)


def _shared_case(rng: Random, size: int) -> Arguments:
    pages = "PQRSTUV"[: size + 1]
    members = "BCDE"[: rng.randint(2, 4)]
    targets = {member: rng.sample(pages, rng.randint(0, size)) for member in members}
    return (targets,)


def _shared_by_all(targets: Links) -> list[str]:
    return _targets_by_in_degree(targets, lambda in_degree: in_degree == len(targets))


def _shared_by_exactly_two(targets: Links) -> list[str]:
    return _targets_by_in_degree(targets, lambda in_degree: in_degree == 2)


# Exercise 3: removing a site's menus.


def without_menus(links: Links, share: float) -> Links:
    """Return the site without its links to pages that over `share` of the pages link to."""
    return _without_links_to(links, lambda in_degree: in_degree / len(links) > share)


def _without_links_to(links: Links, is_menu: Callable[[int], bool]) -> Links:
    """Return the site without its links to pages whose number of in-links passes the test."""
    menu_pages = _targets_by_in_degree(links, is_menu)
    return {
        page: [target for target in targets if target not in menu_pages]
        for page, targets in links.items()
    }


def _menus_case(rng: Random, size: int) -> Arguments:
    links = _random_site(rng, size)
    share = rng.choice([0.25, 0.5, 0.75])
    return links, share


def _menus_at_exactly_the_share(links: Links, share: float) -> Links:
    return _without_links_to(links, lambda in_degree: in_degree / len(links) >= share)


def _menus_by_share_of_links(links: Links, share: float) -> Links:
    n_links = _in_degrees(links).total()
    return _without_links_to(links, lambda in_degree: in_degree > share * n_links)


def _empty_pages_dropped(links: Links, share: float) -> Links:
    return {page: targets for page, targets in without_menus(links, share).items() if targets}


def _menu_pages_dropped(links: Links, share: float) -> Links:
    in_degrees = _in_degrees(links)
    return {
        page: targets
        for page, targets in without_menus(links, share).items()
        if in_degrees[page] <= share * len(links)
    }


EXERCISES = [
    Exercise(
        reference=seeds,
        make_case=_seeds_case,
        hint="Sort by the length of each list alone, longest first, so that ties keep their order.",
        mistakes={
            "These pages have the fewest links. Seeds have the most.": _seeds_with_fewest_links,
            "Count the links out of a page, not the links into it.": _seeds_by_in_degree,
            "A tie goes to the page that comes first in `links`, whatever its name.": (
                _seeds_with_ties_by_name
            ),
            "Reversing a sorted list also reverses its ties. Sort with `reverse=True`.": (
                _seeds_with_ties_reversed
            ),
        },
    ),
    Exercise(
        reference=shared,
        make_case=_shared_case,
        hint="For each page, count the members that link to it. List a page only once.",
        mistakes={
            "Two members are enough. Not all of them need to link to the page.": _shared_by_all,
            "A page that three or more members link to is shared too.": _shared_by_exactly_two,
        },
        ordered=False,
    ),
    Exercise(
        reference=without_menus,
        make_case=_menus_case,
        hint="First count the links into each page. Then build a new dict with the same keys.",
        mistakes={
            "A page that exactly `share` of the pages link to is not yet a menu.": (
                _menus_at_exactly_the_share
            ),
            "`share` is a share of all the pages, not of all the links.": _menus_by_share_of_links,
            "Keep every page as a key, even if its list is now empty.": _empty_pages_dropped,
            "Remove only the links to a menu page. The page itself stays.": _menu_pages_dropped,
        },
        ordered=False,
        must_not_mutate=True,
    ),
]
