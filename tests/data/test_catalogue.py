"""The catalogue, the cache, and both download routes against servers on loopback."""

import hashlib
import io
import os
import shutil
import socket
import subprocess
import tarfile
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest
import tenacity
from click.testing import CliRunner

import lab
from lab import paths
from lab.cli import main
from lab.data import cache, upstream
from lab.data.catalogue import Dataset, catalogue
from support.servers import QuietHandler

FILES = {"data/体育/1.txt": "足球".encode(), "data/b.txt": b"two\n\n"}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(upstream, "FIRST_WAIT", 0)


def dataset(**origin):
    entry = Dataset("toy", "", "", "Toy licence", size=10, origin=origin)
    return replace(entry, digest=entry.digest_of(FILES))


def packed(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:xz") as tar:
        for path, content in files.items():
            member = tarfile.TarInfo("./" + path)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def cached():
    return sorted(path.name for path in paths.cache_folder().glob("*"))


@pytest.fixture
def file_list(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "CATALOGUE", tmp_path)
    (tmp_path / "files").mkdir()

    def write(lines):
        (tmp_path / "files/toy.txt").write_text("\n".join(lines), encoding="utf-8")
        return "toy.txt"

    return write


class GitHandler(QuietHandler):
    """git's smart HTTP protocol, which is what a git host speaks."""

    def do_GET(self):
        path, _, query = self.path.partition("?")
        request = {
            "GIT_PROJECT_ROOT": self.directory,
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = subprocess.check_output(
            ["git", "http-backend"], input=body, env=os.environ | request
        )
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

    do_POST = do_GET


@pytest.fixture
def repository(tmp_path, serve):
    folder = tmp_path / "repo"
    for path, content in (FILES | {"large.bin": b"not wanted"}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)

    def git(line):
        return subprocess.check_output(["git", *line.split()], cwd=folder, text=True).strip()

    git("init -q")
    git("config uploadpack.allowFilter true")
    git("config uploadpack.allowAnySHA1InWant true")
    git("-c core.autocrlf=false add .")
    git("-c user.name=t -c user.email=t@t.example -c commit.gpgsign=false commit -qm files")
    return {"repo": f"{serve(tmp_path, GitHandler)}/repo/.git", "commit": git("rev-parse HEAD")}


@pytest.mark.parametrize("selection", ["paths", "list", "blobs"])
def test_download_from_git(repository, file_list, selection, capsys):
    blobs = [hashlib.sha1(b"blob %d\0%s" % (len(c), c)).hexdigest() for c in FILES.values()]
    wanted = (
        ["data/*.txt"]
        if selection == "paths"
        else file_list(FILES if selection == "list" else blobs)
    )
    toy = dataset(**repository, **{selection: wanted})
    cache.fetch([toy])
    assert cache.read(toy) == FILES
    assert "MB. Licence: Toy licence" in capsys.readouterr().err


def test_download_from_several_commits(repository, file_list):
    blobs = [hashlib.sha1(b"blob %d\0%s" % (len(c), c)).hexdigest() for c in FILES.values()]
    repos = [repository["repo"], repository["repo"] + "/"]
    lines = [f"{repos[n % 2]} {repository['commit']} {blob}" for n, blob in enumerate(blobs)]
    toy = dataset(blobs=file_list(lines))
    cache.fetch([toy])
    assert sorted(cache.read(toy).values()) == sorted(FILES.values())


def test_an_optional_set_is_fetched_only_by_name(monkeypatch):
    asked = []
    monkeypatch.setattr(cache, "fetch", lambda sets, _: asked.append({s.name for s in sets}) or [])
    for names in ([], ["wcxb"]):
        assert CliRunner().invoke(main, ["data", "fetch", *names]).exit_code == 0
    assert "chinese-pages" in asked[0] and "wcxb" not in asked[0] and asked[1] == {"wcxb"}


@pytest.mark.parametrize(
    ("change", "message"),
    [({"paths": ["*"]}, "does not match"), ({"commit": "1" * 40}, "Could not download")],
)
def test_a_bad_download_from_git_keeps_nothing(repository, change, message):
    with pytest.raises(lab.LabError, match=message):
        cache.fetch([dataset(**repository | {"paths": ["data/*"]} | change)])
    assert cached() == []


@pytest.fixture
def package(tmp_path, file_list):
    payload = packed(FILES | {"other.txt": b"not wanted"})
    header = f"{'data.tar.xz':<16}{0:<12}{0:<6}{0:<6}{644:<8}{len(payload):<10}`\n"
    content = b"!<arch>\n" + header.encode() + payload
    (tmp_path / "deb").write_bytes(content)
    return {
        "sha256": hashlib.sha256(content).hexdigest(),
        "size": len(content),
        "list": file_list(FILES),
    }


def test_download_from_debian(package, serve, tmp_path):
    toy = dataset(url=f"{serve(tmp_path)}/deb", **package)
    cache.fetch([toy])
    assert cache.read(toy) == FILES


class CutShort(QuietHandler):
    def copyfile(self, source, outputfile):
        outputfile.write(source.read(50))


def test_a_broken_download_keeps_nothing(package, serve, tmp_path):
    with pytest.raises(lab.LabError, match="nothing was kept"):
        cache.fetch([dataset(url=f"{serve(tmp_path, CutShort)}/deb", **package)])
    with pytest.raises(lab.LabError, match="SHA-256"):
        cache.fetch([dataset(url=f"{serve(tmp_path)}/deb", **package | {"sha256": "0"})])
    assert cached() == []


def test_git_downloads_whatever_the_users_default_hash(repository, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    assert upstream.download(dataset(**repository, paths=["data/*.txt"])) == FILES


def test_a_busy_server_is_asked_again_and_a_lost_set_stops_no_other(package, serve, tmp_path):
    asked = []

    class Busy(QuietHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(503) if asked.count("/deb") in (1, 2) else super().do_GET()

    url = serve(tmp_path, Busy)
    lost = replace(dataset(url=f"{url}/lost", **package), name="lost")
    with pytest.raises(lab.LabError, match=r"1 of 2 data sets.*\n.*Could not download lost"):
        cache.fetch([lost, dataset(url=f"{url}/deb", **package)])
    assert (asked, cached()) == (["/lost", "/deb", "/deb", "/deb"], ["toy.tar.xz"])


def test_an_archive_cut_short_is_fetched_again(package, serve, tmp_path):
    toy = dataset(url=f"{serve(tmp_path)}/deb", **package)
    paths.cache_folder().mkdir()
    cache.cached_path(toy).write_bytes(packed(FILES)[:-9])
    assert cache.fetch([toy], offline=True) == [toy]
    cache.fetch([toy])
    assert cache.read(toy) == FILES


@pytest.fixture
def toy_mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_MIRROR", str(tmp_path))
    (tmp_path / "toy.tar.xz").write_bytes(packed(FILES))
    return tmp_path / "toy.tar.xz"


def test_the_mirror_fills_the_cache(toy_mirror):
    cache.fetch([dataset()])
    toy_mirror.unlink()
    assert cache.read(dataset()) == FILES


def test_an_interrupted_copy_keeps_nothing(toy_mirror, monkeypatch):
    def interrupted(source, target):
        target.write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(shutil, "copyfile", interrupted)
    with pytest.raises(KeyboardInterrupt):
        cache.fetch([dataset()])
    assert cached() == []


@pytest.mark.parametrize("content", [packed({"data/b.txt": b"changed"}), packed(FILES)[:80], b""])
def test_a_damaged_archive_is_an_error(toy_mirror, content):
    toy_mirror.write_bytes(content)
    with pytest.raises(lab.LabError, match=r"toy\.tar\.xz.*Delete it"):
        cache.fetch([dataset()])
    assert cached() == []


def test_load_never_swaps_in_the_sample():
    with pytest.raises(lab.LabError, match="lab data fetch thucnews-titles"):
        lab.load("thucnews-titles")
    with pytest.raises(lab.LabError, match="Did you mean 'thucnews-titles'"):
        lab.load("thucnews-title")


def test_data_commands(lab_command):
    assert "Licence: MIT for the repository" in lab_command("data", "list").output
    assert "0 of" in lab_command("data", "fetch", "--offline").output
    assert lab_command("data", "verify", "sogouc-3000").exit_code == 1


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("thucnews-titles", 20_000),
        ("thucnews-fulltext", 52_515),
        ("nlpcc2017-headlines", 36_000),
        ("sogouc-3000", 3_000),
        ("17yy-game-pages", 3_603),
        ("sina-football-pages", 3_322),
        ("zh-portal-channels", 1_972),
        ("magic-html-benchmark", 261),
        ("sites", 10_315),
        ("expert-pages", 100),
        ("chinese-pages", 357),
    ],
)
def test_real_data_has_its_published_size_and_the_samples_columns(mirror, name, rows):
    real = lab.load(name)
    assert len(real) == rows
    assert set(real) <= set(lab.load(name, sample=True))


def test_every_sealed_label_is_recovered(mirror):
    assert lab.load("expert-pages").iloc[:, -6:].count().sum() == 342


def test_the_game_pages_do_not_name_their_genre_sentence(mirror):
    assert not lab.load("17yy-game-pages")["description"].str.contains("小游戏尽在").any()


def test_every_entry_has_a_credit_a_licence_and_a_digest():
    for entry in catalogue().values():
        assert entry.credit and entry.licence
        assert all(len(part.digest) == 64 and part.origin for part in entry.parts)


@pytest.mark.slow
def test_no_title_names_its_channel_after_the_headline(mirror):
    sina = lab.load("sina-football-pages")
    assert sum(page.label in page.title for page in sina.itertuples()) == 488  # as its source says
    assert not sina["html"].str.contains('og:url"|name="sudameta"').any()
    portals = lab.load("zh-portal-channels")
    assert not portals["title"].str.contains("_|-直播吧").any()
    assert portals["group"].nunique() == 143
    for pages in (sina, portals):
        assert [lab.Page(html).title for html in pages["html"][:50]] == pages["title"][:50].tolist()


@pytest.fixture
def silent_port():
    """A port on loopback that accepts connections, and never says a word."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_silent_git_host_is_given_up_and_not_asked_for_the_next_set(
    silent_port, scheme, monkeypatch
):
    monkeypatch.setattr(upstream, "TIMEOUT", 0.3)
    toy = dataset(repo=f"{scheme}://127.0.0.1:{silent_port}/repo", commit="1" * 40, paths=["*"])
    with pytest.raises(lab.LabError, match=r"was silent for.*\n.*was silent before"):
        cache.fetch([toy, replace(toy, name="next")])
    assert [
        child for child in psutil.Process().children(recursive=True) if "git" in child.name()
    ] == []


@pytest.mark.parametrize("asked", ["90", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_retry_after_is_obeyed_or_reported(package, serve, tmp_path, monkeypatch, asked):
    waits = []
    monkeypatch.setattr(tenacity.nap, "time", SimpleNamespace(sleep=waits.append))

    class Limited(QuietHandler):
        def do_GET(self):
            if waits:
                return super().do_GET()
            self.send_response(429)
            self.send_header("Retry-After", asked)
            self.end_headers()

    toy = dataset(url=f"{serve(tmp_path, Limited)}/deb", **package)
    if asked == "90":
        cache.fetch([toy])
        assert (waits, cached()) == ([90], ["toy.tar.xz"])
    else:
        with pytest.raises(lab.LabError, match="429, and asks for a wait"):
            cache.fetch([toy])
        assert waits == []


def test_a_lost_repository_is_asked_once_and_the_others_are_kept(
    repository, file_list, serve, tmp_path, monkeypatch
):
    asked, lost = [], {"/a/.git"}

    class Forgetful(GitHandler):
        def do_GET(self):
            asked.append(name := self.path[: len("/a/.git")])
            if name in lost:
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Basic realm="git"')
                return self.end_headers()
            self.path = self.path.replace(name, "/repo/.git", 1)
            super().do_GET()

        do_POST = do_GET

    (prompt := tmp_path / "ask.sh").write_text(f"#!/bin/sh\ntouch {tmp_path}/prompted\n")
    prompt.chmod(0o755)
    monkeypatch.setenv("GIT_ASKPASS", str(prompt))
    host = serve(tmp_path, Forgetful)
    blobs = [hashlib.sha1(b"blob %d\0%s" % (len(c), c)).hexdigest() for c in FILES.values()]
    toy = dataset(
        blobs=file_list(
            f"{host}/{name}/.git {repository['commit']} {blob}"
            for name, blob in zip("ab", blobs, strict=True)
        )
    )
    with pytest.raises(
        lab.LabError, match=r"a/\.git \(the repository.*has gone.*1 of its 2 repositories are kept"
    ):
        cache.fetch([toy])
    assert asked.count("/a/.git") == 1 and not (tmp_path / "prompted").exists()

    asked.clear()
    lost.clear()
    cache.fetch([toy])
    assert set(asked) == {"/a/.git"} and cached() == ["toy.tar.xz"]


def test_a_git_hosts_retry_after_is_obeyed_too(repository, serve, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(tenacity.nap, "time", SimpleNamespace(sleep=waits.append))

    class Limited(GitHandler):
        def do_GET(self):
            if waits:
                return super().do_GET()
            self.send_response(429)
            self.send_header("Retry-After", "20")
            self.end_headers()

    address = f"{serve(tmp_path, Limited)}/repo/.git"
    assert upstream.download(dataset(**repository | {"repo": address}, paths=["data/*"])) == FILES
    assert waits == [20]


def test_a_host_that_falls_silent_half_way_is_called_silent(package, serve, tmp_path, monkeypatch):
    monkeypatch.setattr(upstream, "TIMEOUT", 0.2)

    class Stalling(QuietHandler):
        def copyfile(self, source, outputfile):
            outputfile.write(source.read(50))
            self.rfile.read()  # until the client leaves

    with pytest.raises(lab.LabError, match="was silent"):
        cache.fetch([dataset(url=f"{serve(tmp_path, Stalling)}/deb", **package)])
