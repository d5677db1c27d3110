"""`lab mine`: a saved site's sections, articles and people, from `tree`, `extract` and `profiles`.

Each page becomes one record. It has the columns of `lab extract`, the page's place in the site's
tree, the `profile` of the person that it is about (if any), and the `fields` that a classifier
reads. The three tables are made from those records. A section is a category of the tree.
"""

import logging
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from lab.jobs.articles import joined, mark_copies
from lab.jobs.classify import NOTHING_KNOWN, predict
from lab.jobs.extract import Extractor
from lab.jobs.inputs.sites import read_site
from lab.jobs.inputs.tables import Source
from lab.jobs.models import load_model
from lab.jobs.pagewise import Record
from lab.jobs.people import people_rows
from lab.jobs.sections import find_empty_sections, section_rows
from lab.jobs.site_pages import read_pages
from lab.jobs.tree import LEVEL_SEPARATOR, tree_table
from lab.methods.classification.model import Model
from lab.methods.hierarchy.ours.pagination import first_pages
from lab.methods.profiles import FIELDS
from lab.parallel import Workers
from lab.paths import from_home

COLUMNS_BY_TABLE = {
    "sections": ["section", "name", "parent", "id", "articles", "people"],
    "articles": [
        "id",
        "section",
        "title",
        "date",
        "source",
        "author",
        "text",
        "attachments",
        "images",
        "later_pages",
        "copy_of",
    ],
    "people": ["id", "section", *FIELDS, "from_section"],
}
CLASS_COLUMNS = ["class", "score"]  # which the articles also have if there is a model

# The kinds of page. The last two go into no table, and are worded for the warning that says so.
_ARTICLE = "article"
_PERSON = "person"
_LIST = "lists of other pages"
_NO_BODY = "pages without a body"
log = logging.getLogger("lab")


def mine(
    site: Source,
    base_url: str | None = None,
    *,
    model: Model | str | Path | None = None,
    markdown: bool = False,
    select: Mapping[str, str] | None = None,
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
    markdown, select
        As in `lab.extract`.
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
    extractor = Extractor(markdown, select or {})
    workers = Workers(jobs, scheduler)
    loaded_site, unread, ids = read_site(from_home(site), base_url, columns)
    tree = tree_table(loaded_site, unread[:0], ids)  # no rows for the pages that were not read
    records = read_pages(loaded_site, extractor, workers, will_classify=classifier is not None)
    pages = _with_places(records, tree)
    pages_by_kind = _pages_by_kind(pages)
    person_pages = pages_by_kind[_PERSON]
    empty_sections = find_empty_sections(
        loaded_site, pages, pages_by_kind[_LIST] + pages_by_kind[_NO_BODY]
    )
    articles = joined(pages_by_kind[_ARTICLE], first_pages(loaded_site), markdown)
    mark_copies(articles)

    article_columns = COLUMNS_BY_TABLE["articles"]
    if classifier is not None:
        _add_classes(articles, classifier)
        article_columns = article_columns + CLASS_COLUMNS
    later_pages = {page for article in articles for page in article["later_pages"]}
    pages = [page for page in pages if page["id"] not in later_pages]
    sections = section_rows(pages, empty_sections, articles, person_pages)
    _warn_of_pages_left_out(pages_by_kind)
    people = people_rows(person_pages)
    return {
        "sections": pd.DataFrame(sections, columns=COLUMNS_BY_TABLE["sections"]),
        "articles": pd.DataFrame(articles, columns=article_columns),
        "people": pd.DataFrame(people, columns=COLUMNS_BY_TABLE["people"]),
    }


def _with_places(records: list[Record], tree: pd.DataFrame) -> list[Record]:
    """Add each page's place. `tree` has a row for each, and `address` keeps the site's own id."""
    places = tree[["id", "label", "levels", "parent"]].to_dict("records")
    return [
        record | place | {"address": record["id"], "section": LEVEL_SEPARATOR.join(place["levels"])}
        for record, place in zip(records, places, strict=True)
    ]


def _pages_by_kind(pages: list[Record]) -> dict[str, list[Record]]:
    parent_ids = {page["parent"] for page in pages}
    pages_by_kind: dict[str, list[Record]] = {_ARTICLE: [], _PERSON: [], _LIST: [], _NO_BODY: []}
    for page in pages:
        if not page["error"]:
            kind = _kind_of(page, has_children=page["id"] in parent_ids)
            pages_by_kind[kind].append(page)
    return pages_by_kind


def _warn_of_pages_left_out(pages_by_kind: Mapping[str, list[Record]]) -> None:
    for kind in (_LIST, _NO_BODY):
        if left_out := pages_by_kind[kind]:
            log.warning("Left out as %s: %d, such as %s.", kind, len(left_out), left_out[0]["id"])


def _kind_of(page: Record, has_children: bool) -> str:
    is_hub = page["type"] == "hub"
    if page["profile"] and not (is_hub and has_children):
        return _PERSON
    is_undated_home_page = pd.isna(page["parent"]) and not page["date"]
    if is_hub or (is_undated_home_page and has_children):
        return _LIST
    if page["text"]:
        return _ARTICLE
    has_other_content = page["attachments"] or page["date"] or page["images"]
    if has_other_content and not has_children:
        return _ARTICLE
    return _NO_BODY


def _add_classes(articles: list[Record], classifier: Model) -> None:
    """Give each article its `class` and `score`, in place. Both are None if nothing is known."""
    # An article's `text` has that of its later pages too.
    all_fields = [article["fields"] | {"text": article["text"]} for article in articles]
    classifier.encode_ahead(all_fields)
    for article, fields in zip(articles, all_fields, strict=True):
        prediction = predict(classifier, fields)
        article["class"] = prediction.get("label")
        article["score"] = prediction.get("score")

    n_unknown = sum(article["class"] is None for article in articles)
    if n_unknown:
        log.warning("Articles without a class, as %s: %d.", NOTHING_KNOWN, n_unknown)
