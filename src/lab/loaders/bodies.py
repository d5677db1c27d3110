"""Loaders of whole pages with their true body, for the task `Extraction`.

The columns are `COLUMNS`, except in `page_types`. `text` is the true body, and `chinese` says
whether that is in Chinese. A `group` is one host or template, and a `kind` is such as "article" or
"forum". `title` and `date` are missing where unlabelled; a page that has no date has "".
"""

import gzip
import hashlib
import json
import re
from typing import Any
from urllib.parse import urlsplit

import pandas as pd
from jinja2 import Environment, FileSystemLoader

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.errors import LabError
from lab.loaders import news
from lab.pages.page import Page, decode_page, remove_nodes, visible_text
from lab.text.normalise import HAN, unspaced

COLUMNS = ["id", "url", "group", "kind", "chinese", "html", "text", "title", "date"]
MIN_HAN_SHARE = 0.1  # of a Chinese text's characters
MAX_KANA_PER_HAN = 0.1  # with as many kana as this, a text is taken for Japanese
DIGEST_LENGTH = 16  # hexadecimal digits of a SHA-256 that the labels keep
STORY_STEP = 5  # every fifth story of the sample becomes a page
OTHER_STORY_STEP = 37  # and that page lists every 37th as other news

_HAN_CHARACTER = re.compile(f"[{HAN}]")
_KANA = re.compile("[\u3040-\u30ff]")  # hiragana and katakana: の, カ
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")  # 2024-03-05
_ZERO_WIDTH_SPACE = "\u200b"

Row = dict[str, str | None]


def _is_chinese(text: str) -> bool:
    """Whether a text has enough Han characters, and too few kana to be Japanese."""
    n_han = len(_HAN_CHARACTER.findall(text))
    n_kana = len(_KANA.findall(text))
    return n_han >= MIN_HAN_SHARE * len(unspaced(text)) and n_kana < MAX_KANA_PER_HAN * n_han


def _pages_table(rows: list[Row]) -> pd.DataFrame:
    """Make a table of the `COLUMNS`. A page without a group gets its host, or else its id."""
    pages = pd.DataFrame(rows, columns=COLUMNS, dtype="str")
    hosts = pages["url"].fillna("").map(lambda url: urlsplit(url).hostname)
    groups = pages["group"].fillna(hosts).fillna(pages["id"])
    return pages.assign(group=groups, chinese=pages["text"].map(_is_chinese))


def magic_html(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load the articles and forum threads of magic-html's benchmark. Only bodies are labelled."""
    rows: list[Row] = []
    for kind in ("article", "forum"):
        gold_by_name = json.loads(files[f"benchmark/data/{kind}/base.json"])
        for name, gold in gold_by_name.items():
            rows.append(
                {
                    "id": f"{kind}/{name}",
                    "url": gold["url"],
                    "kind": kind,
                    "html": decode_page(files[f"benchmark/data/{kind}/htmls/{name}.html"]),
                    "text": gold["content"],
                }
            )
    return _pages_table(rows)


def short_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGEST_LENGTH]


def selected_text(page: Page, body: list[str], without: list[str]) -> str:
    """Return the text of what the CSS selectors `body` match, less what those `without` match."""
    dom = page.copy().dom
    selected = dom.css(",".join(body))
    remove_nodes(dom.css(",".join([*without, "textarea"])))
    # A node inside another would give its text twice. The first match of "*" is the node itself.
    nested = {descendant.mem_id for node in selected for descendant in node.css("*")[1:]}
    outermost = {node.mem_id: node for node in selected if node.mem_id not in nested}
    texts = [visible_text(node) for node in outermost.values()]
    return "\n".join(text for text in texts if text).replace(_ZERO_WIDTH_SPACE, "")


def chinese_pages(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load the pages that we labelled. The labels hold no text, only where it stands on the page.

    A label's `id` is the digest of its file. `body` and `remove` are CSS selectors, and
    `text` is the digest of the body that they should give. `title` is a start and an end in the
    page's title and text, joined and without white space.
    """
    content_by_digest = {short_digest(content): content for content in files.values()}
    labels = (paths.LABELS / "pages" / f"{dataset.name}.jsonl").read_text(encoding="utf-8")
    rows = []
    for label in map(json.loads, labels.splitlines()):
        html = decode_page(content_by_digest[label["id"]])
        page = Page(html)
        text = selected_text(page, label["body"], label["remove"])
        if short_digest(unspaced(text).encode()) != label["text"]:
            raise LabError(f"Page {label['id']} of {dataset.name} no longer parses as labelled.")
        title = unspaced(page.title + page.text)[slice(*label["title"])]
        date = label["date"] or ""
        rows.append(label | {"html": html, "text": text, "title": title, "date": date})
    return _pages_table(rows)


def wcxb(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load WCXB's pages, each of which is a gzipped file of HTML and a JSON file of gold."""
    rows = []
    for path in files:
        if not path.endswith(".json"):
            continue
        name = path.rpartition("/")[2].removesuffix(".json")
        record = json.loads(files[path])
        gold = record["ground_truth"]
        kind = record["_internal"]["page_type"]["primary"]
        rows.append(
            {
                "id": name,
                "url": record["url"],
                "kind": kind,
                "html": decode_page(gzip.decompress(files[f"dev/html/{name}.html.gz"])),
                "text": gold["main_content"],
                "title": gold.get("title"),
                "date": _wcxb_date(gold, kind),
            }
        )
    return _pages_table(rows)


def _wcxb_date(gold: dict[str, Any], kind: str) -> str | None:
    """Return the date as YYYY-MM-DD, or "" if the page has none, or None if it is unknown."""
    date = _ISO_DATE.match(gold.get("publish_date") or "")
    if date:
        return date[0]
    if kind in ("article", "forum"):  # many of those lack only the label
        return None
    return ""


def page_types(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load pages as `id`, `type` and `html`. A "topic" tells something; a "hub" lists pages."""
    rows = []
    for path, content in files.items():
        if path.endswith(".html"):
            page_type = "topic" if "/detail/" in path else "hub"
            rows.append((path, page_type, decode_page(content)))
    return pd.DataFrame(rows, columns=["id", "type", "html"])


def sample() -> pd.DataFrame:
    """Make pages from the sample's stories, by setting them in each of its layouts in turn."""
    templates = Environment(loader=FileSystemLoader(paths.SAMPLE / "layouts"), autoescape=True)
    layouts = templates.list_templates()
    stories = news.sample().to_dict("records")
    rows = []
    for number, story in enumerate(stories[::STORY_STEP]):
        layout = layouts[number % len(layouts)]
        other_stories = stories[number + 1 :: OTHER_STORY_STEP]
        month = 1 + number % 12
        day = 1 + number % 28
        date = f"2024-{month:02}-{day:02}"
        html = templates.get_template(layout).render(story, others=other_stories, date=date)
        page = {
            "url": f"http://{layout.removesuffix('.html')}.example/{story['id']}.html",
            "kind": "forum" if layout.startswith("forum") else "article",
            "html": html,
            "date": date if date in html else "",  # not every layout shows one
        }
        rows.append(story | page)
    return _pages_table(rows)
