"""Running each variant of a method on a task, under each seed."""

import inspect
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cache, partial
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator, clone

from lab.errors import LabError
from lab.parallel import Workers
from lab.progress import progress
from lab.store import key_of, recalled
from lab.text.reuse import reusing

NO_DEFAULT = inspect.Parameter.empty


@dataclass(frozen=True)
class Variant:
    """`settings` are the method's, or the task's where it lists them."""

    name: str
    method: Any
    settings: Mapping[str, Any] = field(default_factory=dict)


def settings_of(method: Any) -> dict[str, Any]:
    """By name. A pipeline's settings answer to their short names too, where those are unique."""
    if not hasattr(method, "get_params"):
        _, *parameters = inspect.signature(method).parameters.values()
        return {p.name: p.default for p in parameters} | getattr(method, "keywords", {})
    full = method.get_params()
    return full | {short: full[name] for short, name in _short_names(method).items()}


def _short_names(estimator: Any) -> dict[str, str]:
    names = pd.Series(list(estimator.get_params()), dtype=object)
    short = names.map(lambda name: name.rpartition("__")[2])
    unique = ~short.duplicated(keep=False)
    return dict(zip(short[unique], names[unique], strict=True))


def _configured(method: Any, settings: dict[str, Any], seed: int | None) -> Any:
    """An estimator is cloned and set, and a function gets the settings as keywords."""
    if seed is not None:
        names = (n for n in settings_of(method) if n == "seed" or n.endswith("random_state"))
        settings = dict.fromkeys(names, seed) | settings
    if not settings:
        return method
    if not hasattr(method, "get_params"):
        return partial(method, **settings)
    full = _short_names(method)
    return clone(method).set_params(**{full.get(n, n): value for n, value in settings.items()})


def _changed(task: Any, settings: dict[str, Any]) -> Any:
    return replace(task, **settings) if settings else task


def _attempt(
    trials: list[tuple[str, Any, Any, int | None, str | None]], reuse: bool, number: int
) -> tuple[pd.DataFrame, float]:
    name, method, task, seed, key = trials[number]

    def timed() -> tuple[pd.DataFrame, float]:
        started = time.perf_counter()
        with reusing(reuse):
            return task.predict(method), time.perf_counter() - started

    try:
        items, seconds = recalled(key, timed)
    except Exception as error:
        error.add_note(f"This happened in the method {name!r}.")
        raise
    if "unit" not in items or "method" in items:
        raise LabError("A task's predict must give a column unit, and none called method.")
    items = items if seed is None else items.assign(seed=seed)
    return pd.DataFrame({"method": name}, items.index).join(items), seconds


def run_trials(
    variants: list[Variant], task: Any, seeds: list[int | None], reuse: bool, workers: Workers
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Every variant's result on every item, and the seconds that each variant took."""
    trials, of_data = [], cache(partial(key_of, task))
    for seed in seeds:
        has_seed = seed is not None and is_dataclass(task) and hasattr(task, "seed")
        seeded = _changed(task, {"seed": seed} if has_seed else {})
        for variant in variants:
            own = dict(variant.settings)
            of_task = {n: own.pop(n) for n in getattr(task, "settings", ()) if n in own}
            method = _configured(variant.method, own, seed)
            # Tasks fit a copy of an estimator, whereas a function may change what it was given.
            known = isinstance(method, BaseEstimator) and of_data()
            key = key_of("trial", known, of_task, seed, method, reuse) if known else None
            trials.append((variant.name, method, _changed(seeded, of_task), seed, key))
    if not trials:
        raise LabError("There is nothing to compare.")
    # Each worker gets all the trials once, so that it parses and segments their data once.
    outcomes = workers.map(partial(_attempt, trials, reuse), range(len(trials)))
    frames, seconds = [], dict.fromkeys((variant.name for variant in variants), 0.0)
    for name, *_ in progress(trials, "Comparing"):
        items, taken = next(outcomes)
        frames.append(items)
        seconds[name] += taken
    next(outcomes, None)  # lets the workers go
    if len({len(frame) for frame in frames[: len(variants)]}) > 1:
        raise LabError("A task's predict must give the same rows for every method.")
    return pd.concat(frames, ignore_index=True), seconds
