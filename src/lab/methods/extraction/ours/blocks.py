"""Stage 1: one walk over the DOM cuts the text into blocks, and notes how they nest."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from lab.methods.extraction.ours import cues
from lab.methods.extraction.ours.layout import BIT, Attributes, Layout
from lab.pages.page import Page

_WORDS = {word: BIT[hint] for hint, words in cues.HINTS.items() for word in words.split()}
_DIGITS = "0123456789"
_PREFIX = re.compile("|".join(sorted((w for w in _WORDS if len(w) > 3), key=len, reverse=True)))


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
    unseen = _hidden_words(page)
    inline, skipped, naming = cues.INLINE, cues.SKIPPED, cues.NAMING
    pending = href = ""
    count = linked = marks = preformatted = 0
    bold, pictured, broken, link_first, link_last = (BIT[mark] for mark in cues.MARKS)
    anchor: LexborNode | None = None
    opened: list[tuple[LexborNode, str, int]] = []

    def end_block(raw: str, linked: int) -> int:
        nonlocal marks
        text = _code(raw) if preformatted else " ".join(raw.split())
        if text.strip("\u200b "):
            if linked:
                words = links[-1][2].strip()
                marks |= link_first * text.startswith(words) | link_last * text.endswith(words)
            link_sizes.append(linked)
            leaves.append(len(starts))
            starts.append(len(texts))
            hints.append(marks)
            styles.append("")
            texts.append(text)
            marks = 0
        return len(texts)

    node = page.dom.body
    while node is not None:
        if node.is_text_node:
            if pending or not node.is_empty_text_node:
                text = node.text_content or ""
                pending += text
                if anchor is not None:
                    linked += len(text.strip())
                    links.append((count, href, text))
        elif (tag := node.tag or "") not in skipped and not (unseen and node.mem_id in unseen):
            if pending and tag not in inline:
                marks |= broken * (tag == "br")
                count, pending, linked = end_block(pending, linked), "", 0
            if (child := node.first_child) is not None:
                if tag == "a" and "href" in (about := node.attrs):
                    anchor, href = node, about.get("href") or ""
                elif tag == "pre":
                    preformatted += 1
                opened.append((node, tag, count))
                node = child
                continue
            if tag == "img":
                marks |= pictured
                layout.pictures.append((count, href, node.attributes))

        while opened and (following := node.next) is None:  # close each finished element
            node, tag, start = opened.pop()
            if tag in inline:
                if node is anchor:
                    anchor, href = None, ""
                elif pending and tag in cues.BOLD:
                    marks |= bold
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


def _hidden_words(page: Page) -> set[int]:
    """Labels for screen readers, and noise against copying. More may be folded behind "展开"."""
    return {
        node.mem_id
        for node in page.dom.css(cues.HIDDEN_WORDS)
        if _read_attributes(node.attributes) & BIT["hidden"] and len(node.text()) < cues.SENTENCE
    }


def _read_attributes(attributes: Attributes) -> int:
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
