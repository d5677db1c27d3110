"""The variants that an ablation runs."""

import inspect
import logging
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from lab.errors import LabError, require_choice
from lab.evaluate.trials import NO_DEFAULT, Variant, settings_of

AS_GIVEN = "as given"
log = logging.getLogger("lab")


def _labelled(values: Any) -> dict[Any, Any]:
    """Numbers stay numbers, so that a table can be plotted and sorted."""
    if isinstance(values, Mapping):
        return dict(values)
    several = values if np.iterable(values) and not isinstance(values, str) else [values]
    plain = (value.item() if isinstance(value, np.generic) else value for value in several)
    # np.arange gives 0.30000000000000004 for 0.3.
    neat = (float(f"{value:.12g}") if isinstance(value, float) else value for value in plain)
    return {value if isinstance(value, int | float | str) else str(value): value for value in neat}


def _same(value: Any, other: Any) -> bool:
    if isinstance(value, np.ndarray | pd.Series) or isinstance(other, np.ndarray | pd.Series):
        return np.array_equal(value, other)
    return bool(value == other)


def _takes_any_keyword(method: Any) -> bool:
    parameters = inspect.signature(method).parameters.values() if callable(method) else ()
    return any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters)


def _within(options: dict[Any, Any], name: str, most: int) -> dict[Any, Any]:
    """Values past what the data allows become that limit, or a curve would show a false plateau."""
    beyond = [label for label, value in options.items() if value is not None and value > most]
    if not beyond:
        return options
    log.warning("The data allows a %s of at most %d, which takes the place of more.", name, most)
    return {label: value for label, value in options.items() if label not in beyond} | {most: most}


def design(
    method: Any, task: Any, settings: Mapping[str, Any], kind: str
) -> tuple[list[Variant], pd.DataFrame, str]:
    """The variants, a table of their settings, and the baseline's name."""
    require_choice("design", kind, ("one at a time", "grid"))
    methods = dict(method) if isinstance(method, Mapping) else {"": method}
    if len(methods) > 1 and kind != "grid":
        raise LabError('Several methods can be ablated together only with design="grid".')
    of_task = {name: getattr(task, name) for name in getattr(task, "settings", ())}
    known = [
        dict.fromkeys(settings if _takes_any_keyword(one) else (), NO_DEFAULT)
        | settings_of(one)
        | of_task
        for one in methods.values()
    ]
    options = {name: _labelled(values) for name, values in settings.items()}
    for name in options:
        for own in known:
            require_choice("setting", name, own)
        if not options[name]:
            raise LabError(f"The setting {name} needs a value.")
        if name in of_task and name in getattr(task, "setting_limits", {}):
            options[name] = _within(options[name], name, task.setting_limits[name])
    # A parameter without a default is, as given, at its first value.
    needed = {n: next(iter(options[n].values())) for n in options if known[0][n] is NO_DEFAULT}
    usual = known[0] | needed

    # A point is the label of each setting that it changes.
    if kind == "grid":
        grid = [dict(zip(options, labels, strict=True)) for labels in product(*options.values())]
        points = [(name, point) for name in methods for point in grid]
        rows = [({"variant": name} if name else {}) | point for name, point in points]
        as_given = [all(_same(options[n][v], usual[n]) for n, v in point.items()) for point in grid]
        baseline = as_given.index(True) if any(as_given) else 0
    else:
        changes = [
            (n, v) for n in options for v, value in options[n].items() if not _same(value, usual[n])
        ]
        points = [(next(iter(methods)), dict(change)) for change in ([], *([c] for c in changes))]
        rows = [{"setting": n, "value": str(v)} for n, v in [(AS_GIVEN, ""), *changes]]
        baseline = 0

    def said(name: str, label: Any) -> str:
        """A label that the user wrote already says what the change is."""
        alone = len(settings) == 1 and isinstance(settings[name], Mapping)
        return str(label) if alone else f"{name} = {label}"

    variants = [
        Variant(
            ", ".join(filter(None, [name, *map(said, point, point.values())])) or AS_GIVEN,
            methods[name],
            needed | {n: options[n][label] for n, label in point.items()},
        )
        for name, point in points
    ]
    names = pd.Index([variant.name for variant in variants], name="method")
    return variants, pd.DataFrame(rows, names), names[baseline]
