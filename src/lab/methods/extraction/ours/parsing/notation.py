"""Formulas, superscripts and subscripts as plain text.

A typeset formula is often in a page three times: as TeX, as MathML, and as styled letters. It is
read once, as its TeX if the page has that.
"""

import re
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from lab.methods.extraction.ours.parsing.hints import Attributes
from lab.text.normalise import squeeze, unspaced

_PLAIN = "0123456789+-−–=()n"
_SMALL_FORMS = {
    "sup": str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ"),
    "sub": str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₙ"),
}
_SIGN = {"sup": "^", "sub": "_"}
_EXPRESSION = re.compile(r"[\w+\-−/.=()]{1,12}", re.ASCII)
_NOT_AN_EXPONENT = frozenset(["st", "nd", "rd", "th", "TM", "tm", "SM"])
_RENDERER = re.compile(r"(?:latex|equation|mathtex|mimetex)(?:\.(?:php|cgi))?$")
_FORMULA_CLASSES = frozenset(["math", "mathcode", "latex", "tex", "ee_img"])
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style\s*(.*)\}")  # which MediaWiki adds
# How MathML's elements are written in TeX, from their children
_TEX_FORMS = {
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "mover": "{0}^{{{1}}}",
    "munder": "{0}_{{{1}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
    "mfrac": "\\frac{{{0}}}{{{1}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
}
_MAX_MATHML_DEPTH = 50


class Formula(str):
    """A formula's TeX. It is a class of its own, because Markdown sets it apart from other text."""


def raised_or_lowered(text: str, tag: str, follows: str) -> str | None:
    """Return the text of a <sup> or <sub> so that it cannot merge with the text that it `follows`.

    None means that it needs no change, as "[1]" and the "st" of "1st" do not.

    >>> raised_or_lowered("-3", "sup", "10"), raised_or_lowered("0.5", "sup", "10")
    ('⁻³', '^(0.5)')
    """
    text = text.strip()
    if not text or not follows.strip():
        return None
    if all(character in _PLAIN for character in text):
        return text.translate(_SMALL_FORMS[tag])
    if text in _NOT_AN_EXPONENT or not (_EXPRESSION.fullmatch(text) and follows[-1].isalnum()):
        return None
    return _SIGN[tag] + (text if len(text) == 1 else f"({text})")


def formula_in_picture(attributes: Attributes) -> Formula | None:
    """Return the TeX of an <img> that is a picture of a formula."""
    path, _, query = (attributes.get("src") or "").partition("?")
    is_from_a_renderer = bool(query) and _RENDERER.search(path) is not None
    classes = (attributes.get("class") or "").split()
    if not is_from_a_renderer and _FORMULA_CLASSES.isdisjoint(classes):
        return None
    alt = attributes.get("alt") or ""
    in_query = unquote(query).removeprefix("tex=") if is_from_a_renderer else ""
    tex = _tidied(alt if alt and alt.isascii() else in_query or alt)  # an alt may just say 公式
    return Formula(tex) if tex else None


def formula_in(element: LexborNode) -> Formula:
    """Return the TeX of an element that is one formula, or "" if the next has the same."""
    return Formula(_tex_of(element))


def _tex_of(element: LexborNode) -> str:
    attributes = element.attributes
    if _is_drawn_from_a_script(element):
        return ""
    if tex := attributes.get("data-tex") or attributes.get("data-formula"):
        return _tidied(tex)
    if annotation := element.css_first("annotation[encoding*='tex']"):
        return _tidied(annotation.text())
    if math := element.css_first("math"):
        return _tidied(math.attributes.get("alttext") or _mathml_as_tex(math))
    if stripped := element.css_first(".katex-mathml"):
        return _tex_after_letters(stripped.text())
    return _tidied(element.text())


def _is_drawn_from_a_script(element: LexborNode) -> bool:
    """MathJax 2 puts its preview and its drawing before the script that holds the TeX."""
    if "MathJax" not in (element.attributes.get("class") or "") or element.tag == "mjx-container":
        return False
    parent = element.parent
    if parent is not None and "Display" in (parent.attributes.get("class") or ""):
        element = parent
    following = element.next
    while following is not None and following.tag != "script":
        if following.is_text_node and not following.is_empty_text_node:
            return False
        following = following.next
    return following is not None


def _tidied(tex: str) -> str:
    tex = squeeze(tex).strip("$ ")
    wrapped = _STYLE_WRAPPER.fullmatch(tex)
    return wrapped[1].strip() if wrapped else tex


def _mathml_as_tex(element: LexborNode, depth: int = 0) -> str:
    children = [child for child in element.iter() if not str(child.tag).startswith("annotation")]
    if not children or depth > _MAX_MATHML_DEPTH:
        return element.text().strip()
    parts = [_mathml_as_tex(child, depth + 1) for child in children]
    if element.tag == "msqrt":
        return "\\sqrt{" + "".join(parts) + "}"
    form = _TEX_FORMS.get(element.tag or "", "")
    if form and len(parts) == (3 if "{2}" in form else 2):
        return form.format(*parts)
    return (" " if element.tag in ("mtable", "mtr") else "").join(parts)


def _tex_after_letters(text: str) -> str:
    """Some sites strip KaTeX's MathML of its tags, which leaves the letters and then the TeX."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) > 1:
        return lines[-1]
    words = text.split()
    for n_letters in range(1, len(words)):
        if "".join(words[:n_letters]) == unspaced("".join(words[n_letters:])):
            return " ".join(words[n_letters:])
    return _tidied(text)
