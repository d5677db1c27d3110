"""Stage 4: from each block's probability to the body."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from typing import Any

import numpy as np

from lab.methods.extraction import cues, dates, headline
from lab.methods.extraction.blocks import cut
from lab.methods.extraction.features import Columns, Features
from lab.methods.extraction.head import Head
from lab.methods.extraction.layout import Layout
from lab.methods.extraction.model import BlockModel, believed, chosen, shipped_model
from lab.pages.page import Page


@dataclass(frozen=True)
class TextBlock:
    text: str
    kept: bool
    probability: float


@dataclass(frozen=True, eq=False)
class Measured:
    """All that the model reads of a page. Learning keeps `examples` for the next fold."""

    layout: Layout
    head: Head
    days: list[dates.Mention] = field(default_factory=list)
    examples: dict[Any, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, page: Page, url: str = "") -> "Measured":
        head = Head.of(page)
        return cls(cut(page), head, dates.declared_days(page, head, url))

    @property
    def texts(self) -> list[str]:
        return self.layout.texts

    @cached_property
    def features(self) -> Features:
        return Features(self.layout, self.head)

    @cached_property
    def headlines(self) -> tuple[np.ndarray, Columns]:
        return headline.candidates(self.texts, self.head, self.features)


class Reading:
    """What a model makes of a page: each block's `belief`, and the blocks `kept` as its body."""

    def __init__(self, page: Measured, model: BlockModel) -> None:
        self.page, self.model = page, model
        self.belief, self.heading = np.zeros(0), range(0)
        self.kept: list[int] = []
        if not page.texts:
            return
        features = page.features
        blocks, evidence = page.headlines
        block = blocks[chosen(model.headline, evidence)]
        fixed = np.concatenate(
            [features.table, features.wording(model.wording), features.standing(block)]
        )
        belief = believed(model.rounds[0], fixed)
        for network in model.rounds[1:]:
            belief = believed(network, np.concatenate([fixed, features.context(belief)]))
        self.heading = headline.lines_of(block, page.texts, page.head, features)
        self.belief = belief = _whole_tables(_with_short_replies(belief, features), features)
        belief[self.heading] = 0  # it is a field of its own
        for block in np.flatnonzero(belief * features.blocks["plugs"] > 0.01).tolist():
            belief[block] *= not cues.DISCLAIMER.match(page.texts[block])
        self.kept = best_cut(belief, features.size)
        # Scripts may reveal a hidden body, but hidden scraps are controls and messages.
        scraps = (features.size[self.kept] < cues.SENTENCE).all()
        if (scraps and self._hidden()[self.kept].all()) or self._is_footer():
            self.kept = []

    def _hidden(self) -> np.ndarray:
        return self.page.features.boxes.inherited(self.page.features.is_hidden[None])[0] > 0

    def _is_footer(self) -> bool:
        """Whether all that is kept lies beside a copyright line, apart from the headline."""
        boxes, size = self.page.features.boxes, self.page.features.size
        closing = self.heading and self.kept[0] > len(size) - cues.FRAME
        if self.belief.max() > 0.5 and not (closing and size[self.kept].sum() < 2 * cues.SENTENCE):
            return False
        for box in set(boxes.around[0, self.kept].tolist()):
            blocks = range(boxes.start[box], boxes.end[box])
            headed = any(block in blocks for block in self.heading)
            if headed or not any(cues.COPYRIGHT.search(self.page.texts[at]) for at in blocks):
                return False
        return True

    @property
    def text(self) -> str:
        """Without a link after the last full stop, such as 返回首页, or the editor's name."""
        if not self.kept:
            return self._declared_text()
        text = "\n".join(self.page.texts[block] for block in self.kept)
        links = (
            words for block, _, words in self.page.layout.links[::-1] if block == self.kept[-1]
        )
        link = next(links, "").strip()
        rest = text.removesuffix(link).rstrip(" ")
        text = rest if rest.endswith(tuple("。！？”")) and not re.search(r"\.\w", link) else text
        return (text[:-60] + cues.EDITOR.sub("", text[-60:])).rstrip()

    def _declared_text(self) -> str:
        """A post that scripts draw, as WeChat's picture posts are, is whole in its description."""
        head = self.page.head
        shown = self.page.features.prose @ ~self._hidden() if self.page.texts else 0
        if not head.social or shown > cues.SENTENCE:
            return ""
        escaped = re.sub(
            r"\\x([0-7][0-9a-f])", lambda code: chr(int(code[1], 16)), head.description
        )
        return Page(unescape(escaped).replace("\n", "<br>")).text

    @property
    def title(self) -> str:
        return headline.spelt([self.page.texts[block] for block in self.heading], self.page.head)

    @property
    def date(self) -> str:
        days, evidence = self.days()
        return days[chosen(self.model.date, evidence)]

    def days(self) -> tuple[list[str], Columns]:
        page, shown = self.page, []
        if page.texts:
            anchor = self.heading[-1] if self.heading else min(self.kept, default=0) - 1
            last = max(self.kept, default=anchor)
            shown = list(dates.shown_days(page.texts, page.features, self.belief, anchor, last))
        return dates.candidates([*page.days, *shown])


def _with_short_replies(belief: np.ndarray, features: Features) -> np.ndarray:
    """A reply of a word or two says little for itself, so it goes with those styled like it."""
    short = (
        features.blocks["in dated post"] * (features.size < cues.SENTENCE) * (features.link == 0)
    )
    if not short.any():
        return belief
    fellows = features.boxes.among_alike(belief * features.size)[3] / features.alike_size[3]
    return np.maximum(belief, short * fellows * (belief > cues.NO_BODY))


def _whole_tables(belief: np.ndarray, features: Features) -> np.ndarray:
    """A table of data stands or falls as one, or rows would lose cells."""
    boxes, size = features.boxes, features.size
    for box in np.flatnonzero(features.is_table & (boxes.blocks >= 6)).tolist():
        cells = slice(boxes.start[box], boxes.end[box])
        plain = features.link[cells].mean() < 0.2 and np.median(size[cells]) < cues.SENTENCE
        rows = np.bincount(boxes.twins[boxes.parent == box]).max(initial=0) > 1
        if plain and rows and belief[cells].mean() > 0.2:
            belief[cells] = np.maximum(belief[cells], min(2 * belief[cells].mean(), 1))
    return belief


def best_cut(belief: np.ndarray, size: np.ndarray) -> list[int]:
    """The likeliest blocks, as many as make the expected F1 greatest. None, if all are unlikely.

    A fixed threshold would return nothing from a page on which the model is merely unsure.
    """
    if belief.max(initial=0) < cues.NO_BODY:
        return []
    order = np.argsort(-belief, kind="stable")
    right = np.cumsum((belief * size)[order])
    count = np.argmax(right / (np.cumsum(size[order]) + right[-1])) + 1
    return sorted(order[:count].tolist())


def read(page: Page, url: str = "") -> Reading:
    return Reading(Measured.of(page, url), shipped_model())


def main_text(page: Page) -> str:
    """The body, one line a paragraph."""
    return read(page).text


def text_blocks(page: Page) -> list[TextBlock]:
    """Every block of text in reading order, with the verdict on it."""
    reading = read(page)
    kept = set(reading.kept)
    return [
        TextBlock(text, block in kept, float(reading.belief[block]))
        for block, text in enumerate(reading.page.texts)
    ]
