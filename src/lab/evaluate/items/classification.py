"""The items of the task `Classification`: pages, each with its class."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from lab.evaluate.contract import UNKNOWN_COLUMN
from lab.evaluate.items import words
from lab.evaluate.items.base import (
    NO_ANSWER,
    Card,
    Evidence,
    Exported,
    Fold,
    Items,
    as_text,
    first_that_holds,
    text_lines,
    unanswered,
)
from lab.evaluate.tasks.classification import USERS_GROUP, Classification
from lab.evaluate.trials import Trial
from lab.language import say
from lab.text.fields import FIELDS

LONGEST_FIELD = 1200  # characters of each text that a card shows
MAX_KEPT_PAGES = 500  # whose words stay in memory


class ClassificationItems(Items):
    """Each page is an item. A card marks the words that speak for a class."""

    class_column = "label"
    task: Classification

    def read_data(self) -> pd.DataFrame:
        pages = self.task.pages
        if USERS_GROUP in pages:  # the task's own groups are the predictions' `unit`
            return pages.drop(columns="group").rename(columns={USERS_GROUP: "group"})
        return pages

    def input_of(self, data_row: int) -> str:
        page = self.data.iloc[data_row]
        texts = (as_text(page.get(field)) for field in ("title", "text"))
        return "\n".join(filter(None, texts))

    def error_kinds(self, predictions: pd.DataFrame, is_imperfect: np.ndarray) -> np.ndarray:
        is_unknown = predictions.get(UNKNOWN_COLUMN, np.zeros(len(predictions), dtype=bool))
        return first_that_holds(
            {
                NO_ANSWER: unanswered(predictions),
                "unknown class": is_unknown & is_imperfect,
                "wrong class": ~is_unknown & ~predictions["correct"],
            }
        )

    def card(self, data_row: int) -> Card:
        return Card(data_row, "", [line for _, line in self._lines(data_row)])

    def _lines(self, data_row: int) -> list[tuple[str, str]]:
        """Return each line of a page's card, after the name of its field. The title comes first."""
        page = self.data.iloc[data_row]
        fields = dict.fromkeys(["title", "text", *FIELDS])
        return [
            (field, line)
            for field in fields
            for line in text_lines(page.get(field), longest=LONGEST_FIELD)
        ]

    @cached_property
    def _tokens(self) -> Callable[[int], list[words.Token]]:
        """Gives a page's words, which are cut once for all the methods."""
        return lru_cache(MAX_KEPT_PAGES)(lambda data_row: words.tokens_of(self._lines(data_row)))

    def evidence(
        self, cards: Sequence[Card], method: str, predictions: pd.DataFrame, trial: Trial | None
    ) -> list[Evidence]:
        """Mark the words that speak for the right class, and for a wrong answer."""
        evidence = {}
        for fold in sorted({card.answers[method][0]["fold"] for card in cards}):
            in_fold = [card for card in cards if card.answers[method][0]["fold"] == fold]
            tokens = [self._tokens(card.data_row) for card in in_fold]
            answers = [card.answers[method][0] for card in in_fold]
            model = words.refitted(trial, fold, answers) if trial else None
            if model:
                weights = words.weights_in_model(model, tokens)
                key = say(
                    "Marked are the words that this method counts most for the right class (blue), "
                    "or for its wrong answer (orange)."
                )
            else:
                weights = words.weights_in_data(self.task, fold)
                key = say(
                    "Marked are the words that, in the training pages, go with the right class "
                    "(blue) or with the wrong answer (orange). The method's reasons may differ."
                )
            for card, card_tokens, answer in zip(in_fold, tokens, answers, strict=True):
                marks = words.marks(card_tokens, weights, answer["label"], answer["predicted"])
                evidence[card.data_row] = Evidence(marks, key=key)
        return [evidence[card.data_row] for card in cards]

    @property
    def gold_columns(self) -> list[str]:
        return ["label"]

    def with_data(self, data: pd.DataFrame) -> Classification:
        """Keep the splits, which would otherwise be drawn anew to suit the new classes."""
        has_label = data["label"].notna().to_numpy()
        new_position = has_label.cumsum() - 1
        splits = [
            (new_position[train[has_label[train]]], new_position[test[has_label[test]]])
            for train, test in replace(self.task, train_size=None).splits
        ]
        pages = self.task.pages.assign(id=data["id"].to_numpy(), label=data["label"].to_numpy())
        pages.attrs = data.attrs
        left_out = {*self.task.left_out, *data["id"][~has_label]}
        return replace(self.task, pages=pages[has_label], cv=splits, left_out=left_out)

    def exported(self) -> Exported:
        labelled = self.data.filter(["id", *FIELDS, "label"])
        folds = [
            Fold(labelled.iloc[train], labelled.iloc[test].drop(columns="label"))
            for train, test in self.task.splits
        ]
        return Exported(folds, "the page's class, as the training pages' label gives it")
