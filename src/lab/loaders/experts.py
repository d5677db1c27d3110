"""Expert pages. Columns: `id, source, layout, html`, and the gold fields.

The project does not republish anyone's details. A label is stored as a hash, salted with the
page itself, and recovered here by trying the page's own substrings against it.
"""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import pandas as pd

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.pages.page import Page, as_html, decode_page
from lab.text.decode import decode
from lab.text.normalise import unspaced

FIELDS = ["name", "gender", "title", "supervisor_role", "birth", "birthplace"]
FIELDS += ["degree", "email", "research"]
# Labels that were normalised, and so may not stand in the page as such.
_NORMALISED = ["博士生导师", "硕士生导师", "研究生导师", "博士", "硕士", "学士"] + [
    f"{year}{month}"
    for year in range(1880, 2010)
    for month in ("", *(f"-{number:02}" for number in range(1, 13)))
]
_TABLE_LABEL = re.compile(r"(姓\s*名|职\s*称)\s*[:：\n]")


def page_digest(page: str) -> str:
    """Its first 16 digits are published as the page's id; the rest salts the labels."""
    return hashlib.sha256(page.encode()).hexdigest()


def seal(salt: str, value: str) -> str:
    """An address is sealed word by word, as pages disguise its @ and its dots."""
    if "@" in value:
        return re.sub("[^@.]+", lambda word: seal(salt, word[0]), value)
    return f"{len(value)}:{hashlib.sha256((salt + value).encode()).hexdigest()[:16]}"


def _unseal(salt: str, sealed: str, text: str) -> str:
    if "@" in sealed:
        return re.sub("[^@.]+", lambda word: _unseal(salt, word[0], text.lower()), sealed)
    length = int(sealed.partition(":")[0])
    substrings = (text[start : start + length] for start in range(len(text)))
    return next(value for value in chain(substrings, _NORMALISED) if seal(salt, value) == sealed)


def _labelled(dataset: Dataset, pages: Iterable[str], is_html: bool) -> pd.DataFrame:
    """A label may give its page's own `source`, `layout` and `form`."""
    by_id = {page_digest(page)[:16]: page for page in pages}
    labels = paths.LABELS / "profiles" / f"{dataset.name}.jsonl"
    rows = []
    for label in map(json.loads, labels.read_text(encoding="utf-8").splitlines()):
        page = by_id[label["page"]]
        markup = page if is_html or label.get("form") == "html" else as_html(page)
        text, salt = Page(markup).text, page_digest(page)
        plain = unspaced(text)
        gold = {f: label[f] and _unseal(salt, label[f], plain) for f in FIELDS if f in label}
        layout = "table" if _TABLE_LABEL.search(text) else "paragraph"
        about = {"source": label.get("source", dataset.name), "layout": label.get("layout", layout)}
        rows.append({"id": label["page"], **about, "html": markup, **gold})
    return pd.DataFrame(rows).astype(dict.fromkeys(gold, "str"))


def whole_pages(files: Files, dataset: Dataset) -> pd.DataFrame:
    return _labelled(dataset, map(decode_page, files.values()), is_html=True)


def academicians(files: Files, dataset: Dataset) -> pd.DataFrame:
    (content,) = files.values()
    rows = csv.DictReader(io.StringIO(decode(content), newline=""))
    return _labelled(dataset, (row["introduce"] for row in rows), is_html=False)


def faculty_texts(files: Files, dataset: Dataset) -> pd.DataFrame:
    records = chain.from_iterable(json.loads(content) for content in files.values())
    return _labelled(dataset, (record["profile"] for record in records), is_html=False)


def _pages_in(content: bytes) -> Iterator[str]:
    """Whatever in a file may be a page: all of it, a line, or a crawler's record."""
    text = decode(content)
    if text.startswith("{"):
        yield from (item["content"] or "" for item in json.loads(text)["items"])
    else:
        yield from (decode_page(content), text, *text.split("\n"))


def staff_pages(files: Files, dataset: Dataset) -> pd.DataFrame:
    """All nine fields. A page about nobody has the layout "none"."""
    return _labelled(dataset, chain.from_iterable(map(_pages_in, files.values())), is_html=False)


def written() -> pd.DataFrame:
    """Model-written pages about invented people, of kinds that the real sets lack. Never scored."""
    path = paths.LABELS / "profiles" / "model-written.jsonl"
    pages = pd.read_json(path, lines=True, dtype=False, encoding="utf-8")
    return pages.reindex(columns=["id", "html", *FIELDS]).assign(source="model-written")


def resumes(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Sentences that name one person. Columns: `id, split, text, name`."""
    rows = []
    for path, content in files.items():
        split = path.rpartition("/")[2].partition(".")[0]
        for number, sentence in enumerate(re.split(r"\n\s*\n", decode(content).strip()), 1):
            tagged = [(line[0], line.split()[-1]) for line in sentence.split("\n")]
            if sum(tag in ("B-NAME", "S-NAME") for _, tag in tagged) == 1:
                name = "".join(character for character, tag in tagged if tag.endswith("-NAME"))
                rows.append((f"{split}-{number}", split, "".join(c for c, _ in tagged), name))
    return pd.DataFrame(rows, columns=["id", "split", "text", "name"])


def sample() -> pd.DataFrame:
    pages = pd.read_json(paths.SAMPLE / "experts.jsonl", lines=True, dtype=False, encoding="utf-8")
    return pages.assign(source="sample")[["id", "source", "layout", "html", *FIELDS]]


def sample_resumes() -> pd.DataFrame:
    """Each sample page's longest line, where that names its subject."""
    pages = sample()
    lines = [max(Page(markup).text.split("\n"), key=len) for markup in pages["html"]]
    named = [name in line for name, line in zip(pages["name"], lines, strict=True)]
    return pages.assign(split="test", text=lines).loc[named, ["id", "split", "text", "name"]]
