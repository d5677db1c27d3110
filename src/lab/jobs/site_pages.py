"""Read a site's pages for `lab mine`: each alone, and again if it took in the site's template."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from lab.jobs.extract import Extractor
from lab.jobs.inputs.documents import Document
from lab.jobs.pagewise import Record, in_batches
from lab.jobs.text_fields import page_fields
from lab.methods.extraction.ours.analysis import analyse
from lab.methods.extraction.ours.model import shipped_model
from lab.methods.extraction.ours.parsing.page import ParsedPage
from lab.methods.extraction.ours.site import MIN_PAGES, Trace, template_blocks
from lab.methods.profiles import profile
from lab.pages.page import Page
from lab.pages.site import Site
from lab.parallel import Workers
from lab.text.titles import distinctive_titles

Templates = Mapping[str, frozenset[int]]  # the blocks that some pages must leave out, by page

log = logging.getLogger("lab")


def read_pages(
    site: Site, extractor: Extractor, workers: Workers, will_classify: bool
) -> list[Record]:
    """Return each page's record, in the site's order.

    It has the columns of `lab extract`, the page's `profile`, and the `fields` for a classifier.
    """

    def read(ids: Iterable[str], templates: Templates) -> Iterable[Record]:
        documents = (Document(page, html=str(site.html[page])) for page in ids)
        work = partial(_records, extractor, will_classify, templates)
        return in_batches(work, documents, workers)

    records = {record["id"]: record for record in extractor.noting_unmatched(read(site.html, {}))}
    traces = {page: record["trace"] for page, record in records.items() if not record["error"]}
    found = zip(traces, template_blocks(list(traces.values())), strict=True)
    templates = {page: blocks for page, blocks in found if blocks}
    if templates:
        _replace_changed(records, read(templates, templates))

    readable = [record for record in records.values() if not record["error"]]
    _drop_shared_descriptions(readable)
    _shorten_titles(readable)
    return list(records.values())


def _records(
    extractor: Extractor, will_classify: bool, templates: Templates, documents: list[Document]
) -> list[Record]:
    """Return all that is wanted of some pages' HTML, so that each is parsed only once here."""
    pages = [Page(document.html) for document in documents]
    parsed_pages = [
        replace(ParsedPage.of(page, document.id), template=templates.get(document.id, frozenset()))
        for page, document in zip(pages, documents, strict=True)
    ]
    records = []
    analyses = analyse(parsed_pages, shipped_model())
    for analysis, page, document in zip(analyses, pages, documents, strict=True):
        record = extractor.record(analysis, page, document.id)
        view = record.pop("view")
        record["trace"] = Trace.of(analysis)
        record["is_description"] = not analysis.body and view.text == analysis.text != ""
        record["is_from_title_tag"] = not analysis.headline and view.title == analysis.title
        record["profile"] = {name: field.value for name, field in profile(page).items()}
        record["fields"] = page_fields(page, view) if will_classify else {}
        records.append(record)
    return records


def _replace_changed(records: dict[str, Record], read_again: Iterable[Record]) -> None:
    changed = []
    for record in read_again:
        if not record["error"]:
            if record["text"] != records[record["id"]]["text"] and record["type"] != "hub":
                changed.append(record["id"])
            records[record["id"]] = record
    if changed:
        message = "Pages whose body lost a part of the site's template: %d, such as %s."
        log.info(message, len(changed), changed[0])


def _drop_shared_descriptions(records: list[Record]) -> None:
    """A description stands in for a body that scripts would show, but not if it is the site's."""
    described = [record for record in records if record["is_description"]]
    n_titles = Counter(text for text, _ in {(each["text"], each["title"]) for each in described})
    for record in described:
        if n_titles[record["text"]] >= MIN_PAGES:
            record["text"] = ""


def _shorten_titles(records: list[Record]) -> None:
    """Where no block is the headline, take the part of the title that other pages do not share."""
    titles = distinctive_titles([record["trace"].title for record in records])
    for record, title in zip(records, titles, strict=True):
        if record["is_from_title_tag"] and title and record["title"] not in title:
            record["title"] = title
