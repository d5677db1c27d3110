"""WARCs as other crawlers and real servers leave them."""

import gzip
import random
import zlib

import pytest

import lab
from lab.jobs.inputs.sites import read_site

PAGE = "<html><title>新馆开放</title><p>今天上午，市图书馆新馆正式向读者开放。</p>".encode()
LONG = PAGE + str(list(range(2000))).encode()
HTML = "Content-Type: text/html"


def record(path, body=b"", *headers, status=200, extra=""):
    block = "\r\n".join([f"HTTP/1.1 {status} X", *headers, "", ""]).encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.example{path}\r\n{extra}"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def chunked(body):
    return b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)


@pytest.fixture
def warc(tmp_path):
    def write(*records):
        (tmp_path / "a.warc").write_bytes(b"".join(records))
        return tmp_path / "a.warc"

    return write


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (PAGE, [HTML, "Content-Encoding: gzip"]),
        (PAGE, [HTML, "Content-Encoding: br"]),
        (PAGE, [HTML, "Content-Encoding: deflate"]),
        (PAGE, [HTML, "Content-Encoding: utf-8"]),
        (PAGE, [HTML, "Transfer-Encoding: chunked"]),
        (chunked(PAGE), [HTML, "Transfer-Encoding: chunked", "Content-Encoding: gzip"]),
        (
            chunked(gzip.compress(PAGE)),
            [HTML, "Transfer-Encoding: chunked", "Content-Encoding: gzip"],
        ),
        (gzip.compress(PAGE), [HTML, "Transfer-Encoding: chunked", "Content-Encoding: gzip"]),
        (gzip.compress(PAGE), [HTML]),
        (PAGE, []),
        (zlib.compress(PAGE), [HTML, "Content-Encoding: deflate"]),
        (zlib.compress(PAGE, wbits=-15), [HTML, "Content-Encoding: deflate"]),
    ],
    ids=range(12),
)
def test_a_body_is_read_whatever_its_headers_claim(warc, body, headers):
    found = lab.extract(warc(record("/a.com", body, *headers)))
    assert found[["title", "text"]].to_numpy().tolist() == [
        ["新馆开放", "今天上午，市图书馆新馆正式向读者开放。"]
    ]


def test_the_http_charset_decides(warc):
    page = record("/", "<title>聯絡</title>".encode("big5"), HTML + "; charset=Big5")
    assert lab.extract(warc(page))["title"][0] == "聯絡"


def test_a_truncated_record_is_flagged(warc):
    cut = record("/cut", PAGE[:50], HTML, extra="WARC-Truncated: length\r\n")
    short = record("/short", PAGE[:50], HTML, "Content-Length: 5000")
    errors = lab.extract(warc(record("/", PAGE, HTML), cut, short))["error"]
    assert ["only a part" in error for error in errors] == [False, True, True]


@pytest.mark.parametrize(
    ("body", "header"),
    [
        (gzip.compress(LONG)[:1500], "Content-Encoding: gzip"),
        (chunked(LONG)[:1500], "Transfer-Encoding: chunked"),
        (random.Random(0).randbytes(500), "Content-Encoding: br"),
    ],
    ids=range(3),
)
def test_a_damaged_body_is_no_page(warc, body, header):
    errors = lab.extract(warc(record("/", PAGE, HTML), record("/bad", body, HTML, header)))["error"]
    assert errors.astype(bool).tolist() == [False, True]


def test_redirects_are_aliases_and_a_backslash_is_a_slash(warc):
    site, _, _ = read_site(
        warc(
            record("/", b"", "Location: /cn/main.html", status=302),
            record(
                "/cn/main.html",
                b'<a href="/go?to=news">a</a><a href="about\\us.html">b</a><a href="/loop">c</a>',
                HTML,
            ),
            record("/go?to=news", b"", "Location: /moved", status=301),
            record("/moved", b"", "Location: news/list.html", status=301),
            record("/loop", b"", "Location: /loop", status=301),
            record("/news/list.html", b'<a href="/">a</a>', HTML),
            record("/cn/about/us.html", b'<a href="..\\..\\news\\list.html">a</a>', HTML),
        )
    )
    home, news, about = (
        f"http://a.example/{p}.html" for p in ("cn/main", "news/list", "cn/about/us")
    )
    assert (site.home, site.outlinks) == (home, {home: [news, about], news: [home], about: [news]})
