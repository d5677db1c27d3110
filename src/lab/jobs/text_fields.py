"""The texts of a document that a classifier reads.

A field is one of the named texts in `lab.text.fields.FIELDS`, such as the title or the body. A row
of a table has its fields as cells, and those of an HTML page are extracted from it.
"""

from lab.jobs.inputs.documents import Document
from lab.methods.extraction import DocView, doc_views
from lab.pages.page import Page


def document_fields(document: Document) -> dict[str, str]:
    """Return the document's cells that are not empty, and any other fields that its HTML gives."""
    return fields_of_each([document])[0]


def fields_of_each(documents: list[Document]) -> list[dict[str, str]]:
    """Return the `document_fields` of several documents, which is quicker than one by one."""
    with_html = [document for document in documents if document.html]
    pages = [Page(document.html) for document in with_html]
    views = doc_views(pages, [document.url for document in with_html])
    of_pages = map(page_fields, pages, views)

    all_fields = []
    for document in documents:
        cells = {name: text for name, text in document.cells.items() if text}
        all_fields.append(next(of_pages) | cells if document.html else cells)
    return all_fields


def page_fields(page: Page, view: DocView) -> dict[str, str]:
    """Return an HTML page's fields. If no body was found, all the page's text stands in for it."""
    return {
        "title": view.title,
        "description": page.description,
        "keywords": page.keywords,
        "text": view.text or page.text,
        "anchors": "\n".join(text for text, _ in view.related_links),
    }
