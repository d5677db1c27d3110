"""The task of profile extraction, in which a method maps a `Page` to a dict of fields.

An item is one field of one page. A page is one unit: intervals and tests keep its items together.
Each item has one of five outcomes.

    right       the page states the field, and the answer agrees with it
    wrong       the page states it, and the answer is another value
    missing     the page states it, and there is no answer
    spurious    the page does not state it, but there is an answer
    absent      the page does not state it, and there is no answer
"""

import json
import logging
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import clone

from lab.copying import private_copy
from lab.errors import LabError
from lab.evaluate import contract
from lab.evaluate.answers import is_missing
from lab.evaluate.contract import DATA_ROW, MISSING_COLUMN, refusal, short_repr
from lab.evaluate.items.base import as_text
from lab.evaluate.items.given import GivenAnswers, as_literal, none_if_empty
from lab.evaluate.labels import only_unknown_error, warn_of_unknown
from lab.evaluate.metrics import Metric
from lab.evaluate.splits import Split, folds, halves
from lab.methods.profiles import FIELDS, Field
from lab.methods.profiles.ours.values import agree, normal_value
from lab.pages.page import Page, parsed_page

Method = Callable[[Page], Mapping[str, Field | str]]
STATED = ("right", "wrong", "missing")
ANSWERED = ("right", "wrong", "spurious")
log = logging.getLogger("lab")


class Learner(Protocol):
    """An estimator that this task can fit, such as `ProfileRanker`.

    What `prepare` makes of one source's pages is the learner's own affair. `fit` gets a list of it.
    """

    def prepare(self, pages: Sequence[Page], golds: Sequence[Mapping[str, str]]) -> Any: ...

    def fit(self, sources: Sequence[Any]) -> Self: ...

    def predict(self, page: Page) -> Mapping[str, Field | str]: ...


AnyLearner = TypeVar("AnyLearner", bound=Learner)


class _AnsweredField(NamedTuple):
    name: Hashable
    page_id: Hashable


def outcome(field: str, predicted: str | None, gold: str | None) -> str:
    """Which of the five outcomes an answer has. Both values are in normal form."""
    if not gold:
        return "spurious" if predicted else "absent"
    if not predicted:
        return "missing"
    return "right" if agree(field, predicted, gold) else "wrong"


def _share(
    numerator: tuple[str, ...], denominator: tuple[str, ...], higher_is_better: bool = True
) -> Metric:
    """A metric that divides the count of some outcomes by that of others.

    An outcome that is listed twice counts twice.
    """

    def tally(items: pd.DataFrame) -> np.ndarray:
        """What each item adds above and below the line, in shape (n_items, 2)."""
        counts = [(numerator.count(kind), denominator.count(kind)) for kind in items["outcome"]]
        return np.array(counts)

    return Metric(tally, higher_is_better=higher_is_better, is_share=True)


@dataclass(frozen=True, eq=False)
class Profiles:
    """The task of extracting a person's profile from each page, scored field by field.

    A method takes a `Page` and gives a dict from field name to value, or None. The answers and the
    gold are put into the same normal form, so 1962年3月 is the same birth as 1962-03.

    A method may also be a learner, with `prepare`, `fit` and `predict`, as `ProfileRanker` is. It
    is cross-validated, so each page is answered by a model that has not seen that page's source.

    The metrics are `f1`, `precision`, `recall`, and three more shares of the fields that the pages
    state: `answered`, `wrong` and `missing`.

    Parameters
    ----------
    pages
        A table with `id`, `html`, and the gold for any of `lab.methods.profiles.FIELDS`. A gold is
        empty where the page states nothing. To score a learner, it needs `source` too. Each item is
        given its page's `half`, "development" or "held out", by a frozen split of the ids. To score
        part of a data set, give `pages` that column first.
    extra
        Further tables of pages, which a learner learns from but is not scored on.
    folds
        The number of folds for a learner. Each source lies wholly in one of them.
    seed
        Decides which sources share a fold.
    first_metric
        The metric that a table shows, unless another is asked for.

    Examples
    --------
    The method gives two values, of which one is right. The page states three.

    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Profiles
    >>> page = {"html": "岑屿，男，讲师。", "name": "岑屿", "gender": "男", "title": "讲师"}
    >>> task = Profiles(pd.DataFrame([page]))
    >>> items = task.predict(lambda page: {"name": page.text[:2], "title": "教授"})
    >>> dict(zip(items["field"], items["outcome"]))
    {'name': 'right', 'gender': 'missing', 'title': 'wrong'}
    """

    pages: pd.DataFrame
    extra: Sequence[pd.DataFrame] = ()
    folds: int = 5
    seed: int = 0
    first_metric: str = "f1"

    items_class: ClassVar = "lab.tasks.items.profiles:ProfileItems"
    metrics: ClassVar = {
        # F1 is 2 right / (stated + answered).
        "f1": _share(("right", "right"), STATED + ANSWERED),
        "precision": _share(("right",), ANSWERED),
        "recall": _share(("right",), STATED),  # the paper's "accuracy"
        "answered": _share(("right", "wrong"), STATED),  # the paper's "recall"
        "wrong": _share(("wrong",), STATED, higher_is_better=False),
        "missing": _share(("missing",), STATED, higher_is_better=False),
    }

    def fit(self, learner: AnyLearner, leave_out: Collection[str] = ()) -> AnyLearner:
        """Fit a copy of the learner on `pages` and `extra`, less the sources in `leave_out`."""
        prepared_sources = []
        for table in (self.pages, *self.extra):
            for source, pages in table.groupby("source"):
                if source not in leave_out:
                    markups = tuple(pages["html"])
                    golds_json = pages.filter(FIELDS).to_json(orient="records")
                    prepared_sources.append(_prepare(learner.prepare, markups, golds_json))
        if not prepared_sources:
            raise LabError("Scoring a learner needs pages from at least two sources.")
        return clone(learner).fit(private_copy(prepared_sources))

    def splits_by_source(self) -> list[Split]:
        """Split the pages into folds for a learner, with each source wholly in one."""
        groups = pd.DataFrame({"group": self.pages["source"], "label": ""})
        return folds(groups, self.folds, self.seed)

    def _cross_validated(self, learner: Learner) -> list[Method]:
        """For each page, a method that has not seen its source."""
        contract.require_learner(learner, "prepare", "fit", "predict")
        if "source" not in self.pages:
            raise LabError("To score a learner, give the pages a column `source`.")
        sources = self.pages["source"]
        method_for_source: dict[str, Method] = {}
        for _, test in self.splits_by_source():
            held_out = set(sources.iloc[test])
            model = self.fit(learner, leave_out=held_out)
            method_for_source |= dict.fromkeys(held_out, model.predict)
        return [method_for_source[source] for source in sources]

    def predict(self, method: Method | Learner) -> pd.DataFrame:
        """Run a function or a learner on the pages, and return a row for each field of each page.

        A row has `field`, `gold`, `predicted` and `outcome`, beside its page's other columns.
        """
        pages = contract.rename_reserved_columns(
            contract.with_unique_index(self.pages), ["field", "outcome"]
        )
        pages["id"] = contract.ids_of(pages)
        pages["unit"] = contract.page_units(pages)
        fields = [field for field in FIELDS if field in pages]
        pages[DATA_ROW] = range(len(pages))

        rows = []
        answered = []
        records = pages.drop(columns="html").to_dict("records")
        for page, answer in zip(records, self._answers(method, pages), strict=True):
            # The gold is taken out. The rest of `page` goes into each of its rows.
            golds = {field: page.pop(field) for field in fields}
            profile = _checked_profile(answer, page["id"])
            answered += [_AnsweredField(name, page["id"]) for name in profile]
            for field, gold in golds.items():
                scored = _score_field(field, profile.get(field), gold)
                rows.append(page | scored | {MISSING_COLUMN: is_missing(answer)})

        _require_known_fields(answered, fields)
        _warn_of_unscored_columns(answered, pages, fields)
        items = pd.DataFrame(rows)
        return items if "half" in items else items.assign(half=halves(items["id"]))

    def _answers(self, method: Any, pages: pd.DataFrame) -> Iterator[object]:
        """Yield the method's answer for each page."""
        if isinstance(method, GivenAnswers):
            yield from _profiles_in(method, pages["id"])
            return
        methods = [method] * len(pages) if callable(method) else self._cross_validated(method)
        for page_method, markup, page_id in zip(methods, pages["html"], pages["id"], strict=True):
            yield from contract.ask_each(page_method, [parsed_page(markup)], [page_id])


def _profiles_in(given: GivenAnswers, ids: pd.Series) -> list[object]:
    """Read each page's profile from a table: as a dict in `answer`, or from a column a field."""
    # A dict in a JSON file is read as the columns answer.name and so on.
    rows = given.rows_for(ids, ids).rename(columns=lambda name: str(name).removeprefix("answer."))
    has_whole_answers = "answer" in given.table and any(map(none_if_empty, rows["answer"]))
    if not (has_whole_answers or rows.columns.intersection(FIELDS).empty):
        return rows.filter(FIELDS).astype(object).map(_filled_text).to_dict("records")
    answers = given.answers_for(ids, ids)
    return [as_literal(answer) if isinstance(answer, str) else answer for answer in answers]


def _filled_text(cell: object) -> str | None:
    return none_if_empty(as_text(cell))


@lru_cache(64)
def _prepare(prepare: Callable[..., object], markups: tuple[str, ...], golds_json: str) -> object:
    """Call a learner's `prepare` on one source's pages, with their gold in normal form.

    The result is cached, as every fold and every setting learns from the same sources. The gold
    comes as JSON so that it can be a part of the cache's key.
    """
    golds = [_normal_gold(gold) for gold in json.loads(golds_json)]
    return prepare([Page(markup) for markup in markups], golds)


def _normal_gold(gold: Mapping[str, object]) -> dict[str, str]:
    return {
        field: normal_value(field, str(value)) if value else "" for field, value in gold.items()
    }


def _checked_profile(answer: Any, page_id: Hashable) -> dict[Hashable, Any]:
    """The fields to which an answer gives a value. Those that can be scored are made texts."""
    if is_missing(answer):
        return {}
    if not isinstance(answer, Mapping | pd.Series):
        raise refusal(
            f"answered {short_repr(answer)} for the page {short_repr(page_id)}, and must give a "
            "dict from field to value, or None."
        )
    profile = {}
    for field, value in answer.items():
        if isinstance(value, Field):
            value = value.value
        if is_missing(value):
            continue
        if field in FIELDS and not pd.api.types.is_scalar(value):
            raise refusal(
                f"answered {short_repr(value)} as the {field} of the page {short_repr(page_id)}, "
                "and must give one value."
            )
        profile[field] = str(value) if field in FIELDS else value
    return profile


def _score_field(field: str, predicted: str | None, gold: object) -> dict[str, object]:
    """One item's own columns. The gold is shown in normal form, and the answer as it was given."""
    normal_gold = None if pd.isna(gold) else normal_value(field, str(gold))
    normal_predicted = normal_value(field, predicted) if predicted else None
    return {
        "field": field,
        "gold": gold if normal_gold is None else normal_gold,
        "predicted": predicted,
        "outcome": outcome(field, normal_predicted, normal_gold),
    }


def _require_known_fields(answered: list[_AnsweredField], fields: list[str]) -> None:
    """Refuse a method that gives unknown names and none of `fields`; warn if it lacks only some."""
    unknown = [field for field in answered if field.name not in FIELDS]
    if not unknown:
        return
    first = unknown[0]
    names = {field.name for field in answered}
    if names.isdisjoint(fields):
        raise only_unknown_error("field names", first.name, first.page_id, fields)
    if not names.issuperset(fields):  # an unknown name may stand for a field that it lacks
        warn_of_unknown("field names", first.name, first.page_id, fields, len(unknown))


def _warn_of_unscored_columns(
    answered: list[_AnsweredField], pages: pd.DataFrame, fields: list[str]
) -> None:
    """Warn if a method gives a field of the user's own, whose column they may take to be scored."""
    names: set[Any] = {field.name for field in answered}
    unscored = names.intersection(pages.columns) - {*fields, "id"}
    if unscored:
        log.warning("Profiles does not score %s; Answers does, by your metric.", min(unscored))
