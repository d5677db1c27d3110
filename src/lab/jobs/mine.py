"""`lab mine`: a saved site's sections, articles and people, from the other jobs."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from lab.jobs.classify import UNKNOWN, class_of, page_fields
from lab.jobs.extract import finished
from lab.jobs.inputs.documents import Document
from lab.jobs.inputs.sites import read_site
from lab.jobs.inputs.tables import Source
from lab.jobs.models import load_model
from lab.jobs.pagewise import Record, each_page
from lab.jobs.tree import tree_table
from lab.methods.classification.model import Model
from lab.methods.extraction.ours.template import Draft
from lab.methods.profiles import FIELDS, profile
from lab.methods.profiles.fields import RANKS, ROLES
from lab.methods.profiles.ours.values import normal_value
from lab.pages.page import Page
from lab.parallel import Workers
from lab.paths import from_home

log = logging.getLogger("lab")
SHEETS = {
    "sections": ["section", "name", "parent", "id", "articles", "people"],
    "articles": ["id", "section", "title", "date", "source", "author", "text", "attachments"],
    "people": ["id", "section", *FIELDS, "from_section"],
}
CLASS = ["class", "score"]
# A section such as 教授、副教授 or 博导风采·硕导风采 names two, and so tells nothing.
_IN_SECTION = {"supervisor_role": re.compile(ROLES), "title": re.compile(f"^(?:{RANKS})$")}
_HIGHEST = ["博士生导师", "硕士生导师", "研究生导师"]
_IDENTIFYING = ["gender", "birth", "email"]


def _read(to_classify: bool, document: Document) -> Record:
    page = Page(document.html)
    draft = Draft.of(page, document.id)
    person = {name: field.value for name, field in profile(page).items()}
    fields = page_fields(page, draft.view) if to_classify else {}
    return {"draft": draft, "person": person, "fields": fields}


def mine(
    site: Source,
    base_url: str | None = None,
    *,
    model: Model | str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, pd.DataFrame]:
    """Turn a saved site into tables of its sections, its articles and its people.

    Parameters
    ----------
    site
        A folder, an archive or a WARC file of one site, or a table with `id` and `html`.
    base_url
        The home page's address, if the links leave it unclear.
    model
        A classifier from `lab.train`, or its file. It gives each article a `class`.
    columns
        Which of your headings to take for our names, as in {"title": "题目"}.
    jobs, scheduler
        How many processes to use, with -1 for every core; or the address of a Dask cluster.

    Returns
    -------
    dict
        The three DataFrames, by name.

    Examples
    --------
    >>> college = lab.load("sites", sample=True).query("site == 'college'")
    >>> list(lab.mine(college))
    ['sections', 'articles', 'people']
    """
    classifier = None if model is None else load_model(model)
    workers = Workers(jobs, scheduler)
    saved, unread, ids = read_site(from_home(site), base_url, columns)
    tree = tree_table(saved, unread[:0], ids).to_dict("records")
    documents = (Document(address, html=str(html)) for address, html in saved.html.items())
    rows = finished(each_page(partial(_read, classifier is not None), documents, workers))
    pages = [
        row | {name: place[name] for name in ("id", "label", "levels", "parent")}
        for row, place in zip(rows, tree, strict=True)
    ]
    parents = {page["parent"] for page in pages}
    sorts: dict[str, list[Record]] = {}
    for page in (page for page in pages if not page["error"]):
        page["section"] = " > ".join(page["levels"])
        sorts.setdefault(_sort_of(page, page["id"] in parents), []).append(page)
    articles, people = sorts.pop("article", []), sorts.pop("person", [])
    for sort, left in sorts.items():
        log.warning("Left out as %s: %d, such as %s.", sort, len(left), left[0]["id"])
    if classifier:
        texts = [article["fields"] | {"text": article["text"]} for article in articles]
        classifier.encode_ahead(texts)
        for article, fields in zip(articles, texts, strict=True):
            found = class_of(classifier, fields)
            article |= {"class": found.get("label"), "score": found.get("score")}
        if unknown := sum(article["class"] is None for article in articles):
            log.warning("Articles without a class, as %s: %d.", UNKNOWN, unknown)
    tables = {"sections": _sections(pages, articles, people), "articles": articles}
    tables["people"] = _merged(people)
    extra = {"articles": CLASS} if classifier else {}
    return {
        name: pd.DataFrame(tables[name], columns=heading + extra.get(name, []))
        for name, heading in SHEETS.items()
    }


def _sort_of(page: Record, is_parent: bool) -> str:
    if page["person"] and not (is_parent and page["type"] == "hub"):
        return "person"
    if page["type"] == "hub" or (pd.isna(page["parent"]) and not page["date"]):
        return "lists of other pages"
    has_content = page["attachments"] or page["date"] or page["type"] == "picture"
    return "article" if page["text"] or (has_content and not is_parent) else "pages without a body"


def _sections(pages: list[Record], articles: list[Record], people: list[Record]) -> list[Record]:
    """Each path of names that has pages below it, and its own page if one was saved."""
    paths = {
        tuple(page["levels"][:end]) for page in pages for end in range(1, len(page["levels"]) + 1)
    }
    own = {(*page["levels"], page["label"]): page["id"] for page in reversed(pages)}
    counts = [Counter(page["section"] for page in sort) for sort in (articles, people)]
    rows = []
    for path in sorted(paths):
        section = " > ".join(path)
        row = section, path[-1], " > ".join(path[:-1]), own.get(path), *(n[section] for n in counts)
        rows.append(dict(zip(SHEETS["sections"], row, strict=True)))
    return rows


def _merged(pages: Iterable[Record]) -> list[Record]:
    """One row a person: pages of one name are of one person, unless they contradict each other."""
    people: dict[str, list[list[Record]]] = {}
    for page in sorted(pages, key=lambda page: -len(page["person"])):
        namesakes = people.setdefault(page["person"].get("name") or page["id"], [])
        same = (own for own in namesakes if all(_agree(page, other) for other in own))
        if own := next(same, None):
            own.append(page)
        else:
            namesakes.append([page])
    rows = [_person(own) for namesakes in people.values() for own in namesakes]
    return sorted(rows, key=lambda row: row["id"])


def _agree(one: Record, other: Record) -> bool:
    pairs = ((one["person"].get(key, ""), other["person"].get(key, "")) for key in _IDENTIFYING)
    return all(a.startswith(b) or b.startswith(a) for a, b in pairs)


def _person(pages: list[Record]) -> Record:
    """The fullest page speaks first, but the highest role counts."""
    row = {key: value for page in reversed(pages) for key, value in page["person"].items()}
    inferred = []
    for key, pattern in _IN_SECTION.items():
        levels = (pattern.findall(level) for page in pages for level in reversed(page["levels"]))
        named = [normal_value(key, found[0]) for found in levels if len(found) == 1]
        stated = [page["person"][key] for page in pages if key in page["person"]]
        if values := stated or named:
            row[key] = min(values, key=lambda value: [*_HIGHEST, value].index(value))
            inferred += [key] * (not stated)
    ids, sections = (sorted({page[key] for page in pages}) for key in ("id", "section"))
    return row | {
        "id": "\n".join(ids),
        "section": "\n".join(sections),
        "from_section": " ".join(inferred),
    }
