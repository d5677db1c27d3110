"""CSS selectors by which a user overrules the model, on a site where it errs."""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborNode, SelectolaxError

from lab.errors import LabError, require_choice
from lab.methods.extraction.ours.fields.credits import authors_in
from lab.methods.extraction.ours.parsing.days import days_in
from lab.methods.extraction.ours.parsing.layout import Layout
from lab.methods.extraction.ours.parsing.walk import cut
from lab.pages.page import Page
from lab.text.normalise import squeeze

FIELDS = ("body", "title", "date", "author")

_BLANK_LABEL = re.compile(r"\w{1,4} ?[:：]")


def require_selectors(select: Mapping[str, str]) -> None:
    """Raise a `LabError` unless each key is one of the `FIELDS`, and each value a selector."""
    if not isinstance(select, Mapping):
        raise LabError('select must be a dict, as in {"body": "div.content"}.')
    for field, selector in select.items():
        require_choice("field to select", field, FIELDS)
        try:
            Page("").dom.css(selector)
        except (SelectolaxError, TypeError):
            raise LabError(f"{selector!r}, given for the {field}, is no CSS selector.") from None


class Selection:
    """What the selectors find in a page. A field that is None is left to the model."""

    def __init__(self, page: Page, select: Mapping[str, str]) -> None:
        self._page = page
        self._elements = {field: page.dom.css(selector) for field, selector in select.items()}

    def body(self, for_markdown: bool) -> Layout | None:
        """Return the layout of all that the selector matches."""
        elements = self._elements.get("body")
        if not elements:
            return None
        return cut(self._page, _outermost(elements), for_markdown)

    @property
    def title(self) -> str | None:
        return next(iter(self._texts("title")), None)

    @property
    def date(self) -> str | None:
        days = (found.day for text in self._texts("date") for found in days_in(text))
        return next(days, None)

    @property
    def author(self) -> str | None:
        if not self._elements.get("author"):
            return None
        names = []
        for text in self._texts("author"):
            after_label = authors_in(text)
            if not _BLANK_LABEL.fullmatch(text):
                names.append(text if after_label is None else after_label)
        return ", ".join(dict.fromkeys(filter(None, names)))

    def unmatched(self) -> list[str]:
        """Return the fields that have a selector, but are left to the model all the same."""
        return [
            field
            for field, elements in self._elements.items()
            if not elements or (field != "body" and getattr(self, field) is None)
        ]

    def _texts(self, field: str) -> list[str]:
        """Return the elements' texts. That of a <meta> or a <time> is in an attribute."""
        texts = []
        for element in _outermost(self._elements.get(field, [])):
            stated = element.attributes.get("content") or element.attributes.get("datetime")
            shown = " ".join(cut(self._page, [element]).texts)
            texts.append(squeeze(stated or shown or element.text()))
        return list(filter(None, texts))


def _outermost(elements: list[LexborNode]) -> list[LexborNode]:
    chosen = {element.mem_id: element for element in elements}

    def is_inside_another(element: LexborNode) -> bool:
        ancestor = element.parent
        while ancestor is not None and ancestor.mem_id not in chosen:
            ancestor = ancestor.parent
        return ancestor is not None

    return [element for element in chosen.values() if not is_inside_another(element)]
