"""The variants that an ablation runs.

The user gives each setting some values. Each value gets a *label*, which stands for it in tables
and in the variants' names. A *point* says what one variant changes: a label for each of some
settings. The method *as given* is the one that the user passed, with no setting changed.
"""

import inspect
import logging
from collections.abc import Hashable, Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lab.errors import LabError, require_choice
from lab.evaluate.protocols import Method, Task
from lab.evaluate.trials import NO_DEFAULT, Variant, settings_of

AS_GIVEN = "as given"
log = logging.getLogger("lab")

Values = dict[Hashable, Any]  # one setting's values, by label
Point = dict[str, Hashable]  # a label for each setting that is changed


class Design(NamedTuple):
    """What an ablation runs."""

    variants: list[Variant]
    settings: pd.DataFrame  # a row for each variant, indexed by its name
    baseline: str  # a variant's name


class _Layout(NamedTuple):
    """A design before its variants are made and named."""

    points: list[tuple[str, Point]]  # each with the name of its method
    rows: list[Point]  # how the table of settings shows each point
    baseline: int  # a position in `points`


def design(
    method: Method | Mapping[str, Method], task: Task, settings: Mapping[str, Any], kind: str
) -> Design:
    """List the variants of an ablation. `kind` and the rest are as `lab.ablate` takes them."""
    require_choice("design", kind, ("one at a time", "grid"))
    methods = dict(method) if isinstance(method, Mapping) else {"": method}
    if not methods:
        raise LabError("There is no method to ablate.")
    if len(methods) > 1 and kind != "grid":
        raise LabError('Several methods can be ablated together only with design="grid".')

    defaults = [_defaults_of(each, task, settings) for each in methods.values()]
    values = _checked_values(settings, defaults, task)
    # A parameter without a default is, as given, at its first value.
    required = {
        name: next(iter(values[name].values()))
        for name in values
        if defaults[0][name] is NO_DEFAULT
    }
    as_given = defaults[0] | required

    if kind == "grid":
        layout = _grid(list(methods), values, as_given)
    else:
        layout = _one_at_a_time(next(iter(methods)), values, as_given)

    variants = []
    for method_name, point in layout.points:
        changes = {name: values[name][label] for name, label in point.items()}
        variant_name = _variant_name(method_name, point, settings)
        variants.append(Variant(variant_name, methods[method_name], required | changes))
    names = pd.Index([variant.name for variant in variants], name="method")
    return Design(variants, pd.DataFrame(layout.rows, names), names[layout.baseline])


def _defaults_of(method: Method, task: Task, settings: Mapping[str, Any]) -> dict[str, object]:
    """Return every setting that the method or the task has, with its value as given."""
    task_defaults = {name: getattr(task, name) for name in getattr(task, "settings", ())}
    any_keywords = dict.fromkeys(settings, NO_DEFAULT) if _takes_any_keyword(method) else {}
    return any_keywords | settings_of(method) | task_defaults


def _takes_any_keyword(method: Method) -> bool:
    if not callable(method):
        return False
    parameters = inspect.signature(method).parameters.values()
    return any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters)


def _checked_values(
    settings: Mapping[str, Any], defaults: list[dict[str, object]], task: Task
) -> dict[str, Values]:
    """Label each setting's values. It must have some, and be among every method's `defaults`."""
    values = {name: _by_label(user_values) for name, user_values in settings.items()}
    for name in values:
        for method_defaults in defaults:
            require_choice("setting", name, method_defaults)
        if not values[name]:
            raise LabError(f"The setting {name} needs a value.")
        if name in getattr(task, "settings", ()):
            limits = getattr(task, "setting_limits", {})
            if name in limits:
                values[name] = _capped(values[name], name, limits[name])
    return values


def _by_label(values: Any) -> Values:
    """Label one value or several. Numbers stay numbers, so that a table can be plotted and sorted.

    >>> _by_label([0.1 + 0.2, "all", (1, 2)])
    {0.3: 0.3, 'all': 'all', '(1, 2)': (1, 2)}
    """
    if isinstance(values, Mapping):
        return dict(values)
    if isinstance(values, str) or not np.iterable(values):
        values = [values]
    labelled: Values = {}
    for value in values:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float):
            value = float(f"{value:.12g}")  # np.arange gives 0.30000000000000004 for 0.3
        label = value if isinstance(value, int | float | str) else str(value)
        labelled[label] = value
    return labelled


def _capped(values: Values, name: str, limit: int) -> Values:
    """Replace the values past what the data allows by that limit, lest a curve show a plateau."""
    too_large = [label for label, value in values.items() if value is not None and value > limit]
    if not too_large:
        return values
    log.warning("The data allows a %s of at most %d, which takes the place of more.", name, limit)
    allowed = {label: value for label, value in values.items() if label not in too_large}
    return allowed | {limit: limit}


def _is_same(value: Any, other: Any) -> bool:
    if isinstance(value, np.ndarray | pd.Series) or isinstance(other, np.ndarray | pd.Series):
        return np.array_equal(value, other)
    return bool(value == other)


def _grid(
    method_names: list[str], values: dict[str, Values], as_given: dict[str, object]
) -> _Layout:
    """Lay out every combination, for each method.

    The baseline is the first method, at the point that equals it as given or else at the first.
    """
    grid = [dict(zip(values, labels, strict=True)) for labels in product(*values.values())]
    points = [(method_name, point) for method_name in method_names for point in grid]
    rows: list[Point] = [
        {"variant": method_name, **point} if method_name else point for method_name, point in points
    ]
    is_as_given = [
        all(_is_same(values[name][label], as_given[name]) for name, label in point.items())
        for point in grid
    ]
    baseline = is_as_given.index(True) if any(is_as_given) else 0
    return _Layout(points, rows, baseline)


def _one_at_a_time(
    method_name: str, values: dict[str, Values], as_given: dict[str, object]
) -> _Layout:
    """Lay out the method as given, which is the baseline, and then each change alone."""
    points: list[tuple[str, Point]] = [(method_name, {})]
    rows: list[Point] = [{"setting": AS_GIVEN, "value": ""}]
    for name in values:
        for label, value in values[name].items():
            if not _is_same(value, as_given[name]):
                points.append((method_name, {name: label}))
                rows.append({"setting": name, "value": str(label)})
    return _Layout(points, rows, baseline=0)


def _variant_name(method_name: str, point: Point, settings: Mapping[str, Any]) -> str:
    """Name a variant by its method and its changes, as in "bayes, alpha = 0.1"."""
    parts = [method_name]
    for name, label in point.items():
        # If there is one setting, a label that the user wrote already says what the change is.
        label_is_enough = len(settings) == 1 and isinstance(settings[name], Mapping)
        parts.append(str(label) if label_is_enough else f"{name} = {label}")
    return ", ".join(part for part in parts if part) or AS_GIVEN
