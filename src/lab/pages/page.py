"""Decode and parse one HTML page, and read its title, meta tags and visible text."""

from functools import cached_property
from html import escape

from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from lab.text.normalise import squeeze
from lab.text.reuse import reusable

# The tags whose content is no part of a page's text.
INVISIBLE_TAGS = ["script", "style", "noscript", "template", "iframe", "svg"]
# The tags that begin and end a line of text.
_BLOCK_TAGS = frozenset(
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption "  # noqa: SIM905
    "figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary "
    "table td th tr ul".split()
)
_BLOCK_SELECTOR = ",".join(sorted(_BLOCK_TAGS))
_OPENING_LENGTH = 30  # characters of its text that name a page without a title
_BREAK = "\u2029"  # line ends in the source are only spaces, so blocks need a mark of their own


def decode_page(content: bytes, content_type: str = "") -> str:
    """Decode a page, in the encoding that its server or its own bytes suggest.

    `content_type` is the HTTP header that came with the page, if any did.
    """
    encoding = _header_encoding(content_type) or str(detect_encoding(content, from_html_meta=True))
    # Chinese Windows saves a page again as GB18030, whatever it declares.
    fallbacks = ("utf-8", "big5hkscs", "cp950") if "big5" in encoding else ("utf-8", "gb18030")
    return bytes_to_str(content, encoding, errors="replace", fallback_encodings=fallbacks)


def _header_encoding(content_type: str) -> str | None:
    """The encoding that a Content-Type header names, if it can be believed."""
    after_key = content_type.lower().partition("charset=")[2]
    charset = after_key.partition(";")[0].strip("\"' ")
    encoding = map_encoding_to_html5(charset, fallback_utf8=False)
    if encoding == "cp1252":  # what servers say when nobody has told them
        return None
    return encoding


def text_to_html(text: str) -> str:
    """The markup of a page that shows this plain text."""
    return escape(text).replace("\n", "<br>")


class Page:
    """A parsed page, with its `dom` and the fields that the papers read from it.

    Parameters
    ----------
    html
        The markup, as text or as bytes in any encoding.
    mask
        A CSS selector. Whatever it matches is removed before anything can see it.

    Attributes
    ----------
    dom
        The parsed document, as selectolax's `LexborHTMLParser`.
    html
        The markup as text, for another parser. It lacks whatever the mask matches.

    Examples
    --------
    >>> page = lab.Page("<title>绿茶</title><nav>首页</nav><p>新茶到店。</p>", mask="nav")
    >>> page.title, page.text
    ('绿茶', '新茶到店。')
    """

    def __init__(self, html: str | bytes, mask: str = "") -> None:
        text = html if isinstance(html, str) else decode_page(html)
        self.dom = LexborHTMLParser(text, options=LexborDocumentOptions.WO_EVENTS)
        if mask:
            remove_nodes(self.dom.css(mask))
        else:
            self.html = text

    @cached_property
    def html(self) -> str:
        """The markup as it was given or, if some of it is masked, as the DOM has it."""
        return self.dom.html or ""

    def __repr__(self) -> str:
        return f"Page({self.title or self.text[:_OPENING_LENGTH]!r})"

    def _repr_html_(self) -> str:
        """Show the title and the visible text in Jupyter. None of the page's own markup runs."""
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-height:24em;overflow:auto">'
            f"<b>{escape(self.title)}</b><p>{text_to_html(self.text)}</p></div>"
        )

    def copy(self) -> "Page":
        """A page whose DOM can be changed without touching this one's."""
        copy = Page.__new__(Page)
        try:
            copy.dom = self.dom.clone()
        except SelectolaxError:  # lexbor cannot clone a doctype such as <!DOCTYPE html SYSTEM "">
            copy.dom = Page(self.dom.html or "").dom
        if "html" in vars(self):
            copy.html = self.html
        return copy

    def __deepcopy__(self, memo: object) -> "Page":
        return self.copy()

    @cached_property
    def title(self) -> str:
        """The text of <title>, or "" if there is none."""
        node = self.dom.css_first("title")
        return squeeze(node.text()) if node else ""

    @property
    def description(self) -> str:
        """The content of the meta tag "description", or "" if there is none."""
        return self.meta("description")

    @property
    def keywords(self) -> str:
        """The content of the meta tag "keywords", as one text, or "" if there is none."""
        return self.meta("keywords")

    def meta(self, name: str) -> str:
        """The content of the meta tag with this name or property, in any case, or else ""."""
        return squeeze(self.metas.get(name.lower(), ""))

    @cached_property
    def metas(self) -> dict[str, str]:
        """The meta tags' contents, by name or property in lower case. The first tag counts."""
        contents: dict[str, str] = {}
        for node in self.dom.tags("meta"):
            attributes = node.attributes
            for name in (attributes.get("name"), attributes.get("property")):
                if name:
                    contents.setdefault(name.lower(), attributes.get("content") or "")
        return contents

    @cached_property
    def text(self) -> str:
        """The body's text, with a line for each block, such as a paragraph or a table's cell.

        Scripts and styles are left out. Text that a style hides is not.
        """
        return visible_text(self.dom.body) if self.dom.body else ""


@reusable(keep=1000)
def parsed_page(html: str | bytes) -> Page:
    """Parse a page. Within a `reusing` block, the same markup is parsed only once."""
    return Page(html)


def remove_nodes(nodes: list[LexborNode]) -> None:
    """Take nodes out of their DOM. They may lie inside each other, or be listed twice."""
    for node in nodes:
        node.decompose(recursive=False)


def visible_text(node: LexborNode) -> str:
    """The text that a node shows, with a line for each block. The node is not changed."""
    copy = node.clone()
    remove_nodes(copy.css(",".join(INVISIBLE_TAGS)))
    for block in copy.css(_BLOCK_SELECTOR):
        if block.parent is not None:
            block.insert_before(_BREAK)
            block.insert_after(_BREAK)
    lines = map(squeeze, copy.text().split(_BREAK))
    return "\n".join(filter(None, lines))


def link_text(anchor: LexborNode) -> str:
    """What a link says: its text, else its picture's description, else its tooltip."""
    if text := squeeze(anchor.text()):
        return text
    picture = anchor.css_first("img[alt]")
    description = picture.attrs.get("alt") if picture else None
    return squeeze(description or anchor.attrs.get("title") or "")
