"""Reading the responses in a WARC, as real servers and other crawlers leave them.

A WARC is a crawler's archive. Each of its records has WARC headers and a "block" of bytes. The
block of a response is the HTTP message as it was received: its headers, and then its body.
"""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from lab.jobs.inputs import limits
from lab.jobs.inputs.streams import GZIP_MAGIC, Member, failing_opener
from lab.pages.addresses import absolute_url, decode_address

if TYPE_CHECKING:
    from fastwarc.warc import HeaderMap, WarcRecord

# Which of a body's encodings FastWARC undoes: Transfer-Encoding, Content-Encoding, or both.
_Decoding = Literal["none", "transfer", "content", "all"]

_FETCHED_TYPES = ("response", "resource", "revisit")
_REDIRECT_STATUSES = range(300, 400)
_MAX_BLOCK_BYTES = 2 * limits.MAX_PAGE_BYTES  # read of one record
_MAX_BODY_BYTES = limits.MAX_PAGE_BYTES + 1  # the extra byte shows that a page is past the limit
_CHUNK_SIZE_LINE = re.compile(rb"[\da-fA-F]+\r\n")  # begins a chunked body, as "1f4a\r\n" does
_LAST_CHUNK = b"\n0\r\n"
_LAST_CHUNK_WITHIN = 500  # bytes from the body's end
_CLOSING_TAG_WITHIN = 2000  # bytes from the body's end


def warc_members(path: Path) -> Iterator[Member]:
    """Yield a member for each address that the crawler fetched."""
    from fastwarc.warc import ArchiveIterator

    expanded_bytes = 0
    with path.open("rb") as file:
        for record in ArchiveIterator(file, parse_http=False):
            expanded_bytes += record.content_length
            limits.require_safe_expansion(path, expanded_bytes)
            if record.headers.get("WARC-Type") in _FETCHED_TYPES:
                yield _as_member(record)


def _as_member(record: "WarcRecord") -> Member:
    """Make a member of a record: a file, a redirect, or a page that cannot be read."""
    url = _header(record.headers, "WARC-Target-URI").strip("<>")

    # FastWARC would pass a truncated record as whole, so its length is checked here.
    expected_bytes = min(record.content_length, _MAX_BLOCK_BYTES)
    block = record.reader.read(expected_bytes)
    if len(block) < expected_bytes:
        return _unreadable_page(url, "the WARC is cut short here")
    if not url.startswith("http"):
        return Member(url, io.BytesIO, url, "crawl log")
    if record.headers.get("WARC-Type") == "revisit":
        return Member(url, io.BytesIO, url, "revisit")

    headers, raw_body = _parse_http(record, block, "none")
    if not record.is_http:
        headers = record.headers
    elif headers is None or not headers.status_code:
        return _unreadable_page(url, "its HTTP headers are damaged")
    elif headers.status_code in _REDIRECT_STATUSES:
        location = decode_address(headers.get_bytes(b"Location") or b"")
        return Member(url, io.BytesIO, url, "redirect", absolute_url(url, location))
    elif headers.status_code != HTTPStatus.OK:
        return _unreadable_page(url, f"the server answered {headers.status_code}")

    content_type = _header(headers, "Content-Type")
    may_be_page = re.search("html|^$", content_type.lower())  # HTML, or of no stated type
    if may_be_page and _is_truncated(record, headers, raw_body):
        return _unreadable_page(url, "it is truncated: the crawler kept only a part of it")
    return Member(url, lambda: io.BytesIO(_decode_body(record, block, raw_body)), url, content_type)


def _header(headers: "HeaderMap", name: str) -> str:
    return headers.get(name) or ""


def _unreadable_page(url: str, cause: str) -> Member:
    return Member(url, failing_opener(cause), url, "text/html")


def _is_truncated(record: "WarcRecord", headers: "HeaderMap", raw_body: bytes) -> bool:
    """Whether the crawler says that it cut the body, or the body stops before its end."""
    if "WARC-Truncated" in record.headers:
        return True
    if "Transfer-Encoding" in headers and _CHUNK_SIZE_LINE.match(raw_body):
        is_short = _LAST_CHUNK not in raw_body[-_LAST_CHUNK_WITHIN:]
    else:
        length = _header(headers, "Content-Length")
        is_short = length.isdecimal() and int(length) > len(raw_body)
    return is_short and b"</html" not in raw_body[-_CLOSING_TAG_WITHIN:].lower()


def _parse_http(
    record: "WarcRecord", block: bytes, decoding: _Decoding
) -> tuple["HeaderMap | None", bytes]:
    """Split a block into its HTTP headers and its body, decoded as asked.

    The body is empty if it is not packed as the headers say.
    """
    copy = type(record)()  # a record can be parsed and read only once
    copy.is_http = record.is_http
    copy.set_bytes_content(block)
    with suppress(OSError):
        copy.parse_http(auto_decode=decoding, quirks_mode=True)
        return copy.http_headers, copy.reader.read(_MAX_BODY_BYTES)
    return copy.http_headers, b""


def _decode_body(record: "WarcRecord", block: bytes, raw_body: bytes) -> bytes:
    """Return the body by the first decoding that works. A gzip body is left for the caller.

    Some crawlers store a body unpacked, and keep the headers that say it is not.
    """

    def decoded(decoding: _Decoding) -> bytes:
        _, body = _parse_http(record, block, decoding)
        return body

    unchunked = decoded("transfer") or raw_body
    if unchunked.startswith(GZIP_MAGIC):  # FastWARC would pass half of one as whole
        return unchunked
    with suppress(zlib.error):  # "deflate" without its wrapper, as IIS sends it
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        inflated = inflater.decompress(unchunked, _MAX_BODY_BYTES)
        if inflated and inflater.eof:
            return inflated
    return decoded("all") or decoded("content") or unchunked
