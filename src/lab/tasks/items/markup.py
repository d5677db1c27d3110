"""What the items that are HTML pages share."""

import pandas as pd

from lab.evaluate.items.base import Card
from lab.pages.page import Page, decode_page


def page_card(data_row: int, page: Page) -> Card:
    """Return a card with all the page's visible text, a block on each line."""
    return Card(data_row, page.title, page.text.splitlines())


def with_decoded_html(pages: pd.DataFrame) -> pd.DataFrame:
    """Return the pages with their `html` as text, as a file needs it."""
    texts = [html if isinstance(html, str) else decode_page(html) for html in pages["html"]]
    return pages.assign(html=texts)
