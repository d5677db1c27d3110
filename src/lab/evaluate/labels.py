"""Matching a method's answers to the labels that the gold uses."""

import logging
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from numbers import Real
from typing import Any

import numpy as np

from lab.evaluate.contract import AnswerError, refusal, shown, the_method

log = logging.getLogger("lab")
_TRUTH_VALUES = {"true": Decimal(1), "false": Decimal(0)}


def _meaning(label: Any) -> Hashable:
    """The same for 1, 1.0, True and "1", as a label changes its type in files and arrays."""
    text = str(label)
    if text.lower() in _TRUTH_VALUES:
        return _TRUTH_VALUES[text.lower()]
    try:
        number = Decimal(text)
    except InvalidOperation:
        return text
    return number if number.is_finite() else text


def as_gold_labels(answers: Iterable[Any], classes: Iterable[Hashable]) -> list[Any]:
    """Each answer as the gold writes it, or None if it is no class.

    Where two classes mean the same, as "1" and "01" do, an answer must be exact.
    """
    exact = {label: label for label in classes}
    meanings = Counter(map(_meaning, exact))
    by_meaning = {_meaning(label): label for label in exact if meanings[_meaning(label)] == 1}

    def gold_label(answer: Any) -> Any:
        if answer is None or not isinstance(answer, Hashable):
            return None
        return exact[answer] if answer in exact else by_meaning.get(_meaning(answer))

    return list(map(gold_label, answers))


def with_gold_labels(answers: Sequence[Any], labels: Sequence[Any]) -> list[Any]:
    """The answers, with each that is a class replaced by its label from `as_gold_labels`.

    Numbers that are not all classes are quantities, such as probabilities, and stay as they are.
    """
    pairs = list(zip(answers, labels, strict=True))
    if any(label is None and isinstance(answer, Real | np.bool_) for answer, label in pairs):
        return list(answers)
    return [answer if label is None else label for answer, label in pairs]


def _unknown(kind: str, answer: Any, item: Any, known: Collection[Any]) -> str:
    names = [str(name) for name in known]
    nearest = get_close_matches(str(answer), names, n=1)
    hint = f"Did it mean {nearest[0]!r}?" if nearest else f"The gold has {shown(names)}."
    return f"{kind} that the gold never uses, such as {shown(answer)} for {shown(item)}. {hint}"


def only_unknown(kind: str, answer: Any, item: Any, known: Collection[Any]) -> AnswerError:
    """The error for a method that could never be right. `kind` is plural, as in "labels"."""
    return refusal(f"answers only with {_unknown(kind, answer, item, known)}")


def warn_of_unknown(kind: str, answer: Any, item: Any, known: Collection[Any], count: int) -> None:
    """Say that some answers could not have been right."""
    log.warning("%s gave %d %s", the_method(), count, _unknown(kind, answer, item, known))
