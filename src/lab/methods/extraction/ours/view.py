"""The whole description of a page, built around its body."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from lab.errors import LabError
from lab.methods.extraction.ours.analysis import Analysis, analyse
from lab.methods.extraction.ours.body.markdown import as_markdown, paragraph_text
from lab.methods.extraction.ours.body.text import body_lines
from lab.methods.extraction.ours.fields import credits, links, pictures
from lab.methods.extraction.ours.fields.dates import date_in_scripts, publication_date
from lab.methods.extraction.ours.fields.links import Links
from lab.methods.extraction.ours.fields.page_types import PageType, page_type
from lab.methods.extraction.ours.fields.summary import abstract, keywords
from lab.methods.extraction.ours.model import shipped_model
from lab.methods.extraction.ours.parsing.page import ParsedPage
from lab.methods.extraction.ours.parsing.walk import cut
from lab.methods.extraction.ours.selectors import Selection, require_selectors
from lab.pages.addresses import absolute_url
from lab.pages.page import Page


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
    images
        The address of each picture in the body.

    Examples
    --------
    >>> from dataclasses import asdict
    >>> from lab.methods.extraction import doc_view
    >>> page = lab.Page("<h1>图书馆延长开放时间</h1><p>从下周一起，图书馆每天开放到晚上九点。</p>")
    >>> asdict(doc_view(page))
    {'type': 'topic', 'title': '图书馆延长开放时间', 'keywords': [...], ..., 'images': []}
    """

    type: PageType
    title: str
    keywords: list[str]
    abstract: str
    text: str
    related_links: Links
    date: str = ""
    source: str = ""
    author: str = ""
    attachments: Links = field(default_factory=list)
    images: list[str] = field(default_factory=list)


def doc_view(
    page: Page, url: str = "", *, markdown: bool = False, select: Mapping[str, str] | None = None
) -> DocView:
    """Describe any page: its type, headline, body, date, credits, summary, links and pictures.

    Parameters
    ----------
    page
        The page.
    url
        The page's address. It makes the links absolute, and may hold the date.
    markdown
        Whether to give the body as Markdown, with its headings, lists, tables, code and formulas.
    select
        A CSS selector for any of "body", "title", "date" and "author". It overrules the model,
        unless it finds nothing in the page.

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
    return doc_views([page], [url], markdown=markdown, select=select)[0]


def doc_views(
    pages: Sequence[Page],
    urls: Sequence[str] | None = None,
    *,
    markdown: bool = False,
    select: Mapping[str, str] | None = None,
) -> list[DocView]:
    """Describe many pages. Each gets just what `doc_view` would give it, but small ones far sooner.

    Parameters
    ----------
    pages
        The pages.
    urls
        The address of each.
    markdown, select
        As in `doc_view`.

    Returns
    -------
    list of DocView
        A description of each page, in order.

    Examples
    --------
    >>> from lab.methods.extraction import doc_views
    >>> htmls = lab.load("chinese-pages", sample=True)["html"]
    >>> len(doc_views([lab.Page(html) for html in htmls]))
    60
    """
    urls = [""] * len(pages) if urls is None else urls
    if len(urls) != len(pages):
        raise LabError(f"There are {len(pages)} pages, but {len(urls)} addresses.")
    select = select or {}
    require_selectors(select)
    analyses = analyse(map(ParsedPage.of, pages, urls), shipped_model())
    return [
        view_of(analysis, page, url, markdown, Selection(page, select))
        for analysis, page, url in zip(analyses, pages, urls, strict=True)
    ]


@dataclass(frozen=True)
class _Body:
    """The parts of a view that come from the body, whether the model or a selector chose that."""

    type: PageType
    text: str
    markdown: str | None
    images: list[str]
    attachments: Links


def view_of(
    analysis: Analysis, page: Page, url: str, markdown: bool, selection: Selection
) -> DocView:
    """Describe a page that has been analysed."""
    base = _base_address(page, url)
    body = _selected_body(selection, base, markdown) or _found_body(analysis, page, base, markdown)
    title = selection.title or analysis.title
    is_hub = body.type == "hub"
    view = DocView(
        type=body.type,
        title=title,
        keywords=keywords(page.keywords, title, body.text),
        abstract=abstract(analysis.head.description, body.text),
        text=body.text if body.markdown is None else body.markdown,
        related_links=(links.listed_links if is_hub else links.related_links)(analysis, base),
        date=selection.date or "",
        author=selection.author or "",
        attachments=body.attachments,
        images=body.images,
    )
    if is_hub:  # its dates and names are those of the pages that it lists
        return view
    return replace(
        view,
        date=view.date or publication_date(analysis) or date_in_scripts(page),
        source=credits.source(analysis, page),
        author=credits.author(analysis, page) if selection.author is None else view.author,
    )


def _base_address(page: Page, url: str) -> str:
    base = page.dom.css_first("base[href]")
    return (base and absolute_url(url, base.attributes["href"] or "")) or url


def _found_body(analysis: Analysis, page: Page, base: str, markdown: bool) -> _Body:
    shown = pictures.body_pictures(analysis)
    kind = page_type(analysis, shown)
    return _Body(
        type=kind,
        text=analysis.text,
        markdown=_markdown_of(analysis, page) if markdown else None,
        images=[] if kind == "hub" else pictures.addresses(shown, base),
        attachments=links.attachments(analysis, base),
    )


def _markdown_of(analysis: Analysis, page: Page) -> str:
    if not analysis.body:  # any text is from the page's description
        return "\n\n".join(map(paragraph_text, analysis.text.splitlines()))
    layout = cut(page, for_markdown=True)  # which has the same blocks
    return as_markdown(layout, body_lines(layout, analysis.body))


def _selected_body(selection: Selection, base: str, markdown: bool) -> _Body | None:
    layout = selection.body(for_markdown=False)
    if layout is None:
        return None
    marked_up = selection.body(for_markdown=True) if markdown else None
    shown = list(filter(pictures.is_content, layout.pictures))
    return _Body(
        type="picture" if shown and not layout.texts else "topic",
        text="\n".join(layout.texts),
        markdown=as_markdown(marked_up, dict(enumerate(marked_up.texts))) if marked_up else None,
        images=pictures.addresses(shown, base),
        attachments=links.documents_in(layout, range(len(layout.texts)), base),
    )
