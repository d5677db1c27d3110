"""What each classifier counts in a page. A term is a number, so a model holds none of its text."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any
from zlib import crc32

import numpy as np

from lab.text.codes import codes_of
from lab.text.dictionary import dictionary
from lab.text.fields import FIELDS
from lab.text.normalise import canonical
from lab.text.reuse import reusable
from lab.text.segment import Words, cutter, tagger

METHODS = ("best", "paper", "keywords", "svm")
OPENING = 2000  # characters of a long text that "best" reads
TELLING = 10  # content terms, as of three or four words
# A term's top bits say its kind. "best" weighs the kinds differently.
KIND_SHIFT = 44
WORD, STYLE = 1, 2  # characters and their pairs are 0


def _numbered(names: Iterable[str], kind: int = WORD) -> np.ndarray:
    return np.fromiter(map(crc32, map(str.encode, names)), np.int64) + (kind << KIND_SHIFT)


def _rich(text: str, whole: bool) -> np.ndarray:
    """Characters and their pairs, with all digits alike; words; parts of speech and length."""
    masked = re.sub(r"\d", "0", f"\x02{text}\x03" if whole else text)
    codes = codes_of(masked).astype(np.int64)
    tagged = tagger("rjieba")(text)
    style = [tag for _, tag in tagged]
    if whole and len(text) < 60:  # a headline's length and clauses follow its desk's habits
        style += [f"length {len(text) // 2}", f"spaces {text.count(' ')}"]
    words = (word for word, _ in tagged if word[0].isalnum())
    pairs = (codes[:-1] << 21) + codes[1:]
    return np.concatenate([codes, pairs, _numbered(words), _numbered(style, STYLE)])


@reusable()
def text_terms(text: str, method: str, whole: bool = True) -> np.ndarray:
    """`whole` is false for a single word taken out of a text."""
    if method == "best":
        return _rich(canonical(text[:OPENING]).lower(), whole)
    if method == "keywords":
        return _numbered(
            filter(dictionary("paper").get, cutter("rjieba", "paper")(canonical(text)))
        )
    return _numbered(Words()(canonical(text)))


def readings(page: Mapping[str, str], method: str, fields: Collection[str]) -> list[list[str]]:
    """The page's texts, in groups that are each scored as one. `fields` were learnt from.

    A model of titles reads a text apart from its title, which it would otherwise drown.
    """
    present = {field: text for field in FIELDS if (text := page.get(field, "").strip())}
    learnt = [text for field, text in present.items() if field in fields]
    main = [present[field] for field in ("title", "text") if field in present]
    if method == "paper":
        return [[text] for text in dict.fromkeys(learnt + main or present.values())]
    if len(main) == 2 and "text" not in fields:
        return [[text] for text in main]
    if method == "keywords":
        texts = [text for field, text in present.items() if field in (*fields, "title", "text")]
    else:
        texts = main[:1] * 2 + main[1:] if len(main) == 2 else main or learnt
    return [texts or list(present.values())] if present else []


def terms_of(texts: Iterable[str], method: str) -> np.ndarray:
    return np.concatenate([np.zeros(0, np.int64), *(text_terms(text, method) for text in texts)])


def is_content(terms: np.ndarray) -> np.ndarray:
    """Words and Chinese characters. A text's letters, spaces or length do not make it known."""
    return (terms >> KIND_SHIFT == WORD) | ((terms >= 0x3400) & (terms <= 0x9FFF))


def trust(known: Any, content: Any) -> Any:
    """From 0 to 1, by how many of a text's content terms are known. It scales every margin.

    At unit length one known word would weigh as much as a whole title, so a few count less.
    """
    return np.sqrt(known / np.maximum(content, 1)) * np.minimum(known / TELLING, 1)


def joined(texts: Iterable[str]) -> str:
    """A reading as an encoder gets it."""
    return "\n".join(dict.fromkeys(texts))
