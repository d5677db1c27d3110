"""Matching a method's answers to the labels that the gold uses.

A label changes its type in files and arrays, so 1, 1.0, True and "1" all answer the gold 1. An
answer that matches no label is *unknown*.
"""

import logging
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from numbers import Real
from typing import Any

import numpy as np

from lab.evaluate.contract import AnswerError, refusal, short_repr, the_method

log = logging.getLogger("lab")
_TRUTH_VALUES = {"true": Decimal(1), "false": Decimal(0)}


def _canonical(label: object) -> Decimal | str:
    """Return a form of the label that is the same for 1, 1.0, True and "1"."""
    text = str(label)
    if text.lower() in _TRUTH_VALUES:
        return _TRUTH_VALUES[text.lower()]
    try:
        number = Decimal(text)
    except InvalidOperation:
        return text
    return number if number.is_finite() else text


def match_labels(answers: Iterable[object], classes: Iterable[Hashable]) -> list[Hashable | None]:
    """Return each answer as the gold writes it, or None if it is no class.

    Where two classes mean the same, as "1" and "01" do, an answer must be exact.

    >>> match_labels(["1", 0.0, "maybe"], classes=[0, 1])
    [1, 0, None]
    """
    exact = {label: label for label in classes}
    counts = Counter(map(_canonical, exact))
    by_canonical = {_canonical(label): label for label in exact if counts[_canonical(label)] == 1}

    def match(answer: object) -> Hashable | None:
        if answer is None or not isinstance(answer, Hashable):
            return None
        if answer in exact:
            return exact[answer]
        return by_canonical.get(_canonical(answer))

    return [match(answer) for answer in answers]


def with_matched_labels(answers: Sequence[Any], labels: Sequence[Hashable | None]) -> list[Any]:
    """Replace each answer by its label from `match_labels`, where it has one.

    Numbers that are not all classes are quantities, such as probabilities, and stay as they are.
    """
    pairs = list(zip(answers, labels, strict=True))
    if any(label is None and isinstance(answer, Real | np.bool_) for answer, label in pairs):
        return list(answers)
    return [answer if label is None else label for answer, label in pairs]


def _describe_unknown(kind: str, answer: object, item: object, known: Collection[object]) -> str:
    """Write the end of a message about an unknown answer, with the nearest name that is known."""
    names = [str(name) for name in known]
    nearest = get_close_matches(str(answer), names, n=1)
    hint = f"Did it mean {nearest[0]!r}?" if nearest else f"The gold has {short_repr(names)}."
    example = f"{short_repr(answer)} for {short_repr(item)}"
    return f"{kind} that the gold never uses, such as {example}. {hint}"


def only_unknown_error(
    kind: str, answer: object, item: object, known: Collection[object]
) -> AnswerError:
    """Make the error for a method that could never be right, as all its answers are unknown.

    `kind` is plural, as in "labels". `answer` is an example, and `item` the id that it was for.
    """
    return refusal(f"answers only with {_describe_unknown(kind, answer, item, known)}")


def warn_of_unknown(
    kind: str, answer: object, item: object, known: Collection[object], count: int
) -> None:
    """Warn that `count` answers are unknown. See `only_unknown_error` for the arguments."""
    log.warning("%s gave %d %s", the_method(), count, _describe_unknown(kind, answer, item, known))
