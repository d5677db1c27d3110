"""A user's saved site."""

import logging
from collections.abc import Mapping

import pandas as pd

from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.documents import read_documents, report_failures
from lab.jobs.inputs.tables import Source, is_table
from lab.pages.site import Site

log = logging.getLogger("lab")


def read_site(
    source: Source,
    base_url: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> tuple[Site, pd.DataFrame, dict[str, str]]:
    """The site; the `id` and `error` of each page left out; and files' ids by their address."""
    shape = Shape(["id", "url", "html"], [["html"], ["url", "id"]], columns or {})
    redirects: dict[str, str] = {}
    documents = list(read_documents(source, shape, redirects))
    # Links lead to addresses, unless HTTrack has rewritten them to lead to its files.
    by_address = all(d.url and "by HTTrack" not in d.html[:3000] for d in documents if not d.error)
    pages: dict[str, str] = {}
    unread, ids = [], {}
    for document in documents:
        name = (by_address and document.url) or document.id
        if error := document.error or ("a second copy of this page" if name in pages else ""):
            unread.append((document.id, error))
        else:
            pages[name], ids[name] = document.html, name if is_table(source) else document.id
    report_failures(len(documents), len(unread), unread)
    site = Site.saved(dict(sorted(pages.items())), base_url, redirects)
    if not any(outline.links for outline in site.outlines.values()) and len(pages) > 1:
        log.warning("No page links to another, so the tree is a guess. Try --base-url.")
    return site, pd.DataFrame(unread, columns=["id", "error"]), ids
