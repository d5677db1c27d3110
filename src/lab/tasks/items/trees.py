"""The items of the task `Trees`: pages, each with its parent."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pandas as pd

from lab.ancestry import ancestors
from lab.errors import LabError
from lab.evaluate.items.base import (
    NO_ANSWER,
    Card,
    Evidence,
    Exported,
    Fold,
    Items,
    Listing,
    Row,
    Tone,
    as_text,
    first_that_holds,
    text_lines,
    unanswered,
)
from lab.language import say
from lab.pages.page import Page
from lab.pages.site import Site
from lab.tasks.items.markup import with_decoded_html
from lab.tasks.trees import Trees

LONGEST_TEXT = 600  # characters: enough for the breadcrumbs, from which the gold was read
LONGEST_TITLE = 50


def page_name(site: Site, page_id: str) -> str:
    """Return a page's id with its title, as a list of pages shows it."""
    title = Page(site.html[page_id]).title if page_id in site.html else ""
    return f"{title[:LONGEST_TITLE]} ({page_id})" if title else str(page_id)


def masked_pages(sites: dict[str, Site]) -> pd.DataFrame:
    """Return every page as a method sees it, without what its site's mask hides."""
    rows = [
        {"site": name, "page": page, "is_home": page == site.home, "html": html}
        for name, site in sites.items()
        for page, html in deepcopy(site).html.items()
    ]
    return with_decoded_html(pd.DataFrame(rows))


class TreeItems(Items):
    """Each page is an item. A card sets its predicted path beside the true one."""

    context = ("site",)
    class_column = "site"
    task: Trees

    def read_data(self) -> pd.DataFrame:
        return self.task.table

    def ids(self) -> pd.Series:
        return self.task.file_ids

    def input_of(self, data_row: int) -> str:
        return Page(self.data["html"][data_row]).title

    def error_kinds(self, predictions: pd.DataFrame, is_imperfect: np.ndarray) -> np.ndarray:
        is_wrong = ~predictions["correct"]
        return first_that_holds(
            {
                NO_ANSWER: unanswered(predictions),
                "wrong parent, right branch": is_wrong & (predictions["overlap"] > 0),
                "wrong branch": is_wrong,
            }
        )

    def card(self, data_row: int) -> Card:
        page = Page(self.data["html"][data_row])
        return Card(data_row, page.title, text_lines(page.text, longest=LONGEST_TEXT))

    def evidence_for(self, card: Card, answers: list[Row]) -> Evidence:
        (answer,) = answers
        site = self.task.sites[answer["site"]]
        gold = ancestors(self.task.golds[answer["site"]], answer["id"])[::-1]
        predicted = as_text(answer["predicted_path"]).splitlines()
        listings = [
            Listing(say("True path"), _path_entries(site, gold, predicted, "lost")),
            Listing(say("Predicted path"), _path_entries(site, predicted, gold, "wrong")),
        ]
        key = say("A path runs from the top down to the page's parent. Blue pages are on both.")
        return Evidence(listings=listings, key=key)

    @property
    def gold_columns(self) -> list[str]:
        return ["parent"]

    def has_gold(self) -> pd.Series:
        return super().has_gold() | (self.data["id"] == self.data["home"])

    def choices(self, column: str) -> list[str]:
        is_one_site = len(self.task.sites) == 1
        return list(self.data["id"]) if is_one_site else []

    def with_data(self, data: pd.DataFrame) -> Trees:
        pages = set(zip(data["site"], data["id"], strict=True))
        is_changed = data["parent"].notna() & (data["parent"] != self.data["parent"])
        for site, parent in data.loc[is_changed, ["site", "parent"]].to_numpy():
            if (site, parent) not in pages:
                raise LabError(
                    f"The gold file names the parent {parent!r}, which is not in {site}."
                )
        return replace(self.task, pages=data, parsed=self.task.sites)

    def exported(self) -> Exported:
        pages = self.data[["site", "id", "parent"]].rename(columns={"id": "page"})
        pages.insert(0, "id", self.ids())
        has_gold = pages["parent"].notna()
        folds = []
        for sites in self.task.held_out_sites():
            is_held_out = pages["site"].isin(sites)
            train = pages[has_gold & ~is_held_out]
            test = pages[is_held_out].drop(columns="parent")
            folds.append(Fold(train if len(train) else None, test))
        answer = "the parent, as the column page names it, or nothing for the home page"
        return Exported(folds, answer, {"pages": masked_pages(self.task.sites)})


def _path_entries(
    site: Site, path: Sequence[str], other_path: Sequence[str], tone_if_alone: Tone
) -> list[tuple[str, Tone]]:
    return [
        (page_name(site, page), "right" if page in other_path else tone_if_alone) for page in path
    ]
