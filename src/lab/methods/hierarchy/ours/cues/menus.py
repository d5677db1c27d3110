"""The cues `menu` and `nesting`: a page's place in menus and tables of contents."""

from collections import Counter, defaultdict

from lab.methods.hierarchy.ours.cues.evidence import NEARLY_ALL, Evidence, above_a_lister
from lab.methods.hierarchy.ours.survey import Survey
from lab.pages.outline import Link

MOST_HIGHLIGHTED = 4  # menu items on one page. With more, the style does not mean "you are here"
OUTER_HIGHLIGHT = 0.5  # the value of a highlighted item that is not the page's last
MOST_NESTINGS = 4  # parents that nesting proposes for one child


def menu(survey: Survey) -> Evidence:
    """The menu item that is highlighted on the child's page. Top items belong to home."""
    highlighted = {
        page: list(dict.fromkeys(link.target for link in survey.links[page] if link.highlighted))
        for page in survey.pages
    }
    times_highlighted = Counter(item for items in highlighted.values() for item in items)
    for page, items in highlighted.items():
        telling = [
            item
            for item in items
            if item != survey.home
            and times_highlighted[item] < NEARLY_ALL * len(survey.pages)
            # A section is highlighted for all below it, which says nothing if it has subsections.
            and item not in survey.wider_lists[page]
        ]
        if len(telling) <= MOST_HIGHLIGHTED:
            for item in telling:
                yield page, item, "highlighted", 1 if item == telling[-1] else OUTER_HIGHLIGHT

    for link in survey.links[survey.home]:
        if survey.is_menu(link) and link.under in (None, survey.home):
            yield link.target, survey.home, "top of menu", 1


def nesting(survey: Survey) -> Evidence:
    """The child's entry is nested in the parent's, in a menu or a table of contents."""
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))  # child, parent
    for page in survey.pages:
        # The lists' items, each as the page that it links to and the page that it is nested under.
        places = list(dict.fromkeys((link.target, link.under) for link in _items(survey, page)))
        place_counts = Counter(child for child, _ in places)
        # Contents give each page one place. An index gives it many, and is not to be believed.
        trust = (len(place_counts) / max(len(places), 1)) ** 2
        for child, under in places:
            if under is not None:
                votes[child][under] += trust / place_counts[child]
        yield from _as_parent_of_its_items(survey, page, places, trust)

    for child, by_parent in votes.items():
        total = max(sum(by_parent.values()), 1)
        for parent in sorted(by_parent, key=by_parent.__getitem__)[-MOST_NESTINGS:]:
            yield child, parent, "nested", by_parent[parent] / total

    for page in survey.pages:  # as in breadcrumbs, a section is the page that it links to
        for first_subsection in survey.sections[page].values():
            yield page, survey.first_page[first_subsection], "nested", 1

    winners = {child: max(each, key=each.__getitem__) for child, each in votes.items()}
    yield from above_a_lister(survey, winners)


def _items(survey: Survey, page: str) -> list[Link]:
    """The links on a page that are items of a list, less any that repeats the item above it."""
    return [
        link
        for link in survey.links[page]
        if link.in_list and not link.in_passing and link.under != link.target
    ]


def _as_parent_of_its_items(
    survey: Survey, page: str, places: list[tuple[str, str | None]], trust: float
) -> Evidence:
    """What one page's lists say of that page as a parent."""
    top_items = {child for child, under in places if under is None}
    for child, under in places:
        if under is not None and child not in top_items:
            yield child, page, "lists deeper", trust

    feature = "top entry at home" if page == survey.home else "top entry"
    for link in _items(survey, page):
        if link.under is None and page in survey.listers[link.target]:
            yield link.target, page, feature, trust / survey.link_uses[link.block, link.target]
