"""Stage 5: the whole description of a page, built around its body."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from lab.methods.extraction.ours import credits, cues
from lab.methods.extraction.ours.body import Measured, Reading, read
from lab.methods.extraction.ours.page_types import PageType, furniture, listed, page_type
from lab.methods.extraction.ours.summary import abstract, keywords
from lab.pages.addresses import absolute_url
from lab.pages.page import Page
from lab.text.normalise import squeeze

Links = list[tuple[str, str]]  # text and address


@dataclass(frozen=True)
class DocView:
    """The description of a page that `doc_view` gives. What the page lacks is empty.

    Parameters
    ----------
    type
        "topic" for a page that tells something, "hub" for one that lists other pages, and
        "picture" for one that mainly shows pictures.
    title
        The headline.
    keywords
        Words that say what the page is about.
    abstract
        A short summary, from the page's own description or from its body.
    text
        The body, with a line for each paragraph.
    related_links
        The text and address of each link to a related page. For a hub, the pages that it lists.
    date
        The date of publication, as YYYY-MM-DD.
    source, author
        Whom the page credits. A hub has neither, and no date.
    attachments
        The text and address of each link to an attached file.

    Examples
    --------
    >>> from dataclasses import asdict
    >>> from lab.methods.extraction import doc_view
    >>> page = lab.Page("<h1>图书馆延长开放时间</h1><p>从下周一起，图书馆每天开放到晚上九点。</p>")
    >>> asdict(doc_view(page))
    {'type': 'topic', 'title': '图书馆延长开放时间', 'keywords': [...], ..., 'attachments': []}
    """

    type: PageType
    title: str
    keywords: list[str]
    abstract: str
    text: str
    related_links: Links  # for a hub, what it lists
    date: str = ""  # of publication, as YYYY-MM-DD
    source: str = ""
    author: str = ""
    attachments: Links = field(default_factory=list)


def doc_view(page: Page, url: str = "") -> DocView:
    """Describe any page: its type, headline, body, date, credits, summary and links.

    Parameters
    ----------
    page
        The page.
    url
        The page's address. It makes the links absolute, and may hold the date.

    Returns
    -------
    DocView
        The description.

    Examples
    --------
    >>> from lab.methods.extraction import doc_view
    >>> page = lab.Page(
    ...     "<h1>图书馆延长开放时间</h1><div>2024年3月5日 来源：青禾日报</div>"
    ...     "<p>从下周一起，青禾镇图书馆每天开放到晚上九点，周末照常开放。</p>"
    ... )
    >>> view = doc_view(page)
    >>> view.title, view.date, view.source
    ('图书馆延长开放时间', '2024-03-05', '青禾日报')
    """
    return view_of(read(page, url), url)


def view_of(reading: Reading, url: str = "", description: str = "") -> DocView:
    page, kind, title, text = reading.page, page_type(reading), reading.title, reading.text
    links, files = [], []
    if page.texts:
        blocks = np.flatnonzero(listed(reading)).tolist() if kind == "hub" else _related(page)
        links = [link for link in _addresses(page, url, set(blocks)) if len(link[0]) > 3]
        links = [link for link in links if not cues.RELATED.fullmatch(link[0])]
        files = _addresses(page, url, credits.attachment_blocks(reading))
        files = [link for link in files if cues.FILE.search(" ".join(link))]
    description = description or page.head.description
    summary = keywords(page.head.keywords, title, text), abstract(description, text)
    if kind == "hub":  # its dates and names are those of the pages that it lists
        return DocView(kind, title, *summary, text, links, attachments=files)
    source, author = (credits.credit(name, reading) for name in ("source", "author"))
    return DocView(kind, title, *summary, text, links, reading.date, source, author, files)


def _related(page: Measured) -> list[int]:
    """The links under a label like "相关阅读", or in a box so named."""
    found, patience = [], 0  # dates and summaries may lie between the links
    linked = (page.features.link > cues.MAINLY_LINK).tolist()
    named = (page.features.blocks["in related"] > 0.5).tolist()
    for block, text in enumerate(page.texts):
        if cues.RELATED.match(text):
            patience = 3
        elif patience:
            patience = 0 if cues.OTHER_LIST.match(text) else 3 if linked[block] else patience - 1
        if linked[block] and (patience or named[block]):
            found.append(block)
    outside = furniture(page.features)
    return [block for block in found if not outside[block]]


def _addresses(page: Measured, url: str, blocks: Collection[int]) -> Links:
    url = (page.head.base and absolute_url(url, page.head.base)) or url
    pieces = (link for link in (page.layout.links if blocks else ()) if link[0] in blocks)
    links: dict[str, str] = {}
    for (_, href), words in groupby(pieces, key=lambda link: (link[0], link[1].strip())):
        if cues.PAGE_ADDRESS.match(href):
            links.setdefault(
                absolute_url(url, href) or href, squeeze("".join(w for *_, w in words))
            )
    return [(text, address) for address, text in links.items() if address != url]
