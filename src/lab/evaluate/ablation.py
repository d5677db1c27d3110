"""`lab.ablate`: vary a method's settings, and measure what each change does."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import pandas as pd
from sklearn.base import clone

from lab.errors import LabError, require_choice
from lab.evaluate.comparison import Comparison, Trial, run_trials
from lab.evaluate.tasks import Task, as_task
from lab.parallel import Workers

AS_GIVEN = "as given"
Grid = Mapping[str, Sequence[Any] | Mapping[Any, Any]]


def _is_estimator(method: Any) -> bool:
    return hasattr(method, "get_params")


def _settings_of(method: Any) -> dict[str, Any]:
    """By name. A pipeline's settings answer to their short names too, where those are unique."""
    if not _is_estimator(method):
        parameters = inspect.signature(method).parameters.values()
        defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        return defaults | getattr(method, "keywords", {})
    full = method.get_params()
    return full | {short: full[name] for short, name in _short_names(method).items()}


def _short_names(estimator: Any) -> dict[str, str]:
    names = pd.Series(list(estimator.get_params()))
    short = names.str.rpartition("__")[2]
    unique = ~short.duplicated(keep=False)
    return dict(zip(short[unique], names[unique], strict=True))


def _configured(method: Any, settings: Mapping[str, Any], seed: int | None) -> Any:
    """An estimator is cloned and set, and a function gets the settings as keywords."""
    if not _is_estimator(method):
        seeded = {
            n: seed
            for n in ("seed", "random_state")
            if n in _settings_of(method) and seed is not None
        }
        return partial(method, **seeded | dict(settings))
    seeded = {
        n: seed for n in method.get_params() if n.endswith("random_state") and seed is not None
    }
    full = _short_names(method)
    return clone(method).set_params(
        **seeded | {full.get(n, n): value for n, value in settings.items()}
    )


def _task_settings(task: Any) -> dict[str, Any]:
    """Those that leave the scored items as they are, such as the training size."""
    return {name: getattr(task, name) for name in getattr(task, "settings", ())}


def _reseeded(task: Any, seed: int | None) -> Any:
    seeded = is_dataclass(task) and "seed" in (field.name for field in fields(task))
    return replace(task, seed=seed) if seeded and seed is not None else task


def _label(value: Any) -> Any:
    """Numbers stay numbers, so that a table can be plotted and sorted."""
    return value if isinstance(value, int | float | str) else str(value)


def ablate(
    method: Any,
    data: Task | pd.DataFrame | str,
    settings: Grid,
    *,
    design: str = "one at a time",
    seeds: Iterable[int] | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Comparison:
    """Run `method`, an estimator or a function with keywords, under each of the `settings`.

    Each setting has a list of values, or a dict from label to value. "one at a time" changes one
    setting of the method as given, which is the baseline. "grid" tries every combination, against
    the one that equals the method as given, else the first; there `method` may be a dict of them.

    Each of `seeds` draws the splits and seeds the method anew. An item's results under all seeds
    stay in one unit, so more seeds steady the figures without pretending to be more data.
    """
    require_choice("design", design, ("one at a time", "grid"))
    task = as_task(data, seed)
    methods = dict(method) if isinstance(method, Mapping) else {"": method}
    if len(methods) > 1 and design != "grid":
        raise LabError('Several methods can be ablated together only with design="grid".')
    current = [_settings_of(one) | _task_settings(task) for one in methods.values()]
    options = {
        name: dict(values) if isinstance(values, Mapping) else {_label(v): v for v in values}
        for name, values in settings.items()
        if not isinstance(values, str)
    }
    for name in settings:
        for known in current:
            require_choice("setting", name, known)
        if not options.get(name):
            raise LabError(f"The setting {name} needs a list of values.")

    # A variant is its method's name, and the label of each setting that it changes.
    if design == "grid":
        points = [dict(zip(options, labels, strict=True)) for labels in product(*options.values())]
        variants = [(name, point) for name in methods for point in points]
        rows = [({"variant": name} if name else {}) | point for name, point in variants]
        usual = [all(options[n][v] == current[0][n] for n, v in point.items()) for point in points]
        baseline = usual.index(True) if any(usual) else 0
    else:
        changes = [
            (n, v) for n in options for v, value in options[n].items() if value != current[0][n]
        ]
        variants = [(next(iter(methods)), dict(change)) for change in ([], *([c] for c in changes))]
        rows = [{"setting": AS_GIVEN, "value": ""}] + [
            {"setting": n, "value": str(v)} for n, v in changes
        ]
        baseline = 0

    def said(name: str, label: Any) -> str:
        """A label that the user wrote already says what the change is."""
        alone = len(settings) == 1 and isinstance(settings[name], Mapping)
        return str(label) if alone else f"{name} = {label}"

    names = [
        ", ".join(filter(None, [name, *(said(*change) for change in point.items())])) or AS_GIVEN
        for name, point in variants
    ]

    trials = []
    for trial_seed in [None] if seeds is None else seeds:
        seeded = _reseeded(task, trial_seed)
        for name, (which, point) in zip(names, variants, strict=True):
            values = {n: options[n][label] for n, label in point.items()}
            of_task = {n: values.pop(n) for n in _task_settings(task) if n in values}
            changed = replace(seeded, **of_task) if of_task else seeded
            trials.append(
                Trial(name, _configured(methods[which], values, trial_seed), changed, trial_seed)
            )
    result = run_trials(trials, names[baseline], seed, True, Workers(jobs, scheduler))
    return replace(result, settings=pd.DataFrame(rows, pd.Index(names, name="method")))
