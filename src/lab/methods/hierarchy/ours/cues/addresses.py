"""The cue `url`: what a page's address says of its parent."""

import posixpath
import re
from collections import Counter, defaultdict

from lab.methods.hierarchy.ours.cues.evidence import Evidence, above_a_lister
from lab.methods.hierarchy.ours.survey import Survey

MOST_NUMBERS_OF_A_LIST = 2  # in its address: its own number, and perhaps that of its page
LEAST_TRUST = 0.5  # in a pattern of numbers, for it to count
OVERVIEW_ONE_IN = 3  # an overview lists at least one page in this many of its folder
# The end of an address that does not change which folder it stands for.
_ENDING = re.compile(r"(^|/)((index|default|list|main)(\.\w+)+)?$|\.\w+$")
_DIGITS = re.compile(r"\d+")


def url(survey: Survey) -> Evidence:
    """The page of the nearest folder above, or the one whose query this page's extends."""
    stems = _stems(survey)
    home_depth = survey.address[survey.home].path.count("/")
    nearest = {}
    for page, above in _pages_above(survey, stems).items():
        if above:
            nearest[page] = above[0]
            yield page, above[0], "nearest folder", 1
            for parent in above[1:]:
                yield page, parent, "folder above", 1
        elif stems[page].count("/") <= home_depth:
            yield page, survey.home, "top folder", 1
    yield from _by_number(survey)
    yield from above_a_lister(survey, nearest)


def _stems(survey: Survey) -> dict[str, str]:
    """The folder that each page stands for: tea for both tea/index.html and tea.html."""
    stems = {page: _ENDING.sub("", survey.address[page].path) for page in survey.pages}
    taken = set(stems.values())
    for folder, overview in _overviews(survey).items():
        if folder not in taken:
            stems[overview] = folder
    return stems


def _pages_above(survey: Survey, stems: dict[str, str]) -> dict[str, list[str]]:
    """For each page, those whose addresses lie above its own, the nearest first. Home is none."""
    page_of_stem: dict[str, str] = {}
    page_of_query: dict[tuple[str, str], str] = {}  # for queries of one pair, such as ?cat=3
    for page in sorted(survey.pages, key=lambda page: ("index." not in page, len(page), page)):
        query = survey.address[page].query
        if not query:
            page_of_stem.setdefault(stems[page], page)
        elif len(query) == 1:
            (pair,) = query
            page_of_query.setdefault(pair, page)

    found = {}
    for page in survey.pages:
        query = survey.address[page].query
        stem = stems[page]
        above = []
        if len(query) > 1:
            above += [page_of_query[pair] for pair in sorted(query) if pair in page_of_query]
        if query and stem in page_of_stem:
            above.append(page_of_stem[stem])
        while stem := posixpath.dirname(stem).rstrip("/"):
            if stem in page_of_stem:
                above.append(page_of_stem[stem])
        found[page] = [parent for parent in above if parent != survey.home]
    return found


def _numbers_in(survey: Survey, page: str) -> list[str]:
    path, query, host = survey.address[page]
    values = [value for _, value in sorted(query)]
    return _DIGITS.findall(" ".join([path.removeprefix(host), *values]))


def _by_number(survey: Survey) -> Evidence:
    """A number can do a folder's work, as 12 does in list-12.html and show-12-345.html."""
    numbers = {page: _numbers_in(survey, page) for page in survey.pages}
    list_with_number = {}
    for page in sorted(
        survey.pages, key=lambda page: len(survey.entries[page])
    ):  # the longest wins
        if survey.entries[page] and 0 < len(numbers[page]) <= MOST_NUMBERS_OF_A_LIST:
            list_with_number[numbers[page][0]] = page

    # A pattern says: in addresses of this shape, the number at this place names a list of that one.
    patterns = defaultdict(list)
    for page in survey.pages:
        for place, number in enumerate(numbers[page]):
            parent = list_with_number.get(number)
            if parent and survey.shape[parent] != survey.shape[page]:
                patterns[survey.shape[page], place, survey.shape[parent]].append((page, parent))

    for pairs in patterns.values():
        # It is no accident if most such parents do list a page that has their number.
        parents = {parent for _, parent in pairs}
        confirmed = {parent for page, parent in pairs if parent in survey.listers[page]}
        trust = len(confirmed) / (len(parents) + 1)
        if trust > LEAST_TRUST:
            # Such a number says what a folder would, so the two share a feature and its weight.
            for page, parent in pairs:
                yield page, parent, "nearest folder", trust


def _overviews(survey: Survey) -> dict[str, str]:
    """By folder, the page that does an index's work under another name, such as summary.html.

    It has the same name in several folders, and lists a good part of its own.
    """
    folder_of = {page: posixpath.dirname(survey.address[page].path) for page in survey.pages}
    name_of = {page: posixpath.basename(survey.address[page].path) for page in survey.pages}
    folder_sizes = Counter(folder_of.values())
    name_uses = Counter(name for name in name_of.values() if not _DIGITS.search(name))

    listed_in_folder: Counter[str] = Counter()
    for child, listers in survey.listers.items():
        for parent, link in listers.items():
            is_top_entry = not (link.under or link.in_passing)
            if is_top_entry and folder_of[child] == folder_of[parent]:
                listed_in_folder[parent] += 1

    overviews = {}
    for page, count in reversed(listed_in_folder.most_common()):  # so the longest list wins
        lists_enough = OVERVIEW_ONE_IN * count >= folder_sizes[folder_of[page]]
        if lists_enough and name_uses[name_of[page]] > 1 and not survey.sections[page]:
            overviews[folder_of[page]] = page
    return overviews
