"""The articles of `lab mine` that are not one page each: some run over several, and some recur."""

import re
from collections.abc import Mapping

from lab.jobs.pagewise import Record
from lab.text.normalise import unspaced

# What a later page may add to the headline: (2), （第2页）, (2/5) or _2
_PAGE_NUMBER = re.compile(r"[(（\[【_-]?(?:第\d+[页頁]|\d{1,3}(?:/\d+)?)[)）\]】]?$")
_PAGE_ONE = re.compile(r" ?[(（\[【](?:第1[页頁]|1(?:/\d+)?)[)）\]】]$")
_MIN_DISTINCTIVE_LENGTH = 100  # a shorter text, such as 见附件, may be that of many articles


def joined(articles: list[Record], first_pages: Mapping[str, str], markdown: bool) -> list[Record]:
    """Join the articles that a pager links and that have one headline, each into its first page.

    Every article gets `later_pages`. `first_pages` has the first page of each `address`.
    """
    series: dict[tuple[str, str], list[Record]] = {}
    for article in articles:
        headline = _PAGE_NUMBER.sub("", unspaced(article["title"]))
        series.setdefault((first_pages[article["address"]], headline), []).append(article)

    separator = "\n\n" if markdown else "\n"
    wholes = {}
    for pages in series.values():
        pages.sort(key=_page_order)
        wholes[pages[0]["id"]] = _whole(pages, separator)
    return [wholes[article["id"]] for article in articles if article["id"] in wholes]


def _page_order(article: Record) -> tuple[int, list[int]]:
    """Put 7.html before 7_2.html, and that before 7_10.html."""
    numbers = [int(number) for number in re.findall(r"\d{1,30}", article["address"])]
    return len(numbers), numbers


def _whole(pages: list[Record], separator: str) -> Record:
    """Return the first page with the text and the files of all. A repeated page is read once."""
    article: Record = pages[0] | {"later_pages": [page["id"] for page in pages[1:]]}
    if len(pages) > 1:
        article["title"] = _PAGE_ONE.sub("", article["title"])
    article["text"] = separator.join(dict.fromkeys(page["text"] for page in pages if page["text"]))
    for column in ("attachments", "images"):
        article[column] = list(dict.fromkeys(each for page in pages for each in page[column]))
    for column in ("date", "source", "author"):  # which may be only at the end
        article[column] = next((page[column] for page in pages if page[column]), "")
    return article


def mark_copies(articles: list[Record]) -> None:
    """Give each article a `copy_of`, in place: the id of the earliest that is the same, or "".

    Undated articles count as the latest, and those of one date are in the table's order.
    """
    first_id: dict[tuple[str, ...], str] = {}
    for article in sorted(articles, key=lambda each: (not each["date"], each["date"])):
        original = first_id.setdefault(_identity(article), article["id"])
        article["copy_of"] = "" if original == article["id"] else original


def _identity(article: Record) -> tuple[str, ...]:
    """A long text is enough. With a short one or none, all else must be the same too."""
    text = unspaced(article["text"])
    if len(text) >= _MIN_DISTINCTIVE_LENGTH:
        return (text,)
    files = [*article["images"], *article["attachments"]]
    if not text and not files:
        return ("", article["id"])
    return (text, unspaced(article["title"]), article["date"], *files)
