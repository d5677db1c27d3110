"""Stage 1: one walk over the DOM cuts the text into blocks, and notes how they nest."""

from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborNode

from lab.methods.extraction import cues
from lab.pages.page import Page

BIT = {hint: 1 << place for place, hint in enumerate(cues.HINTS)}
_WORDS = {word: BIT[hint] for hint, words in cues.HINTS.items() for word in words.split()}


@dataclass
class Layout:
    """The blocks in reading order, and the boxes that hold them, each after those inside it.

    Elements that hold the same blocks make one box. Parallel lists are what NumPy reads fastest.
    """

    # One entry a block
    texts: list[str] = field(default_factory=list)
    linked: list[int] = field(default_factory=list)  # characters inside links
    links: list[list[LexborNode]] = field(default_factory=list)
    leaves: list[int] = field(default_factory=list)  # the block's own box
    # One entry a box
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    hints: list[int] = field(default_factory=list)  # a set of BITs
    styles: list[str] = field(default_factory=list)  # its elements' tags and first classes
    # Each picture, with the number of the block that it is in or before
    pictures: list[tuple[int, LexborNode]] = field(default_factory=list)
    _orphans: list[int] = field(default_factory=list)

    def add_block(self, text: str, linked: int, links: list[LexborNode]) -> None:
        self.texts.append(text)
        self.linked.append(linked)
        self.links.append(links)
        self.leaves.append(len(self.starts))
        self._add_box(len(self.texts) - 1)

    def _add_box(self, start: int) -> None:
        box, orphans = len(self.starts), self._orphans
        while orphans and self.starts[orphans[-1]] >= start:
            self.parents[orphans.pop()] = box
        orphans.append(box)
        self.starts.append(start)
        self.ends.append(len(self.texts))
        self.parents.append(box)
        self.hints.append(0)
        self.styles.append("")

    def enclose(self, start: int, element: LexborNode, tag: str) -> None:
        """Note that `element` holds every block from `start` on."""
        if self.starts[-1] != start:
            self._add_box(start)
        attributes = element.attributes
        hints, style = _read_element(tag, attributes.pop("class", None))
        for key, value in attributes.items():
            if key in cues.NAMING and value:
                hints |= _read_name(value)
            elif key == "hidden" or (key == "style" and cues.HIDDEN.search(value or "")):
                hints |= BIT["hidden"]
        self.hints[-1] |= hints
        self.styles[-1] = self.styles[-1][:60] + style  # cut, or deep nesting would be quadratic


@lru_cache(8192)
def _read_word(word: str) -> int:
    word = word.lower()
    prefixes = (word[:size] for size in range(min(len(word), 12), 3, -1))
    return _WORDS.get(word) or next(filter(None, map(_WORDS.get, prefixes)), 0)


@lru_cache(8192)
def _read_name(name: str) -> int:
    hints = 0
    if not cues.UTILITY.match(name):
        for word in cues.NAME_WORD.findall(name):
            hints |= _read_word(word)
    return hints & ~BIT["paragraph"]  # as a class, "p-2" is padding


@lru_cache(8192)
def _read_element(tag: str, names: str | None) -> tuple[int, str]:
    hints = 0
    for name in (names or "").split():
        hints |= _read_name(name)
    for word in tag.split("-"):
        hints |= _read_word(word)
    return hints, tag + (names or "").partition(" ")[0].rstrip("0123456789")


def cut(page: Page) -> Layout:
    layout = Layout()
    texts, inline, skipped = layout.texts, cues.INLINE, cues.SKIPPED
    pieces: list[str] = []
    links: list[LexborNode] = []
    linked, preformatted = 0, 0
    anchor: LexborNode | None = None
    opened: list[tuple[LexborNode, str, int]] = []

    def end_block() -> None:
        nonlocal linked, links
        raw = "".join(pieces)
        text = " ".join(raw.split())
        if text.strip("\u200b\ufeff "):
            layout.add_block(_code(raw) if preformatted else text, linked, links)
        pieces.clear()
        linked, links = 0, []

    node = page.dom.body
    while node is not None or opened:
        if node is None:  # the innermost open element has no more children
            node, tag, start = opened.pop()
            if tag not in inline:
                if pieces:
                    end_block()
                if len(texts) > start:
                    layout.enclose(start, node, tag)
                preformatted -= tag == "pre"
            elif node is anchor:
                anchor = None
        elif (tag := node.tag or "") == "-text":
            piece = node.text_content or ""
            if not piece.isspace():
                pieces.append(piece)
                if anchor is not None:
                    linked += len(piece.strip())
                    if not links or links[-1] is not anchor:
                        links.append(anchor)
            elif pieces:
                pieces.append(piece)
        elif tag not in skipped:
            if tag not in inline:
                if pieces:
                    end_block()
            elif tag == "img":
                layout.pictures.append((len(texts), node))
            if (child := node.first_child) is not None:
                if tag == "a" and "href" in node.attrs:
                    anchor = node
                preformatted += tag == "pre"
                opened.append((node, tag, len(texts)))
                node = child
                continue
        node = node.next if opened else None
    return layout


def _code(raw: str) -> str:
    return "\n".join(line.rstrip() for line in raw.split("\n") if line.strip())
