"""The words behind a class, for the view of items.

A classifier that counts words is fitted again, and is then given each word alone, in the field
where it stands. Any other method cannot be asked, as that might take hours or cost money. For
those, the words are weighed by the training pages, as naive Bayes would weigh them.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer

from lab.evaluate.contract import DATA_ROW
from lab.evaluate.items.base import Mark, Row, Tone
from lab.evaluate.tasks.classification import Classification
from lab.evaluate.tasks.estimators import accepting_tables, whole_text
from lab.evaluate.trials import Trial
from lab.text.fields import FIELDS
from lab.text.segment import word_cutter

MOST_MARKED = 6  # different words, for each of the two classes
MIN_SHARE_OF_STRONGEST = 0.25  # a word that counts for less than this is not marked
# The training pages are read only so far, so that a view takes a moment.
MAX_TRAINING_PAGES = 1500
MAX_TRAINING_CHARACTERS = 200  # of each page


class Token(NamedTuple):
    """A word of a card, and where it stands."""

    field: str
    word: str
    line: int
    start: int


class Weights(NamedTuple):
    """What words count for. `of(tokens)` has shape (n_tokens, n_classes)."""

    classes: list[Hashable]
    of: Callable[[Sequence[Token]], np.ndarray]


class Model(NamedTuple):
    """A fitted classifier, and the fields of the pages that it was given."""

    estimator: BaseEstimator
    fields: list[str]


_WeightsByFold: TypeAlias = dict[int, Weights]
_weights_by_task: WeakKeyDictionary[Classification, _WeightsByFold] = WeakKeyDictionary()


@lru_cache(20_000)  # the folds of a task have the same pages
def _words_of(line: str) -> list[tuple[str, int]]:
    """Return each word of a line with its start, leaving out punctuation and spaces."""
    words = []
    start = 0
    for word in word_cutter("rjieba")(line.encode(errors="replace").decode()):
        if word[0].isalnum():
            words.append((word, start))
        start += len(word)
    return words


def tokens_of(lines: Sequence[tuple[str, str]]) -> list[Token]:
    """Cut a card's lines, each given after the name of its field, into words."""
    return [
        Token(field, word, number, start)
        for number, (field, line) in enumerate(lines)
        for word, start in _words_of(line)
    ]


def _counts_words(method: object) -> bool:
    if not isinstance(method, BaseEstimator):
        return False
    has_scores = hasattr(method, "decision_function") or hasattr(method, "predict_proba")
    return has_scores and any(
        isinstance(part, CountVectorizer | HashingVectorizer) or hasattr(part, "counts_words")
        for part in method.get_params().values()
    )


def refitted(trial: Trial, fold: int, answers: Sequence[Row]) -> Model | None:
    """Fit the method on a fold again. None unless it counts words, and answers as before."""
    if not (_counts_words(trial.method) and isinstance(trial.task, Classification)):
        return None
    pages = trial.task.pages
    texts = pages.filter(FIELDS)
    train, _ = trial.task.splits[fold]
    estimator = accepting_tables(clone(trial.method))
    estimator.fit(texts.iloc[train], pages["label"].iloc[train].to_numpy())
    again = estimator.predict(texts.iloc[[answer[DATA_ROW] for answer in answers]])
    if list(again) != [answer["predicted"] for answer in answers]:
        return None
    return Model(estimator, list(texts))


def _class_scores(model: Model, pages: pd.DataFrame) -> np.ndarray:
    """Return scores that add up over words, near enough, in shape (n_pages, n_classes)."""
    if not hasattr(model.estimator, "decision_function"):
        probabilities = model.estimator.predict_proba(pages)
        return np.log(np.maximum(probabilities, np.finfo(float).tiny))
    scores = model.estimator.decision_function(pages)
    return scores if scores.ndim == 2 else np.column_stack([-scores, scores])


def weights_in_model(model: Model, cards: Sequence[Sequence[Token]]) -> Weights:
    """Weigh each word by how far it alone moves the model's scores from an empty page's."""
    words = list(dict.fromkeys((token.field, token.word) for card in cards for token in card))
    empty_page = dict.fromkeys(model.fields, "")
    probes = [empty_page | {field: word} for field, word in words]
    scores = _class_scores(model, pd.DataFrame([*probes, empty_page]))
    moves = scores[:-1] - scores[-1]
    row_of = {word: row for row, word in enumerate(words)}

    def of(tokens: Sequence[Token]) -> np.ndarray:
        return moves[[row_of[token.field, token.word] for token in tokens]]

    return Weights(list(model.estimator.classes_), of)


def weights_in_data(task: Classification, fold: int) -> Weights:
    """Weigh each word by the log of how much oftener each class's training pages have it."""
    by_fold = _weights_by_task.setdefault(task, {})
    if fold not in by_fold:
        train, _ = task.splits[fold]
        step = -(-len(train) // MAX_TRAINING_PAGES)
        by_fold[fold] = _weights_in_pages(task.pages.iloc[train[::step]])
    return by_fold[fold]


def _weights_in_pages(pages: pd.DataFrame) -> Weights:
    has_text = "title" in pages or "text" in pages
    texts = whole_text(pages).str[:MAX_TRAINING_CHARACTERS] if has_text else [""] * len(pages)
    pairs = [
        (word, label)
        for text, label in zip(texts, pages["label"], strict=True)
        for word in dict(_words_of(text))
    ]
    class_sizes = pages["label"].value_counts()
    counts = pd.DataFrame(pairs, columns=["word", "label"]).value_counts().unstack(fill_value=0)
    counts = counts.reindex(columns=class_sizes.index, fill_value=0)
    # One more page's worth of evidence, spread by the classes' sizes, tempers rare words.
    shares = class_sizes / class_sizes.sum()
    expected = np.outer(counts.sum(axis=1) + 1, shares)
    log_ratios = np.log((counts + shares) / expected).to_numpy()
    with_unknown = np.vstack([log_ratios, np.zeros(len(shares))])  # in the last row
    row_of = {word: row for row, word in enumerate(counts.index.tolist())}

    def of(tokens: Sequence[Token]) -> np.ndarray:
        return with_unknown[[row_of.get(token.word, -1) for token in tokens]]

    return Weights(list(class_sizes.index), of)


def marks(tokens: Sequence[Token], weights: Weights, gold: Hashable, answer: object) -> list[Mark]:
    """Mark the words that most favour the gold over the answer, and the answer over the gold.

    If the answer is right, or is no class, the gold is set against each word's best other class.
    """
    if not tokens or gold not in weights.classes or len(weights.classes) < 2:
        return []
    by_class = weights.of(tokens)
    gold_column = weights.classes.index(gold)
    others = np.delete(by_class, gold_column, axis=1)
    is_wrong_class = answer in weights.classes and answer != gold
    rival = by_class[:, weights.classes.index(answer)] if is_wrong_class else others.max(axis=1)
    for_gold = by_class[:, gold_column] - rival

    sides: dict[Tone, np.ndarray] = {"right": for_gold}
    if is_wrong_class:
        sides["wrong"] = -for_gold
    threshold = MIN_SHARE_OF_STRONGEST * max(strengths.max() for strengths in sides.values())
    found = []
    for tone, strengths in sides.items():
        n_strong = (strengths > max(threshold, 0)).sum()
        strong = [tokens[at] for at in np.argsort(-strengths, kind="stable")[:n_strong]]
        chosen = list(dict.fromkeys(token.word for token in strong))[:MOST_MARKED]
        found += [
            Mark(token.line, token.start, token.start + len(token.word), tone)
            for token in strong
            if token.word in chosen
        ]
    return found
