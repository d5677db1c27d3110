"""The items of the task `Sections`: pages, each at one level of its site."""

import numpy as np
import pandas as pd

from lab.evaluate.items.base import Card, Items, text_lines
from lab.pages.page import Page
from lab.tasks.items.clustering import grouping_errors
from lab.tasks.items.trees import LONGEST_TEXT


class SectionItems(Items):
    """The gold is the id of the section's own page. Without labels, an answer is only a group."""

    context = ("site", "level")
    class_column = "site"

    def read_data(self) -> pd.DataFrame:
        return self.task.trees.table

    def input_of(self, data_row: int) -> str:
        return Page(self.data["html"][data_row]).title

    def error_kinds(self, predictions: pd.DataFrame, is_imperfect: np.ndarray) -> np.ndarray:
        if "correct" in predictions:
            return np.where(predictions["correct"], "", "wrong class")
        return grouping_errors(predictions)

    def card(self, data_row: int) -> Card:
        page = Page(self.data["html"][data_row])
        return Card(data_row, page.title, text_lines(page.text, longest=LONGEST_TEXT))
