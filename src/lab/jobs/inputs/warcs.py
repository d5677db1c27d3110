"""The responses in a WARC, as real servers and other crawlers leave them."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from lab.jobs.inputs import limits
from lab.jobs.inputs.streams import GZIP, Member, refusal
from lab.pages.addresses import decode_address, joined


def responses(path: Path) -> Iterator[Member]:
    from fastwarc.warc import ArchiveIterator

    expanded = 0
    with path.open("rb") as file:
        for record in ArchiveIterator(file, parse_http=False):
            limits.require_expansion(path, expanded := expanded + record.content_length)
            if record.headers.get("WARC-Type") in ("response", "resource", "revisit"):
                yield _response(record)


def _decoded(record: Any, block: bytes, decoding: str) -> tuple[Any, bytes]:
    """The HTTP headers and the body, which is empty if it is not packed as the headers say."""
    twin = type(record)()
    twin.is_http = record.is_http
    twin.set_bytes_content(block)
    with suppress(OSError):
        twin.parse_http(auto_decode=decoding, quirks_mode=True)
        return twin.http_headers, twin.reader.read(limits.PAGE_BYTES + 1)
    return twin.http_headers, b""


def _body(record: Any, block: bytes, raw: bytes) -> bytes:
    """Some crawlers store a body unpacked, and keep the headers that say it is not."""
    plain = _decoded(record, block, "transfer")[1] or raw
    if plain.startswith(GZIP):  # FastWARC would pass half of one as whole
        return plain
    with suppress(zlib.error):  # "deflate" without its wrapper, as IIS sends it
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        if (inflated := inflater.decompress(plain, limits.PAGE_BYTES + 1)) and inflater.eof:
            return inflated
    return _decoded(record, block, "all")[1] or _decoded(record, block, "content")[1] or plain


def _response(record: Any) -> Member:
    url = record.headers.get("WARC-Target-URI", "").strip("<>")

    def failed(cause: str) -> Member:
        return Member(url, refusal(cause), url, "text/html")

    # FastWARC would pass a truncated record as whole, so its length is checked here.
    wanted = min(record.content_length, 2 * limits.PAGE_BYTES)
    if len(block := record.reader.read(wanted)) < wanted:
        return failed("the WARC is cut short here")
    if not url.startswith("http") or record.headers.get("WARC-Type") == "revisit":
        return Member(url, io.BytesIO, url, "revisit" if url.startswith("http") else "crawl log")
    http, raw = _decoded(record, block, "none")
    headers, status = (
        (http, http is not None and http.status_code) if record.is_http else (record.headers, 200)
    )
    if not status:
        return failed("its HTTP headers are damaged")
    if 300 <= status < 400:
        target = decode_address(http.get_bytes(b"Location") or b"")
        return Member(url, io.BytesIO, url, "redirect", joined(url, target))
    if status != 200:
        return failed(f"the server answered {status}")
    media, promised = headers.get("Content-Type", ""), headers.get("Content-Length", "")
    is_chunked = "Transfer-Encoding" in headers and re.match(rb"[\da-fA-F]+\r\n", raw)
    short = (
        b"\n0\r\n" not in raw[-500:]
        if is_chunked
        else promised.isdecimal() and int(promised) > len(raw)
    )
    cut = "WARC-Truncated" in record.headers or (short and b"</html" not in raw[-2000:].lower())
    if cut and re.search("html|^$", media.lower()):
        return failed("it is truncated: the crawler kept only a part of it")
    return Member(url, lambda: io.BytesIO(_body(record, block, raw)), url, media)
