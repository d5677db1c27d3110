"""The items of the task `Search`: queries, each of which is a section's name."""

import numpy as np
import pandas as pd

from lab.evaluate.contract import DATA_ROW
from lab.evaluate.items.base import Card, Evidence, Exported, Fold, Items, Listing, Row, Tone
from lab.language import say
from lab.tasks.items.ranking import shared_by_each_group
from lab.tasks.items.trees import masked_pages
from lab.tasks.search import TOP, Search


class SearchItems(Items):
    """Each query is an item. Its gold follows from the sites' trees, and is corrected there."""

    class_column = "site"
    has_long_answers = True
    task: Search

    def read_data(self) -> pd.DataFrame:
        rows = [(section.id, section.site, section.name) for section in self.task.sections]
        queries = pd.DataFrame(rows, columns=["id", "site", "section"])
        pages = self.task.pages.drop(columns=["id", "html", "parent", "section"], errors="ignore")
        return queries.join(shared_by_each_group(pages, "site"), on="site")

    def inputs(self, predictions: pd.DataFrame) -> list[object]:
        return predictions["section"].tolist()

    def golds(self, predictions: pd.DataFrame) -> list[object]:
        if self.data.empty:
            return super().golds(predictions)
        return ["\n".join(self._relevant(row)) for row in predictions[DATA_ROW]]

    def _relevant(self, data_row: int) -> list[str]:
        section = self.task.sections[data_row]
        return list(self.task.indexes[section.site].ids[section.pages])

    def error_kinds(self, predictions: pd.DataFrame, is_imperfect: np.ndarray) -> np.ndarray:
        return np.where(predictions["precision"] < 1, "drifted from the section", "")

    def card(self, data_row: int) -> Card:
        section = self.task.sections[data_row]
        size = say("The section has {count} pages.", count=len(section.pages))
        return Card(data_row, section.name, [size])

    def evidence_for(self, card: Card, answers: list[Row]) -> Evidence:
        (answer,) = answers
        index = self.task.indexes[answer["site"]]
        relevant = set(self._relevant(card.data_row))
        entries: list[tuple[str, Tone]] = []
        for page in answer["predicted"].splitlines():
            name = f"{index.names[index.ids.get_loc(page)]} ({page})"
            entries.append((name, "right" if page in relevant else "wrong"))
        key = say("Blue pages are in the section, and orange ones are not.")
        return Evidence(listings=[Listing(say("The method's best pages"), entries)], key=key)

    def exported(self) -> Exported:
        queries = self.data[["id", "site", "section"]].rename(columns={"section": "query"})
        answer = f"a list of the site's best {TOP} pages, best first, as the column page names them"
        return Exported([Fold(None, queries)], answer, {"pages": masked_pages(self.task.sites)})
