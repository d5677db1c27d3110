"""Reading a user's saved site, from files or from a table of pages."""

import logging
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.documents import TOOL_MARK_CHARS, Document, read_documents, report_failures
from lab.jobs.inputs.tables import Source, is_table
from lab.pages.site import Site

log = logging.getLogger("lab")


class SavedSite(NamedTuple):
    """A site, with what is needed to report on the user's files.

    Attributes
    ----------
    site
        The pages that could be read, named by their addresses or else by their ids.
    unread
        The `id` and `error` of each page that was left out.
    ids
        The id of each page's file, by the page's name. In a table, the id is the name.
    """

    site: Site
    unread: pd.DataFrame
    ids: dict[str, str]


def read_site(
    source: Source,
    base_url: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> SavedSite:
    """Read all of a source's pages as one site, and log those that cannot be used."""
    wanted = WantedColumns(
        ["id", "url", "html"], needed=[["html"], ["url", "id"]], named=columns or {}
    )
    redirects: dict[str, str] = {}
    documents = list(read_documents(source, wanted, redirects))
    is_from_table = is_table(source)
    by_address = all(_is_linked_by_address(page) for page in documents if not page.error)

    pages: dict[str, str] = {}
    ids: dict[str, str] = {}
    unread: list[tuple[str, str]] = []
    for document in documents:
        name = document.url if by_address else document.id
        if document.error:
            unread.append((document.id, document.error))
        elif name in pages:
            unread.append((document.id, "a second copy of this page"))
        else:
            pages[name] = document.html
            ids[name] = name if is_from_table else document.id
    report_failures(len(documents), len(unread), unread)

    site = Site.saved(dict(sorted(pages.items())), base_url, redirects)
    has_links = any(outline.links for outline in site.outlines.values())
    if not has_links and len(pages) > 1:
        log.warning("No page links to another, so the tree is a guess. Try --base-url.")
    return SavedSite(site, pd.DataFrame(unread, columns=["id", "error"]), ids)


def _is_linked_by_address(document: Document) -> bool:
    """Whether a page has an address, and HTTrack has not rewritten its links to lead to files."""
    return bool(document.url) and "by HTTrack" not in document.html[:TOOL_MARK_CHARS]
