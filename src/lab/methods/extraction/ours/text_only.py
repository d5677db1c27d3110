"""A page's body alone, which is quicker to get than its whole description."""

from collections.abc import Iterable
from dataclasses import dataclass

from lab.methods.extraction.ours.analysis import analyse
from lab.methods.extraction.ours.model import shipped_model
from lab.methods.extraction.ours.parsing.page import ParsedPage
from lab.pages.page import Page


@dataclass(frozen=True)
class TextBlock:
    """A block of a page's text, such as a paragraph, and our extractor's verdict on it.

    Parameters
    ----------
    text
        The block's text.
    kept
        Whether it is part of the body. That depends on the other blocks too, so it is not just a
        threshold on `probability`.
    probability
        How likely the block is to be body text, from 0 to 1. The headline gets 0.

    Examples
    --------
    >>> from lab.methods.extraction import text_blocks
    >>> page = lab.Page("<h1>图书馆延长开放时间</h1><p>从下周一起，图书馆每天开放到晚上九点。</p>")
    >>> text_blocks(page)[0]
    TextBlock(text='图书馆延长开放时间', kept=False, probability=0.0)
    """

    text: str
    kept: bool
    probability: float


def main_text(page: Page) -> str:
    """Extract a page's body with our shipped model, leaving out menus, adverts and the headline.

    Parameters
    ----------
    page
        The page.

    Returns
    -------
    str
        The body, with a line for each paragraph. It is empty if the page has none.

    Examples
    --------
    >>> from lab.methods.extraction import main_text
    >>> page = lab.Page(
    ...     "<title>图书馆延长开放时间</title><nav><a href='/'>首页</a></nav>"
    ...     "<article><h1>图书馆延长开放时间</h1>"
    ...     "<p>从下周一起，青禾镇图书馆每天开放到晚上九点，周末照常开放。</p>"
    ...     "<p>馆长说，新的阅览室有八十个座位，读者不必预约。</p></article>"
    ... )
    >>> print(main_text(page))
    从下周一起，青禾镇图书馆每天开放到晚上九点，周末照常开放。
    馆长说，新的阅览室有八十个座位，读者不必预约。
    """
    return main_texts([page])[0]


def main_texts(pages: Iterable[Page]) -> list[str]:
    """Extract many bodies. Each is just what `main_text` would give, but they come sooner.

    Parameters
    ----------
    pages
        The pages. If they are made one by one, as by `map`, only a few are in memory at once.

    Returns
    -------
    list of str
        The body of each, in order.

    Examples
    --------
    >>> from lab.methods.extraction import main_texts
    >>> main_texts(map(lab.Page, ["<p>今年的春茶已经上市。</p>", "<img src='tea.jpg'>"]))
    ['今年的春茶已经上市。', '']
    """
    return [analysis.text for analysis in analyse(map(ParsedPage.of, pages), shipped_model())]


def text_blocks(page: Page) -> list[TextBlock]:
    """List every block of a page's text, with whether `main_text` keeps it.

    Parameters
    ----------
    page
        The page.

    Returns
    -------
    list of TextBlock
        The blocks, in the page's order.

    Examples
    --------
    >>> from lab.methods.extraction import text_blocks
    >>> page = lab.Page(
    ...     "<title>图书馆延长开放时间</title><nav><a href='/'>首页</a></nav>"
    ...     "<article><h1>图书馆延长开放时间</h1>"
    ...     "<p>从下周一起，青禾镇图书馆每天开放到晚上九点，周末照常开放。</p>"
    ...     "<p>馆长说，新的阅览室有八十个座位，读者不必预约。</p></article>"
    ... )
    >>> [(block.text[:3], block.kept) for block in text_blocks(page)]
    [('首页', False), ('图书馆', False), ('从下周', True), ('馆长说', True)]
    """
    (analysis,) = analyse([ParsedPage.of(page)], shipped_model())
    body = set(analysis.body)
    return [
        TextBlock(text, block in body, float(analysis.probability[block]))
        for block, text in enumerate(analysis.texts)
    ]
