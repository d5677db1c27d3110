"""A method maps a `Page` to a profile. An item is one field of one page; a page is one unit."""

import json
import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import clone

from lab.copying import private_copy
from lab.errors import LabError
from lab.evaluate import contract
from lab.evaluate.answers import is_missing
from lab.evaluate.contract import MISSING, refusal, shown
from lab.evaluate.labels import only_unknown, warn_of_unknown
from lab.evaluate.metrics import Metric
from lab.evaluate.splits import folds, halves
from lab.methods.profiles import FIELDS, Field
from lab.methods.profiles.ours.values import agree, normal_value
from lab.pages.page import Page, parsed_page

Method = Callable[[Page], Mapping[str, Field | str]]
STATED = ("right", "wrong", "missing")
ANSWERED = ("right", "wrong", "spurious")
log = logging.getLogger("lab")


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

    return Metric(tally, higher_is_better=higher_is_better, is_share=True)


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
        return clone(learner).fit(private_copy(lessons))

    def _cross_validated(self, learner: Any) -> list[Method]:
        """For each page, a method that has not seen its source."""
        contract.require_learner(learner, "prepare", "fit", "predict")
        if "source" not in self.pages:
            raise LabError("To score a learner, give the pages a column `source`.")
        sources = self.pages["source"]
        methods: dict[str, Method] = {}
        for _, test in folds(pd.DataFrame({"group": sources, "label": ""}), self.folds, self.seed):
            held = set(sources.iloc[test])
            methods |= dict.fromkeys(held, self.fit(learner, held).predict)
        return [methods[source] for source in sources]

    def predict(self, method: Method | Any) -> pd.DataFrame:
        pages = contract.carried(contract.numbered(self.pages), ["field", "outcome"])
        pages["id"] = contract.ids_of(pages)
        pages["unit"] = contract.page_units(pages)
        fields = [field for field in FIELDS if field in pages]
        methods = [method] * len(pages) if callable(method) else self._cross_validated(method)
        rows, given = [], []
        for page, own in zip(pages.to_dict("records"), methods, strict=True):
            (answer,) = contract.ask_each(own, [parsed_page(page.pop("html"))], [page["id"]])
            profile = _profile(answer, page["id"])
            given += [(name, page["id"]) for name in profile]
            golds = {field: page.pop(field) for field in fields}
            for field, gold in golds.items():
                scored = _scored(field, profile.get(field), gold)
                rows.append(page | scored | {MISSING: is_missing(answer)})
        _require_known_fields(given, fields)
        if unscored := {name for name, _ in given}.intersection(pages) - {*fields, "id"}:
            log.warning("Profiles does not score %s; Answers does, by your metric.", min(unscored))
        items = pd.DataFrame(rows)
        return items if "half" in items else items.assign(half=halves(items["id"]))


def _profile(answer: Any, page_id: Any) -> dict[Any, Any]:
    """The fields to which an answer gives a value. Those that can be scored are texts."""
    if is_missing(answer):
        return {}
    if not isinstance(answer, Mapping | pd.Series):
        raise refusal(
            f"answered {shown(answer)} for the page {shown(page_id)}, and must give a dict from "
            "field to value, or None."
        )
    profile = {}
    for field, value in answer.items():
        value = value.value if isinstance(value, Field) else value
        if is_missing(value):
            continue
        if field in FIELDS and not pd.api.types.is_scalar(value):
            raise refusal(
                f"answered {shown(value)} as the {field} of the page {shown(page_id)}, and must "
                "give one value."
            )
        profile[field] = str(value) if field in FIELDS else value
    return profile


def _scored(field: str, found: str | None, gold: Any) -> dict[str, Any]:
    stated = None if pd.isna(gold) else normal_value(field, str(gold))
    result = outcome(field, found and normal_value(field, found), stated)
    gold = gold if stated is None else stated
    return {"field": field, "gold": gold, "predicted": found, "outcome": result}


def _require_known_fields(given: list[tuple[Any, Any]], fields: list[str]) -> None:
    """`given` has the name and the page of each value that the method gave."""
    names = {name for name, _ in given}
    strays = [(name, page_id) for name, page_id in given if name not in FIELDS]
    if strays and names.isdisjoint(fields):
        raise only_unknown("field names", *strays[0], fields)
    if strays and not names.issuperset(fields):  # one of them may stand for a field that it lacks
        warn_of_unknown("field names", *strays[0], fields, len(strays))
