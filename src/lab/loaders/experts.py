"""Load the data sets of pages about experts.

Their columns are `id, source, layout, html`, and the gold fields. A source is the institution that
a page is from. A layout is "table" or "paragraph", or "none" if the page is about nobody.

The project does not republish anyone's details. So a label is sealed: it is stored as its length
and a hash, salted with the page itself. It is recovered here by trying the page's own substrings
against that hash.
"""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

import pandas as pd

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.pages.page import Page, decode_page, text_to_html
from lab.text.decode import decode
from lab.text.normalise import unspaced

FIELDS = [
    "name",
    "gender",
    "title",
    "supervisor_role",
    "birth",
    "birthplace",
    "degree",
    "email",
    "research",
]
# In hexadecimal digits. The files of labels were written with these.
ID_LENGTH = 16
HASH_LENGTH = 16

# Labels that were normalised, and so may not stand in the page as such.
_ROLES_AND_DEGREES = ["博士生导师", "硕士生导师", "研究生导师", "博士", "硕士", "学士"]
_MONTH_SUFFIXES = ["", *(f"-{month:02}" for month in range(1, 13))]
_BIRTHS = [f"{year}{month}" for year in range(1880, 2010) for month in _MONTH_SUFFIXES]

_EMAIL_WORD = re.compile("[^@.]+")  # cen, example and cn in cen@example.cn
_TABLE_LABEL = re.compile(r"(姓\s*名|职\s*称)\s*[:：\n]")  # "name" or "rank" as a label: 姓名：


def page_digest(page: str) -> str:
    """A page's SHA-256. Its start is published as the page's id, and the whole salts the labels."""
    return hashlib.sha256(page.encode()).hexdigest()


def seal(salt: str, value: str) -> str:
    """A label in the form that is stored, "length:hash".

    An email address is sealed word by word, as pages disguise its @ and its dots.
    """
    if "@" in value:
        return _EMAIL_WORD.sub(lambda word: seal(salt, word[0]), value)
    digest = hashlib.sha256((salt + value).encode()).hexdigest()
    return f"{len(value)}:{digest[:HASH_LENGTH]}"


def _unseal(salt: str, sealed: str, text: str) -> str:
    """Find the substring of `text`, or else the normalised value, that has this seal."""
    if "@" in sealed:
        return _EMAIL_WORD.sub(lambda word: _unseal(salt, word[0], text.lower()), sealed)
    length = int(sealed.partition(":")[0])
    substrings = (text[start : start + length] for start in range(len(text)))
    guesses = chain(substrings, _ROLES_AND_DEGREES, _BIRTHS)
    return next(guess for guess in guesses if seal(salt, guess) == sealed)


def _unseal_gold(label: Mapping[str, str | None], page: str, text: str) -> dict[str, str | None]:
    """Recover each field that a page's label has. One that the page does not state stays empty."""
    salt = page_digest(page)
    text = unspaced(text)
    gold = {}
    for field in FIELDS:
        if field in label:
            sealed = label[field]
            gold[field] = _unseal(salt, sealed, text) if sealed else sealed
    return gold


def _labelled(dataset: Dataset, pages: Iterable[str], is_html: bool) -> pd.DataFrame:
    """A row for each of the data set's labels, with its page. Pages without a label are left out.

    A label may give its page's own `source`, `layout` and `form`, which is "html" for markup.
    """
    pages_by_id = {page_digest(page)[:ID_LENGTH]: page for page in pages}
    path = paths.LABELS / "profiles" / f"{dataset.name}.jsonl"
    rows = []
    for line in path.read_text(encoding="utf-8").splitlines():
        label = json.loads(line)
        page = pages_by_id[label["page"]]
        markup = page if is_html or label.get("form") == "html" else text_to_html(page)
        text = Page(markup).text
        layout = "table" if _TABLE_LABEL.search(text) else "paragraph"
        row = {
            "id": label["page"],
            "source": label.get("source", dataset.name),
            "layout": label.get("layout", layout),
            "html": markup,
        }
        rows.append(row | _unseal_gold(label, page, text))
    # A field that no page states would otherwise not be a column of texts.
    text_types = {field: "str" for field in FIELDS if field in rows[-1]}
    return pd.DataFrame(rows).astype(text_types)


def whole_pages(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load a data set that has a file of HTML for each page."""
    return _labelled(dataset, map(decode_page, files.values()), is_html=True)


def academicians(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load the academicians' biographies, which are one column of a CSV file."""
    (content,) = files.values()
    rows = csv.DictReader(io.StringIO(decode(content), newline=""))
    return _labelled(dataset, (row["introduce"] for row in rows), is_html=False)


def faculty_texts(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load the texts of faculty pages, which are in JSON lists of records."""
    records = chain.from_iterable(json.loads(content) for content in files.values())
    return _labelled(dataset, (record["profile"] for record in records), is_html=False)


def _pages_in(content: bytes) -> Iterator[str]:
    """Yield whatever in a file may be a page: all of it, a line, or a crawler's record."""
    text = decode(content)
    if text.startswith("{"):
        yield from (item["content"] or "" for item in json.loads(text)["items"])
    else:
        yield from (decode_page(content), text, *text.split("\n"))


def staff_pages(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load the staff pages, which have gold for all nine fields. Some are about nobody."""
    possible_pages = chain.from_iterable(map(_pages_in, files.values()))
    return _labelled(dataset, possible_pages, is_html=False)


def model_written_pages() -> pd.DataFrame:
    """Load the model-written pages about invented people, which are learnt from but never scored.

    They are of kinds that the real data sets lack.
    """
    path = paths.LABELS / "profiles" / "model-written.jsonl"
    pages = pd.read_json(path, lines=True, dtype=False, encoding="utf-8")
    return pages.reindex(columns=["id", "html", *FIELDS]).assign(source="model-written")


def resumes(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load the résumés' sentences that name exactly one person, as `id, split, text, name`.

    A file has a character and its tag on each line, and a blank line between sentences. B-NAME tags
    the first character of a name, and S-NAME a name of a single character.
    """
    rows = []
    for path, content in files.items():
        file_name = path.rpartition("/")[2]
        split = file_name.partition(".")[0]
        sentences = re.split(r"\n\s*\n", decode(content).strip())
        for number, sentence in enumerate(sentences, 1):
            tagged = [(line[0], line.split()[-1]) for line in sentence.split("\n")]
            n_names = sum(tag in ("B-NAME", "S-NAME") for _, tag in tagged)
            if n_names == 1:
                text = "".join(character for character, _ in tagged)
                name = "".join(character for character, tag in tagged if tag.endswith("-NAME"))
                rows.append((f"{split}-{number}", split, text, name))
    return pd.DataFrame(rows, columns=["id", "split", "text", "name"])


def sample() -> pd.DataFrame:
    """Load the bundled sample, which stands in for each of the data sets of pages."""
    pages = pd.read_json(paths.SAMPLE / "experts.jsonl", lines=True, dtype=False, encoding="utf-8")
    return pages.assign(source="sample")[["id", "source", "layout", "html", *FIELDS]]


def sample_resumes() -> pd.DataFrame:
    """Make a stand-in for the résumés: each sample page's longest line, if it names the subject."""
    pages = sample()
    lines = [max(Page(markup).text.split("\n"), key=len) for markup in pages["html"]]
    has_name = [name in line for name, line in zip(pages["name"], lines, strict=True)]
    return pages.assign(split="test", text=lines).loc[has_name, ["id", "split", "text", "name"]]
