"""Pages with a class. Columns: `id, label`, and whichever of the five text fields exist."""

import html
import re

import pandas as pd

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.pages.page import Page, visible_text
from lab.text.decode import decode

# The portal closes every description with a sentence that names the page's genre.
_GENRE_SENTENCE = re.compile(r"是\w{2,4}小游戏，更多\w{2,4}小游戏尽在17yy经典小游戏。?")


def _lines(content: bytes) -> list[str]:
    return [line.strip() for line in decode(content).split("\n") if line.strip()]


def thucnews_titles(files: Files, dataset: Dataset) -> pd.DataFrame:
    classes = _lines(files["THUCNews/data/class.txt"])
    rows = []
    for split in ("dev", "test"):
        for number, line in enumerate(_lines(files[f"THUCNews/data/{split}.txt"]), 1):
            title, _, label = line.rpartition("\t")
            rows.append((f"{split}-{number}", classes[int(label)], title, split))
    return pd.DataFrame(rows, columns=["id", "label", "title", "split"])


def nlpcc_headlines(files: Files, dataset: Dataset) -> pd.DataFrame:
    pairs = (line.split("\t", 1) for line in _lines(files["test.full/test.word"]))
    rows = [(str(n), label, words.replace(" ", "")) for n, (label, words) in enumerate(pairs, 1)]
    return pd.DataFrame(rows, columns=["id", "label", "title"])


def thucnews_fulltext(files: Files, dataset: Dataset) -> pd.DataFrame:
    rows = []
    for path, content in files.items():
        title, _, body = decode(content).partition("\n")
        rows.append((path, path.split("/")[1], title.strip(), body.strip()))
    return pd.DataFrame(rows, columns=["id", "label", "title", "text"])


def sogou(files: Files, dataset: Dataset) -> pd.DataFrame:
    classes = dict(re.findall(r"(C\d+)\s+(\S+)", decode(files["SogouC/ClassCode.txt"])))
    rows = []
    for path, content in files.items():
        if "/ClassFile/" in path:
            text = html.unescape(decode(content)).replace("\0", "")
            rows.append((path, classes[path.split("/")[2]], text.strip()))
    return pd.DataFrame(rows, columns=["id", "label", "text"])


def game_pages(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Only the parts of each page that do not print its genre: the rest gives the label away."""
    rows = []
    for path, content in files.items():
        page = Page(content)
        genre = next(li for li in page.dom.css("li") if li.text().startswith("分类："))
        introduction = page.dom.css_first("div#flashsay")
        rows.append(
            {
                "id": path.rpartition("/")[2],
                "label": genre.css("a")[0].text(),
                "title": page.title,
                "description": _GENRE_SENTENCE.sub("", page.description),
                "keywords": page.keywords,
                "text": visible_text(introduction) if introduction else "",
                "anchors": "\n".join(tag.text() for tag in page.dom.css("ul.zts a")),
            }
        )
    return pd.DataFrame(rows)


def sample() -> pd.DataFrame:
    frames = [
        pd.read_json(path, lines=True, dtype=False, encoding="utf-8").assign(
            id=lambda frame, name=path.stem: [f"{name}-{n + 1}" for n in frame.index]
        )
        for path in sorted((paths.SAMPLE / "news").glob("*.jsonl"))
    ]
    pages = pd.concat(frames, ignore_index=True).rename(columns={"body": "text"})
    return pages[["id", "label", "title", "description", "keywords", "text", "anchors"]]


def sample_titles() -> pd.DataFrame:
    titles = sample()[["id", "label", "title"]]
    return titles.assign(split=[("dev", "test")[row % 2] for row in titles.index])


def sample_headlines() -> pd.DataFrame:
    headlines = pd.read_csv(paths.SAMPLE / "headlines.tsv", sep="\t", encoding="utf-8")
    return headlines.assign(id=(headlines.index + 1).astype(str))[["id", "label", "title"]]


def sample_sogou() -> pd.DataFrame:
    """As in the real set, 文化 has the longest texts, which range over many subjects."""
    pages = sample()[["id", "label", "text"]].replace({"label": {"科技": "IT"}})
    wide = pages[~pages["label"].isin(["健康", "体育", "IT"])]
    joined = wide["text"].groupby(wide.groupby("label").cumcount()).agg("\n".join)
    pages.loc[pages["label"] == "文化", "text"] = joined.to_numpy()
    return pages
