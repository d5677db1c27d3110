"""The links that describe a page: those that it lists, its related pages, and its attachments."""

import re
from collections.abc import Collection
from itertools import groupby

import numpy as np

from lab.methods.extraction.ours.analysis import Analysis
from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features.links import MAINLY_LINK, link_share
from lab.methods.extraction.ours.features.writing import has_a_date
from lab.methods.extraction.ours.grams import lengths
from lab.methods.extraction.ours.lot import Lot
from lab.methods.extraction.ours.page_in_lot import FRAME, PageInLot, is_furniture
from lab.methods.extraction.ours.parsing.layout import Layout
from lab.pages.addresses import absolute_url
from lab.text.normalise import squeeze

Links = list[tuple[str, str]]  # the text and the address of each

DOCUMENT = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|wps|et|ofd|rtf|csv|zip|rar|7z)(?:$|[\s?#&】)）（(])", re.IGNORECASE
)

_MIN_ENTRY_SIZE = 16  # letters; a shorter link is navigation
_MAX_ITEM_BLOCKS = 6
_MIN_TEXT_LENGTH = 4
_PAGE_ADDRESS = re.compile(r"https?:|(?![\w+.-]+:|#).", re.IGNORECASE)  # not a script or a mail
_RELATED_LABEL = re.compile(
    r"\W{0,2}(?:(?:相关|相關|延伸|扩展|推荐)(?:阅读|閱讀|新闻|新聞|文章|链接|报道|内容|推荐|资讯|帖子)"
    r"|(?:Related(?: \w+)?|See also|Read more|Further reading)(?::|$))",
    re.IGNORECASE,
)
_OTHER_LABEL = re.compile(
    r"\W{0,2}(?:热门|热点|排行|最新|友情链接|Popular|Latest|Most read)\w{0,2}\W?$"
)
_MAX_BLOCKS_BETWEEN_LINKS = 3  # such as dates and summaries


def is_entry(page: PageInLot) -> np.ndarray:
    """Return whether each block is links as long as headlines, outside the page's furniture."""
    distinct_links = {(block, address) for block, address, _ in page.layout.links}
    blocks = np.array([block for block, _ in distinct_links], int)
    n_links = np.bincount(blocks, minlength=len(page.texts) + 1)[: len(page.texts)]
    has_long_links = page.size * page.link_share >= _MIN_ENTRY_SIZE * np.maximum(n_links, 1)
    found = has_long_links & (page.link_share > MAINLY_LINK) & ~page.column(is_furniture)

    entries = set(np.flatnonzero(found).tolist())
    for block, address, text in page.layout.links:
        if block in entries and DOCUMENT.search(f"{address} {text}"):
            found[block] = False
    return found


def in_an_item(lot: Lot) -> np.ndarray:
    """Return whether each block is in an item of a dated list: a link, a date, perhaps a summary.

    Even a list of one item shows what it is by this, since an article's headline is not linked.
    """
    boxes = boxes_of(lot)
    is_link = (lengths(lot) * link_share(lot) >= _MIN_TEXT_LENGTH) & ~lot.result_of(is_furniture)
    is_led_by_a_link = (is_link + lot.shifted(is_link, 1))[boxes.start] > 0  # a date may be first
    is_dated = boxes.totals(has_a_date(lot)) > 0
    has_twins = np.bincount(boxes.twins)[boxes.twins] > 1
    is_listed = boxes.have("item") | boxes.have("goods") | (has_twins & (boxes.n_blocks > 1))
    is_small = boxes.n_blocks <= _MAX_ITEM_BLOCKS
    return boxes.enclosing(is_listed & is_small & is_dated & is_led_by_a_link) > 0


def listed_links(page: PageInLot, base: str) -> Links:
    blocks = np.flatnonzero(is_entry(page) | page.column(in_an_item))
    return _to_other_pages(links_in(page.layout, set(blocks.tolist()), base))


def related_links(page: PageInLot, base: str) -> Links:
    """Return the links under a label such as 相关阅读, or in a box that is so named."""
    is_link = page.link_share > MAINLY_LINK
    is_related = page.inside("related") > 0.5
    for label, text in enumerate(page.texts):
        if _RELATED_LABEL.match(text):
            is_related[label : _end_of_list(page.texts, is_link, label)] = True
    blocks = np.flatnonzero(is_link & is_related & ~page.column(is_furniture))
    return _to_other_pages(links_in(page.layout, set(blocks.tolist()), base))


def _end_of_list(texts: list[str], is_link: np.ndarray, label: int) -> int:
    last = label
    for block in range(label + 1, len(texts)):
        has_a_label = _OTHER_LABEL.match(texts[block]) or _RELATED_LABEL.match(texts[block])
        if has_a_label or block - last > _MAX_BLOCKS_BETWEEN_LINKS:
            break
        if is_link[block]:
            last = block
    return last + 1


def _to_other_pages(links: Links) -> Links:
    return [
        (text, address)
        for text, address in links
        if len(text) >= _MIN_TEXT_LENGTH and not _RELATED_LABEL.fullmatch(text)
    ]


def attachments(analysis: Analysis, base: str) -> Links:
    """Return the links to documents, from the headline to just below the body."""
    is_outside = analysis.column(is_furniture)
    if is_outside[analysis.headline].any():  # some sites wrap each article in a form
        is_outside = np.zeros_like(is_outside)
    article = [*analysis.headline, *analysis.body]
    first = min(article, default=0)
    last = max(article, default=len(analysis.texts))

    blocks = set()
    for block, address, text in analysis.layout.links:
        is_near = first <= block <= last + 2 * FRAME and block < len(analysis.texts)
        if is_near and DOCUMENT.search(f"{address} {text}") and not is_outside[block]:
            blocks.add(block)
            last = max(last, block)  # a list of them may be long
    return documents_in(analysis.layout, blocks, base)


def documents_in(layout: Layout, blocks: Collection[int], base: str) -> Links:
    return [link for link in links_in(layout, blocks, base) if DOCUMENT.search(" ".join(link))]


def links_in(layout: Layout, blocks: Collection[int], base: str) -> Links:
    """Return the links in some blocks, each address once, made absolute where that is possible."""
    if not blocks:
        return []
    pieces = [piece for piece in layout.links if piece[0] in blocks]
    text_by_address: dict[str, str] = {}
    for (_, written), of_link in groupby(pieces, key=lambda piece: (piece[0], piece[1].strip())):
        if _PAGE_ADDRESS.match(written):
            text = squeeze("".join(text for _, _, text in of_link))
            text_by_address.setdefault(absolute_url(base, written) or written, text)
    return [(text, address) for address, text in text_by_address.items() if address != base]
