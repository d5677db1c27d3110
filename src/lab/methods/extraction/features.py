"""Stage 2: describe each box and each block by named numbers. Running sums keep the work linear."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from lab.methods.extraction import cues
from lab.methods.extraction.blocks import BIT, Layout
from lab.text.codes import codes_of

Columns = dict[str, np.ndarray]

_CLASS = np.zeros(0x10000, dtype=np.uint8)  # 1 stop, 2 digit, 3 wide character
_CLASS[0x3040:0xA000] = _CLASS[0xAC00:0xD7A4] = 3
_CLASS[list(map(ord, cues.STOPS))], _CLASS[ord("0") : ord("9") + 1] = 1, 2
_BITS = np.array(list(BIT.values()))[:, None]
_IN = [f"in {hint}" for hint in BIT]


def sigmoid(score: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(score / 2)  # the usual form can overflow


def stacked(columns: Columns) -> np.ndarray:
    return np.array(list(columns.values()), dtype=float)


def _firsts(keys: Sequence[Hashable]) -> np.ndarray:
    """For each key, the place where it first occurs."""
    seen: dict[Hashable, int] = {}
    return np.fromiter(map(seen.setdefault, keys, range(len(keys))), int, len(keys))


class Features:
    """The measures of a layout that has at least one block.

    `headline` is a block, or -1. `forum` is whether the page calls itself one.
    """

    def __init__(self, layout: Layout, headline: int, description: str, forum: bool) -> None:
        self.start, self.end, self.parent = layout.nesting()
        self.leaf = np.array(layout.leaves)
        self.place, self.headline = np.arange(len(self.leaf)), headline
        self.headed = (self.start <= headline) & (headline < self.end)
        self.around = [self.parent[self.leaf], self.parent[self.parent[self.leaf]]]
        # Blocks styled alike, such as all of a thread's posts, tend to share a fate.
        style = _firsts(layout.styles)
        self.siblings = _firsts((style * len(style) + style[self.parent]).tolist())
        self.alike = [style[self.leaf], self.siblings[self.leaf], self.siblings[self.around[0]]]

        self.blocks = self._wording(layout, description)
        self.blocks |= self._position()
        self.blocks |= self._hints(layout, forum) | self._crowds()
        self.blocks |= {
            f"{name} in article": self.blocks[name] * self.article for name in cues.BY_KIND
        }
        self.candidates, self.boxes = self._boxes()
        self.block_table, self.box_table = stacked(self.blocks), stacked(self.boxes)

    def _wording(self, layout: Layout, description: str) -> Columns:
        texts, lead = layout.texts, description[:24]
        length = np.fromiter(map(len, texts), int, len(texts))
        codes = codes_of("".join(texts))
        classes = _CLASS.take(codes, mode="clip")
        counts = np.bincount(np.repeat(self.place * 4, length) + classes, minlength=4 * len(texts))
        _, stops, digits, wide = counts.reshape(-1, 4).T
        self.size = size = length + (cues.WIDE - 1) * wide
        self.link = link = np.minimum(np.array(layout.linked) / length, 1)
        first = _firsts(texts)
        self.prose = size * (1 - link) * np.minimum(size / 80, 1) * (first == self.place) + 1e-3

        def marked(test: Callable[[str], object], worth_testing: np.ndarray) -> np.ndarray:
            marks, blocks = np.zeros(len(texts)), worth_testing.nonzero()[0]
            marks[blocks] = [bool(test(texts[block])) for block in blocks.tolist()]
            return marks

        own = (link < cues.ALL_LINK) & (size > 8)
        telling = own & (size > 25) & (self.place != self.headline) & (len(lead) > 10)
        return {
            "notice": marked(cues.NOTICE.search, own & (length < 300)),
            "label": marked(cues.LABEL.search, own & (length < 80) & (wide > 0)),
            "date": marked(cues.DATE.search, (digits > 0) & (length < 100) & (length > 2)),
            "in description": marked(
                lambda text: lead in text or text[:24] in description, telling
            ),
            "cut off": marked(
                lambda text: "..." in text[-12:] or "…" in text[-12:],
                own & (size > 40) & (stops > 0),
            ),
            "size": np.log(size) / 3,
            "link share": link,
            "stops": np.log1p(stops),
            "digits": digits / length,
            "copies": np.log(np.bincount(first)[first]),
            "repeat": first != self.place,
        }

    def _position(self) -> Columns:
        size, link, after = self.size, self.link, self.place > self.headline
        long_links, paragraphs, dates, self.described = self.totals(
            (link > 0.8) & (size > 30) & (self.place != self.headline),
            size * (1 - link) > 60,
            self.blocks["date"],
            self.blocks["in description"],
        )
        blocks = self.end - self.start
        # A card advertises another page. Posts are dated boxes that are styled alike.
        card = (long_links > 0) & (paragraphs <= long_links) & (blocks < 12) & ~self.headed
        dated = (dates > 0) & (blocks > 2) & ~card
        post = dated & (np.bincount(self.siblings, dated)[self.siblings] > 1) & (dates < 5)
        in_card, in_post = self.inherited(np.array([card, post]), np.ones(len(card)))
        passed = np.cumsum(after * (size * link + self.prose / 4))
        return {
            "in card": in_card,
            "in dated post": in_post,
            "beside description": self.described[self.around[0]] > 0,
            "headline": self.place == self.headline,
            "after headline": after,
            "soon after headline": after * np.exp(-passed / 1000),
        }

    def _hints(self, layout: Layout, forum: bool) -> Columns:
        flags = (np.array(layout.hints) & _BITS) > 0
        self.flags = dict(zip(BIT, flags, strict=True))
        # A hint on a box that holds the whole page, like "layout-sidebar", tells nothing.
        (prose,) = self.totals(self.prose)
        self.prose_share = prose / prose[-1]
        columns = dict(zip(_IN, self.inherited(flags, 1 - self.prose_share), strict=True))
        columns |= {f"is {hint}": self.flags[hint][self.leaf] for hint in cues.OWN}
        self.clutter = np.max([columns[f"in {hint}"] for hint in cues.CLUTTER], axis=0)

        # Comments are the body of a thread, but not of an article.
        threads, posts = (np.log1p(self.flags[hint].sum()) / 3 for hint in ("thread", "post"))
        words = np.log1p(len(cues.FORUM_WORDS.intersection(layout.texts)))
        self.article = sigmoid(3.5 - 5 * forum - 3 * threads - 2 * words)
        comments = self.flags["comment"] & ~self.headed & (self.prose_share < 0.99)
        self.comment = self.inherited(comments[None], np.ones(len(comments)))[0] * self.article
        page = {"article": self.article, "page posts": posts, "page threads": threads}
        page["bias"] = 3  # more than 1, so that its weight is penalised less
        columns |= {name: np.full(len(self.leaf), value) for name, value in page.items()}
        return columns | {"article's comment": self.comment}

    def _crowds(self) -> Columns:
        self.box_size, linked = self.totals(self.size, self.size * self.link)
        self.box_links, self.plain = linked / self.box_size, (1 - self.link) * (1 - self.clutter)
        self.style_size = [np.bincount(kind, self.size)[kind] for kind in self.alike]
        columns = {}
        for level, box in enumerate(self.around, 1):
            columns[f"box {level} links"] = self.box_links[box]
            columns[f"box {level} blocks"] = np.log(self.end[box] - self.start[box]) / 4
        for level, kind in enumerate(self.alike, 1):
            columns[f"style {level} blocks"] = np.log(np.bincount(kind)[kind]) / 3
        return columns

    def _boxes(self) -> tuple[np.ndarray, Columns]:
        """The boxes that might be the body's container, and their measures."""
        known, after, found = self.blocks, self.blocks["after headline"], self.headline >= 0
        # The first guess: unlinked prose soon after the headline, outside the clutter.
        doubts = (1 - self.clutter) * (1 - 0.8 * known["in card"]) * (1 - 0.8 * known["notice"])
        near = np.where(after, known["soon after headline"], 0.2) * (1 - 0.9 * self.comment)
        guess = self.prose * (near * doubts + 0.01)
        mass = guess.sum()
        guess /= mass
        # As in Readability, text counts for its parent, and half as much for its grandparent.
        direct: np.ndarray = np.bincount(self.around[0], guess, len(self.start))
        direct += np.bincount(self.parent, direct, len(direct)) / 2
        (held,) = self.totals(guess)
        box = np.flatnonzero(held >= min(cues.CANDIDATE, held.max()))
        start, end, parent, size = (
            self.start[box],
            self.end[box],
            self.parent[box],
            self.box_size[box],
        )
        parts = {name: known[name] for name in cues.PARTS}
        parts |= {"clutter": self.clutter, "prose": self.prose / self.size}
        shares = self.totals(*(stacked(parts) * self.size), boxes=box) / size
        before = np.cumsum([self.prose * (1 - self.clutter), self.size * self.link] * after, axis=1)
        prose_before, links_before = np.log1p(before[:, start - 1] * (start > 0) / 100) * found
        share = held[box]
        columns = {
            "guess share": share,
            "log guess share": np.log(share + 0.01),
            "purity": share * mass / size,
            "fit": 2 * share * mass / (mass + size),
            "density": direct[box] / direct.max(),
            "size": np.log(size) / 3,
            "blocks": np.log(end - start) / 3,
            "one block": end - start == 1,
            "links": self.box_links[box],
            "prose share": self.prose_share[box],
            "log prose share": np.log(self.prose_share[box] + 0.01),
            "thread's prose share": self.prose_share[box] * (1 - self.article),
            "has description": self.described[box] > 0,
            "has headline": self.headed[box],
            "before headline": end <= self.headline + 1,
            "prose since headline": prose_before,
            "links since headline": links_before,
            "twins": np.log(np.bincount(self.siblings)[self.siblings[box]]),
            "parent's gain": held[parent] - share,
            "parent's purity": (held[parent] - share) * mass / (self.box_size[parent] - size + 20),
            "parent's growth": np.log(self.box_size[parent] / size),
        }
        columns |= {f"is {hint}": self.flags[hint][box] for hint in ("body", "post", "paragraph")}
        return box, columns | dict(zip(parts, shares, strict=True))

    def contained(self, scores: np.ndarray) -> np.ndarray:
        """Each block's chance of lying in the container, from a softmax over the candidates."""
        odds = np.zeros(len(self.start))
        odds[self.candidates] = np.exp(scores - scores.max())
        return self.inherited(odds[None] > 0, odds / odds.sum())[0].clip(0)

    def context(self, contained: np.ndarray, belief: np.ndarray) -> Columns:
        """Where each block stands towards the container, and the text so far believed in."""
        mass = belief * self.size + 1e-6
        (held,) = self.totals(mass)
        columns = {
            "contained": contained,
            "log contained in article": np.log(contained + 0.02) * self.article,
            "contained and plain": contained * self.plain,
            "contained in article": contained * self.article,
            "belief": belief,
            "box 1 share": held[self.around[0]] / held[-1],
        }
        for level, box in enumerate(self.around, 1):
            columns[f"box {level} purity"] = held[box] / self.box_size[box]
        for level, kind in enumerate(self.alike, 1):
            purity = np.bincount(kind, mass)[kind] / self.style_size[level - 1]
            columns[f"style {level} purity"] = purity
        # Lists and subsections look unlike paragraphs, but lie among them.
        strong = np.concatenate([[0], belief * np.sqrt(np.minimum(self.size / 200, 1)), [0]])
        before, after = np.maximum.accumulate(strong), np.maximum.accumulate(strong[::-1])[::-1]
        between = np.minimum(before[:-2], after[2:]) * self.plain
        return columns | {
            "plain between body": between,
            "previous": strong[:-2],
            "next": strong[2:],
        }

    def totals(self, *columns: np.ndarray, boxes: np.ndarray | slice = slice(None)) -> np.ndarray:
        """For each box, the sums over its blocks."""
        running = np.zeros((len(columns), len(self.leaf) + 1))
        np.array(columns).cumsum(axis=1, out=running[:, 1:])
        return running.take(self.end[boxes], axis=1) - running.take(self.start[boxes], axis=1)

    def inherited(self, flags: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each row of flags and block, the weight of the flagged boxes around it, up to 1."""
        rows, boxes = np.divmod(flags.ravel().nonzero()[0], len(self.start))
        width, found = len(self.leaf) + 1, weights[boxes]
        opening, closing = (
            np.bincount(rows * width + edge[boxes], found, len(flags) * width)
            for edge in (self.start, self.end)
        )
        return np.minimum((opening - closing).reshape(-1, width).cumsum(axis=1)[:, :-1], 1)
