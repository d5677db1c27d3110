"""A user's data in the shape that a notebook takes. Its `.toml` names one of these as `reader`.

Gold comes from the table's own columns, or from a second table, `gold`, matched by id.
"""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from lab.errors import LabError
from lab.jobs.classify import fields_of
from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.documents import Document, read_documents
from lab.jobs.inputs.sites import read_site
from lab.jobs.inputs.tables import is_table
from lab.jobs.inputs.threads import read_frame, read_threads
from lab.jobs.inputs.values import says_nothing
from lab.jobs.labels import class_folders, classes_of, only_labelled
from lab.jobs.pagewise import Record, each_page
from lab.jobs.profiles import markup_of, read_biographies
from lab.jobs.topics import read_moment
from lab.jobs.train import read_labelled, require_classes
from lab.methods.profiles import FIELDS as PROFILE_FIELDS
from lab.methods.profiles.ours.values import normal_value
from lab.parallel import Workers
from lab.tasks.trees import gold_tree
from lab.text.fields import FIELDS

FEWEST = 5
Columns = Mapping[str, str]
LONGEST_HEADLINE = 120  # bytes of GB18030: 60 Chinese characters, or 120 letters
HEADLINE_SHARE = 0.9  # of first lines that must look like headlines, for them to serve as titles
log = logging.getLogger("lab")


def _as_ids(typed: pd.Series, ids: pd.Series) -> pd.Series:
    """Paths as the pages' ids have them: with forward slashes, and without a leading "./"."""
    paths = typed.str.replace("\\", "/").str.removeprefix("./")
    return typed.where(typed.isin(ids), paths)


def _with_gold(pages: pd.DataFrame, gold: Path | None, names: Sequence[str]) -> pd.DataFrame:
    if gold is None:
        return pages
    table = read_frame(gold, Shape(["page", *names], [["page"], names], option=""))
    table["page"] = _as_ids(table["page"], pages["id"])
    table = table.drop_duplicates(table.columns.intersection(["page", *names]))
    for fault, rows in {
        "is not in the data": ~table["page"].isin(pages["id"]),
        "is listed twice": table["page"].duplicated(),
    }.items():
        if rows.any():
            raise LabError(
                f"{table['place'][rows].iloc[0]}: the page {table['page'][rows].iloc[0]!r} {fault}."
            )
    answers = table.set_index("page").filter(names)
    return pages.drop(columns=answers.columns, errors="ignore").join(answers, on="id")


def _usable(work: Callable[[Document], Record], documents: Iterable[Document]) -> pd.DataFrame:
    rows = pd.DataFrame(each_page(work, documents, Workers()))
    return rows[rows["error"] == ""].drop(columns="error").reset_index(drop=True)


def site(path: Path, gold: Path | None, columns: Columns) -> pd.DataFrame:
    saved, _, _ = read_site(path, columns=columns)
    pages = pd.DataFrame(
        {"site": path.resolve().name, "id": saved.ids, "html": list(saved.html.values())}
    )
    facts = {"kind": "web", "language": "", "home": saved.home, "mask": "", "root": saved.root}
    shared = {
        "prefixes": [saved.prefixes] * len(pages),
        "redirects": [saved.redirects] * len(pages),
    }
    pages = _with_gold(pages.assign(**facts, **shared), gold, ["parent"])
    if gold is None:
        return pages
    parents = _as_ids(pages["parent"], pages["id"])
    pages["parent"] = parents.mask(parents.fillna("").map(says_nothing))
    if len(lost := pages["parent"].dropna()[lambda parents: ~parents.isin(pages["id"])]):
        raise LabError(f"{gold} names the parent {lost.iloc[0]!r}, which is not in the site.")
    given = pages.dropna(subset="parent").set_index("id")["parent"].to_dict()
    return pages.assign(parent=pages["id"].map(gold_tree(given, saved.home, str(gold))))


def _news_row(document: Document) -> Record:
    return fields_of(document) | ({"html": document.html} if document.html else {})


def news(path: Path, gold: Path | None, columns: Columns) -> pd.DataFrame:
    """Labelled texts or pages, or pages alone. `gold` may give each page's true `body`."""
    shape = Shape(
        ["id", "url", "label", "html", *FIELDS], [["title", "text", "html"]], columns, True
    )
    pages = _usable(_news_row, read_documents(path, shape))
    if not is_table(path) and len(set(folders := class_folders(pages["id"]))) > 1 and all(folders):
        pages["label"] = folders
    if "label" not in pages and "html" not in pages:
        raise LabError(f"{path} has neither labels to learn from nor HTML to extract.")
    if "label" in pages:
        pages = _with_enough(only_labelled(pages), path)
    pages = pages.fillna("")
    if "title" not in pages:
        pages = _with_headlines(pages)
    if "title" in pages and "label" in pages:
        pages = _with_enough_titles(pages)
    return _with_gold(pages, gold, ["body"])


def _with_enough_titles(pages: pd.DataFrame) -> pd.DataFrame:
    """Say how many pages have no title. If too few have one to split, titles are not judged."""
    untitled = pages["title"].str.strip() == ""
    if not untitled.any():
        return pages
    counted = f"{untitled.sum():,} of {len(pages):,} pages have no title"
    if not _can_be_split(pages["label"][~untitled]):
        log.warning("%s, which leaves too few to judge titles by.", counted)
        return pages.drop(columns="title")
    log.warning("%s, and are left out where titles alone are scored.", counted)
    return pages


def _can_be_split(labels: pd.Series) -> bool:
    return bool((labels.value_counts() >= FEWEST).sum() >= 2)


def _is_headline(line: str) -> bool:
    """A headline is short, and has no full stop."""
    is_short = len(line.encode("gb18030", "replace")) <= LONGEST_HEADLINE
    return is_short and "。" not in line and not re.search(r"(?<!\.)\.$", line.strip())


def _with_headlines(pages: pd.DataFrame) -> pd.DataFrame:
    """Texts without titles: their first lines serve, but only if those are headlines."""
    parts = pages["text"].str.partition("\n")
    if parts[0].map(_is_headline).mean() < HEADLINE_SHARE:
        log.warning(
            "There are no titles, and the texts begin with sentences, so nothing is judged of "
            "titles. If a column does hold titles, name it with --column title=HEADING."
        )
        return pages
    log.info("There is no column of titles. Each text's first line is a headline, and serves.")
    return pages.assign(title=parts[0], text=parts[2])


def labelled(path: Path, gold: Path | None, columns: Columns) -> pd.DataFrame:
    if gold is not None:
        raise LabError("This notebook takes its labels from the data itself, and no --gold.")
    return _with_enough(read_labelled(path, columns), path)


def _with_enough(pages: pd.DataFrame, path: Path) -> pd.DataFrame:
    require_classes(pages, path)
    if not _can_be_split(pages["label"]):
        raise LabError(
            f"{path} is too small to split: two classes need {FEWEST} pages or more each."
        )
    return pages


def _expert_row(document: Document) -> Record:
    return {**document.cells, "html": markup_of(document)}


def experts(path: Path, gold: Path | None, columns: Columns) -> pd.DataFrame:
    fields = ["name", "gender", "rank", "supervisor_role", "birth", "birthplace"]
    pages = _usable(_expert_row, read_biographies(path, columns, fields))
    pages = _with_gold(pages.drop(columns=["text", "url"], errors="ignore"), gold, fields)
    pages = pages.rename(columns={"rank": "title"})
    for field in pages.columns.intersection(PROFILE_FIELDS):
        given = pages[field].map(lambda text: "" if says_nothing(text) else text, "ignore")
        pages[field] = given.map(partial(normal_value, field), "ignore")
        if not given.dropna().any():  # a column left empty is no gold
            del pages[field]
    for row in pages.dropna(subset="birth").itertuples() if "birth" in pages else ():
        if not re.fullmatch(r"|\d{4}(-\d\d)?", row.birth):
            raise LabError(
                f"{gold or path}: the birth of {row.id!r}, {row.birth!r}, is not a date; "
                "write it as 1962-03."
            )
    return pages


def forum(
    path: Path, gold: Path | None, columns: Columns, replies: str = "", moment: str = ""
) -> pd.DataFrame:
    at = read_moment(moment) if moment else None
    threads = read_threads(path, replies or None, columns, at, labelled=gold is None)
    threads = _with_gold(threads, gold, ["label"])
    if "time" not in threads:
        raise LabError(
            f"{path} has no time column, which this notebook needs; lab topics does not."
        )
    if "label" in threads:
        threads["label"] = classes_of(threads["label"]).replace("", None)
    return threads.sort_values("time", kind="stable", ignore_index=True)
