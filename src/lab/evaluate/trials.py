"""Running each variant of a method on a task, under each seed."""

import inspect
import random
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from lab.copying import private_copy
from lab.errors import LabError
from lab.evaluate import contract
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
        named = (p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
        return {p.name: p.default for p in named} | getattr(method, "keywords", {})
    full = method.get_params()
    return full | {short: full[name] for short, name in _short_names(method).items()}


def _short_names(estimator: Any) -> dict[str, str]:
    names = pd.Series(list(estimator.get_params()), dtype=object)
    short = names.map(lambda name: name.rpartition("__")[2])
    unique = ~short.duplicated(keep=False)
    return dict(zip(short[unique], names[unique], strict=True))


def _configured(method: Any, settings: dict[str, Any], seed: int | None) -> Any:
    """An estimator is cloned and set, and a function gets the settings as keywords."""
    is_estimator = hasattr(method, "get_params")
    full_names = _short_names(method) if is_estimator else {}
    seeded = {}
    if seed is not None:
        names = (n for n in settings_of(method) if n == "seed" or n.endswith("random_state"))
        seeded = dict.fromkeys(names, seed)
    # A setting comes second, so that it replaces the seed by either of its names.
    given = {full_names.get(n, n): value for n, value in [*seeded.items(), *settings.items()]}
    if not given:
        return method
    if is_estimator:
        return clone(method).set_params(**given)
    return partial(method, **private_copy(given))  # a function may change a list that it is given


@contextmanager
def _globally_seeded(seed: int | None) -> Iterator[None]:
    """Seed Python's and NumPy's global generators for a while, for methods that draw from them."""
    if seed is None:
        yield
        return
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def _changed(task: Any, settings: dict[str, Any]) -> Any:
    return replace(task, **settings) if settings else task


@dataclass(frozen=True)
class _Trial:
    """One method on one task. `key` finds its result in the store, if it may be kept there."""

    name: str
    method: Any
    task: Any
    task_settings: dict[str, Any]
    seed: int | None
    key: str | None


def _attempt(trials: list[_Trial], reuse: bool, number: int) -> tuple[pd.DataFrame, float]:
    trial = trials[number]

    def timed() -> tuple[pd.DataFrame, float]:
        started = time.perf_counter()
        with reusing(reuse), _globally_seeded(trial.seed):
            items = contract.predictions(trial.task, trial.name, trial.method)
        return items, time.perf_counter() - started

    items, seconds = recalled(trial.key, timed)
    items = items.reset_index(drop=True)
    items.insert(0, "method", trial.name)
    return items if trial.seed is None else items.assign(seed=trial.seed), seconds


def _planned(
    variants: list[Variant], task: Any, seeds: list[int | None], reuse: bool
) -> Iterator[_Trial]:
    of_data = cache(partial(key_of, task))
    for seed in seeds:
        has_seed = seed is not None and is_dataclass(task) and hasattr(task, "seed")
        seeded = _changed(task, {"seed": seed} if has_seed else {})
        for variant in variants:
            if inspect.isclass(variant.method) and hasattr(variant.method, "get_params"):
                call = f"{variant.method.__name__}()"
                raise LabError(
                    f"The method {variant.name!r} is a class; pass an instance, as in {call}."
                )
            own = dict(variant.settings)
            of_task = {n: own.pop(n) for n in getattr(task, "settings", ()) if n in own}
            method = _configured(variant.method, own, seed)
            # Tasks fit a copy of an estimator, whereas a function may change what it is bound to.
            known = isinstance(method, BaseEstimator) and of_data()
            key = key_of("trial", known, of_task, seed, method, reuse) if known else None
            yield _Trial(variant.name, method, _changed(seeded, of_task), of_task, seed, key)


def _require_comparable(trials: list[_Trial], frames: list[pd.DataFrame]) -> None:
    """Under each seed, every method must have been scored on the first one's items."""
    firsts: dict[int | None, tuple[_Trial, pd.DataFrame]] = {}
    for trial, items in zip(trials, frames, strict=True):
        first, first_items = firsts.setdefault(trial.seed, (trial, items))
        columns, gold = ["unit"], contract.gold_column(first_items)
        if gold and gold in items and repr(trial.task_settings) == repr(first.task_settings):
            columns.append(gold)
        with contract.asking(trial.name):
            contract.require_same_items(items, first_items, columns, first.name)


def run_trials(
    variants: list[Variant], task: Any, seeds: list[int | None], reuse: bool, workers: Workers
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Every variant's result on every item, and the seconds that each variant took."""
    trials = list(_planned(variants, task, seeds, reuse))
    if not trials:
        raise LabError("There is nothing to compare.")
    frames, seconds = [], dict.fromkeys((variant.name for variant in variants), 0.0)
    if len(seconds) < len(variants):
        raise LabError("Two of these methods have one name, so their results would be mixed.")
    # Each worker gets all the trials once, so that it parses and segments their data once.
    outcomes = workers.map(partial(_attempt, trials, reuse), range(len(trials)))
    for trial in progress(trials, "Comparing"):
        items, taken = next(outcomes)
        frames.append(items)
        seconds[trial.name] += taken
    next(outcomes, None)  # lets the workers go
    _require_comparable(trials, frames)
    return pd.concat(frames, ignore_index=True), seconds
