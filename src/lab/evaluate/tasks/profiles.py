"""A method maps a `Page` to a profile. An item is one field of one page; a page is one unit."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import clone

from lab.errors import LabError
from lab.evaluate.metrics import Metric
from lab.evaluate.splits import folds, halves
from lab.methods.profiles import FIELDS, Field
from lab.methods.profiles.values import agree, normal_value
from lab.pages.page import Page, page_for_method

Method = Callable[[Page], Mapping[str, Field | str]]
STATED = ("right", "wrong", "missing")
ANSWERED = ("right", "wrong", "spurious")


def outcome(field: str, found: str | None, gold: str | None) -> str:
    if not gold:
        return "spurious" if found else "absent"
    if not found:
        return "missing"
    return "right" if agree(field, found, gold) else "wrong"


def _share(part: tuple[str, ...], whole: tuple[str, ...], higher_is_better: bool = True) -> Metric:
    """Outcomes in `part` over outcomes in `whole`; one listed twice counts twice."""

    def tally(items: pd.DataFrame) -> np.ndarray:
        return np.array([(part.count(kind), whole.count(kind)) for kind in items["outcome"]])

    return Metric(tally, higher_is_better=higher_is_better)


def _golds(pages: pd.DataFrame) -> str:
    return pages.filter(FIELDS).to_json(orient="records")


@lru_cache(64)
def _prepared(prepare: Callable[..., Any], markups: tuple[str, ...], golds: str) -> Any:
    """Kept, as every fold and every setting learns from the same sources."""
    normal = [
        {field: normal_value(field, str(value)) if value else "" for field, value in gold.items()}
        for gold in json.loads(golds)
    ]
    return prepare([Page(markup) for markup in markups], normal)


@dataclass(frozen=True, eq=False)
class Profiles:
    """`pages` has `id`, `html` and any of the gold fields. Gold is normalised as answers are.

    Items carry the frozen `half`. To score part of a data set, give `pages` that column first.

    A learner (`prepare`, `fit`, `predict`) is cross-validated in `folds` that keep each `source`
    whole. It also learns from the pages of `extra`, which are not scored.
    """

    pages: pd.DataFrame
    extra: Sequence[pd.DataFrame] = ()
    folds: int = 5
    seed: int = 0

    metrics: ClassVar = {
        "f1": _share(("right", "right"), STATED + ANSWERED),
        "precision": _share(("right",), ANSWERED),
        "recall": _share(("right",), STATED),  # the paper's "accuracy"
        "answered": _share(("right", "wrong"), STATED),  # the paper's "recall"
        "wrong": _share(("wrong",), STATED, higher_is_better=False),
        "missing": _share(("missing",), STATED, higher_is_better=False),
    }

    def fit(self, learner: Any, leave_out: Collection[str] = ()) -> Any:
        """A copy of the learner, fitted on every source but those."""
        lessons = [
            _prepared(learner.prepare, tuple(pages["html"]), _golds(pages))
            for frame in (self.pages, *self.extra)
            for source, pages in frame.groupby("source")
            if source not in leave_out
        ]
        if not lessons:
            raise LabError("Scoring a learner needs pages from at least two sources.")
        return clone(learner).fit(lessons)

    def _cross_validated(self, learner: Any) -> list[Method]:
        """For each page, a method that has not seen its source."""
        if "source" not in self.pages:
            raise LabError("To score a learner, give the pages a column `source`.")
        sources = self.pages["source"]
        methods: dict[str, Method] = {}
        for _, test in folds(pd.DataFrame({"group": sources, "label": ""}), self.folds, self.seed):
            held = set(sources.iloc[test])
            methods |= dict.fromkeys(held, self.fit(learner, held).predict)
        return [methods[source] for source in sources]

    def predict(self, method: Method | Any) -> pd.DataFrame:
        rows = []
        methods = [method] * len(self.pages) if callable(method) else self._cross_validated(method)
        for page, own in zip(self.pages.to_dict("records"), methods, strict=True):
            profile = own(page_for_method(page.pop("html")))
            golds = {field: page.pop(field) for field in FIELDS if field in page}
            for field, gold in golds.items():
                answer = profile.get(field)
                found = answer.value if isinstance(answer, Field) else answer
                gold = gold if pd.isna(gold) else normal_value(field, str(gold))
                same = found and normal_value(field, found)
                result = outcome(field, same, None if pd.isna(gold) else gold)
                rows.append(
                    page | {"field": field, "gold": gold, "predicted": found, "outcome": result}
                )
        items = pd.DataFrame(rows).assign(unit=lambda items: items["id"])
        return items if "half" in items else items.assign(half=halves(items["id"]))
