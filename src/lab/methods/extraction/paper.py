"""Zhao, Zhao and Miao (2008), section 1: the body is what the paragraph tags hold."""

from lab.pages.page import Page, remove, visible_text


def paragraph_text(page: Page, keep_links: bool = False) -> str:
    """Merge the text of every `<p>`, without markup.

    The paper strips "advertising links" but gives no test for them, so all links go.
    """
    dom = page.dom.clone()
    if not keep_links:
        remove(dom.css("p a[href]"))
    return "\n".join(filter(None, map(visible_text, dom.css("p"))))


def all_text(page: Page) -> str:
    """The baseline that extracts nothing."""
    return page.text
