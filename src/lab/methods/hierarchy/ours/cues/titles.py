"""The cues `order` and `names`: what headings and titles say, as in a manual."""

import re
from collections import Counter
from itertools import chain

from lab.methods.hierarchy.ours.cues.evidence import NEARLY_ALL, Evidence
from lab.methods.hierarchy.ours.survey import Survey
from lab.text.titles import title_parts

# The number that begins a heading: 第三章 or "Chapter 3", or else a section's, such as 3.2.
_NUMBER = re.compile(
    r"(?:第\s*(?=\w+\s*[章部篇节])|(?:chapter|appendix|part|附录|付録|部分)\s*)"
    r"(?P<chapter>\d+|(?-i:[A-Z]+)\b|[一二三四五六七八九十]+)"
    r"|(?P<section>(?:\d+|[A-Z](?=\.\d))(?:\.\d+)*)\.?\s",
    re.I,
)
_PART = re.compile(r"part|部分|第\s*\w+\s*[部篇]", re.I)
_TEMPLATE_ARGUMENTS = re.compile(r"<.*>")  # as in Matrix<float>


def order(survey: Survey) -> Evidence:
    """In reading order a parent comes first, and has a higher heading."""
    for pages in survey.chains:
        position = {page: number for number, page in enumerate(pages)}
        open_sections: list[str] = []  # from the highest heading down
        for number, page in enumerate(pages):
            level = survey.outline[page].level
            while open_sections and survey.outline[open_sections[-1]].level >= level:
                open_sections.pop()
            if open_sections:
                yield page, open_sections[-1], "higher heading", 1
            open_sections.append(page)

            for lister in survey.listers.get(page, ()):
                if position.get(lister, -1) > number:
                    yield page, lister, "comes later", 1  # which speaks against it


def names(survey: Survey) -> Evidence:
    """The child's name extends the parent's: 3.2 and 3, Tea::Pot and Tea, "Pots_Tea" and "Tea"."""
    yield from _by_numbering(survey)
    yield from _by_title(survey)


def _by_numbering(survey: Survey) -> Evidence:
    # The last page with each number, and the last "part" and "chapter". Numbers start again in
    # each part, so it is the latest that is meant.
    latest: dict[str, str] = {}
    in_reading_order = dict.fromkeys(chain(*survey.chains, survey.pages))
    for page in in_reading_order:
        outline = survey.outline[page]
        first_heading = outline.headings[0] if outline.headings else ""
        number = _NUMBER.match(outline.title) or _NUMBER.match(first_heading)
        if not number:
            continue
        if _PART.match(number.string):
            latest["part"] = page
            continue

        if number["chapter"]:
            parent = latest.get("part")
            latest[number["chapter"]] = page
            latest["chapter"] = page
        else:
            number_above = number["section"].rpartition(".")[0]
            parent = latest.get(number_above or "chapter")
            latest[number["section"]] = page
        if parent is not None:
            yield page, parent, "extends name", 1


def _by_title(survey: Survey) -> Evidence:
    parts = {page: title_parts(survey.outline[page].title) for page in survey.pages}
    part_uses = Counter(part for page in survey.pages for part in set(parts[page]))
    # A page's own name is the rarest part of its title. In code, its first word is an identifier.
    own_name = {page: min(parts[page], key=part_uses.__getitem__) for page in survey.pages}
    identifier = {
        page: _TEMPLATE_ARGUMENTS.sub("", name).partition(" ")[0] for page, name in own_name.items()
    }
    by_size = sorted(survey.pages, key=survey.n_listed.__getitem__)  # so the largest namesake wins
    page_named = {own_name[page]: page for page in by_size}
    page_defining = {identifier[page]: page for page in by_size if identifier[page]}

    for page in survey.pages:
        scope = identifier[page].rpartition("::")[0]
        if scope in page_defining:
            yield page, page_defining[scope], "extends name", 1
        for part in parts[page]:
            parent = page_named.get(part, survey.home)
            is_sites_name = part_uses[part] >= NEARLY_ALL * len(survey.pages)
            if part != own_name[page] and parent != survey.home and not is_sites_name:
                yield page, parent, "in title", 1
