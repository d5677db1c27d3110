"""A layout whose body is known, and the changes that keep its labels true."""

from dataclasses import dataclass, replace

import numpy as np

from lab.methods.extraction.ours.parsing.hints import BIT
from lab.methods.extraction.ours.parsing.layout import Box, Layout
from lab.methods.extraction.ours.parsing.walk import cut
from lab.pages.page import Page


@dataclass(frozen=True, eq=False)
class LabelledLayout:
    layout: Layout
    is_body: np.ndarray

    @property
    def body(self) -> list[int]:
        return np.flatnonzero(self.is_body).tolist()

    def only(self, keep: np.ndarray) -> "LabelledLayout":
        return LabelledLayout(self.layout.only(keep), self.is_body[keep])

    def with_text(self, block: int, text: str) -> "LabelledLayout":
        texts = self.layout.texts.copy()
        texts[block] = text
        return LabelledLayout(replace(self.layout, texts=texts), self.is_body)

    def with_html_after(self, sibling: int | None, html: str, is_body: bool) -> "LabelledLayout":
        """Add some markup as the next sibling of a box or, with None, at the top of the page."""
        old = self.layout
        new = cut(Page(html))
        new.box_hints[-1] &= ~BIT["body"]  # which the parser's own <body> gave it
        old_boxes = old.boxes()
        place = 0 if sibling is None else old_boxes[sibling].end
        n_new = len(new.texts)

        boxes = []
        for number, (start, end, hints, style) in enumerate(old_boxes):
            is_later = sibling is None or number > sibling  # and so follows it, or is around it
            is_whole_page = start == 0 and end == len(old.texts) and end > 1
            start += n_new if start >= place and not is_whole_page else 0
            end += n_new if is_later else 0
            boxes.append(Box(start, end, hints, style))
        boxes += [box._replace(start=box.start + place, end=box.end + place) for box in new.boxes()]

        layout = Layout.assemble(
            old.texts[:place] + new.texts + old.texts[place:],
            old.linked_lengths[:place] + new.linked_lengths + old.linked_lengths[place:],
            boxes,
        )
        return LabelledLayout(layout, np.insert(self.is_body, place, [is_body] * n_new))

    def with_html_after_block(self, block: int, html: str, is_body: bool) -> "LabelledLayout":
        return self.with_html_after(self.layout.own_boxes[block], html, is_body)
