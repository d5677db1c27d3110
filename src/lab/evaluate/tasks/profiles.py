"""A method maps a `Page` to a profile. An item is one field of one page; a page is one unit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from lab.evaluate.metrics import Metric
from lab.evaluate.splits import halves
from lab.methods.profiles import FIELDS, Field
from lab.methods.profiles.values import normal_value
from lab.pages.page import Page, page_for_method

STATED = ("right", "wrong", "missing")
ANSWERED = ("right", "wrong", "spurious")


def outcome(found: str | None, gold: str | None) -> str:
    if not gold:
        return "spurious" if found else "absent"
    if not found:
        return "missing"
    return "right" if found == gold else "wrong"


def _share(part: tuple[str, ...], whole: tuple[str, ...], higher_is_better: bool = True) -> Metric:
    """Outcomes in `part` over outcomes in `whole`; one listed twice counts twice."""

    def tally(items: pd.DataFrame) -> np.ndarray:
        return np.array([(part.count(kind), whole.count(kind)) for kind in items["outcome"]])

    return Metric(tally, higher_is_better=higher_is_better)


@dataclass(frozen=True, eq=False)
class Profiles:
    """`pages` has `id`, `html` and any of the gold fields. Gold is normalised as answers are.

    Items carry the frozen `half`. To score part of a data set, give `pages` that column first.
    """

    pages: pd.DataFrame

    metrics: ClassVar = {
        "f1": _share(("right", "right"), STATED + ANSWERED),
        "precision": _share(("right",), ANSWERED),
        "recall": _share(("right",), STATED),  # the paper's "accuracy"
        "answered": _share(("right", "wrong"), STATED),  # the paper's "recall"
        "wrong": _share(("wrong",), STATED, higher_is_better=False),
        "missing": _share(("missing",), STATED, higher_is_better=False),
    }

    def predict(self, method: Callable[[Page], Mapping[str, Field | str]]) -> pd.DataFrame:
        rows = []
        for page in self.pages.to_dict("records"):
            profile = method(page_for_method(page.pop("html")))
            golds = {field: page.pop(field) for field in FIELDS if field in page}
            for field, gold in golds.items():
                answer = profile.get(field)
                found = answer.value if isinstance(answer, Field) else answer
                gold = gold if pd.isna(gold) else normal_value(field, str(gold))
                same = found and normal_value(field, found)
                result = outcome(same, None if pd.isna(gold) else gold)
                rows.append(
                    page | {"field": field, "gold": gold, "predicted": found, "outcome": result}
                )
        items = pd.DataFrame(rows).assign(unit=lambda items: items["id"])
        return items if "half" in items else items.assign(half=halves(items["id"]))
