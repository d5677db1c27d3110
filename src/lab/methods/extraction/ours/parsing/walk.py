"""One walk over the DOM cuts a page's text into blocks, and notes the boxes around them.

Nearly half of the extractor's time is spent here, so the walk is a loop, and looks at an element's
attributes only once it is known to hold text.
"""

from collections.abc import Sequence

from selectolax.lexbor import LexborNode

from lab.methods.extraction.ours.parsing import code
from lab.methods.extraction.ours.parsing.hints import (
    BIT,
    FURTHER_ATTRIBUTES,
    further_hints,
    hints_and_style,
)
from lab.methods.extraction.ours.parsing.layout import MAX_STYLE_LENGTH, Layout, Picture
from lab.methods.extraction.ours.parsing.notation import (
    Formula,
    formula_in_picture,
    raised_or_lowered,
)
from lab.methods.extraction.ours.parsing.replacements import REPLACERS
from lab.pages.page import Page

# These stay within a block. Any other tag ends one, so custom elements need no list.
_INLINE_TAGS = frozenset(
    "a abbr acronym b bdi bdo big cite code del dfn em font i img ins kbd label mark nobr o:p "  # noqa: SIM905
    "picture q ruby s samp small span strike strong sub sup time tt u var wbr".split()
)
_BOLD_TAGS = frozenset(["b", "strong", "big"])
# What these hold is not read.
_SKIPPED_TAGS = frozenset(
    "-comment audio button iframe input link meta noembed noframes object rp rt script select "  # noqa: SIM905
    "source style svg template textarea title video".split()
)
_SPECIAL_TAGS = _SKIPPED_TAGS | {"br", "code", "img", "ol", "pre", "sub", "sup", *REPLACERS}
_NO_ADDRESS = "\0"  # an <a> without one is only a place in the page
_BLANKS = "\u200b "  # a block of nothing else is no block


def cut(page: Page, roots: Sequence[LexborNode] = (), for_markdown: bool = False) -> Layout:
    """Return the layout of the page's <body>, or else of some of its elements, the `roots`.

    With `for_markdown`, the layout has its `elements`, and each formula is between dollar signs.

    >>> layout = cut(lab.Page("<h1>新茶</h1><p>每亩 10<sup>5</sup> 株<br>欢迎<b>品尝</b></p>"))
    >>> layout.texts
    ['新茶', '每亩 10⁵ 株', '欢迎品尝']
    """
    walk = _Walk(for_markdown)
    for root in roots or filter(None, [page.dom.body]):
        walk.run(root)
    return code.without_line_numbers(walk.layout) if walk.has_code else walk.layout


class _Walk:
    """The state of one walk: the layout so far, and the block that is being gathered."""

    def __init__(self, for_markdown: bool) -> None:
        self.for_markdown = for_markdown
        self.layout = Layout()
        self.has_code = False
        self.n_blocks = 0
        # The elements that we are inside, each with its tag and its first block
        self.open_elements: list[tuple[LexborNode, str, int]] = []
        self.anchor: LexborNode | None = None
        self.address = ""
        # The block that is being gathered
        self.pieces: list[str] = []
        self.linked_length = 0
        self.marks = 0

    def run(self, root: LexborNode) -> None:
        self.root = root
        open_elements = self.open_elements
        pieces = self.pieces
        node = root
        while True:
            # Read this node, and go down into it if it has children.
            if node.is_text_node:
                if pieces or not node.is_empty_text_node:
                    self._add_text(node.text_content or "")
            elif (tag := node.tag or "") not in _SPECIAL_TAGS or not self._read_whole(node, tag):
                if pieces and tag not in _INLINE_TAGS:
                    self._end_block()
                child = node.first_child
                if child is not None:
                    if tag == "a":
                        self._begin_link(node)
                    open_elements.append((node, tag, self.n_blocks))
                    node = child
                    continue

            # Go up out of each element that has no more children.
            while open_elements and (sibling := node.next) is None:
                node, tag, first_block = open_elements[-1]
                if tag not in _INLINE_TAGS:
                    if pieces:
                        self._end_block()
                    if self.n_blocks > first_block:
                        self._add_box(node, tag, first_block)
                elif node is self.anchor:
                    self.anchor = None
                    self.address = ""
                elif pieces and tag in _BOLD_TAGS:
                    self.marks |= BIT["bold"]
                open_elements.pop()
            if not open_elements or sibling is None:
                break
            node = sibling
        if pieces:  # the root was an inline element
            self._end_block()

    def _read_whole(self, element: LexborNode, tag: str) -> bool:
        """Deal with one of the `_SPECIAL_TAGS`. Return False if it must be walked all the same."""
        if tag in REPLACERS:
            text = REPLACERS[tag](element)
            if text is None:
                return tag in _SKIPPED_TAGS
            self._add_replacement(text)
        elif tag == "br":
            if self.pieces:
                self.marks |= BIT["line_break"]
                self._end_block()
        elif tag == "img":
            self._add_picture(element)
        elif tag == "code":
            if len(self.pieces) <= 1 and not "".join(self.pieces).strip():
                self.marks |= BIT["code"]
                self.has_code = True
            return False
        elif tag in ("pre", "ol"):
            is_listing = code.is_one_listing if tag == "pre" else code.is_listing_as_a_list
            if not is_listing(element):
                return False
            self._add_listing(element)
        elif tag in ("sub", "sup"):
            text = raised_or_lowered(element.text(), tag, follows="".join(self.pieces[-2:]))
            if text is None:
                return False
            self._add_text(text)
        return True

    def _begin_link(self, anchor: LexborNode) -> None:
        address = anchor.attrs.get("href", _NO_ADDRESS)
        if address != _NO_ADDRESS:
            self.anchor = anchor
            self.address = address or ""

    def _add_text(self, text: str) -> None:
        self.pieces.append(text)
        if self.anchor is not None:
            self.linked_length += len(text.strip())
            self.layout.links.append((self.n_blocks, self.address, text))

    def _add_replacement(self, text: str) -> None:
        # A bare number is left as it is, so that both cuts of a page find the same line numbers.
        if self.for_markdown and isinstance(text, Formula) and text.strip("0123456789 "):
            text = f"${text}$"
        if text:
            self._add_text(text)

    def _add_picture(self, element: LexborNode) -> None:
        attributes = element.attributes
        if formula := formula_in_picture(attributes):
            self._add_replacement(formula)
            return
        self.marks |= BIT["picture"]
        beside = self.n_blocks
        if not self.pieces:
            for _, _, first_block in reversed(self.open_elements):
                if first_block < self.n_blocks:
                    beside = first_block
                    break
        picture = Picture(self.n_blocks, beside, self.address, attributes)
        self.layout.pictures.append(picture)

    def _add_listing(self, pre: LexborNode) -> None:
        """Add all of a <pre> as one block, which keeps its lines and their indentation."""
        if self.pieces:
            self._end_block()
        if text := code.listing_text(pre):
            self.has_code = True
            self.marks |= BIT["code"]
            self.open_elements.append((pre, "pre", self.n_blocks))
            self._add_block(text)
            self.open_elements.pop()
            self._add_box(pre, "pre", self.n_blocks - 1)

    def _end_block(self) -> None:
        raw_text = "".join(self.pieces)
        text = " ".join(raw_text.split())
        if text.strip(_BLANKS):
            if self.linked_length and self._begins_with_its_last_link(text):
                self.marks |= BIT["link_first"]
            if self.marks & BIT["code"]:
                text = code.indentation(raw_text) + text
            self._add_block(text)
        self.pieces.clear()
        self.linked_length = 0

    def _begins_with_its_last_link(self, text: str) -> bool:
        _, _, linked_text = self.layout.links[-1]
        return text.startswith(linked_text.strip())

    def _add_block(self, text: str) -> None:
        layout = self.layout
        layout.texts.append(text)
        layout.linked_lengths.append(self.linked_length)
        layout.own_boxes.append(len(layout.box_starts))
        layout.box_starts.append(self.n_blocks)
        layout.box_hints.append(self.marks)
        layout.box_styles.append("")
        if self.for_markdown:
            layout.elements.append(self.open_elements[-1][0] if self.open_elements else self.root)
        self.n_blocks += 1
        self.marks = 0

    def _add_box(self, element: LexborNode, tag: str, first_block: int) -> None:
        attributes = element.attributes
        hints, style = hints_and_style(tag, attributes.get("class"))
        if not FURTHER_ATTRIBUTES.isdisjoint(attributes):
            hints |= further_hints(attributes)
        layout = self.layout
        if layout.box_starts[-1] == first_block:  # the latest box has the same blocks
            layout.box_hints[-1] |= hints
            layout.box_styles[-1] = layout.box_styles[-1][:MAX_STYLE_LENGTH] + style
        else:
            layout.box_starts.append(first_block)
            layout.box_hints.append(hints)
            layout.box_styles.append(style)
