"""Stage 4: a model's reading of a page: its body, headline and date."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from typing import Any

import numpy as np

from lab.methods.extraction.ours import cues, dates, headline
from lab.methods.extraction.ours.blocks import cut
from lab.methods.extraction.ours.choosing import body_blocks, body_text, data_tables, evened
from lab.methods.extraction.ours.features import Columns, Features
from lab.methods.extraction.ours.head import Head
from lab.methods.extraction.ours.layout import Layout
from lab.methods.extraction.ours.model import BlockModel, believed, chosen, shipped_model
from lab.pages.page import Page


@dataclass(frozen=True)
class TextBlock:
    """A block of a page's text, such as a paragraph, and our extractor's verdict on it.

    Parameters
    ----------
    text
        The block's text.
    kept
        Whether it is part of the body. That depends on the other blocks too, so it is not just a
        threshold on `probability`.
    probability
        How likely the block is to be body text, from 0 to 1. The headline gets 0.

    Examples
    --------
    >>> from lab.methods.extraction import text_blocks
    >>> page = lab.Page("<h1>图书馆延长开放时间</h1><p>从下周一起，图书馆每天开放到晚上九点。</p>")
    >>> text_blocks(page)[0]
    TextBlock(text='图书馆延长开放时间', kept=False, probability=0.0)
    """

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
        self.tabled = np.zeros(len(page.texts), bool)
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
        self.belief = belief = evened(belief, features)
        for cells in data_tables(features):  # each stands or falls as one, or rows would lose cells
            if (mean := belief[cells].mean()) > 0.2:
                belief[cells], self.tabled[cells] = belief[cells].clip(min(2 * mean, 1)), True
        belief[self.heading] = 0  # it is a field of its own
        for block in np.flatnonzero(belief * features.blocks["plugs"] > 0.01).tolist():
            belief[block] *= belief[block] > 0.3 and not cues.DISCLAIMER.match(page.texts[block])
        self.kept = body_blocks(belief, page.texts, page.head, features)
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
        return body_text(self.page.layout, self.kept) if self.kept else self._declared_text()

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


def read(page: Page, url: str = "") -> Reading:
    return Reading(Measured.of(page, url), shipped_model())


def main_text(page: Page) -> str:
    """Extract a page's body with our shipped model, leaving out menus, adverts and the headline.

    Parameters
    ----------
    page
        The page.

    Returns
    -------
    str
        The body, with a line for each paragraph. It is empty if the page has none.

    Examples
    --------
    >>> from lab.methods.extraction import main_text
    >>> page = lab.Page(
    ...     "<title>图书馆延长开放时间</title><nav><a href='/'>首页</a></nav>"
    ...     "<article><h1>图书馆延长开放时间</h1>"
    ...     "<p>从下周一起，青禾镇图书馆每天开放到晚上九点，周末照常开放。</p>"
    ...     "<p>馆长说，新的阅览室有八十个座位，读者不必预约。</p></article>"
    ... )
    >>> print(main_text(page))
    从下周一起，青禾镇图书馆每天开放到晚上九点，周末照常开放。
    馆长说，新的阅览室有八十个座位，读者不必预约。
    """
    return read(page).text


def text_blocks(page: Page) -> list[TextBlock]:
    """List every block of a page's text, with whether `main_text` keeps it.

    Parameters
    ----------
    page
        The page.

    Returns
    -------
    list of TextBlock
        The blocks, in the page's order.

    Examples
    --------
    >>> from lab.methods.extraction import text_blocks
    >>> page = lab.Page(
    ...     "<title>图书馆延长开放时间</title><nav><a href='/'>首页</a></nav>"
    ...     "<article><h1>图书馆延长开放时间</h1>"
    ...     "<p>从下周一起，青禾镇图书馆每天开放到晚上九点，周末照常开放。</p>"
    ...     "<p>馆长说，新的阅览室有八十个座位，读者不必预约。</p></article>"
    ... )
    >>> [(block.text[:3], block.kept) for block in text_blocks(page)]
    [('首页', False), ('图书馆', False), ('从下周', True), ('馆长说', True)]
    """
    reading = read(page)
    kept = set(reading.kept)
    return [
        TextBlock(text, block in kept, float(reading.belief[block]))
        for block, text in enumerate(reading.page.texts)
    ]
