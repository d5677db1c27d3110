"""The headline is one of the blocks or, if none seems to be, what the page's titles say."""

from functools import reduce

import numpy as np

from lab.methods.extraction.ours import cues
from lab.methods.extraction.ours.features import (
    GRAM_BITS,
    Columns,
    Features,
    grams,
    shifted,
    stacked,
)
from lab.methods.extraction.ours.head import Head
from lab.text.codes import code_points
from lab.text.normalise import unspaced


def _plain(text: str) -> str:
    return unspaced(text).lower()


def candidates(texts: list[str], head: Head, features: Features) -> tuple[np.ndarray, Columns]:
    """The blocks that may be the headline, then -1 for none of them; and the evidence for each."""
    known, size, length = features.blocks, features.size, features.length
    titled = np.zeros(1 << GRAM_BITS, np.float32)
    titled[grams(code_points(f"{head.title}\n{head.social}"))] = 1
    echoes = features.sums(titled)
    # A first guess at the body, which is judged only once the headline is known
    clutter = reduce(np.maximum, (known[f"in {hint}"] for hint in [*cues.CLUTTER, "card"]))
    belief = features.prose / size * (1 - clutter) * np.where(known["stops"], 1, 0.2)
    mass = belief * size * (size > 60) + 1e-6
    told = mass.cumsum()
    # How much other text lies between a block and the first third of the body
    other = np.cumsum(size * (1 - belief) + 10)
    start = min(np.searchsorted(told, min(told[-1] / 3, 150)), len(texts) - 1)
    gap = other[start] - other
    dated = known["date"] * (known["link share"] < cues.ALL_LINK)
    dateline = np.maximum(shifted(dated, 1), np.maximum(shifted(dated, 2), shifted(dated, 3)) / 2)
    heading = (known["in heading"] > 0.5) | known["is heading"]
    h1 = (known["in h1"] > 0.5) | known["is h1"]
    marked = h1 | heading | known["is header"] | (known["is bold"] & (abs(gap) < 1000))
    near = abs(features.place - start + 2) < 4
    near &= ~known["ends in a stop"] & (features.link < cues.MAINLY_LINK)
    blocks = np.flatnonzero(
        (marked | near | (2 * echoes > length)) & (length > 1) & (size < cues.MAX_TITLE)
    )
    title, social, declared = map(_plain, (head.title, head.social, head.headline))
    ending = _plain("".join(text[:200] for text in texts[-8:] if len(text) > 8))
    matches = []
    for block in blocks.tolist():
        text = _plain(texts[block])
        within = text in title or text in social
        named = within and (text == _plain(head.site) or cues.SITE_NAME.fullmatch(text))
        matches.append(
            (
                within,
                within * min(len(text) / (len(declared) or len(title) or 1), 1),
                title.startswith(text),
                title.rstrip(":").endswith(text),
                text == declared,
                len(declared) > 3 and declared in text,
                bool(named),
                within and text in ending and len(texts) - block > 8,
                text == title,
            )
        )
    names = ["in title", "share of title", "starts title", "ends title", "is declared"]
    names += ["holds declared", "names the site", "in the footer too", "is the whole title"]
    match = np.array(matches, float).reshape(-1, len(names)).T
    columns = {
        "echo": echoes / (length + 1),
        "echoes": np.log1p(echoes) / 2,
        "h1": h1,
        "heading": heading,
        "very short": size < 14,
        "long": np.maximum(size / 100 - 1, 0),
        "dateline follows": dateline,
        "gap to the body": np.log1p(gap.clip(0) / 100),
        "body before": np.sqrt((told - mass) / told[-1]),
        "body after": np.log1p(shifted(told, 6).clip(told) - told) / 5,
        "belief": belief,
    }
    columns |= {name: known[name] for name in cues.OF_HEADLINE}
    evidence = dict(zip(columns, stacked(columns)[:, blocks], strict=True))
    evidence |= dict(zip(names, match, strict=True))
    evidence["alike"] = known["blocks alike"][0, blocks]
    evidence["declared, by the body"] = evidence["share of title"] / (
        1 + evidence["gap to the body"]
    )
    marked = np.maximum(evidence["h1"], np.maximum(evidence["heading"], evidence["is bold"]))
    evidence["marked, by the body"] = (
        marked / (1 + evidence["gap to the body"]) * (1 - evidence["body before"])
    )
    stranger = (1 - evidence["in title"]) * (1 - evidence["holds declared"])
    evidence["not in a title with parts"] = stranger * (bool(declared) and declared != title)
    evidence["not in the title, and linked"] = stranger * evidence["link share"]
    evidence["ends a title with parts"] = evidence["ends title"] * (
        1 - evidence["is the whole title"]
    )
    evidence["by the body"] = (evidence["gap to the body"] < 0.7) * (1 - evidence["body before"])
    none = {
        "none": 1,
        "none, and a title is declared": np.log1p(len(declared)) / 3,
        "none, and the title has parts": bool(declared) and declared != title,
        "none, and a dateline follows a line": (
            evidence["dateline follows"] * (1 - evidence["link share"]) * evidence["by the body"]
        ).max(initial=0),
        "none, and the title is short": len(declared.encode()) < 13,
        "none, and the title is a name": bool(cues.SITE_NAME.fullmatch(title)),
        "none, and the footer has the title": declared in ending,
    }
    table = np.zeros((len(evidence) + len(none), len(blocks) + 1))
    table[: len(evidence), :-1] = [*evidence.values()]
    table[len(evidence) :, -1] = [*none.values()]
    return np.append(blocks, -1), dict(zip([*evidence, *none], table, strict=True))


def lines_of(block: int, texts: list[str], head: Head, features: Features) -> range:
    """A headline may be broken by `<br>`. Its other lines are in the title too, if that has any."""
    if block < 0:
        return range(0)
    known, title = features.blocks, _plain(head.title + head.social)
    titled = _plain(texts[block]) in title
    boxed = features.boxes.blocks[features.boxes.around[0, block]] <= cues.HEADLINE_LINES

    def joins(upper: int, other: int) -> bool:
        if not (0 <= other < len(texts) and known["is line break"][upper]):
            return False
        if titled:
            return _plain(texts[upper] + texts[upper + 1]) in title
        return boxed and not (known["date"][other] or known["ends in a stop"][other])

    first = last = block
    while joins(first - 1, first - 1):
        first -= 1
    while joins(last, last + 1):
        last += 1
    return range(first, last + 1)


def spelt(lines: list[str], head: Head) -> str:
    """The headline that those lines make, without a badge or the site's name."""
    text, declared = cues.CHINESE_BREAK.sub("", "\n".join(lines)).replace("\n", " "), head.headline
    named = any(map(cues.SITE_NAME.fullmatch, cues.TITLE_BREAK.split(head.title)))
    if declared and (not text or (named and text == head.title)):
        return declared
    plain = cues.BADGE.sub("", text)
    titles = _plain(head.title + head.social)
    return (
        plain
        if plain and _plain(plain) in titles and _plain(text) not in titles
        else text or head.title
    )
