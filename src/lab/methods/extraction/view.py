"""Stage 5: the whole description of a page, built around its body."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
from selectolax.lexbor import LexborNode

from lab.methods.extraction import cues
from lab.methods.extraction.blocks import Layout, cut
from lab.methods.extraction.body import measure
from lab.methods.extraction.features import Features
from lab.methods.extraction.model import shipped_model
from lab.methods.extraction.summary import abstract, keywords
from lab.pages.addresses import joined
from lab.pages.page import Page, link_text

PageType = Literal["topic", "hub", "picture"]


@dataclass(frozen=True)
class DocView:
    """A topic page tells something, a hub lists other pages, a picture page mainly shows."""

    type: PageType
    title: str
    keywords: list[str]
    abstract: str
    text: str
    related_links: list[tuple[str, str]]  # text and address; for a hub, what it lists


def doc_view(page: Page, url: str = "") -> DocView:
    """Describe any page. `url` only serves to make its links absolute."""
    layout = cut(page)
    measured = measure(page, layout)
    belief, kept = measured.judge(shipped_model())
    features, text = measured.features, "\n".join(layout.texts[block] for block in kept)
    title = measured.headline or _line_above(layout, kept) or page.title
    kind: PageType = "picture" if any(_is_large(node) for _, node in layout.pictures) else "topic"
    links = []
    if features:
        # Search results can quote at such length that only the title gives them away.
        searched = any(
            map(cues.SEARCH.fullmatch, cues.TITLE_BREAK.split(page.title[: cues.MAX_TITLE]))
        )
        kind = "hub" if searched else _page_type(layout, features, belief, kept)
        blocks = _listed(layout, features) if kind == "hub" else _related(layout, features)
        chosen = set(blocks)
        links = _addresses(page, url, [link for block, link in layout.links if block in chosen])
    return DocView(kind, title, keywords(page, title, text), abstract(page, text), text, links)


def _line_above(layout: Layout, kept: list[int]) -> str:
    """Where nothing marks the headline, it is the last line up to the body that reads like one."""
    for block in range(kept[0], max(kept[0] - 4, -1), -1) if kept else ():
        if not layout.linked[block] and cues.HEADLINE.fullmatch(layout.texts[block]):
            return layout.texts[block]
    return ""


def _is_large(picture: LexborNode) -> bool:
    """Unless its size, its name or a link to another page shows it to be an ornament."""
    get, parent = picture.attrs.get, picture.parent
    sides = [re.fullmatch(r"(\d{1,5})(px)?", get(side) or "") for side in ("width", "height")]
    target = parent.attrs.get("href") if parent and parent.tag == "a" else None
    return not (
        any(side and int(side[1]) < cues.MIN_PICTURE for side in sides)
        or cues.ORNAMENT.search(f"{(get('src') or '')[-60:]} {get('class')}")
        or (target and not cues.PICTURE_FILE.search(target))
    )


def _furniture(features: Features) -> np.ndarray:
    return np.max([features.blocks[f"in {hint}"] for hint in cues.FURNITURE], axis=0) >= 0.5


def _listed(layout: Layout, features: Features) -> list[int]:
    """Links as long as a headline, outside the page's furniture."""
    blocks = [block for block, _ in {(block, id(link)) for block, link in layout.links}]
    counts = np.bincount(np.array(blocks, int), minlength=len(layout.texts) + 1)[:-1]
    long = features.size * features.link >= cues.MIN_LINK * np.maximum(counts, 1)
    return np.flatnonzero(
        long & (features.link > cues.MAINLY_LINK) & ~_furniture(features)
    ).tolist()


def _page_type(layout: Layout, features: Features, belief: np.ndarray, kept: list[int]) -> PageType:
    own = features.size * (features.link <= cues.MAINLY_LINK)
    told = (own * belief * (1 - features.blocks["in card"]))[kept].sum()
    unsure = own[belief > cues.SURE].sum() < cues.CAPTION
    listed = (features.size * features.link)[_listed(layout, features)]
    first = features.headline + 1 if features.headline >= 0 else min(kept, default=0)
    last = max([first, *kept]) + 1
    shown = sum(first <= block <= last and _is_large(node) for block, node in layout.pictures)
    lists = len(listed) >= cues.HUB_LINKS and listed.sum() > cues.HUB_RATIO * told
    if lists and unsure and told < cues.HUB_TEXT:
        return "hub"
    return "picture" if own[kept].sum() < cues.CAPTION * shown else "topic"


def _related(layout: Layout, features: Features) -> list[int]:
    """The links under a label like "相关阅读", or in a box so named."""
    found, patience = [], 0  # dates and summaries may lie between the links
    for block, text in enumerate(layout.texts):
        label, link = cues.RELATED.match(text), features.link[block] > cues.MAINLY_LINK
        if label:
            patience = 3
        elif cues.OTHER_LIST.match(text):
            patience = 0
        elif patience:
            patience = 3 if link else patience - 1
        if link and (patience or features.blocks["in related"][block] > 0.5):
            found.append(block)
    furniture = _furniture(features)
    return [block for block in found if not furniture[block]]


def _addresses(page: Page, url: str, anchors: list[LexborNode]) -> list[tuple[str, str]]:
    if base := page.dom.css_first("base[href]"):
        url = joined(url, base.attrs.get("href") or "") or url
    links: dict[str, str] = {}
    for anchor in {id(anchor): anchor for anchor in anchors}.values():
        href, text = (anchor.attrs.get("href") or "").strip(), link_text(anchor)
        if len(text) > 3 and not cues.RELATED.fullmatch(text) and cues.PAGE_ADDRESS.match(href):
            links.setdefault(joined(url, href) or href, text)
    return [(text, address) for address, text in links.items() if address != url]
