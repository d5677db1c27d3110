"""Whole pages with their true body. Columns: `id, url, kind, chinese, html, text`."""

import json
import re

import pandas as pd
from jinja2 import Environment, FileSystemLoader

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.data.loaders import news
from lab.pages.page import decode_page
from lab.text.normalise import HAN, unspaced


def _is_chinese(text: str) -> bool:
    """At least a tenth Han characters, and too few kana to be Japanese."""
    han, kana = len(re.findall(f"[{HAN}]", text)), len(re.findall("[\u3040-\u30ff]", text))
    return han >= 0.1 * len(unspaced(text)) and kana < 0.1 * han


def magic_html(files: Files, dataset: Dataset) -> pd.DataFrame:
    rows = []
    for kind in ("article", "forum"):
        for name, gold in json.loads(files[f"benchmark/data/{kind}/base.json"]).items():
            html = decode_page(files[f"benchmark/data/{kind}/htmls/{name}.html"])
            text = gold["content"]
            rows.append((f"{kind}/{name}", gold["url"], kind, _is_chinese(text), html, text))
    return pd.DataFrame(rows, columns=["id", "url", "kind", "chinese", "html", "text"])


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
        html = layouts.get_template(name).render(story, others=others)
        url = f"http://{name.removesuffix('.html')}.example/{story['id']}.html"
        rows.append((story["id"], url, kind, True, html, story["text"]))
    return pd.DataFrame(rows, columns=["id", "url", "kind", "chinese", "html", "text"])
