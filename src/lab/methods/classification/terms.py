"""What each classifier counts in a page. A term is a number, so a model holds none of its text."""

import re
from collections.abc import Iterable, Mapping
from zlib import crc32

import numpy as np

from lab.text.codes import codes_of
from lab.text.dictionary import dictionary
from lab.text.normalise import canonical
from lab.text.reuse import reusable
from lab.text.segment import Words, cutter, tagger

FIELDS = ("title", "description", "keywords", "text", "anchors")
METHODS = ("best", "paper", "keywords", "svm")
OPENING = 2000  # characters of a long text that "best" reads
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


def texts_read(page: Mapping[str, str], method: str, fields: Iterable[str]) -> list[str]:
    """The texts that the method counts: the `fields` that it learnt from, else what there is."""
    present = {field: text for field in FIELDS if (text := page.get(field, "").strip())}
    texts = {field: present[field] for field in fields if field in present} or present
    if method == "paper":
        return list(texts.values())[:1]  # the title, if there is one
    if method == "keywords":
        return list(texts.values())
    main = [texts[field] for field in ("title", "text") if field in texts]
    return main[:1] * 2 + main[1:] if len(main) == 2 else main or list(texts.values())


def page_terms(page: Mapping[str, str], method: str, fields: Iterable[str]) -> np.ndarray:
    parts = [text_terms(text, method) for text in texts_read(page, method, fields)]
    return np.concatenate([np.zeros(0, np.int64), *parts])
