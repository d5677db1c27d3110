"""Stage 2: describe each block by named numbers."""

import re
from collections.abc import Callable

import numpy as np

from lab.methods.extraction.ours import cues
from lab.methods.extraction.ours.boxes import Boxes, firsts
from lab.methods.extraction.ours.head import Head
from lab.methods.extraction.ours.layout import BIT, Layout
from lab.text.codes import code_points

Columns = dict[str, np.ndarray]

GRAM_BITS = 16
_KINDS = ["other", "wide", *cues.CHARACTERS]
_KIND = np.zeros(0x10000, dtype=np.uint8)
_KIND[0x3040:0xA000] = _KIND[0xAC00:0xD7A4] = 1
for _name, _characters in cues.CHARACTERS.items():
    _KIND[code_points(_characters)] = _KINDS.index(_name)
_FOLDED = np.arange(0x10000, dtype=np.uint32)
_FOLDED[ord("A") : ord("Z") + 1] += 32
_FOLDED[ord("0") : ord("9") + 1] = ord("0")
_WINDOW = np.array([[-5], [0], [1], [6]])  # the five blocks before one, and the five after
_BITS = np.array(list(BIT.values()))[:, None]
_IN = [f"in {hint}" for hint in cues.HINTS]
_IS = {f"is {hint}": [*BIT].index(hint) for hint in [*cues.OWN, *cues.MARKS]}
_UNDER = {f"under {hint}": [*BIT].index(hint) for hint in cues.WHOLE}
_OWN, _WHOLE = np.array([*_IS.values()]), np.array([*_UNDER.values()])


def stacked(columns: Columns) -> np.ndarray:
    """One row a feature. A column may be several rows."""
    rows = np.concatenate(list(columns.values()), axis=None, dtype=np.float32)
    return rows.reshape(-1, next(iter(columns.values())).shape[-1])


def grams(codes: np.ndarray) -> np.ndarray:
    """At each character, a hash of it and what follows: two Chinese characters, or four letters."""
    folded = np.concatenate([_FOLDED.take(codes, mode="clip"), np.zeros(3, np.uint32)])
    pairs = folded[:-1] * 40503 + folded[1:]
    mixed = pairs[:-2] + pairs[2:] * 0x9E3779B1 * (codes < 0x2000)
    return (mixed * 2654435761 >> 32 - GRAM_BITS).astype(np.uint16)


_PLUG = np.zeros(1 << GRAM_BITS, np.float32)
_PLUG[grams(code_points(cues.PLUGS))[::3]] = 1


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    """The value of the block `by` places later, or 0 beyond the page."""
    moved = np.zeros(values.shape)
    if by > 0:
        moved[..., :-by] = values[..., by:]
    else:
        moved[..., -by:] = values[..., :by]
    return moved


class Features:
    """The measures of a layout that has at least one block."""

    def __init__(self, layout: Layout, head: Head) -> None:
        self.boxes = boxes = Boxes(layout)
        self.place = np.arange(len(layout.texts))
        self.blocks = self._writing(layout, head.description[:1000])
        self.box_size, self.alike_size = boxes.totals(self.size), boxes.among_alike(self.size)
        self.alike_count = boxes.among_alike(np.ones(len(self.place)))
        self.blocks |= self._markup(layout, head)
        self.blocks |= self._crowds(head)
        company = self._company(np.array([self.blocks[name] for name in cues.SHARED]))
        self.table = stacked(self.blocks | {"company": company})
        del self.blocks["page"], self.blocks["thread"]  # wide, and only the table needs them

    def _writing(self, layout: Layout, description: str) -> Columns:
        texts, lead = layout.texts, description[:24]
        self.length = length = np.fromiter(map(len, texts), int, len(texts))
        self.offset = np.cumsum(length + 1) - length - 1
        codes = code_points("\n".join(texts) + "\n")
        self.grams, kinds, width = grams(codes), _KIND.take(codes, mode="clip"), len(_KINDS)
        counts = np.bincount(
            np.repeat(self.place * width, length + 1) + kinds, None, len(texts) * width
        )
        count = dict(zip(_KINDS, counts.reshape(-1, width).T, strict=True))
        self.size = size = length + (cues.WIDE - 1) * count["wide"]
        self.link = link = np.minimum(np.array(layout.linked) / length, 1)
        self.chinese = min(1, 3 * count["wide"].sum() / len(codes))
        first = firsts(texts)
        self.prose = size * (1 - link) * np.minimum(size / 80, 1) * (first == self.place) + 1e-3

        def marked(test: Callable[[str], object], worth_testing: np.ndarray) -> np.ndarray:
            marks, blocks = np.zeros(len(texts)), worth_testing.nonzero()[0]
            marks[blocks] = [bool(test(texts[block])) for block in blocks.tolist()]
            return marks

        telling = (link < cues.ALL_LINK) & (size > 25) & (len(lead) > 10)
        plugs = self.sums(_PLUG) * (count["wide"] > 0) if self.chinese else np.zeros(len(texts))
        # Blocks that differ only in their numbers, such as 积分 137, are a form's.
        forms = np.add.reduceat(
            np.square(codes * (kinds != _KINDS.index("digits")), dtype=np.int64), self.offset
        )
        form = firsts(forms.tolist())
        return {
            "of one form": np.log(np.bincount(form)[form]) * (size < cues.SENTENCE),
            "plugs": np.sqrt(plugs * 30 / (length + 30)),
            "size": np.log(size) / 3,
            "link share": link,
            "any link": link > 0,
            "all link": link > cues.ALL_LINK,
            "stops": np.log1p(count["stops"]),
            "ends in a stop": kinds[self.offset + length - 1] == _KINDS.index("stops"),
            "commas": np.log1p(count["commas"]),
            "separators": np.minimum(count["separators"], 3) / 2,
            "price": count["currency"] > 0,
            **{name: count[name] / length for name in ("wide", "digits", "capitals", "spaces")},
            "copies": np.log(np.bincount(first)[first]),
            "repeat": first != self.place,
            "date": marked(cues.DATE.search, (count["digits"] > 0) & (length < 100) & (length > 2)),
            "in description": marked(
                lambda text: lead in text or text[:24] in description, telling
            ),
        }

    def _markup(self, layout: Layout, head: Head) -> Columns:
        boxes, flags = self.boxes, (np.array(layout.hints) & _BITS) > 0
        flag, prose = dict(zip(BIT, flags, strict=True)), boxes.totals(self.prose)
        self.is_table, self.is_hidden = flag["table"], flag["hidden"]
        # A hint on a box that holds the whole page, like "layout-sidebar", tells little.
        inside = boxes.inherited(flags[: len(_IN)], 1 - prose / prose[-1])
        columns = dict(zip(_IN, inside, strict=True))
        columns |= zip(_IS, flags[_OWN][:, boxes.leaf], strict=True)
        inner = flags[_WHOLE] & (boxes.blocks < len(self.place))
        columns |= zip(_UNDER, boxes.inherited(inner, 0.5), strict=True)
        types = " ".join(head.stated("@type")).lower()
        page = [head.forum, self.chinese, np.log1p(prose[-1] / 100) / 4, flag["main"].any()]
        page += [np.log1p(flag[hint].sum()) / 3 for hint in ("thread", "post", "goods")]
        page += [np.log1p(len(cues.FORUM_WORDS.intersection(layout.texts)))]
        declared = {
            name: bool(re.search(kind, types)) for name, kind in cues.DECLARED_TYPES.items()
        }
        self.article = declared["article"] and not declared["product"]
        page += declared.values()
        return columns | {
            "page": np.array(page, float)[:, None].repeat(len(self.place), axis=1),
            "bare text": boxes.style[boxes.leaf] == [*layout.styles, ""].index(""),
            "place": self.place / len(self.place),
            "prose before": np.cumsum(self.prose) / prose[-1],
            "prose share": np.sqrt(self.prose / prose[-1]),
        }

    def _crowds(self, head: Head) -> Columns:
        boxes, size, link = self.boxes, self.size, self.link
        long_links, paragraphs, dates = boxes.totals(
            np.array([(link > 0.8) & (size > 30), size * (1 - link) > 60, self.blocks["date"]])
        )
        # A card advertises another page. Posts are dated boxes that are styled alike.
        card = (long_links > 0) & (paragraphs <= long_links) & (boxes.blocks < 12)
        dated = (dates > 0) & (boxes.blocks > 2) & ~card
        post = dated & (np.bincount(boxes.twins, dated)[boxes.twins] > 1) & (dates < 5)
        in_card, in_post = boxes.inherited(np.array([card, post]))
        # Replies are the body of a thread, whose opening is short, but not of an article.
        reply = np.maximum(in_post, self.blocks["under comment"] > 0)
        replies = self.prose @ reply / self.prose.sum()
        opening = np.log1p(self.prose @ (1 - reply) / 100) / 3
        page = np.array(
            [[replies], [opening], [np.log1p(post.sum()) / 3], [head.forum], [self.chinese]]
        )
        return {
            "thread": page[:3].repeat(len(size), axis=1),
            "reply": page * reply,
            "in card": in_card,
            "in dated post": in_post,
            "blocks around": np.log(boxes.blocks[boxes.around]) / 4,
            "blocks alike": np.log(self.alike_count) / 3,
        }

    def _company(self, rows: np.ndarray) -> np.ndarray:
        """Each row at the neighbours, and its means in the nearest two boxes and two groups."""
        boxes = self.boxes
        around = (boxes.totals(rows) / boxes.blocks).take(boxes.around[:2], axis=1)
        alike = boxes.among_alike(rows, 2) / self.alike_count[:2]
        return np.concatenate([shifted(rows, -1), shifted(rows, 1), *around, *alike])

    def sums(self, by_gram: np.ndarray) -> np.ndarray:
        return np.add.reduceat(by_gram.take(self.grams), self.offset)

    def wording(self, weights: np.ndarray) -> np.ndarray:
        """How like a body's the wording is, given each gram's log odds."""
        total = self.sums(weights)
        mean = total[None] / (self.length + 4)
        return np.concatenate(
            [np.arcsinh(total[None] / 10) / 2, mean, self._company(mean)], dtype=np.float32
        )

    def standing(self, headline: int) -> np.ndarray:
        """Where each block stands towards the headline, which is a block or -1."""
        boxes, place = self.boxes, self.place
        after, apart = place > headline, (boxes.start > headline) | (boxes.end <= headline)
        passed = np.cumsum(after * (self.size * self.link + self.prose / 4))
        links = np.cumsum(after * self.size * self.link)
        rows = [
            place == headline,
            after,
            np.log1p(abs(place - headline)) / 4,
            place * 0 + (headline >= 0),
        ]
        rows += [
            after * np.exp(passed / -1000),
            after * np.exp(links / -100),
            *boxes.inherited(apart[None], 0.15),
        ]
        return np.array(rows, np.float32)

    def context(self, belief: np.ndarray) -> np.ndarray:
        """Where each block stands towards the text so far believed in.

        Doubtful text counts for less than its probability, or a long list would outweigh the body.
        """
        boxes, place, mass = self.boxes, self.place, belief**1.5 * self.size + 1e-6
        held, alike = boxes.totals(mass), boxes.among_alike(mass)
        whole = held[-1]
        # The container is the box that would score best if the beliefs were true.
        fit = 2 * held / (self.box_size + whole)
        odds = np.exp((fit - fit.max()) / cues.NEAR_FIT)
        contained = boxes.inherited(odds[None] > 1e-3, odds / odds.sum())[0].clip(0)
        chances = np.array([belief, contained])
        # Lists and subsections look unlike paragraphs, but lie among them.
        strong = belief * np.sqrt(np.minimum(self.size / 200, 1))
        previous, following = (shifted(np.array([strong, belief]), by) for by in (-1, 1))
        before = np.maximum.accumulate(previous[0])
        later = np.maximum.accumulate(following[0, ::-1])[::-1]
        running = np.concatenate([[0], belief.cumsum()]).take(place + _WINDOW, mode="clip")
        page = np.array([[np.log1p(whole / 100) / 3], [belief.max()]])
        rows = [
            chances,
            np.log((chances + 0.01) / (1.01 - chances)) / 3,
            (held / self.box_size)[boxes.around],
            held[boxes.around] / whole,
            alike / self.alike_size,
            alike / whole,
            previous,
            following,
            (running[1::2] - running[::2]) / 5,
            page.repeat(len(place), axis=1),
            [before, later, np.minimum(before, later), mass.cumsum() / whole],
        ]
        return np.concatenate(rows, dtype=np.float32)
