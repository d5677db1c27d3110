"""What an element's tag, class, id or role hints at, such as being a menu or a footer.

A set of hints is one integer, with a bit for each. The model learns how far to trust each hint, so
run `make models` after a change here.
"""

import re
from functools import lru_cache

Attributes = dict[str, str | None]

# Each hint, and the words that give it. A word of four letters or more also matches as a prefix.
HINTS = {
    "body": "entry story content text txt body rich markdown prose detail zoom editor",
    "post": "post message msg cooked",
    "thread": "forum bbs topic thread question answer floor",
    "comment": "comment reply replies discuss pinglun cmt",
    "menu": "navbar navigation menu breadcrumb crumb pagination pager toolbar toc",
    "header": "header head banner masthead top title headline",
    "footer": "foot ft bottom copyright contentinfo disclaimer legal statement",
    "aside": "aside side widget rail right complementary",
    "related": "relate relation",
    "teaser": "recommend recirc popular hot rank more teaser excerpt trending latest next",
    "advert": "ad ads adv advert promo sponsor newsletter subscri signup app download",
    "action": "share social action tool btn button vote like react control tag tags",
    "byline": "author user meta info date time byline source profile avatar stats name bio",
    "logo": "logo brand sitename",
    "signature": "signature sig sign",
    "dialog": "form login modal dialog popup cookie consent search dropdown tooltip alert notice",
    "caption": "figure figcaption caption credit photo image img pic gallery video player",
    "quote": "blockquote quote pre code",
    "hidden": "hidden hide sr",
    "noscript": "noscript",  # a page drawn by scripts may keep its text here
    "goods": "product price item card grid collection listing result",
    "about": "desc summary overview feature spec faq section hero intro",
    "filter": "filter facet sort cart shipping review rating",
    "paragraph": "p",
    "heading": "h2 h3 h4 h5 h6",
    "h1": "h1",
    "item": "li dd dt",
    "cell": "td th",
    "table": "tbody",
    "main": "main",
    "article": "article",
    "nav_tag": "nav",
    "footer_tag": "footer",
}
# Marks share the hints' integer. They say what was seen in or beside a block's own text.
MARKS = ["bold", "picture", "line_break", "link_first", "code"]
BIT = {name: 1 << position for position, name in enumerate([*HINTS, *MARKS])}

# An element with none of these attributes is known by its tag and classes alone.
FURTHER_ATTRIBUTES = frozenset(["id", "role", "itemprop", "style", "hidden"])

_MAX_CLASSES = 4  # later ones are nearly all for looks
_MIN_PREFIX_LENGTH = 4
_CACHE_SIZE = 8192
_DIGITS = "0123456789"
_HINT_OF_WORD = {word: BIT[hint] for hint, words in HINTS.items() for word in words.split()}
_PREFIXES = [word for word in _HINT_OF_WORD if len(word) >= _MIN_PREFIX_LENGTH]
_LONGEST_PREFIX = re.compile("|".join(sorted(_PREFIXES, key=len, reverse=True)))
_WORD_IN_NAME = re.compile(r"[A-Z]?[a-z]+")  # as in "main-text" and "mainText"
# Classes such as Tailwind's describe looks, and not meaning.
_UTILITY_WORDS = "text overflow top bottom right justify align has no is with"
_UTILITY_PREFIXES = tuple(f"{word}-" for word in _UTILITY_WORDS.split())
_DISPLAY_NONE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


@lru_cache(_CACHE_SIZE)
def hints_and_style(tag: str, classes: str | None) -> tuple[int, str]:
    """Return the hints in a tag and its classes, and the element's style.

    The style is the tag and the first class, without its number, so that "post1" is like "post2".

    >>> hints, style = hints_and_style("li", "comment7 odd")
    >>> hints == BIT["item"] | BIT["comment"], style
    (True, 'licomment')
    """
    is_custom_element = "-" in tag
    hints = _hints_in_name(tag) if is_custom_element else _HINT_OF_WORD.get(tag, 0)
    names = classes.split(None, _MAX_CLASSES)[:_MAX_CLASSES] if classes else []
    for name in names:
        hints |= _hints_in_name(name)
    style = tag + names[0].rstrip(_DIGITS) if names else tag
    return hints, style


def further_hints(attributes: Attributes) -> int:
    """Return the hints in an element's `FURTHER_ATTRIBUTES`."""
    hints = 0
    if name := attributes.get("id"):
        hints |= _hints_in_name(name.rstrip(_DIGITS))
    if name := attributes.get("itemprop") or attributes.get("role"):
        hints |= _hints_in_name(name)
    css = attributes.get("style")
    if "hidden" in attributes or (css and _DISPLAY_NONE.search(css)):
        hints |= BIT["hidden"]
    return hints


@lru_cache(_CACHE_SIZE)
def _hints_in_name(name: str) -> int:
    hints = 0
    if not (name.startswith(_UTILITY_PREFIXES) or ":" in name or "[" in name):
        for word in _WORD_IN_NAME.findall(name):
            hints |= _hint_of_word(word)
    return hints


@lru_cache(_CACHE_SIZE)
def _hint_of_word(word: str) -> int:
    word = word.lower()
    if word == "p":  # as a class, "p-2" is padding
        return 0
    if word in _HINT_OF_WORD:
        return _HINT_OF_WORD[word]
    prefix = _LONGEST_PREFIX.match(word)
    return _HINT_OF_WORD[prefix[0]] if prefix else 0


def forget_names() -> None:
    """Empty the caches of class names, for a fair timing."""
    for cached in (hints_and_style, _hints_in_name, _hint_of_word):
        cached.cache_clear()
