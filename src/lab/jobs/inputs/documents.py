"""Reading a job's `PAGES` as one stream of documents.

The source may be a file, a folder, an archive, a WARC or a table. A "document" is one page, one
text file or one row.
"""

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
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.containers import members
from lab.jobs.inputs.streams import DAMAGE_ERRORS, GZIP_MAGIC, Member, suffix_of
from lab.pages.page import decode_page
from lab.text.decode import decode

MAX_LISTED_FAILURES = 10  # failed pages that a warning names
TOOL_MARK_CHARS = 3000  # of a page's start, in which a tool that saved or made it leaves its mark

_HTML_SUFFIXES = (".html", ".htm", ".shtml", ".xhtml", ".mht", ".mhtml")
_SCRIPT_SUFFIXES = (".php", ".asp", ".aspx", ".jsp", ".cgi", ".pl", ".do", ".action")
_PAGE_SUFFIXES = _HTML_SUFFIXES + _SCRIPT_SUFFIXES
_MIME_TYPES = mimetypes.MimeTypes()  # Python's own table, and not this machine's

_FIRST_READ_BYTES = 2**16
# A file of no known kind is a page if one of these tags is near its start.
_COMMON_TAG = re.compile(rb"<(!doctype html|html|head|body|title|div|p|a|table|meta)\b", re.I)
_COMMON_TAG_WITHIN = 2000  # bytes
# A text file is binary data if it has more NULs than this near its start.
_MAX_NULS = 5
_NULS_WITHIN = 200  # characters

# What a browser, an archiver or HTTrack saves beside the pages, such as "site/.DS_Store".
_HOUSEKEEPING_PATH = re.compile(
    r"(^|/)(\.[^./][^/]*|__MACOSX|hts-cache|hts-log\.txt|Thumbs\.db|desktop\.ini)(/|$)"
)
_ASSET_PATH = re.compile(r"(^|/)[^/]+[_.]files/")  # "news_files/frame.html", by "Save page as"
# HTTrack's own index pages, and the report and the views that lab writes.
_MADE_BY_A_TOOL = re.compile(
    r"<title>[^<]*(index|projects) - HTTrack|content=\"lab-(report|tree|items)\"", re.I
)
# The comment in which a browser or HTTrack notes a page's address.
_SAVED_FROM = re.compile(
    r"<!-- (?:saved from url=\(\d+\)(?P<browser>\S+)|Mirrored from (?P<httrack>\S+) by HTTrack)"
)

log = logging.getLogger("lab")


@dataclass(frozen=True)
class Document:
    """A page's `html`, or the `cells` of a row or a text file, or the `error` that it gave."""

    id: str
    url: str = ""
    html: str = ""
    cells: Mapping[str, str] = field(default_factory=dict)
    error: str = ""


@dataclass(frozen=True)
class _Skipped:
    """A file that is no document. `kind` says what it is instead, such as ".png"."""

    kind: str


def read_documents(
    source: tables.Source, wanted: WantedColumns, redirects: dict[str, str] | None = None
) -> Iterator[Document]:
    """Yield the documents in a table, or in files as `read_files` does.

    `wanted` gives a table's columns. If it has the column `text`, .txt files are documents too.
    """
    if not tables.is_table(source):
        yield from read_files(Path(source), "text" in wanted.columns, redirects)
        return
    for row in tables.read_rows(source, wanted):
        cells = dict(row.cells)
        url = cells.pop("url", "")
        html = cells.pop("html", "")
        document = Document(row.id, url, html, cells)
        has_text = cells.get("title") or cells.get("text")
        if has_text and not html:
            yield document
        else:
            yield _check_html(document)


def read_files(
    source: Path, plain_text: bool, redirects: dict[str, str] | None = None
) -> Iterator[Document]:
    """Yield the pages in a file or a container, and its .txt files too if `plain_text` is set.

    A document that cannot be read comes with its `error`. Files that are not pages at all are
    counted in the log. A WARC's redirects are put in `redirects`.
    """
    skipped = Counter[str]()
    has_documents = False
    for member in members(source):
        if SCRATCH in member.name:  # the output, while it is being written into this folder
            continue
        if member.redirects_to and redirects is not None:
            redirects[member.url] = member.redirects_to
        outcome = _read_member(member, plain_text)
        if isinstance(outcome, _Skipped):
            skipped[outcome.kind] += 1
        else:
            has_documents = True
            yield outcome

    kinds = ", ".join(f"{count:,} {kind}" for kind, count in skipped.most_common())
    if not has_documents:
        only = f", only: {kinds}" if kinds else ""
        raise LabError(
            f"{source} holds no pages{only}. "
            "Pages may be in a folder, a zip, a tar or a WARC. "
            "Give a table by itself, as CSV, TSV, JSON or XLSX."
        )
    if skipped:
        log.warning("Passed over, as not pages: %s.", kinds)


def report_failures(total: int, failed: int, examples: list[tuple[str, str]]) -> None:
    """Log the first few (id, cause) pairs. If every page failed, that is an error."""
    lines = [f"{name}: {cause}" for name, cause in examples[:MAX_LISTED_FAILURES]]
    if failed == total:
        raise LabError(f"No page could be used; the first is {lines[0]}.")
    if not failed:
        return
    if failed > MAX_LISTED_FAILURES:
        lines.append(f"and {failed - MAX_LISTED_FAILURES:,} more")
    log.warning("\n  ".join([f"{failed:,} of {total:,} pages could not be used:", *lines]))


def _read_member(member: Member, plain_text: bool) -> Document | _Skipped:
    """Read one file as a document, unless its name, type or content shows that it is none."""
    is_from_warc = bool(member.url)
    if not is_from_warc and _is_saved_beside_a_page(member.name):
        return _Skipped("saved beside a page")

    suffix = _suffix_before_query(member.name)
    media_type = member.content_type.partition(";")[0].strip().lower()
    is_page = "html" in media_type if media_type else suffix in _PAGE_SUFFIXES
    is_text = plain_text and suffix == ".txt" and not is_from_warc
    is_expected = is_page or is_text
    if not is_expected:
        if media_type:
            return _Skipped(media_type)
        if not is_from_warc and _is_known_suffix(suffix):
            return _Skipped(suffix)

    try:
        content = _read_content(member)
        if not is_expected and not _COMMON_TAG.search(content[:_COMMON_TAG_WITHIN]):
            return _Skipped(suffix or "without an extension")
        limits.require_page_size(len(content))
        if is_text:
            return _text_document(member.name, content)
        if suffix.startswith(".mht"):
            html, url = _unpack_mhtml(content)
        else:
            html = decode_page(content, member.content_type)
            url = ""
    except (LabError, *DAMAGE_ERRORS) as error:
        cause = getattr(error, "strerror", None) or str(error)
        return Document(member.name, member.url, error=cause)

    start = html[:TOOL_MARK_CHARS]
    if _MADE_BY_A_TOOL.search(start):
        return _Skipped("made by a tool")
    url = member.url or _saved_from(start) or url
    return _check_html(Document(member.name, url, html))


def _is_saved_beside_a_page(name: str) -> bool:
    return bool(_HOUSEKEEPING_PATH.search(name) or _ASSET_PATH.search(name))


def _is_known_suffix(suffix: str) -> bool:
    media_type, _ = _MIME_TYPES.guess_type(f"file{suffix}")
    return bool(media_type)


def _suffix_before_query(name: str) -> str:
    """Return a file's suffix, or a page's suffix that stands before a query.

    wget keeps a query in the file's name, after "?" or, on Windows, "@".

    >>> _suffix_before_query("show.php?id=1.5")
    '.php'
    """
    suffix = suffix_of(name)
    if suffix in _PAGE_SUFFIXES:
        return suffix
    before_query = suffix_of(re.split("[?@]", name)[0])
    return before_query if before_query in _PAGE_SUFFIXES else suffix


def _read_content(member: Member) -> bytes:
    """Return a file's bytes, unpacked, up to one byte more than a page may have."""
    max_bytes = limits.MAX_PAGE_BYTES + 1
    with member.open() as stream:
        # Asking for the most at once would allocate it all.
        content = stream.read(_FIRST_READ_BYTES)
        if len(content) == _FIRST_READ_BYTES:
            content += stream.read(max_bytes - _FIRST_READ_BYTES)
    if content.startswith(GZIP_MAGIC):  # wget saves a page as the server sent it
        return gzip.GzipFile(fileobj=io.BytesIO(content)).read(max_bytes)
    return content


def _text_document(name: str, content: bytes) -> Document:
    text = decode(content)
    if text.count("\0", 0, _NULS_WITHIN) > _MAX_NULS:
        return Document(name, error="binary data, not text")
    text = text.replace("\0", "").replace("\r\n", "\n").strip()
    return Document(name, cells={"text": text}, error="" if text else "the file is empty")


def _unpack_mhtml(content: bytes) -> tuple[str, str]:
    """Return the page and its address from a browser's single-file save, which is an email."""
    part = email.message_from_bytes(content, policy=email_policy).get_body(("html",))
    if part is None:
        raise LabError("the saved file holds no page")
    html = decode_page(cast(bytes, part.get_payload(decode=True)), part.get("Content-Type", ""))
    return html, str(part.get("Content-Location", ""))


def _saved_from(html: str) -> str:
    """Return the address that a browser or HTTrack noted in a page, or "" if there is none."""
    match = _SAVED_FROM.search(html)
    if not match:
        return ""
    if match["browser"]:
        return match["browser"]
    address = match["httrack"]
    return address if "://" in address else f"http://{address}"


def _check_html(document: Document) -> Document:
    """Return the document, with an `error` in place of its HTML if that should not be parsed."""
    try:
        limits.require_parsable(document.html)
    except LabError as error:
        return replace(document, html="", error=str(error))
    return document
