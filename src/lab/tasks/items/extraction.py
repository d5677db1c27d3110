"""The items of the task `Extraction`: pages, each with its body."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from lab.evaluate.contract import DATA_ROW
from lab.evaluate.items.base import (
    NO_ANSWER,
    Card,
    Evidence,
    Exported,
    Fold,
    Items,
    Mark,
    Row,
    Tone,
    as_text,
    first_that_holds,
    unanswered,
)
from lab.language import say
from lab.pages.page import Page
from lab.tasks.extraction import MIN_CLEAN_F1, Extraction
from lab.tasks.items.blocks import blocks_in
from lab.tasks.items.markup import page_card, with_decoded_html


class ExtractionItems(Items):
    """Each page is an item, and is an error unless its body is clean."""

    class_column = "kind"
    has_long_answers = True
    task: Extraction

    def read_data(self) -> pd.DataFrame:
        return self.task.pages

    def golds(self, predictions: pd.DataFrame) -> list[object]:
        return super().golds(self.joined(predictions.filter([DATA_ROW]), ["text"]))

    def error_kinds(self, predictions: pd.DataFrame, is_imperfect: np.ndarray) -> np.ndarray:
        is_error = ~predictions["clean"]
        lost_text = is_error & (predictions["recall"] < MIN_CLEAN_F1)
        kept_clutter = is_error & (predictions["precision"] < MIN_CLEAN_F1)
        is_empty = predictions["predicted"].map(as_text).str.strip() == ""
        return first_that_holds(
            {
                NO_ANSWER: unanswered(predictions) | is_empty,
                "lost text and kept clutter": lost_text & kept_clutter,
                "lost text": lost_text,
                "kept clutter": is_error,
            }
        )

    def card(self, data_row: int) -> Card:
        return page_card(data_row, Page(self.data["html"][data_row]))

    def gold_lines(self, card: Card) -> list[int]:
        if card.data_row not in self._gold_lines:
            body = as_text(self.data["text"][card.data_row])
            self._gold_lines[card.data_row] = sorted(blocks_in(body, card.lines))
        return self._gold_lines[card.data_row]

    @cached_property
    def _gold_lines(self) -> dict[int, list[int]]:
        return {}

    def evidence_for(self, card: Card, answers: list[Row]) -> Evidence:
        gold = set(self.gold_lines(card))
        kept = blocks_in(as_text(answers[0]["predicted"]), card.lines)
        tones: dict[Tone, set[int]] = {
            "right": kept & gold,
            "wrong": kept - gold,
            "lost": gold - kept,
        }
        marks = [
            Mark(line, 0, len(card.lines[line]), tone)
            for tone, lines in tones.items()
            for line in sorted(lines)
        ]
        key = say(
            "Blue blocks are body that was kept, orange ones are clutter that was kept, and "
            "underlined ones are body that was lost. A block counts if most of it is there."
        )
        return Evidence(marks, key=key)

    @property
    def gold_columns(self) -> list[str]:
        return ["text"]

    def choices(self, column: str) -> list[str]:
        return []

    def with_data(self, data: pd.DataFrame) -> Extraction:
        return replace(self.task, pages=data)

    def exported(self) -> Exported:
        pages = self.task.scorable_pages()
        labelled = with_decoded_html(pages.filter(["id", "url", "html", "text"]))
        inputs = labelled.drop(columns="text")
        splits = self.task.splits_by_site(pages)
        folds = [Fold(labelled.iloc[train], inputs.iloc[test]) for train, test in splits]
        return Exported(folds or [Fold(None, inputs)], "the page's body, as plain text")
