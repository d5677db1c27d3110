"""One parsed HTML page."""

from functools import cached_property
from html import escape

from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from lab.text.normalise import squeeze
from lab.text.reuse import reusable

INVISIBLE = ["script", "style", "noscript", "template", "iframe", "svg"]
BLOCK_TAGS = frozenset(
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption "  # noqa: SIM905
    "figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary "
    "table td th tr ul".split()
)
_BLOCKS = ",".join(sorted(BLOCK_TAGS))
_BREAK = "\u2029"  # line ends in the source are only spaces, so blocks need a mark of their own


def decode_page(content: bytes, content_type: str = "") -> str:
    """`content_type` is the HTTP header that came with the page, if any did."""
    charset = content_type.lower().partition("charset=")[2].partition(";")[0].strip("\"' ")
    given = map_encoding_to_html5(charset, fallback_utf8=False)
    given = None if given == "cp1252" else given  # what servers say when nobody has told them
    encoding = str(given or detect_encoding(content, from_html_meta=True))
    # Chinese Windows saves a page again as GB18030, whatever it declares.
    others = ("big5hkscs", "cp950") if "big5" in encoding else ("gb18030",)
    return bytes_to_str(content, encoding, errors="replace", fallback_encodings=("utf-8", *others))


def as_html(text: str) -> str:
    """Plain text as a page whose visible text it is."""
    return escape(text).replace("\n", "<br>")


class Page:
    """A parsed page, with its `dom` and the fields that the papers read from it.

    Parameters
    ----------
    html
        The markup, as text or as bytes in any encoding.
    mask
        A CSS selector. Whatever it matches is removed before anything can see it.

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
            remove(self.dom.css(mask))

    def copy(self) -> "Page":
        """A page whose DOM can be changed without touching this one's."""
        twin = Page.__new__(Page)
        twin.dom = self.dom.clone()
        return twin

    def __deepcopy__(self, memo: object) -> "Page":
        return self.copy()

    @cached_property
    def title(self) -> str:
        node = self.dom.css_first("title")
        return squeeze(node.text()) if node else ""

    @property
    def description(self) -> str:
        return self.meta("description")

    @property
    def keywords(self) -> str:
        return self.meta("keywords")

    def meta(self, name: str) -> str:
        return squeeze(self.metas.get(name.lower(), ""))

    @cached_property
    def metas(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for get in (node.attributes.get for node in self.dom.tags("meta")):
            for name in filter(None, (get("name"), get("property"))):
                found.setdefault(name.lower(), get("content") or "")
        return found

    @cached_property
    def text(self) -> str:
        """All visible text, one line a block."""
        return visible_text(self.dom.body) if self.dom.body else ""


@reusable(keep=1000)
def parsed_page(html: str | bytes) -> Page:
    """A page that is parsed only once within `reusing`."""
    return Page(html)


def remove(nodes: list[LexborNode]) -> None:
    """Unlink nodes that may lie inside each other or be listed twice."""
    for node in nodes:
        node.decompose(recursive=False)


def visible_text(node: LexborNode) -> str:
    copy = node.clone()
    remove(copy.css(",".join(INVISIBLE)))
    for block in copy.css(_BLOCKS):
        if block.parent is not None:
            block.insert_before(_BREAK)
            block.insert_after(_BREAK)
    return "\n".join(filter(None, map(squeeze, copy.text().split(_BREAK))))


def link_text(anchor: LexborNode) -> str:
    """What a link says: its text, else its picture's description, else its tooltip."""
    if text := squeeze(anchor.text()):
        return text
    picture = anchor.css_first("img[alt]")
    return squeeze((picture and picture.attrs.get("alt")) or anchor.attrs.get("title") or "")
