"""Pages in every container, bad ones among them, through the commands."""

import gzip
import io
import shutil
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio import StatusAndHeaders, WARCWriter

import lab
from lab import paths
from lab.jobs.extract import COLUMNS, extract_rows
from lab.jobs.inputs import limits

BODY = "今天上午，市图书馆新馆正式向读者开放，馆内设有阅览室和报告厅，可同时接待两千人。"
PAGE = f"<html><title>新馆开放</title><h1>新馆开放</h1><p>{BODY}</p></html>"
NAME = "财经/时政.html"


def as_folder(folder):
    (folder / NAME).parent.mkdir(parents=True)
    (folder / NAME).write_text(PAGE, encoding="gbk")
    return folder


def as_windows_zip(folder):
    """Python would flag a Chinese name as UTF-8, so GBK's bytes replace a stand-in's."""
    name = NAME.encode("gbk")
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("x" * len(name), PAGE)
    (folder / "a.zip").write_bytes(buffer.getvalue().replace(b"x" * len(name), name))
    return folder / "a.zip"


def as_tar(folder):
    return Path(shutil.make_archive(folder / "a", "gztar", as_folder(folder / "pages")))


def as_table(folder):
    pd.DataFrame({"编号": [NAME], "网页源码": [PAGE]}).to_excel(folder / "a.xlsx", index=False)
    return folder / "a.xlsx"


@pytest.mark.parametrize("container", [as_folder, as_windows_zip, as_tar, as_table])
def test_every_container_gives_the_same_row(tmp_path, container):
    found = lab.extract(container(tmp_path))
    assert found[["id", "title", "text", "error"]].to_numpy().tolist() == [
        [NAME, "新馆开放", BODY, ""]
    ]


def write_warc(path):
    responses = [
        (
            "http://a.example/",
            "200 OK",
            [("Content-Type", "text/html"), ("Content-Encoding", "gzip")],
            gzip.compress(PAGE.encode("gbk")),
        ),
        ("http://a.example/a.png", "200 OK", [("Content-Type", "image/png")], b"png"),
        ("http://a.example/old", "301 Moved", [("Location", "/")], b""),
        ("http://a.example/gone", "404 Not Found", [("Content-Type", "text/html")], b"gone"),
        ("http://a.example/last", "200 OK", [("Content-Type", "text/html")], PAGE.encode() * 20),
    ]
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        for url, status, headers, body in responses:
            head = StatusAndHeaders(status, headers, "HTTP/1.1")
            writer.write_record(
                writer.create_warc_record(url, "response", io.BytesIO(body), http_headers=head)
            )
    return path


def test_a_warc_accounts_for_every_response(tmp_path, caplog):
    found = lab.extract(write_warc(tmp_path / "a.warc.gz"))
    assert found["error"].tolist() == ["", "the server answered 404", ""]
    assert (found["url"][0], found["text"][0]) == ("http://a.example/", BODY)
    assert "1 image/png, 1 redirect" in caplog.text


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_a_warc_cut_short_is_not_taken_for_whole(tmp_path, name):
    path = write_warc(tmp_path / name)
    path.write_bytes(path.read_bytes()[:-60])
    try:
        assert "cut short" in lab.extract(path)["error"].iloc[-1]
    except lab.LabError as error:
        assert "cut short" in str(error)


def test_saved_layouts_keep_pages_and_count_the_rest(tmp_path, caplog):
    files = {
        "新闻.htm": "<!-- saved from url=(0022)http://a.example/n.html -->" + PAGE,
        "新闻_files/ad.html": PAGE,
        "a.example/show.asp@id=3.5": "<!-- Mirrored from a.example/show.asp?id=3.5 by HTTrack Website Copier -->"
        + PAGE,
        "a.example/about": PAGE,
        "a.example/logo.png": "png",
        "index.html": "<title>Local index - HTTrack Website Copier</title>",
        "hts-cache/new.txt": "log",
        "one.mht": "Content-Type: text/html; charset=utf-8\nContent-Location: http://a.example/m\n\n"
        + PAGE,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    found = lab.extract(tmp_path)
    assert set(found["text"]) == {BODY}
    assert found["url"].tolist() == [
        "",
        "http://a.example/show.asp?id=3.5",
        "http://a.example/m",
        "http://a.example/n.html",
    ]
    assert "2 saved beside a page, 1 .png, 1 made by a tool" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 2 + bytes(50), "binary"),
        (b"<div>" * 100_000, "nested deeper"),
        (b"<div></x>" * 100_000, "nested deeper"),
        (b"<li><dd>" * 100_000, "nested deeper"),
        (b"".join(b"<p><b x=%d>a" % n for n in range(2000)), "styles left unclosed"),
        (b"<br>" * 600_000, "tags"),
        (b"x" * (limits.MAX_PAGE_BYTES + 1), "20 MB"),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("command", ["extract", "profiles", "tree"])
def test_one_bad_page_is_listed_and_the_rest_go_on(lab_command, caplog, command, content, cause):
    (as_folder(Path("pages")) / "bad.html").write_bytes(content)
    assert lab_command(command, "pages", "-o", "out.csv").exit_code == 0
    errors = pd.read_csv("out.csv", index_col="id")["error"]
    assert cause in errors["bad.html"] and pd.isna(errors[NAME])
    assert "1 of 2 pages" in caplog.text


@given(st.binary(max_size=300) | st.text("<>/adivp =\"'&#;\0中", max_size=80).map(str.encode))
def test_any_bytes_give_a_page_or_a_clear_refusal(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any.html"
    path.write_bytes(content)
    try:
        assert lab.extract(path)["type"][0] in ("topic", "hub", "picture")
    except lab.LabError as error:
        assert "empty" in str(error) or "binary" in str(error)


def test_archives_that_expand_too_far_are_refused_and_none_writes_a_file(lab_command, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWED_ANYWAY", 10**6)
    with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.html", bytes(10**7))
    with tarfile.open("bomb.tar.xz", "w:xz") as archive:
        member = tarfile.TarInfo("a.bin")
        member.size = 10**7
        archive.addfile(member, io.BytesIO(bytes(10**7)))
    for name in ("bomb.zip", "bomb.tar.xz"):
        assert "expands to over" in lab_command("extract", name, "-o", "out.csv").output
    with zipfile.ZipFile("climb.zip", "w") as archive:
        archive.writestr("../escaped.html", PAGE)
    assert lab.extract("climb.zip")["text"].tolist() == [BODY]
    assert not Path("../escaped.html").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("extract empty -o out.csv", "holds no pages"),
        ("extract cut.zip -o out.csv", "damaged"),
        ("extract a.xlsx -o a.xlsx", "also an input"),
        ("extract a.xlsx -o out.doc", "must end in"),
        ("train a.xlsx -o model", "no column 'label'"),
        ("tree pages -o pages/财经/时政.csv", "not a view that lab wrote"),
    ],
)
def test_a_refusal_is_one_sentence_and_changes_nothing(lab_command, words, message):
    Path("empty").mkdir()
    Path("cut.zip").write_bytes(b"PK\3\4")
    Path("out.csv").write_text(",".join(COLUMNS) + "\nearlier")
    as_table(Path()), as_folder(Path("pages"))
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    result = lab_command(*words.split())
    assert (result.exit_code, result.output.count("\n"), message in result.output) == (2, 1, True)
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_pages_are_read_only_as_they_are_needed(tmp_path, monkeypatch):
    monkeypatch.setattr("lab.jobs.pagewise.MAX_BATCH_PAGES", 1)
    for number in range(3):
        (tmp_path / f"{number}.html").write_text(PAGE, encoding="utf-8")
    rows = extract_rows(tmp_path)
    next(rows)
    (tmp_path / "1.html").write_text(PAGE.replace("新馆开放", "后来改过"), encoding="utf-8")
    assert next(rows)["title"] == "后来改过"


@pytest.mark.parametrize("method", ["best", "paper"])
def test_tree_writes_a_table_and_a_view(lab_command, method):
    for _ in range(2):
        assert (
            lab_command(
                "tree", paths.SAMPLE / "sites/teashop", "-o", "shop.csv", "--method", method
            ).exit_code
            == 0
        )
    found = pd.read_csv("shop.csv", index_col="id")
    gold = pd.read_csv(paths.SAMPLE / "sites/teashop.tsv", sep="\t", index_col="page")["parent"]
    assert list(found.index[found["parent"].isna()]) == ["index.html"]
    assert method == "paper" or (found["parent"][gold.index] == gold).mean() > 0.9
    assert "lab-tree" in Path("shop.html").read_text("utf-8")


def test_profiles_carry_their_evidence_and_nobody_gives_none(tmp_path):
    (as_folder(tmp_path) / "a.txt").write_text(
        "王志強，男，1962年3月生，\n江蘇揚州人，教授。", encoding="utf-8"
    )
    person, nobody = lab.profiles(tmp_path).to_dict("records")
    assert (person["birth"], person["name"]) == ("1962-03", "王志強")
    assert "1962年3月" in person["birth_evidence"]
    assert pd.isna(nobody["name"]) and not nobody["error"]
    assert lab.profiles(tmp_path / "a.txt")["birth"].tolist() == ["1962-03"]


def test_a_dataframe_may_hold_pages_as_bytes_beside_any_other_column():
    pages = pd.DataFrame({"html": [PAGE.encode("gbk")], "other": [pd.array([1, 2]).to_numpy()]})
    assert lab.extract(pages)["text"].tolist() == [BODY]


def test_a_site_saved_page_by_page_in_a_browser(tmp_path):
    pages = {
        "茶行.html": ("", "tea/"),
        "茶叶.html": ("tea/", "tea/1.html"),
        "绿茶.html": ("tea/1.html", ""),
    }
    for name, (own, linked) in pages.items():
        html = f'<!-- saved from url=(0020)http://a.example/{own} --><a href="http://a.example/{linked}">去</a>'
        (tmp_path / name).write_text(html, encoding="utf-8")
    parents = lab.tree(tmp_path).set_index("id")["parent"].dropna().to_dict()
    assert parents == {"茶叶.html": "茶行.html", "绿茶.html": "茶叶.html"}
