"""A user's saved site."""

from collections.abc import Mapping

import pandas as pd

from lab.data.inputs.columns import Shape
from lab.data.inputs.documents import is_table, read_documents, report_failures
from lab.data.inputs.tables import Source
from lab.pages.site import Site


def read_site(
    source: Source, base_url: str | None = None, columns: Mapping[str, str] | None = None
) -> tuple[Site, pd.DataFrame]:
    """The site, and the `id` and `error` of each page that is not in it."""
    shape = Shape(["id", "url", "html"], [["html"], ["url", "id"]], columns or {})
    pages: dict[str, str] = {}
    unread = []
    for document in read_documents(source, shape):
        # Links lead to addresses, so in a table those come before the rows' own ids.
        name = (is_table(source) and document.url) or document.id
        if error := document.error or ("a second copy of this page" if name in pages else ""):
            unread.append((name, error))
        else:
            pages[name] = document.html
    report_failures(len(pages) + len(unread), len(unread), unread)
    return Site.saved(dict(sorted(pages.items())), base_url), pd.DataFrame(
        unread, columns=["id", "error"]
    )
