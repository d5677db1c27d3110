"""A body as GitHub's Markdown, with its headings, lists, quotations, tables, code and formulas.

The page's own text stays text: whatever Markdown or HTML would read as markup is escaped.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from selectolax.lexbor import LexborNode

from lab.methods.extraction.ours.body.markdown_tables import data_table, table_text
from lab.methods.extraction.ours.parsing.hints import BIT
from lab.methods.extraction.ours.parsing.layout import Layout

_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LISTING_TAGS = ("pre", "ol")
_MAX_ANCESTORS = 100  # that are looked at
# Between dollar signs, or as \(this\), which MathJax would draw in a browser
_FORMULA = re.compile(r"(\$\$.+?\$\$|\$[^\s$](?:[^$]*[^\s$\\])?\$(?!\d)|\\\([^$]+?\\\))")
# An underscore within a word is no emphasis, and "&" alone is no entity.
_MARKUP = re.compile(r"[\\`*\[\]<~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_MARKUP_IN_A_FORMULA = re.compile(r"<(?=[a-zA-Z/!?])|\](?=[(\[:])")
_MARKUP_AT_THE_START = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#>+=|-]))")
_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")


@dataclass(frozen=True)
class _Block:
    text: str
    is_code: bool
    ancestors: list[LexborNode]  # the innermost first


def as_markdown(layout: Layout, lines: dict[int, str]) -> str:
    """Write some blocks as Markdown. The layout must have been cut `for_markdown`.

    >>> from lab.methods.extraction.ours.parsing.walk import cut
    >>> layout = cut(lab.Page("<h2>做法</h2><ol><li>烧水<li>泡 2*3 克茶</ol>"), for_markdown=True)
    >>> print(as_markdown(layout, dict(enumerate(layout.texts))))
    ## 做法
    <BLANKLINE>
    1. 烧水
    2. 泡 2\\*3 克茶
    """
    blocks = [_block(layout, number, text) for number, text in lines.items()]
    shared = _shared_ancestors(blocks)
    output = ""
    begun_items: set[int] = set()
    previous_list = None
    for text, first in _paragraphs(blocks):
        containers = [element for element in first.ancestors if element.mem_id not in shared]
        outer_list = _outermost_list(containers)
        begins_an_item = _is_new_item(containers, begun_items)
        if output:
            is_same_list = outer_list is not None and outer_list == previous_list
            output += "\n" if is_same_list and begins_an_item else "\n\n"
        output += _indented(text, containers, begun_items)
        previous_list = outer_list
    return output


def escaped(text: str) -> str:
    """Escape a line of text, but not the formulas between its dollar signs."""
    parts = _FORMULA.split(text)
    parts[::2] = [_MARKUP.sub(r"\\\g<0>", part) for part in parts[::2]]
    parts[1::2] = map(_formula, parts[1::2])
    return "".join(parts)


def _formula(written: str) -> str:
    if not written.startswith("$"):
        written = f"${written[2:-2].strip()}$"
    # TeX ignores a space, which is enough to undo a tag or a link.
    return _MARKUP_IN_A_FORMULA.sub(r"\g<0> ", written)


def paragraph_text(text: str) -> str:
    return _MARKUP_AT_THE_START.sub(r"\g<0>\\", escaped(text.strip()))


def _block(layout: Layout, number: int, text: str) -> _Block:
    ancestors: list[LexborNode] = []
    element: LexborNode | None = layout.elements[number]
    while element is not None and len(ancestors) < _MAX_ANCESTORS:
        ancestors.append(element)
        element = element.parent
    has_code_mark = bool(layout.box_hints[layout.own_boxes[number]] & BIT["code"])
    # Outside a <pre>, a listing has an element for each line. A sentence may begin with <code> too.
    is_line_of_code = has_code_mark and _holds_only_code(ancestors[0])
    is_listing = has_code_mark and ancestors[0].tag in _LISTING_TAGS
    return _Block(text, is_listing or is_line_of_code, ancestors)


def _holds_only_code(element: LexborNode) -> bool:
    if element.tag not in ("div", "code"):
        return False
    nodes = element.iter(include_text=True, skip_empty=True)
    return element.tag == "code" or all(node.tag == "code" for node in nodes)


def _shared_ancestors(blocks: list[_Block]) -> set[int]:
    """Return the elements that hold the whole body. A list's item that does is only the layout."""
    if not blocks:
        return set()
    around_first = {element.mem_id for element in blocks[0].ancestors}
    around_both = [element for element in blocks[-1].ancestors if element.mem_id in around_first]
    return {element.mem_id for element in around_both if element.tag in ("li", "blockquote")}


def _paragraphs(blocks: list[_Block]) -> Iterator[tuple[str, _Block]]:
    """Yield the Markdown of each paragraph, table or listing, with its first block."""
    table_of = data_table([block.ancestors for block in blocks])
    by_table = groupby(zip(blocks, table_of, strict=True), key=lambda pair: pair[1])
    for table, pairs in by_table:
        run = [block for block, _ in pairs]
        if table is not None:
            cells = [(block.ancestors, escaped(block.text)) for block in run]
            yield table_text(table.element, cells), _outside(table.element, run[0])
            continue
        for is_code, same_kind in groupby(run, key=lambda block: block.is_code):
            if is_code:
                yield from _listings(list(same_kind))
            else:
                yield from ((_prose(block), block) for block in same_kind)


def _outside(table: LexborNode, block: _Block) -> _Block:
    ids = [element.mem_id for element in block.ancestors]
    return _Block("", False, block.ancestors[ids.index(table.mem_id) :])


def _listings(blocks: list[_Block]) -> Iterator[tuple[str, _Block]]:
    def listing_of(block: _Block) -> int:
        own = block.ancestors[0]
        return own.mem_id if own.tag in _LISTING_TAGS else 0

    for _, same_listing in groupby(blocks, key=listing_of):
        lines = list(same_listing)
        code = "\n".join(block.text for block in lines)
        longest_run = max(map(len, re.findall("`+", code)), default=0)
        fence = "`" * max(3, longest_run + 1)
        yield f"{fence}{_language(lines[0].ancestors)}\n{code}\n{fence}", lines[0]


def _language(ancestors: list[LexborNode]) -> str:
    elements = [ancestors[0].css_first("code"), *ancestors[:3]]
    classes = [element.attributes.get("class") or "" for element in elements if element]
    named = _LANGUAGE.search(" ".join(classes))
    return named[1] if named else ""


def _prose(block: _Block) -> str:
    for element in block.ancestors:
        if level := _HEADING_LEVELS.get(element.tag or ""):
            return "#" * level + " " + escaped(block.text).replace(" #", " \\#")
    return paragraph_text(block.text)


def _outermost_list(containers: list[LexborNode]) -> int | None:
    items = [element for element in containers if element.tag == "li"]
    return items[-1].parent.mem_id if items and items[-1].parent else None


def _is_new_item(containers: list[LexborNode], begun_items: set[int]) -> bool:
    return any(each.tag == "li" and each.mem_id not in begun_items for each in containers)


def _indented(text: str, containers: list[LexborNode], begun_items: set[int]) -> str:
    """Put a paragraph inside its lists and quotations. Its list items count as begun afterwards."""
    lines = text.split("\n")
    for element in containers:
        if element.tag == "blockquote":
            lines = [f"> {line}" for line in lines]
        elif element.tag == "li":
            marker = _marker(element)
            indent = " " * len(marker)
            first_prefix = indent if element.mem_id in begun_items else marker
            lines = [first_prefix + lines[0], *(indent + line for line in lines[1:])]
            begun_items.add(element.mem_id)
    return "\n".join(line.rstrip() for line in lines)


def _marker(item: LexborNode) -> str:
    if item.parent is None or item.parent.tag != "ol":
        return "- "
    start = item.parent.attributes.get("start") or ""
    number = int(start[:6]) if start.isdecimal() else 1
    earlier = item.prev
    while earlier is not None:
        number += earlier.tag == "li"
        earlier = earlier.prev
    return f"{number}. "
