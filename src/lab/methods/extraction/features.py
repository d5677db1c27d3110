"""Stage 2: describe each block by named numbers. Running sums keep the work linear."""

import numpy as np

from lab.methods.extraction import cues
from lab.methods.extraction.blocks import BIT, Layout

Columns = dict[str, np.ndarray]

_CLASS = np.zeros(0x10000, dtype=np.uint8)  # 1 stop, 2 comma, 3 digit, 4 wide character
_CLASS[0x3040:0xA000] = _CLASS[0xAC00:0xD7A4] = 4
for _number, _characters in enumerate((cues.STOPS, cues.COMMAS, "0123456789"), 1):
    _CLASS[list(map(ord, _characters))] = _number
_CLUTTER = [list(BIT).index(hint) for hint in cues.CLUTTER]
_FURNITURE = [list(BIT).index(hint) for hint in cues.FURNITURE]
_BITS = np.array(list(BIT.values()))[:, None]
_IS, _IN = [f"is {hint}" for hint in BIT], [f"in {hint}" for hint in BIT]


def _firsts(keys: list[str]) -> np.ndarray:
    """For each key, the place where it first occurs."""
    seen: dict[str, int] = {}
    return np.fromiter(map(seen.setdefault, keys, range(len(keys))), int, len(keys))


class Features:
    """The measures of a layout that has at least one block. `headline` is a block, or -1."""

    def __init__(self, layout: Layout, headline: int, description: str) -> None:
        self.start, self.end, self.parent = layout.nesting()
        self.leaf = np.array(layout.leaves)
        self.place, self.headline = np.arange(len(self.leaf)), headline
        self.around = [self.parent[self.leaf], self.parent[self.parent[self.leaf]]]
        # Blocks styled alike, such as all of a thread's posts, tend to share a fate.
        style = _firsts(layout.styles)
        self.siblings = np.unique(style * len(style) + style[self.parent], return_inverse=True)[1]
        self.alike = [style[self.leaf], self.siblings[self.leaf], self.siblings[self.around[0]]]

        text = self._wording(layout, description)
        self.fixed = text | self._position(text) | self._hints(layout) | self._crowds()
        self.first_guess = self._guess(self.fixed)
        self._fixed_rows = np.array(list(self.fixed.values()))

    def names(self) -> list[str]:
        return list(self.fixed | self.context(self.first_guess))

    def table(self, belief: np.ndarray) -> np.ndarray:
        """One row for each of `names`, one column a block."""
        return np.concatenate([self._fixed_rows, list(self.context(belief).values())])

    def _wording(self, layout: Layout, description: str) -> Columns:
        texts, lead = layout.texts, description[:24]
        length = np.fromiter(map(len, texts), int, len(texts))
        codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), dtype=np.uint32)
        classes = _CLASS.take(codes, mode="clip")
        counts = np.bincount(np.repeat(self.place * 5, length) + classes, minlength=5 * len(texts))
        _, stops, commas, digits, wide = counts.reshape(-1, 5).T
        self.size = size = length + (cues.WIDE - 1) * wide
        self.link = link = np.minimum(np.array(layout.linked) / length, 1)
        first = _firsts(texts)
        self.prose = size * (1 - link) * np.minimum(size / 80, 1) * (first == self.place) + 1e-3

        notice, described, cut_off, date = np.zeros((4, len(texts)))
        for block in np.flatnonzero((link < cues.ALL_LINK) & (length > 3)).tolist():
            text = texts[block]
            if len(text) < 400 and cues.NOTICE.search(text):
                notice[block] = 1
            if len(text) > 10 and len(lead) > 10 and (lead in text or text[:24] in description):
                described[block] = block != self.headline
            if "..." in (tail := text[-12:]) or "…" in tail:
                cut_off[block] = 1
        for block in np.flatnonzero((digits > 0) & (length < 100)).tolist():
            date[block] = cues.DATE.search(texts[block]) is not None
        return {
            "notice": notice,
            "in description": described,
            "cut off": cut_off,
            "date": date,
            "size": np.log(size) / 3,
            "long": np.minimum(size / 200, 1),
            "link share": link,
            "all link": link > cues.ALL_LINK,
            "stops": np.log1p(stops),
            "commas": np.log1p(commas),
            "digits": digits / length,
            "ends a sentence": classes[length.cumsum() - 1] == 1,
            "copies": np.log(np.bincount(first)[first]),
            "repeat": first != self.place,
        }

    def _position(self, text: Columns) -> Columns:
        size, link, after = self.size, self.link, self.place > self.headline
        long_link = (link > 0.8) & (size > 30) & (self.place != self.headline)
        long_links, paragraphs, dates, described, prose = self._totals(
            long_link, size * (1 - link) > 60, text["date"], text["in description"], self.prose
        )
        blocks = self.end - self.start
        headed = (self.start <= self.headline) & (self.headline < self.end)
        # A card advertises another page. Posts are dated boxes that are styled alike.
        card = (long_links > 0) & (paragraphs <= long_links) & (blocks < 12) & ~headed
        dated = (dates > 0) & (blocks > 2) & ~card
        post = dated & (np.bincount(self.siblings, dated)[self.siblings] > 1) & (dates < 5)
        in_card, in_post = self._inherited(np.array([card, post]), np.ones(len(card)))
        self.prose_share = prose / prose[-1]
        passed = np.cumsum(after * (size * link + self.prose / 4))
        return {
            "in card": in_card,
            "in post": in_post,
            "beside description": described[self.around[0]] > 0,
            "near description": described[self.around[1]] > 0,
            "headline": self.place == self.headline,
            "after headline": after,
            "blocks from headline": np.log1p(abs(self.place - self.headline))
            / 3
            * (self.headline >= 0),
            "soon after headline": after * np.exp(-passed / 1000),
        }

    def _hints(self, layout: Layout) -> Columns:
        flags = (np.array(layout.hints) & _BITS) > 0
        # A hint on a box that holds the whole page, like "layout-sidebar", tells nothing.
        inherited = self._inherited(flags, 1 - self.prose_share)
        self.clutter = inherited[_CLUTTER].max(axis=0)
        columns = dict(zip(_IS, flags.take(self.leaf, axis=1) * 1.0, strict=True))
        columns |= dict(zip(_IN, inherited, strict=True))
        self.furniture, self.related = inherited[_FURNITURE].max(axis=0), columns["in related"]
        # Comments are the body of a thread, but not of an article.
        counts = dict(zip(BIT, np.log1p(flags.sum(axis=1)) / 3, strict=True))
        page = {f"page {hint}": counts[hint] for hint in ("thread", "post", "comment")} | {
            "page prose": np.log1p(self.prose.sum()) / 8,
            "page headline": self.headline >= 0,
            "bias": 3,  # more than 1, so that its weight is penalised less
        }
        return columns | {name: np.full(len(self.leaf), value) for name, value in page.items()}

    def _crowds(self) -> Columns:
        self.box_size, linked, prose = self._totals(
            self.size, self.size * self.link, self.prose * (1 - self.clutter)
        )
        self.box_prose, self.plain = prose / self.box_size, (1 - self.link) * (1 - self.clutter)
        self.style_size = [np.bincount(kind, self.size)[kind] for kind in self.alike]
        columns = {}
        for level, box in enumerate(self.around, 1):
            columns[f"box {level} links"] = linked[box] / self.box_size[box]
            columns[f"box {level} blocks"] = np.log(self.end[box] - self.start[box]) / 4
        for level, kind in enumerate(self.alike, 1):
            columns[f"style {level} blocks"] = np.log(np.bincount(kind)[kind]) / 3
        return columns

    def _guess(self, known: Columns) -> np.ndarray:
        """Unlinked prose soon after the headline, outside the clutter."""
        near = np.where(known["after headline"], known["soon after headline"], 0.2)
        doubts = (1 - self.clutter) * (1 - 0.8 * known["in card"]) * (1 - 0.8 * known["notice"])
        return self.prose / self.size * (near * doubts + 0.01)

    def context(self, belief: np.ndarray) -> Columns:
        """Where each block stands towards the text that is so far believed to be the body."""
        mass = belief * self.size + 1e-6
        whole = mass.sum()
        (held,) = self._totals(mass)
        columns = {"belief": belief}
        for level, box in enumerate(self.around, 1):
            total = held[box]
            columns[f"box {level} share"] = total / whole
            columns[f"box {level} purity"] = total / self.box_size[box]
        for level, kind in enumerate(self.alike, 1):
            total = np.bincount(kind, mass)[kind]
            columns[f"style {level} share"] = total / whole
            columns[f"style {level} purity"] = total / self.style_size[level - 1]
        direct: np.ndarray = np.bincount(self.around[0], mass, len(held))
        direct += np.bincount(self.parent, direct, len(held)) / 2
        columns["density"] = direct[self.around[0]] / direct.max()
        for name, merit in (("fittest", held / (whole + self.box_size)), ("densest", direct)):
            best = merit.argmax()
            gap = np.maximum(self.start[best] - self.place, self.place + 1 - self.end[best])
            columns[f"in {name} box"] = gap <= 0
            columns[f"from {name} box"] = np.log1p(np.maximum(gap, 0)) / 3
            columns[f"after {name} box"] = self.place >= self.end[best]
        # Lists and subsections look unlike paragraphs, but lie among them.
        region = np.argmax(held >= 0.8 * whole)  # the innermost such box
        inside = (self.start[region] <= self.place) & (self.place < self.end[region])
        strong = np.concatenate([[0], belief * np.sqrt(self.fixed["long"]), [0]])
        before, after = np.maximum.accumulate(strong), np.maximum.accumulate(strong[::-1])[::-1]
        padded = np.concatenate([[0], belief, [0]])
        return columns | {
            "in region": inside,
            "plain in prose region": inside * self.plain * self.box_prose[region],
            "plain between body": np.minimum(before[:-2], after[2:]) * self.plain,
            "previous": padded[:-2],
            "next": padded[2:],
        }

    def _totals(self, *columns: np.ndarray) -> np.ndarray:
        """For each box, the sums over its blocks."""
        running = np.zeros((len(columns), len(self.leaf) + 1))
        np.array(columns).cumsum(axis=1, out=running[:, 1:])
        return running.take(self.end, axis=1) - running.take(self.start, axis=1)

    def _inherited(self, flags: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each row of flags and block, the weight of the flagged boxes around it, up to 1."""
        rows, boxes = np.divmod(np.flatnonzero(flags), len(self.start))
        width, found = len(self.leaf) + 1, weights[boxes]
        opening, closing = (
            np.bincount(rows * width + edge[boxes], found, len(flags) * width)
            for edge in (self.start, self.end)
        )
        return np.minimum((opening - closing).reshape(-1, width).cumsum(axis=1)[:, :-1], 1)
