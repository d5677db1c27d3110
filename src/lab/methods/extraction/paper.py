"""Zhao, Zhao and Miao (2008), section 1: the body is what the paragraph tags hold."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from lab.pages.page import INVISIBLE_TAGS, Page, remove_nodes, visible_text


def paragraph_text(page: Page, keep_links: bool = False) -> str:
    """Merge the text of every `<p>`, without markup.

    The paper strips "advertising links" but gives no test for them, so all links go.

    Parameters
    ----------
    page
        The page, which is not changed.
    keep_links
        Whether to keep the text of the links inside paragraphs.

    Returns
    -------
    str
        The paragraphs that have any text, each starting on a new line.

    Examples
    --------
    >>> from lab.methods.extraction import paragraph_text
    >>> page = lab.Page("<div>首页</div><p>主队获胜。<a href='/shop'>买球衣</a></p>")
    >>> paragraph_text(page)
    '主队获胜。'
    >>> paragraph_text(page, keep_links=True)
    '主队获胜。买球衣'
    """
    dom = page.copy().dom
    if not keep_links:
        remove_nodes(dom.css("p a[href]"))
    return "\n".join(filter(None, map(visible_text, dom.css("p"))))


def marked_pieces(page: Page) -> Iterator[tuple[str, bool]]:
    """Yield each piece of a page's visible text in order, and whether `paragraph_text` keeps it."""
    dom = page.copy().dom
    remove_nodes(dom.css(",".join(INVISIBLE_TAGS)))
    kept = _texts_within(dom.css("p")) - _texts_within(dom.css("p a[href]"))
    for node in dom.body.traverse(include_text=True) if dom.body else ():
        if node.is_text_node:
            yield node.text_content or "", node.mem_id in kept


def _texts_within(elements: list[LexborNode]) -> set[int]:
    return {node.mem_id for element in elements for node in element.traverse(include_text=True)}


def all_text(page: Page) -> str:
    """Return all of a page's visible text. This is the baseline that removes nothing.

    Parameters
    ----------
    page
        The page.

    Returns
    -------
    str
        The text, with its menus and footers, and a line for each block.

    Examples
    --------
    >>> from lab.methods.extraction import all_text
    >>> print(all_text(lab.Page("<div>首页</div><p>主队获胜。</p>")))
    首页
    主队获胜。
    """
    return page.text
