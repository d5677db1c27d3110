"""Whether a page tells something, lists other pages, or mainly shows pictures."""

import re
from functools import reduce
from typing import Literal

import numpy as np

from lab.methods.extraction.ours import cues
from lab.methods.extraction.ours.body import Reading
from lab.methods.extraction.ours.features import Columns, Features
from lab.methods.extraction.ours.layout import Attributes
from lab.methods.extraction.ours.model import chosen

PageType = Literal["topic", "hub", "picture"]


def furniture(features: Features) -> np.ndarray:
    return reduce(np.maximum, (features.blocks[f"in {hint}"] for hint in cues.FURNITURE)) >= 0.5


def listed(reading: Reading) -> np.ndarray:
    """Whether each block is links as long as a headline, outside the page's furniture."""
    features = reading.page.features
    blocks = [block for block, _ in {link[:2] for link in reading.page.layout.links}]
    counts = np.bincount(np.array(blocks, int), minlength=len(features.size) + 1)[:-1]
    long = features.size * features.link >= cues.MIN_LINK * np.maximum(counts, 1)
    entries = set(np.flatnonzero(long).tolist())
    for block, href, words in reading.page.layout.links:
        if block in entries and cues.FILE.search(f"{href} {words}"):
            long[block] = False  # an attachment
    return long & (features.link > cues.MAINLY_LINK) & ~furniture(features)


def hub_evidence(reading: Reading) -> Columns:
    """For two candidates: that the page is not a hub, and that it is."""
    features, belief, heading = reading.page.features, reading.belief, reading.heading
    head = reading.page.head
    known, size, entries = features.blocks, features.size, listed(reading)
    own = size * (features.link <= cues.MAINLY_LINK) * (1 - known["in card"])
    mass = belief * size + 1e-6
    below = slice(heading.stop, heading.stop + 3 * bool(heading))
    alone = features.alike_count[0, below] < 3
    short = "\n".join(
        reading.page.texts[at][:30] for at in np.flatnonzero(features.length < 80).tolist()
    )
    evidence = {
        "bias": 3,
        "told": np.log1p(own @ belief / 50),
        "surely told": np.log1p(own @ (belief > 0.8) / 50),
        "longest": np.log1p((own * belief).max() / 50),
        "body in cards": mass @ known["in card"] / mass.sum(),
        "body in links": mass @ features.link / mass.sum(),
        "body in lists": mass @ np.minimum(known["blocks alike"][1], 1) / mass.sum(),
        "entries": np.log1p(entries.sum()),
        "few entries": entries.sum() < 3,
        "entries in the body": np.log1p(entries @ belief),
        "listed dates": np.log1p(known["date"] @ (known["blocks alike"][2] > 0.3)),
        "headline": np.log1p(size[heading].sum() / 10),
        "dateline": known["date"][below] @ (alone & ~entries[below]) > 0,
        "declared": bool(re.search("(?i)article|product|posting", " ".join(head.stated("@type")))),
        "says more": bool(reading.kept) and known["in description"][reading.kept].any(),
        "forum": head.forum,
        "title": np.log1p(len(head.headline.encode()) / 10),
    }
    evidence |= {name: bool(re.search(words, short)) for name, words in cues.HUB_WORDS.items()}
    return {name: np.array([0, value], float) for name, value in evidence.items()}


def page_type(reading: Reading) -> PageType:
    page, kept = reading.page, reading.kept
    pictures = page.layout.pictures
    if not page.texts:
        return "picture" if any(_is_large(*picture[1:]) for picture in pictures) else "topic"
    # Search results can quote at such length that only the title gives them away.
    searched = any(map(cues.SEARCH.fullmatch, cues.TITLE_BREAK.split(page.head.title)))
    features = page.features
    own = features.size * (features.link <= cues.MAINLY_LINK)
    long = own @ ((reading.belief > 0.9) & (features.blocks["in card"] == 0)) > cues.LONG_BODY
    evidence = {} if long else hub_evidence(reading)
    telling = long or (evidence["dateline"][1] and not evidence["turns pages"][1])
    if searched or (not telling and chosen(reading.model.hub, evidence)):
        return "hub"
    first = reading.heading.stop if reading.heading else min(kept, default=0)
    last = max([first + cues.FRAME * (not kept), *kept]) + 1
    shown = sum(
        first <= block <= last and _is_large(href, about) for block, href, about in pictures
    )
    return "picture" if own[kept].sum() < cues.CAPTION * shown else "topic"


def _is_large(target: str, picture: Attributes) -> bool:
    """Unless its size, its name or a link to another page shows it to be an ornament."""
    get = picture.get
    sides = (re.fullmatch(r"(\d{1,5})(px)?", get(side) or "") for side in ("width", "height"))
    return not (
        (target and not cues.PICTURE_FILE.search(target))
        or cues.ORNAMENT.search(f"{(get('src') or '')[-60:]} {get('class')}")
        or any(side and int(side[1]) < cues.MIN_PICTURE for side in sides)
    )
