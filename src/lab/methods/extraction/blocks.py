"""Stage 1: one walk over the DOM cuts the text into blocks, and notes how they nest."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from selectolax.lexbor import LexborNode

from lab.methods.extraction import cues
from lab.pages.page import Page

BIT = {hint: 1 << place for place, hint in enumerate(cues.HINTS)}
_WORDS = {word: BIT[hint] for hint, words in cues.HINTS.items() for word in words.split()}
_PREFIX = re.compile("|".join(sorted((w for w in _WORDS if len(w) > 3), key=len, reverse=True)))


@dataclass(frozen=True)
class Layout:
    """The blocks in reading order, and the boxes that hold them, each after those inside it.

    Elements that hold the same blocks make one box, and each block has a box of its own.
    """

    texts: list[str] = field(default_factory=list)
    linked: list[int] = field(default_factory=list)  # each block's characters inside links
    leaves: list[int] = field(default_factory=list)  # each block's own box
    starts: list[int] = field(default_factory=list)  # each box's first block
    hints: list[int] = field(default_factory=list)  # each box's BITs
    styles: list[str] = field(default_factory=list)  # the tags and first classes of its elements
    # Links and pictures, with the number of the block that each is in or before
    links: list[tuple[int, LexborNode]] = field(default_factory=list)
    pictures: list[tuple[int, LexborNode]] = field(default_factory=list)

    def nesting(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each box's first block, the block after its last, and its parent."""
        starts = self.starts
        parents, orphans = [len(starts) - 1] * len(starts), [0]
        for box in range(1, len(starts)):
            while orphans and starts[orphans[-1]] >= starts[box]:
                parents[orphans.pop()] = box
            orphans.append(box)
        ends = np.bincount(self.leaves, minlength=len(starts)).cumsum()
        return np.array(starts), ends, np.array(parents)


@lru_cache(8192)
def _read_word(word: str) -> int:
    word = word.lower()
    if word in _WORDS:
        return _WORDS[word]
    prefix = _PREFIX.match(word)
    return _WORDS[prefix[0]] if prefix else 0


@lru_cache(8192)
def _read_name(name: str) -> int:
    hints = 0
    if not (name.startswith(cues.UTILITY) or ":" in name or "[" in name):
        for word in cues.NAME_WORD.findall(name):
            hints |= _read_word(word)
    return hints & ~BIT["paragraph"]  # as a class, "p-2" is padding


@lru_cache(8192)
def _read_element(tag: str, classes: str | None) -> tuple[int, str]:
    hints = _read_name(tag) if "-" in tag else _WORDS.get(tag, 0)
    names = classes.split() if classes else []
    for name in names:
        hints |= _read_name(name)
    return hints, tag + names[0].rstrip("0123456789") if names else tag


def cut(page: Page) -> Layout:
    """Most of the extractor's time is spent here, hence one loop and local names."""
    layout = Layout()
    texts, starts, hints, styles = layout.texts, layout.starts, layout.hints, layout.styles
    inline, skipped = cues.INLINE, cues.SKIPPED
    pending: list[str] = []
    linked = preformatted = 0
    anchor: LexborNode | None = None
    opened: list[tuple[LexborNode, str, int]] = []

    def end_block() -> None:
        nonlocal linked
        raw = "".join(pending)
        if raw.replace("\u200b", "").strip():
            layout.linked.append(linked)
            layout.leaves.append(len(starts))
            starts.append(len(texts))
            hints.append(0)
            styles.append("")
            texts.append(_code(raw) if preformatted else " ".join(raw.split()))
        pending.clear()
        linked = 0

    node = page.dom.body
    while node is not None:
        tag = node.tag or ""
        if tag == "-text":
            if pending or not node.is_empty_text_node:
                pending.append(node.text_content or "")
                if anchor is not None:
                    linked += len(pending[-1].strip())
                    layout.links.append((len(texts), anchor))
        elif tag not in skipped:
            if pending and tag not in inline:
                end_block()
            if (child := node.first_child) is not None:
                if tag == "a" and "href" in node.attrs:
                    anchor = node
                elif tag == "pre":
                    preformatted += 1
                opened.append((node, tag, len(texts)))
                node = child
                continue
            if tag == "img":
                layout.pictures.append((len(texts), node))

        while opened and (following := node.next) is None:  # close each finished element
            node, tag, start = opened.pop()
            if tag in inline:
                if node is anchor:
                    anchor = None
                continue
            if pending:
                end_block()
            if tag == "pre":
                preformatted -= 1
            if len(texts) > start:
                found, style = _describe(node, tag)
                if starts[-1] == start:
                    hints[-1] |= found
                    styles[-1] = styles[-1][:60] + style  # cut, or depth would be quadratic
                else:
                    starts.append(start)
                    hints.append(found)
                    styles.append(style)
        node = following if opened else None
    return layout


def _describe(element: LexborNode, tag: str) -> tuple[int, str]:
    attributes = element.attributes
    hints, style = _read_element(tag, attributes.pop("class", None))
    for key in attributes:
        if key in cues.NAMING:
            hints |= _read_name(attributes[key] or "")
        elif key == "hidden" or (key == "style" and cues.HIDDEN.search(attributes[key] or "")):
            hints |= BIT["hidden"]
    return hints, style


def _code(raw: str) -> str:
    return "\n".join(line.rstrip() for line in raw.split("\n") if line.strip())


def forget_names() -> None:
    """Empty the caches of class names, for a fair timing."""
    for reader in (_read_word, _read_name, _read_element):
        reader.cache_clear()
