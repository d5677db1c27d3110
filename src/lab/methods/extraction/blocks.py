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
_DIGITS = "0123456789"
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
        parents = [len(starts) - 1] * len(starts)
        orphans: list[int] = []
        for box, start in enumerate(starts):
            while orphans and starts[orphans[-1]] >= start:
                parents[orphans.pop()] = box
            orphans.append(box)
        ends = np.bincount(self.leaves, minlength=len(starts)).cumsum()
        return np.array(starts), ends, np.array(parents)


@lru_cache(8192)
def _read_word(word: str) -> int:
    word = word.lower()
    if word in _WORDS:
        return _WORDS[word] & ~BIT["paragraph"]  # as a class, "p-2" is padding
    prefix = _PREFIX.match(word)
    return _WORDS[prefix[0]] if prefix else 0


@lru_cache(8192)
def _read_name(name: str) -> int:
    hints = 0
    if not (":" in name or "[" in name or name.startswith(cues.UTILITY)):
        for word in cues.NAME_WORD.findall(name):
            hints |= _read_word(word)
    return hints


@lru_cache(8192)
def _read_element(tag: str, classes: str | None) -> tuple[int, str]:
    hints = _read_name(tag) if "-" in tag else _WORDS.get(tag, 0)
    names = classes.split(None, cues.MAX_CLASSES)[: cues.MAX_CLASSES] if classes else []
    for name in names:
        hints |= _read_name(name)
    return hints, tag + names[0].rstrip(_DIGITS) if names else tag


def cut(page: Page) -> Layout:
    """Most of the extractor's time is spent here, hence one loop and local names."""
    layout = Layout()
    texts, starts, hints, styles = layout.texts, layout.starts, layout.hints, layout.styles
    leaves, link_sizes, links = layout.leaves, layout.linked, layout.links
    inline, skipped, naming = cues.INLINE, cues.SKIPPED, cues.NAMING
    pending = ""
    count = linked = preformatted = 0
    anchor: LexborNode | None = None
    opened: list[tuple[LexborNode, str, int]] = []

    def end_block(raw: str, linked: int) -> int:
        text = _code(raw) if preformatted else " ".join(raw.split())
        if text.strip("\u200b "):
            link_sizes.append(linked)
            leaves.append(len(starts))
            starts.append(len(texts))
            hints.append(0)
            styles.append("")
            texts.append(text)
        return len(texts)

    node = page.dom.body
    while node is not None:
        if node.is_text_node:
            if pending or not node.is_empty_text_node:
                text = node.text_content or ""
                pending += text
                if anchor is not None:
                    linked += len(text.strip())
                    links.append((count, anchor))
        elif (tag := node.tag or "") not in skipped:
            if pending and tag not in inline:
                count, pending, linked = end_block(pending, linked), "", 0
            if (child := node.first_child) is not None:
                if tag == "a" and "href" in node.attrs:
                    anchor = node
                elif tag == "pre":
                    preformatted += 1
                opened.append((node, tag, count))
                node = child
                continue
            if tag == "img":
                layout.pictures.append((count, node))

        while opened and (following := node.next) is None:  # close each finished element
            node, tag, start = opened.pop()
            if tag in inline:
                if node is anchor:
                    anchor = None
                continue
            if pending:
                count, pending, linked = end_block(pending, linked), "", 0
            if tag == "pre":
                preformatted -= 1
            if count > start:
                attributes = node.attributes
                found, style = _read_element(tag, attributes.get("class"))
                if not naming.isdisjoint(attributes):
                    found |= _read_attributes(attributes)
                if starts[-1] == start:
                    hints[-1] |= found
                    styles[-1] = styles[-1][:60] + style  # cut, or depth would be quadratic
                else:
                    starts.append(start)
                    hints.append(found)
                    styles.append(style)
        node = following if opened else None
    return layout


def _read_attributes(attributes: dict[str, str | None]) -> int:
    get = attributes.get
    hints = _read_name(name.rstrip(_DIGITS)) if (name := get("id")) else 0
    if name := get("itemprop") or get("role"):
        hints |= _read_name(name)
    if "hidden" in attributes or ((style := get("style")) and cues.HIDDEN.search(style)):
        hints |= BIT["hidden"]
    return hints


def _code(raw: str) -> str:
    return "\n".join(line.rstrip() for line in raw.split("\n") if line.strip())


def forget_names() -> None:
    """Empty the caches of class names, for a fair timing."""
    for reader in (_read_word, _read_name, _read_element):
        reader.cache_clear()
