"""Readers that give a notebook a user's own data, in the shape of the notebook's usual data set.

A notebook's `.toml` names one of `site`, `news`, `labelled`, `experts` and `forum` as its `reader`.
Each takes three things from `lab run`: the `path` of --data, the table of --gold or None, and the
`columns` of --column. Each returns a DataFrame with one row a page or thread.

Gold is the right answers. It comes from the data's own columns, or from the second table, `gold`,
whose rows are matched to the pages by id.
"""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from lab.errors import LabError
from lab.jobs.class_names import class_folders
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.documents import Document, read_documents
from lab.jobs.inputs.sites import read_site
from lab.jobs.inputs.tables import is_table
from lab.jobs.inputs.threads import read_frame, read_threads
from lab.jobs.inputs.values import is_blank_or_placeholder
from lab.jobs.labels import classes_of, only_labelled
from lab.jobs.pagewise import Record, each_page
from lab.jobs.profiles import markup_of, read_biographies
from lab.jobs.text_fields import document_fields
from lab.jobs.topics import read_moment
from lab.jobs.training_data import read_labelled, require_classes
from lab.methods.profiles import FIELDS as PROFILE_FIELDS
from lab.methods.profiles.ours.values import normal_value
from lab.parallel import Workers
from lab.tasks.trees import checked_gold_tree
from lab.text.fields import FIELDS

Columns = Mapping[str, str]  # the user's heading for each of our names, as in {"title": "题目"}

MIN_CLASS_SIZE = 5  # pages that two classes must each have, to be split for training and testing
LONGEST_HEADLINE = 120  # bytes of GB18030: 60 Chinese characters, or 120 letters
HEADLINE_SHARE = 0.9  # of first lines that must look like headlines, for them to serve as titles
_FINAL_FULL_STOP = re.compile(r"(?<!\.)\.$")  # as in "It rained.", but not "It rained..."
_BIRTH = re.compile(r"\d{4}(-\d\d)?")  # 1962 or 1962-03
log = logging.getLogger("lab")


# Sites


def site(path: Path, gold: Path | None, columns: Columns) -> pd.DataFrame:
    """Read a saved site. `gold` may give each page's true `parent`."""
    saved_site, _, _ = read_site(path, columns=columns)
    pages = pd.DataFrame(
        {"site": path.resolve().name, "id": saved_site.ids, "html": list(saved_site.html.values())}
    )
    # What is true of the whole site is repeated on each row.
    pages = pages.assign(
        kind="web",
        language="",
        home=saved_site.home,
        mask="",
        root=saved_site.root,
        prefixes=[saved_site.prefixes] * len(pages),
        redirects=[saved_site.redirects] * len(pages),
    )
    if gold is None:
        return pages
    pages = _with_gold(pages, gold, ["parent"])
    return pages.assign(parent=_checked_parents(pages, saved_site.home, gold))


def _checked_parents(pages: pd.DataFrame, home: str, gold: Path) -> pd.Series:
    """Return each page's gold parent as an id, or NaN. They must be pages, and form a tree."""
    ids = pages["id"]
    parents = _as_ids(pages["parent"], ids)
    is_blank = parents.fillna("").map(is_blank_or_placeholder)
    parents = parents[~is_blank].dropna()
    missing = parents[~parents.isin(ids)]
    if len(missing):
        raise LabError(f"{gold} names the parent {missing.iloc[0]!r}, which is not in the site.")
    parent_of = dict(zip(ids[parents.index], parents, strict=True))
    return ids.map(checked_gold_tree(parent_of, home, str(gold)))


# Texts to classify


def labelled(path: Path, gold: Path | None, columns: Columns) -> pd.DataFrame:
    """Read labelled texts or pages, as `lab train` does. `gold` may correct or add labels."""
    if gold is None:
        pages = read_labelled(path, columns)
    else:
        pages = only_labelled(_with_labels(_news_pages(path, columns), gold).fillna(""))
        pages = pages.filter(["id", "label", *FIELDS])
    _require_enough_to_split(pages, path)
    return pages


def news(path: Path, gold: Path | None, columns: Columns) -> pd.DataFrame:
    """Read labelled texts or pages, or pages alone. `gold` may give true bodies, or labels."""
    pages = _news_pages(path, columns)
    if gold is not None and "body" not in _read_gold(gold, ["body", "label"]):
        pages = _with_labels(pages, gold)
        gold = None
    if "label" not in pages and "html" not in pages:
        raise LabError(f"{path} has neither labels to learn from nor HTML to extract.")

    if "label" in pages:
        pages = only_labelled(pages)
        _require_enough_to_split(pages, path)
    pages = pages.fillna("")
    if "title" not in pages:
        pages = _with_first_lines_as_titles(pages)
    if "title" in pages and "label" in pages:
        pages = _without_titles_if_too_few(pages)
    return _with_gold(pages, gold, ["body"])


def _news_pages(path: Path, columns: Columns) -> pd.DataFrame:
    """Read texts or pages, with a `label` if they have one, or all lie in folders."""
    wanted = WantedColumns(
        columns=["id", "url", "label", "html", *FIELDS],
        needed=[["title", "text", "html"]],
        named=columns,
        may_lack_header=True,
    )
    pages = _readable_pages(_news_row, read_documents(path, wanted))
    if not is_table(path):
        folders = class_folders(pages["id"], columns.get("label"))
        if all(folders) and len(set(folders)) > 1:
            pages["label"] = folders
    return pages


def _with_labels(pages: pd.DataFrame, gold: Path) -> pd.DataFrame:
    """Return the pages with the gold table's labels. Those that it does not list keep their own."""
    labels = _with_gold(pages, gold, ["label"])["label"]
    return pages.assign(label=labels.fillna(pages.get("label", "")))


def _news_row(document: Document) -> Record:
    row = document_fields(document)
    if document.html:
        row["html"] = document.html
    return row


def _require_enough_to_split(pages: pd.DataFrame, path: Path) -> None:
    require_classes(pages, path)
    if not _can_be_split(pages["label"]):
        raise LabError(
            f"{path} is too small to split: two classes need {MIN_CLASS_SIZE} pages or more each."
        )


def _can_be_split(labels: pd.Series) -> bool:
    n_large_classes = (labels.value_counts() >= MIN_CLASS_SIZE).sum()
    return bool(n_large_classes >= 2)


def _with_first_lines_as_titles(pages: pd.DataFrame) -> pd.DataFrame:
    """Move each text's first line to `title`, but only if nearly all of those are headlines."""
    parts = pages["text"].str.partition("\n")  # (n_pages, 3): before, the line break, and after
    first_lines = parts[0]
    other_lines = parts[2]
    if first_lines.map(_is_headline).mean() < HEADLINE_SHARE:
        log.warning(
            "There are no titles, and the texts begin with sentences, so nothing is judged of "
            "titles. If a column does hold titles, name it with --column title=HEADING."
        )
        return pages
    log.info("There is no column of titles. Each text's first line is a headline, and serves.")
    return pages.assign(title=first_lines, text=other_lines)


def _is_headline(line: str) -> bool:
    """Whether a line is short, and has no full stop."""
    is_short = len(line.encode("gb18030", "replace")) <= LONGEST_HEADLINE
    return is_short and "。" not in line and not _FINAL_FULL_STOP.search(line.strip())


def _without_titles_if_too_few(pages: pd.DataFrame) -> pd.DataFrame:
    """Warn of pages without a title, and drop the column if the others are too few to split."""
    is_untitled = pages["title"].str.strip() == ""
    if not is_untitled.any():
        return pages
    how_many = f"{is_untitled.sum():,} of {len(pages):,} pages have no title"
    if not _can_be_split(pages["label"][~is_untitled]):
        log.warning("%s, which leaves too few to judge titles by.", how_many)
        return pages.drop(columns="title")
    log.warning("%s, and are left out where titles alone are scored.", how_many)
    return pages


# Experts' pages


def experts(path: Path, gold: Path | None, columns: Columns) -> pd.DataFrame:
    """Read pages or texts about experts. The data or `gold` may give their true details."""
    # To the readers of tables `title` is a headline, so a title such as 教授 is read as `rank`.
    gold_columns = ["name", "gender", "rank", "supervisor_role", "birth", "birthplace"]
    pages = _readable_pages(_expert_row, read_biographies(path, columns, gold_columns))
    pages = pages.drop(columns=["text", "url"], errors="ignore")
    pages = _with_gold(pages, gold, gold_columns)
    pages = pages.rename(columns={"rank": "title"})

    for field in pages.columns.intersection(PROFILE_FIELDS):
        values = pages[field].map(_blank_if_placeholder, na_action="ignore")
        pages[field] = values.map(partial(normal_value, field), na_action="ignore")
        if not values.dropna().any():  # a column left empty is no gold
            del pages[field]
    if "birth" in pages:
        _require_births_are_dates(pages, gold or path)
    return pages


def _expert_row(document: Document) -> Record:
    return {**document.cells, "html": markup_of(document)}


def _blank_if_placeholder(text: str) -> str:
    return "" if is_blank_or_placeholder(text) else text


def _require_births_are_dates(pages: pd.DataFrame, source: Path) -> None:
    for row in pages.dropna(subset="birth").itertuples():
        if row.birth and not _BIRTH.fullmatch(row.birth):
            raise LabError(
                f"{source}: the birth of {row.id!r}, {row.birth!r}, is not a date; "
                "write it as 1962-03."
            )


# Forums


def forum(
    path: Path, gold: Path | None, columns: Columns, replies: str = "", moment: str = ""
) -> pd.DataFrame:
    """Read threads, in order of time. The data or `gold` may give each one's topic, as `label`.

    `replies` is the path of a table of their replies. Times such as 08-02 are counted back from
    `moment`. Both are parameters of the notebook.
    """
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


# What the readers share


def _readable_pages(
    make_row: Callable[[Document], Record], documents: Iterable[Document]
) -> pd.DataFrame:
    """Return a row for each document that can be read. The others are logged."""
    rows = pd.DataFrame(each_page(make_row, documents, Workers()))
    return rows[rows["error"] == ""].drop(columns="error").reset_index(drop=True)


def _with_gold(pages: pd.DataFrame, gold: Path | None, names: Sequence[str]) -> pd.DataFrame:
    """Return the pages with those of the columns `names` that the gold table has.

    They replace any of the same name. A page that the table does not list gets NaN.
    """
    if gold is None:
        return pages
    table = _read_gold(gold, names)
    table["page"] = _as_ids(table["page"], pages["id"])
    table = table.drop_duplicates(table.columns.intersection(["page", *names]))
    _refuse_rows(table[~table["page"].isin(pages["id"])], "is not in the data")
    _refuse_rows(table[table["page"].duplicated()], "is listed twice")

    answers = table.set_index("page").filter(names)
    return pages.drop(columns=answers.columns, errors="ignore").join(answers, on="id")


def _read_gold(gold: Path, names: Sequence[str]) -> pd.DataFrame:
    wanted = WantedColumns(columns=["page", *names], needed=[["page"], names], option="")
    return read_frame(gold, wanted)


def _refuse_rows(gold_rows: pd.DataFrame, fault: str) -> None:
    """Raise a `LabError` about the first of these rows of the gold table, if there are any."""
    if len(gold_rows):
        first = gold_rows.iloc[0]
        raise LabError(f"{first['place']}: the page {first['page']!r} {fault}.")


def _as_ids(typed: pd.Series, ids: pd.Series) -> pd.Series:
    """Return typed paths as the ids have them: with forward slashes, and no leading "./"."""
    tidied = typed.str.replace("\\", "/").str.removeprefix("./")
    return typed.where(typed.isin(ids), tidied)
