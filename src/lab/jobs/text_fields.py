"""The texts of a document that a classifier reads.

A field is one of the named texts in `lab.text.fields.FIELDS`, such as the title or the body. A row
of a table has its fields as cells, and those of an HTML page are extracted from it.
"""

from lab.jobs.inputs.documents import Document
from lab.methods.extraction import DocView, doc_view
from lab.pages.page import Page


def document_fields(document: Document) -> dict[str, str]:
    """Return the document's cells that are not empty, and any other fields that its HTML gives."""
    cells = {name: text for name, text in document.cells.items() if text}
    if not document.html:
        return cells
    page = Page(document.html)
    return page_fields(page, doc_view(page, document.url)) | cells


def page_fields(page: Page, view: DocView) -> dict[str, str]:
    """Return an HTML page's fields. If no body was found, all the page's text stands in for it."""
    return {
        "title": view.title,
        "description": page.description,
        "keywords": page.keywords,
        "text": view.text or page.text,
        "anchors": "\n".join(text for text, _ in view.related_links),
    }
