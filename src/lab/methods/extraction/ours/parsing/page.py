"""A page as the model reads it."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from lab.methods.extraction.ours.parsing.head import Head
from lab.methods.extraction.ours.parsing.layout import Layout
from lab.methods.extraction.ours.parsing.walk import cut
from lab.pages.page import Page

_THREAD_STARTER = re.compile("[楼樓]主(?:$|[:： ])")  # the label of a thread's first post


@dataclass(frozen=True, eq=False)
class ParsedPage:
    """A page's layout and head. It holds nothing of the DOM, which is far larger."""

    layout: Layout
    head: Head
    # The blocks that the site's other pages have shown to be neither headline nor body
    template: frozenset[int] = frozenset()
    # What training has made of the page, so that the folds of a cross-validation can share it
    cache: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, page: Page, url: str = "") -> "ParsedPage":
        layout = cut(page)
        head = Head.of(page, url)
        if any(map(_THREAD_STARTER.match, layout.texts)):
            head = replace(head, names_a_forum=True)
        return cls(layout, head)

    @property
    def texts(self) -> list[str]:
        return self.layout.texts
