"""`PAGES`: a file, a folder, an archive, a WARC or a table, as one stream of documents."""

import email
import gzip
import io
import logging
import mimetypes
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from email.policy import default as email_policy
from pathlib import Path
from typing import cast

from lab.errors import LabError
from lab.files import SCRATCH
from lab.jobs.inputs import limits, tables
from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.containers import members
from lab.jobs.inputs.streams import DAMAGE, GZIP, Member, suffix_of
from lab.pages.page import decode_page
from lab.text.decode import decode

PAGE_SUFFIXES = (".html", ".htm", ".shtml", ".xhtml", ".mht", ".mhtml")
_SCRIPT_SUFFIXES = (".php", ".asp", ".aspx", ".jsp", ".cgi", ".pl", ".do", ".action")
_MEDIA = mimetypes.MimeTypes()  # Python's own table, and not this machine's
_MARKUP = re.compile(rb"<(!doctype html|html|head|body|title|div|p|a|table|meta)\b", re.I)
# What a browser, an archiver or HTTrack saves beside the pages.
_BESIDE = re.compile(
    r"(^|/)(\.[^./][^/]*|__MACOSX|hts-cache|hts-log\.txt|Thumbs\.db|desktop\.ini)(/|$)"
)
_ASSETS = re.compile(r"(^|/)[^/]+[_.]files/")
_NOT_THE_SITES = re.compile(
    r"<title>[^<]*(index|projects) - HTTrack|content=\"lab-(report|tree)\"", re.I
)
_SAVED_FROM = re.compile(r"<!-- (?:saved from url=\(\d+\)(\S+)|Mirrored from (\S+) by HTTrack)")
LISTED = 10
log = logging.getLogger("lab")


@dataclass(frozen=True)
class Document:
    """A page's `html`, or the `cells` of a row or a text file, or the `error` that it gave."""

    id: str
    url: str = ""
    html: str = ""
    cells: Mapping[str, str] = field(default_factory=dict)
    error: str = ""


def read_documents(
    source: tables.Source, shape: Shape, redirects: dict[str, str] | None = None
) -> Iterator[Document]:
    """`shape` is for a table; if it has the column `text`, then .txt files count as documents.

    A document that cannot be read comes with its `error`. Files that are not pages at all are
    counted in the log. A WARC's redirects are put in `redirects`.
    """
    if tables.is_table(source):
        for row in tables.read_rows(source, shape):
            cells = dict(row.cells)
            document = Document(row.id, cells.pop("url", ""), cells.pop("html", ""), cells)
            has_text = any(cells.get(column) for column in ("title", "text"))
            yield document if has_text and not document.html else _checked(document)
    else:
        yield from read_files(Path(source), "text" in shape.columns, redirects)


def read_files(
    source: Path, plain_text: bool, redirects: dict[str, str] | None = None
) -> Iterator[Document]:
    skipped, found = Counter[str](), False
    for member in members(source):
        if SCRATCH in member.name:  # the output, while it is being written into this folder
            continue
        if member.leads_to and redirects is not None:
            redirects[member.url] = member.leads_to
        outcome = _document(member, plain_text)
        if isinstance(outcome, str):
            skipped[outcome] += 1
        else:
            found = True
            yield outcome
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in skipped.most_common())
    if not found:
        raise LabError(
            f"{source} holds no pages{kinds and f', only: {kinds}'}. "
            "Pages may be in a folder, a zip, a tar or a WARC. "
            "Give a table by itself, as CSV, TSV, JSON or XLSX."
        )
    if skipped:
        log.warning("Passed over, as not pages: %s.", kinds)


def report_failures(total: int, failed: int, examples: list[tuple[str, str]]) -> None:
    """Log the first few (id, cause) pairs. If every page failed, that is an error."""
    lines = [f"{name}: {cause}" for name, cause in examples[:LISTED]]
    if failed == total:
        raise LabError(f"No page could be used; the first is {lines[0]}.")
    if failed:
        more = [f"and {failed - LISTED:,} more"] * (failed > LISTED)
        log.warning(
            "\n  ".join([f"{failed:,} of {total:,} pages could not be used:", *lines, *more])
        )


def _document(member: Member, plain_text: bool) -> Document | str:
    """The document, or what kind of file this is instead."""
    # wget keeps a query in the file's name, after "?" or, on Windows, "@".
    suffixes = map(suffix_of, (member.name, re.split("[?@]", member.name)[0]))
    suffix = max(suffixes, key=lambda found: found in PAGE_SUFFIXES + _SCRIPT_SUFFIXES)
    media = member.media.partition(";")[0].strip().lower()
    is_page = "html" in media if media else suffix in PAGE_SUFFIXES + _SCRIPT_SUFFIXES
    is_text = plain_text and suffix == ".txt" and not member.url
    if not member.url and (_BESIDE.search(member.name) or _ASSETS.search(member.name)):
        return "saved beside a page"
    if not (is_page or is_text) and (
        media or (not member.url and _MEDIA.guess_type(f"file{suffix}")[0])
    ):
        return media or suffix
    try:
        with member.open() as stream:
            content = stream.read(2**16)  # asking for the most at once would allocate it all
            if len(content) == 2**16:
                content += stream.read(limits.PAGE_BYTES + 1 - 2**16)
        if content.startswith(GZIP):  # wget saves a page as the server sent it
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.PAGE_BYTES + 1)
        if not (is_page or is_text or _MARKUP.search(content[:2000])):
            return suffix or "without an extension"
        limits.require_page_size(len(content))
        if is_text:
            return _plain_text(member.name, content)
        if suffix.startswith(".mht"):
            html, url = _unpacked(content)
        else:
            html, url = decode_page(content, member.media), ""
    except (LabError, *DAMAGE) as error:
        return Document(
            member.name, member.url, error=getattr(error, "strerror", None) or str(error)
        )
    if _NOT_THE_SITES.search(html[:3000]):
        return "made by a tool"
    if match := _SAVED_FROM.search(html[:3000]):
        url = match[1] or (match[2] if "://" in match[2] else f"http://{match[2]}")
    return _checked(Document(member.name, member.url or url, html))


def _plain_text(name: str, content: bytes) -> Document:
    text = decode(content)
    if text.count("\0", 0, 200) > 5:
        return Document(name, error="binary data, not text")
    text = text.replace("\0", "").replace("\r\n", "\n").strip()
    return Document(name, cells={"text": text}, error="" if text else "the file is empty")


def _unpacked(content: bytes) -> tuple[str, str]:
    """The page, and its address, from a browser's single-file save."""
    part = email.message_from_bytes(content, policy=email_policy).get_body(("html",))
    if part is None:
        raise LabError("the saved file holds no page")
    html = decode_page(cast(bytes, part.get_payload(decode=True)), part.get("Content-Type", ""))
    return html, str(part.get("Content-Location", ""))


def _checked(document: Document) -> Document:
    try:
        limits.require_parsable(document.html)
    except LabError as error:
        return replace(document, html="", error=str(error))
    return document
