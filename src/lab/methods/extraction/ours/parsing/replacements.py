"""The elements that the walk does not enter, because another text stands in their place.

Each function here takes an element, and gives that text, or None for an ordinary element.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from selectolax.lexbor import LexborNode

from lab.methods.extraction.ours.parsing.days import days_in
from lab.methods.extraction.ours.parsing.hints import BIT, further_hints
from lab.methods.extraction.ours.parsing.notation import Formula, formula_in

_FORMULA_CLASS = re.compile(r"katex|MathJax|mwe-math-element|ztext-math")
_MAX_HIDDEN_LENGTH = 50  # more may be real text, which is folded behind 展开
_MAX_SCRIPT_LENGTH = 1000  # a longer one does more than write a date
_WRITES = re.compile(r"document\.write|\.inner(?:HTML|Text)|\.textContent|\.(?:html|text)\(")
_READS_THE_CLOCK = re.compile(r"new Date(?:\(\s*\)|\s*;)|Date\.now")
_STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_ADDRESS = re.compile(r"^/|//|\.[a-z]{2,4}\b")


def _of_span(element: LexborNode) -> str | None:
    """A span may be a formula, a label for screen readers, or noise against copying."""
    attributes = element.attributes
    if not attributes:
        return None
    if "data-tex" in attributes or _names_a_formula(attributes.get("class")):
        return formula_in(element)
    if "hidden" in attributes or "none" in (attributes.get("style") or ""):
        is_hidden = further_hints(attributes) & BIT["hidden"]
        if is_hidden and len(element.text()) < _MAX_HIDDEN_LENGTH:
            return ""
    return None


@lru_cache(8192)
def _names_a_formula(classes: str | None) -> bool:
    return classes is not None and _FORMULA_CLASS.search(classes) is not None


def _of_drawing(svg: LexborNode) -> Formula | None:
    """WeChat's editors draw a formula, and leave its TeX on the element around the drawing."""
    parent = svg.parent
    if parent is not None and "data-formula" in parent.attrs:
        return formula_in(parent)
    return None


def _of_script(script: LexborNode) -> str | None:
    """A script may hold a formula's TeX, or write one fixed date into the page."""
    kind = script.attrs.get("type") or "javascript"
    if kind.startswith("math/tex"):
        return formula_in(script)
    # The longest scripts are at the top level, where no dateline is.
    if "javascript" not in kind.lower() or script.parent is None or script.parent.tag == "body":
        return None
    source = script.text()
    if len(source) > _MAX_SCRIPT_LENGTH or not _WRITES.search(source):
        return None
    if _READS_THE_CLOCK.search(source):  # it shows today's date, or counts the days to another
        return None
    strings = map("".join, _STRING.findall(source))
    days = {found.day for text in strings if not _ADDRESS.search(text) for found in days_in(text)}
    return f" {days.pop()} " if len(days) == 1 else None


REPLACERS: dict[str, Callable[[LexborNode], str | None]] = {
    "span": _of_span,
    "font": _of_span,
    "svg": _of_drawing,
    "script": _of_script,
    "math": formula_in,
    "mjx-container": formula_in,
}
