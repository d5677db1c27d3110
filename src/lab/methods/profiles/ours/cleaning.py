"""Prepare a page's text for our method.

Menus, breadcrumbs and the footer are dropped, traditional characters are folded to simplified
ones, and what is said of other people is blanked out.
"""

import re
from bisect import bisect
from collections.abc import Collection
from itertools import accumulate
from urllib.parse import unquote

from lab.methods.profiles.fields import Field
from lab.methods.profiles.ours.blank_cells import blank_cells
from lab.methods.profiles.ours.patterns.fields import LABELLED_VALUE
from lab.methods.profiles.ours.patterns.pages import (
    ABOUT_SOMEONE_ELSE,
    BREADCRUMBS,
    FACT,
    LINK_DATE,
)
from lab.methods.profiles.ours.tables import Labels
from lab.methods.profiles.ours.values import folded, normal_email
from lab.pages.page import Page, visible_text
from lab.text.normalise import squeeze, unspaced

# Limits, in characters.
MAX_CHARACTERS = 50_000  # no page introduces its subject later than this
MAX_TITLE = 200  # of a title, only so much is read
MAX_EMAIL_SEARCH = 200  # of a line or a link, only so much is searched for an address
MAX_FOOTER = 500  # an element this long is no footer, whatever its class says
MAX_BREADCRUMBS = 60  # a line this long is not breadcrumbs
MAX_MENU_HEADING = 12  # a line with this much text outside its links is no menu

BLANK = "_"  # takes the place of each character that is about someone else, or of a blank field
TEXT_START = 1  # a cleaned text begins with a line break, so its first line starts here

# Marks for the start and end of a link. They are not characters, so no page has a use for them.
_LINK = "\ufdd0"
_LINK_END = "\ufdd1"
_MARKED_LINK = re.compile(f"{_LINK}[^{_LINK_END}]*{_LINK_END}?")
_THREE_LINKS_IN_A_ROW = re.compile(f"(?:{_LINK}[ |]*){{3}}")
_EMAIL = LABELLED_VALUE["email"]


class CleanPage:
    """A page's text, made ready for the patterns. `without` names `FACTORS` to switch off.

    Attributes
    ----------
    page
        The page as it was given.
    original
        The lines that are kept, as the page writes them, with a line break at each end.
        Evidence is quoted from this.
    text
        The same, folded and blanked. Patterns are matched on this. Each character keeps its
        position, so a span of `text` is the same span of `original`.
    title
        The page's title, folded.
    labels
        The labels in `text`, such as 职称, and where their values start.
    lines_above_links
        The lines that head a list of links.
    hidden_emails
        For each link that holds an email address without showing it: its text, and the address.
    """

    def __init__(self, page: Page, without: Collection[str] = ()) -> None:
        self.page = page
        self.hidden_emails = _hidden_emails(page)

        lines = page.text[:MAX_CHARACTERS].split("\n")
        link_lines: set[int] = set()
        boilerplate: set[int] = set()
        if "menus" not in without:
            link_lines = {i for i in _link_lines(page, lines) if lines[i] not in self.hidden_emails}
            boilerplate = link_lines | _footer_lines(page, lines) | _breadcrumb_lines(lines)
        # A line that follows a colon is some label's value, even if it is a link.
        after_colon = {i + 1 for i, line in enumerate(lines) if line.endswith(("：", ":"))}
        kept = [i for i in range(len(lines)) if i not in boilerplate or i in after_colon]
        self.lines_above_links = [
            lines[i] for i in kept if i not in link_lines and i + 1 in link_lines
        ]

        # Each kept line, and where it starts in the page's text. A blank field gets a line too.
        all_starts = _line_starts(lines, first=0)
        n_blank_before = blank_cells(page)
        kept_lines = []
        self._starts_in_page = []
        for i in kept:
            added = [BLANK] * n_blank_before[i] + [lines[i]]
            kept_lines += added
            self._starts_in_page += [all_starts[i]] * len(added)
        self._starts = _line_starts(kept_lines, first=TEXT_START)

        self.original = "\n".join(["", *kept_lines, ""])
        self.text = self.original
        self.title = page.title[:MAX_TITLE]
        if "traditional" not in without:
            self.text = folded(self.text)
            self.title = folded(self.title)
        if "others" not in without:
            self.text = ABOUT_SOMEONE_ELSE.sub(lambda match: BLANK * len(match[0]), self.text)
        self.labels = Labels("" if "labels" in without else self.text)

    def locate_in_page(self, field: Field) -> Field:
        """The same field, with its position counted in `Page.text` and not in `text`."""
        line = bisect(self._starts, field.start) - 1
        column = field.start - self._starts[line]
        return Field(field.value, field.evidence, self._starts_in_page[line] + column)


def _line_starts(lines: list[str], first: int) -> list[int]:
    return list(accumulate((len(line) + 1 for line in lines), initial=first))


def _shows_email(text: str) -> bool:
    return _EMAIL.search(text[:MAX_EMAIL_SEARCH]) is not None


def _hidden_emails(page: Page) -> dict[str, str]:
    """Map the text of each `mailto:` link that does not show its address to that address."""
    emails = {}
    for link in page.dom.css("a[href^='mailto:' i]"):
        text = squeeze(link.text())
        href = unquote(link.attrs.get("href") or "")
        address = _EMAIL.match(href[len("mailto:") :].strip())
        if text and address and not _shows_email(text):
            emails[text] = normal_email(address[0])
    return emails


def _link_lines(page: Page, lines: list[str]) -> set[int]:
    """The numbers of the lines that are menus, or entries in a list of links."""
    numbers = set()
    for i, (line, masked) in enumerate(zip(lines, _lines_with_links_masked(page), strict=False)):
        if _LINK not in masked or line in page.title or _shows_email(line):
            continue
        if _is_only_links(masked, page):
            numbers.add(i)
    return numbers


def _is_only_links(masked_line: str, page: Page) -> bool:
    """Whether a line is only links, perhaps dated, or is a row of links after some heading."""
    unlinked_text = re.sub(r"\W", "", LINK_DATE.sub("", masked_line))
    if not unlinked_text:
        return True
    if len(unlinked_text) >= MAX_MENU_HEADING or not _THREE_LINKS_IN_A_ROW.search(masked_line):
        return False
    return unlinked_text not in page.title and not FACT.search(folded(unlinked_text))


def _lines_with_links_masked(page: Page) -> list[str]:
    """The lines of `Page.text`, with `_LINK` in place of what each link says; [] if it has none."""
    if not (page.dom.body and page.dom.css_first("a")):
        return []
    body = page.dom.body.clone()
    for link in body.css("a[href],a:not([name])"):
        link.insert_before(_LINK)
        link.insert_after(_LINK_END)
    text = _MARKED_LINK.sub(_mask_link, visible_text(body)).replace(_LINK_END, "")
    return [line for line in text.split("\n") if line.strip()]


def _mask_link(marked_link: re.Match[str]) -> str:
    """Give one `_LINK` for each line of a link's text, so that the page keeps all its lines."""
    text = marked_link[0].replace(_LINK, "").removesuffix(_LINK_END)
    return re.sub(r"\S.*", _LINK, text)


def _footer_lines(page: Page, lines: list[str]) -> set[int]:
    """The numbers of the last lines, as far back as they are in an element marked as a footer."""
    texts = (unspaced(node.text()) for node in page.dom.css("footer,[class*=foot],[id*=foot]"))
    footer = "".join(text for text in texts if len(text) < MAX_FOOTER)
    numbers = set()
    for i in reversed(range(1, len(lines))):
        if unspaced(lines[i]) not in footer:
            break
        numbers.add(i)
    return numbers


def _breadcrumb_lines(lines: list[str]) -> set[int]:
    return {
        i
        for i, line in enumerate(lines)
        if len(line) < MAX_BREADCRUMBS and BREADCRUMBS.search(line)
    }
