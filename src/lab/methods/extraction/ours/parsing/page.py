"""A page as the model reads it."""

from dataclasses import dataclass, field
from typing import Any

from lab.methods.extraction.ours.parsing.head import Head
from lab.methods.extraction.ours.parsing.layout import Layout
from lab.methods.extraction.ours.parsing.walk import cut
from lab.pages.page import Page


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
        return cls(cut(page), Head.of(page, url))

    @property
    def texts(self) -> list[str]:
        return self.layout.texts
