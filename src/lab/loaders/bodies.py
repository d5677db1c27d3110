"""Whole pages with their true body.

Columns: `id, url, group, kind, chinese, html, text, title, date`. A `group` is one host or
template. `title` and `date` are missing where unlabelled; a page that has no date has "".
"""

import gzip
import hashlib
import json
import re
from urllib.parse import urlsplit

import pandas as pd
from jinja2 import Environment, FileSystemLoader

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.errors import LabError
from lab.loaders import news
from lab.pages.page import Page, decode_page, remove, visible_text
from lab.text.normalise import HAN, unspaced

COLUMNS = ["id", "url", "group", "kind", "chinese", "html", "text", "title", "date"]


def _is_chinese(text: str) -> bool:
    """At least a tenth Han characters, and too few kana to be Japanese."""
    han, kana = len(re.findall(f"[{HAN}]", text)), len(re.findall("[\u3040-\u30ff]", text))
    return han >= 0.1 * len(unspaced(text)) and kana < 0.1 * han


def _table(rows: list[dict[str, str | None]]) -> pd.DataFrame:
    pages = pd.DataFrame(rows, columns=COLUMNS, dtype="str")
    groups = (
        pages["group"]
        .fillna(pages["url"].fillna("").map(lambda url: urlsplit(url).hostname))
        .fillna(pages["id"])
    )
    return pages.assign(group=groups, chinese=pages["text"].map(_is_chinese))


def magic_html(files: Files, dataset: Dataset) -> pd.DataFrame:
    rows: list[dict[str, str | None]] = []
    for kind in ("article", "forum"):
        for name, gold in json.loads(files[f"benchmark/data/{kind}/base.json"]).items():
            html = decode_page(files[f"benchmark/data/{kind}/htmls/{name}.html"])
            row = {"id": f"{kind}/{name}", "url": gold["url"], "kind": kind}
            rows.append(row | {"html": html, "text": gold["content"]})
    return _table(rows)


def short_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def selected_text(page: Page, body: list[str], without: list[str]) -> str:
    """The text of what the selectors `body` match, less what those in `without` match."""
    dom = page.dom.clone()
    chosen = dom.css(",".join(body))
    remove(dom.css(",".join([*without, "textarea"])))
    inner = {each.mem_id for node in chosen for each in node.css("*")[1:]}
    outer = {node.mem_id: node for node in chosen if node.mem_id not in inner}
    return "\n".join(filter(None, map(visible_text, outer.values()))).replace("\u200b", "")


def chinese_pages(files: Files, dataset: Dataset) -> pd.DataFrame:
    """The labels hold no text, only where it stands on the page."""
    by_id = {short_digest(content): content for content in files.values()}
    labels = (paths.LABELS / "pages" / f"{dataset.name}.jsonl").read_text(encoding="utf-8")
    rows = []
    for label in map(json.loads, labels.splitlines()):
        page = Page(html := decode_page(by_id[label["id"]]))
        text = selected_text(page, label["body"], label["remove"])
        if short_digest(unspaced(text).encode()) != label["text"]:
            raise LabError(f"Page {label['id']} of {dataset.name} no longer parses as labelled.")
        title = unspaced(page.title + page.text)[slice(*label["title"])]
        rows.append(
            label | {"html": html, "text": text, "title": title, "date": label["date"] or ""}
        )
    return _table(rows)


def wcxb(files: Files, dataset: Dataset) -> pd.DataFrame:
    rows = []
    for path in (path for path in files if path.endswith(".json")):
        record = json.loads(files[path])
        gold, name = record["ground_truth"], path.rpartition("/")[2].removesuffix(".json")
        html = decode_page(gzip.decompress(files[f"dev/html/{name}.html.gz"]))
        date = re.match(r"\d{4}-\d\d-\d\d", gold.get("publish_date") or "")
        kind = record["_internal"]["page_type"]["primary"]
        undated = None if kind in ("article", "forum") else ""  # many of those lack only the label
        rows.append(
            {"id": name, "url": record["url"], "kind": kind}
            | {"html": html, "text": gold["main_content"], "title": gold.get("title")}
            | {"date": date[0] if date else undated}
        )
    return _table(rows)


def page_types(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Columns: `id, type, html`."""
    rows = [
        (path, "topic" if "/detail/" in path else "hub", decode_page(content))
        for path, content in files.items()
        if path.endswith(".html")
    ]
    return pd.DataFrame(rows, columns=["id", "type", "html"])


def sample() -> pd.DataFrame:
    """Every fifth sample story, set in each of the sample's page layouts in turn."""
    layouts = Environment(loader=FileSystemLoader(paths.SAMPLE / "layouts"), autoescape=True)
    names, stories = layouts.list_templates(), news.sample().to_dict("records")
    rows = []
    for number, story in enumerate(stories[::5]):
        name = names[number % len(names)]
        others = stories[number + 1 :: 37]
        kind = "forum" if name.startswith("forum") else "article"
        date = f"2024-{1 + number % 12:02}-{1 + number % 28:02}"
        html = layouts.get_template(name).render(story, others=others, date=date)
        url = f"http://{name.removesuffix('.html')}.example/{story['id']}.html"
        shown = date if date in html else ""
        rows.append(story | {"url": url, "kind": kind, "html": html, "date": shown})
    return _table(rows)
