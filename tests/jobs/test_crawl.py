"""`lab crawl`, against servers on loopback."""

import os
import signal
import subprocess
import sys
import time
from typing import ClassVar
from urllib.parse import unquote, urlsplit

import pytest
from warcio import ArchiveIterator

import lab
from lab import paths
from support.servers import QuietHandler

pytestmark = pytest.mark.slow

pytest.importorskip("scrapy")


class Recorder(QuietHandler):
    requests: ClassVar[list] = []

    def answer(self, status, body="", **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def do_GET(self):
        self.requests.append((self.path, time.monotonic()))
        super().do_GET()


def troubled(elsewhere, robots="User-agent: *\nDisallow: /trap/private"):
    """The folder's site, whose home page also links to every kind of trouble."""
    traps = [
        "private",
        "broken",
        "missing",
        "loop-a",
        "endless/0",
        "away",
        "calendar/0",
        "huge",
        "dropped",
    ]
    links = (
        "".join(f'<a href="/trap/{trap}"></a>' for trap in traps)
        + f'<a href="{elsewhere}/"></a><a href="http://["></a>'
    )

    class Handler(Recorder):
        requests: ClassVar[list] = []

        def send_head(self):
            trap, _, number = self.path.removeprefix("/trap/").partition("/")
            if self.path == "/robots.txt":
                self.answer(*((robots, "") if isinstance(robots, int) else (200, robots)))
            elif self.path in ("/", "/index.html"):
                with open(self.translate_path("/index.html"), "rb") as home:  # noqa: PTH123
                    self.answer(200, home.read() + links.encode())
            elif not self.path.startswith("/trap/"):
                return super().send_head()
            elif trap in ("loop-a", "loop-b", "endless", "away"):
                further = f"/trap/endless/{int(number or 0) + 1}"
                self.answer(
                    302,
                    Location={"loop-a": "loop-b", "loop-b": "loop-a", "away": elsewhere}.get(
                        trap, further
                    ),
                )
            elif trap == "calendar":
                self.answer(200, f'<a href="{int(number) + 1}">next month</a>')
            elif trap == "huge":
                self.answer(200, "x", **{"Content-Length": str(10**9)})
            elif trap != "dropped":
                self.answer({"broken": 500, "missing": 404}.get(trap, 200))
            return None

    return Handler


@pytest.fixture
def crawl(tmp_path, serve):
    class Elsewhere(Recorder):
        requests: ClassVar[list] = []

    def start(folder, *options, **trouble):
        handler = troubled(serve(tmp_path, Elsewhere), **trouble)
        command = [
            sys.executable,
            "-m",
            "lab",
            "crawl",
            serve(folder, handler),
            "-o",
            tmp_path / "site.warc.gz",
        ]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([*command, "--delay", "0", *options], **pipes), handler.requests

    yield start
    assert Elsewhere.requests == []


def parents(tree):
    def path(page):
        name = unquote(urlsplit(page).path).lstrip("/")
        return name + "index.html" if name.endswith("/") or not name else name

    rows = tree.dropna(subset="parent")
    return {
        path(page): path(up)
        for page, up in zip(rows["id"], rows["parent"], strict=True)
        if "/trap/" not in page
    }


def assert_same_tree(crawl, folder, tmp_path):
    process, requests = crawl(folder, "--max-depth", "12")
    output = process.communicate(timeout=120)[0]
    assert process.returncode == 0, output
    asked = [path for path, _ in requests]
    assert (
        "/trap/private" not in asked
        and "/trap/calendar/11" in asked
        and "/trap/calendar/12" not in asked
    )
    assert all(f"/trap/{trap}:" in output for trap in ("broken", "missing", "huge", "dropped"))
    with (tmp_path / "site.warc.gz").open("rb") as file:  # another library can read it too
        statuses = {
            r.http_headers.get_statuscode()
            for r in ArchiveIterator(file, check_digests="raise")
            if r.content_stream().read() is not None
        }
    assert statuses >= {"200", "302", "404"}
    assert parents(lab.tree(tmp_path / "site.warc.gz")) == parents(lab.tree(folder))


def test_a_crawled_sample_site_gives_the_folders_tree(crawl, tmp_path):
    assert_same_tree(crawl, paths.SAMPLE / "sites/college", tmp_path)


@pytest.mark.parametrize("name", ["site-haitangju", "site-handbook-zh"])
def test_a_crawled_real_site_gives_the_folders_tree(mirror, crawl, tmp_path, name):
    for page in lab.load(name).itertuples():
        (tmp_path / "real" / page.id).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "real" / page.id).write_bytes(page.html)
    assert_same_tree(crawl, tmp_path / "real", tmp_path)


@pytest.mark.parametrize(
    ("option", "robots"), [("0.2", ""), ("0", "User-agent: *\nCrawl-delay: 0.2")]
)
def test_it_waits_between_requests_and_stops_at_the_page_limit(crawl, tmp_path, option, robots):
    process, requests = crawl(
        paths.SAMPLE / "sites/teashop", "--delay", option, "--max-pages", "4", robots=robots
    )
    assert "page limit" in process.communicate(timeout=60)[0]
    times = [when for path, when in requests if path != "/robots.txt"]
    assert times[-1] - times[0] > 0.15 * (len(times) - 1)
    assert (lab.extract(tmp_path / "site.warc.gz")["error"] == "").sum() == 4


@pytest.mark.parametrize("robots", [503, "User-agent: *\nDisallow: /"])
def test_a_site_that_forbids_crawling_is_left_alone(crawl, tmp_path, robots):
    process, requests = crawl(paths.SAMPLE / "sites/teashop", robots=robots)
    assert "robots.txt" in process.communicate(timeout=60)[0]
    assert (process.returncode, {path for path, _ in requests}) == (2, {"/robots.txt"})
    assert not (tmp_path / "site.warc.gz").exists()


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_an_interrupted_crawl_keeps_what_it_has(crawl, tmp_path, stop):
    process, requests = crawl(paths.SAMPLE / "sites/teashop", "--delay", "0.3")
    while len(requests) < 8 and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(getattr(signal, stop))
    process.communicate(timeout=60)
    assert 1 <= (lab.extract(tmp_path / "site.warc.gz")["error"] == "").sum() < 30


def scripted(serve, tmp_path, answers):
    """Each path gives its answers in turn, and then its last again. Others link to /a and /b."""

    class Handler(Recorder):
        requests: ClassVar[list] = []

        def send_head(self):
            turns = answers.get(
                self.path, [(200, f'{self.path}<a href="/a"></a><a href="/b"></a>', {})]
            )
            status, body, headers = turns.pop(0) if len(turns) > 1 else turns[0]
            self.answer(status, body, **headers)

    return serve(tmp_path, Handler), Handler.requests


def crawled(url, tmp_path):
    command = [
        sys.executable,
        "-m",
        "lab",
        "crawl",
        url,
        "-o",
        tmp_path / "s.warc.gz",
        "--delay",
        "0",
    ]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_robots_txt_is_followed_to_another_host_and_read_with_its_mark(serve, tmp_path):
    rules = {"/rules": [(200, "\ufeffUser-agent: *\nDisallow: /a", {})]}
    other, asked_there = scripted(serve, tmp_path, rules)
    url, asked = scripted(
        serve, tmp_path, {"/robots.txt": [(301, "", {"Location": f"{other}/rules"})]}
    )
    assert crawled(url, tmp_path).returncode == 0
    assert [path for path, _ in asked_there + asked] == ["/rules", "/robots.txt", "/", "/b"]


@pytest.mark.parametrize("path", ["/robots.txt", "/a"])
def test_it_waits_as_long_as_the_server_asks(serve, tmp_path, path):
    url, asked = scripted(
        serve, tmp_path, {path: [(429, "", {"Retry-After": "1"}), (200, "<p>x", {})]}
    )
    assert crawled(url, tmp_path).returncode == 0
    at = [p for p, _ in asked].index(path)
    assert asked[at + 1][1] - asked[at][1] >= 1
    assert lab.extract(tmp_path / "s.warc.gz")["error"].tolist() == [""] * 3


def test_it_stops_if_asked_to_stay_away_for_long(serve, tmp_path):
    away = (429, "", {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})
    url, asked = scripted(serve, tmp_path, {"/a": [away]})
    result = crawled(url, tmp_path)
    assert "answered 429" in result.stdout + result.stderr
    assert [path for path, _ in asked] == ["/robots.txt", "/", "/a"]


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
def test_ctrl_c_does_not_wait_for_the_crawl_delay(crawl):
    process, requests = crawl(
        paths.SAMPLE / "sites/teashop", robots="User-agent: *\nCrawl-delay: 500"
    )
    while not requests and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert (process.returncode, len(requests)) == (130, 1)
