"""Loaders of the data sets whose pages have a class, and the samples that stand in for them.

Each gives a table with the columns `id` and `label`, and with those of `title`, `description`,
`keywords`, `text` and `anchors` that the data set has. The catalogue names these functions.
"""

import html
import re
from pathlib import Path

import pandas as pd

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.pages.page import Page, visible_text
from lab.text.decode import decode

# A line of Sogou's list of classes, as in "C000008 财经". The groups are the code and the name.
_SOGOU_CLASS = re.compile(r"(C\d+)\s+(\S+)")
# The game portal closes every description with a sentence that names the page's genre, as in
# "是益智小游戏，更多益智小游戏尽在17yy经典小游戏。"
_GENRE_SENTENCE = re.compile(r"是\w{2,4}小游戏，更多\w{2,4}小游戏尽在17yy经典小游戏。?")


def _lines(content: bytes) -> list[str]:
    """Return a file's lines that are not blank, stripped."""
    return [line.strip() for line in decode(content).split("\n") if line.strip()]


def thucnews_titles(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load THUCNews's titles. The column `split` says which file each is from, "dev" or "test"."""
    classes = _lines(files["THUCNews/data/class.txt"])
    rows = []
    for split in ("dev", "test"):
        for number, line in enumerate(_lines(files[f"THUCNews/data/{split}.txt"]), 1):
            title, _, class_number = line.rpartition("\t")
            rows.append((f"{split}-{number}", classes[int(class_number)], title, split))
    return pd.DataFrame(rows, columns=["id", "label", "title", "split"])


def nlpcc_headlines(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load NLPCC 2017's headlines. They come cut into words, which are joined again."""
    rows = []
    for number, line in enumerate(_lines(files["test.full/test.word"]), 1):
        label, words = line.split("\t", 1)
        rows.append((str(number), label, words.replace(" ", "")))
    return pd.DataFrame(rows, columns=["id", "label", "title"])


def thucnews_fulltext(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load THUCNews's articles. A file's folder is its class, and its first line is its title."""
    rows = []
    for path, content in files.items():
        label = path.split("/")[1]
        title, _, body = decode(content).partition("\n")
        rows.append((path, label, title.strip(), body.strip()))
    return pd.DataFrame(rows, columns=["id", "label", "title", "text"])


def sogou(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load Sogou's articles, which have no titles. A file's folder is the code of its class."""
    class_names = dict(_SOGOU_CLASS.findall(decode(files["SogouC/ClassCode.txt"])))
    rows = []
    for path, content in files.items():
        if "/ClassFile/" in path:
            class_code = path.split("/")[2]
            text = html.unescape(decode(content)).replace("\0", "")
            rows.append((path, class_names[class_code], text.strip()))
    return pd.DataFrame(rows, columns=["id", "label", "text"])


def game_pages(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load a game portal's pages, whose classes are the games' genres.

    Only the parts of a page that do not print its genre are kept, as the rest gives the label away.
    """
    rows = []
    for path, content in files.items():
        page = Page(content)
        genre_item = next(item for item in page.dom.css("li") if item.text().startswith("分类："))
        introduction = page.dom.css_first("div#flashsay")
        tag_links = page.dom.css("ul.zts a")
        rows.append(
            {
                "id": path.rpartition("/")[2],
                "label": genre_item.css("a")[0].text(),
                "title": page.title,
                "description": _GENRE_SENTENCE.sub("", page.description),
                "keywords": page.keywords,
                "text": visible_text(introduction) if introduction else "",
                "anchors": "\n".join(link.text() for link in tag_links),
            }
        )
    return pd.DataFrame(rows)


def sample() -> pd.DataFrame:
    """Load the bundled sample of news pages, which have all five fields."""
    files = sorted((paths.SAMPLE / "news").glob("*.jsonl"))
    pages = pd.concat([_read_sample_file(path) for path in files], ignore_index=True)
    pages = pages.rename(columns={"body": "text"})
    return pages[["id", "label", "title", "description", "keywords", "text", "anchors"]]


def _read_sample_file(path: Path) -> pd.DataFrame:
    """Read one file of the sample. A page's id is the file's name and its line's number."""
    pages = pd.read_json(path, lines=True, dtype=False, encoding="utf-8")
    return pages.assign(id=[f"{path.stem}-{row + 1}" for row in pages.index])


def sample_titles() -> pd.DataFrame:
    """Stand in for `thucnews_titles` with the sample's titles, in "dev" and "test" by turns."""
    titles = sample()[["id", "label", "title"]]
    return titles.assign(split=["dev" if row % 2 == 0 else "test" for row in titles.index])


def sample_headlines() -> pd.DataFrame:
    """Stand in for `nlpcc_headlines` with the sample's own file of headlines."""
    headlines = pd.read_csv(paths.SAMPLE / "headlines.tsv", sep="\t", encoding="utf-8")
    headlines["id"] = (headlines.index + 1).astype(str)
    return headlines[["id", "label", "title"]]


def sample_sogou() -> pd.DataFrame:
    """Stand in for `sogou` with the sample's bodies, under Sogou's name for the class 科技.

    In the real set 文化 (culture) has the longest texts, which range over many subjects. So here
    its n-th text joins the n-th texts of all the classes but health, sport and IT.
    """
    pages = sample()[["id", "label", "text"]].replace({"label": {"科技": "IT"}})
    sources = pages[~pages["label"].isin(["健康", "体育", "IT"])]
    position_in_class = sources.groupby("label").cumcount()
    joined_texts = sources["text"].groupby(position_in_class).agg("\n".join)
    pages.loc[pages["label"] == "文化", "text"] = joined_texts.to_numpy()
    return pages
