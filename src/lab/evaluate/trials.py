"""Running each variant of a method on a task, under each seed.

A *variant* is a method with a name and some settings. A *trial* is one variant under one seed. A
seed of None leaves the method, the task and the global generators as they are.
"""

import inspect
import random
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from lab.copying import private_copy
from lab.errors import LabError
from lab.evaluate.contract import gold_column, naming_method
from lab.evaluate.items.given import GivenAnswers
from lab.evaluate.predictions import checked_predictions, require_same_items
from lab.evaluate.protocols import Method, Task
from lab.parallel import Workers
from lab.progress import progress
from lab.store import key_of, recalled
from lab.text.reuse import reusing

NO_DEFAULT = inspect.Parameter.empty


@dataclass(frozen=True)
class Variant:
    """A method under a name, with the settings to change.

    A setting is the task's if the task lists it in its own `settings`, and otherwise the method's.
    """

    name: str
    method: Method
    settings: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    """A variant under one seed, with its method and its task set up and ready to run."""

    name: str
    method: Method
    task: Task
    task_settings: dict[str, object]
    seed: int | None
    store_key: str | None  # finds the result in `lab.store`; None if it may not be kept there


class Outcome(NamedTuple):
    """Every variant's predictions in one table, the seconds that each took, and what was run."""

    predictions: pd.DataFrame
    seconds: dict[str, float]
    trials: list[Trial]


def run_trials(
    variants: list[Variant], task: Task, seeds: list[int | None], reuse: bool, workers: Workers
) -> Outcome:
    """Run every variant under every seed.

    With `reuse`, each text is parsed and segmented once for all the variants.
    """
    trials = list(_plan_trials(variants, task, seeds, reuse))
    if not trials:
        raise LabError("There is nothing to compare.")
    seconds = {variant.name: 0.0 for variant in variants}
    if len(seconds) < len(variants):
        raise LabError("Two of these methods have one name, so their results would be mixed.")

    # Each worker gets all the trials once, so that it parses and segments their data once.
    outcomes = workers.map(partial(_run_trial, trials, reuse), range(len(trials)))
    predictions = []
    for trial in progress(trials, "Comparing"):
        items, trial_seconds = next(outcomes)
        predictions.append(items)
        was_run_here = not isinstance(trial.method, GivenAnswers)
        seconds[trial.name] += trial_seconds if was_run_here else np.nan
    next(outcomes, None)  # lets the workers go

    _require_comparable(trials, predictions)
    return Outcome(pd.concat(predictions, ignore_index=True), seconds, trials)


def settings_of(method: Method) -> dict[str, object]:
    """Return a method's settings and their values, which are `NO_DEFAULT` where it has none.

    A function's settings are its parameters after the first. A pipeline's are listed under their
    short names too, where those are unique.
    """
    if hasattr(method, "get_params"):
        settings = method.get_params()
        return settings | {short: settings[full] for short, full in _full_names(method).items()}
    _, *parameters = inspect.signature(method).parameters.values()
    defaults = {
        parameter.name: parameter.default
        for parameter in parameters
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }
    return defaults | getattr(method, "keywords", {})  # those that a `partial` has bound


def _full_names(estimator: BaseEstimator) -> dict[str, str]:
    """Map each short name that is unique, such as "alpha", to its full one, "bayes__alpha"."""
    short_names = {full: full.rpartition("__")[2] for full in estimator.get_params()}
    counts = Counter(short_names.values())
    return {short: full for full, short in short_names.items() if counts[short] == 1}


def _seed_settings(method: Method, seed: int | None) -> dict[str, object]:
    """Return the settings that give a method this seed."""
    if seed is None or isinstance(method, GivenAnswers):
        return {}
    return {name: seed for name in settings_of(method) if _is_seed(name)}


def _is_seed(setting: str) -> bool:
    return setting == "seed" or setting.endswith("random_state")


def _configured_method(method: Method, settings: dict[str, object], seed: int | None) -> Method:
    """Apply the seed and the settings: to a clone of an estimator, or as a function's keywords."""
    is_estimator = hasattr(method, "get_params")
    full_names = _full_names(method) if is_estimator else {}
    changes = {}
    # A setting comes second, so that it replaces the seed by either of its names.
    for name, value in [*_seed_settings(method, seed).items(), *settings.items()]:
        changes[full_names.get(name, name)] = value
    if not changes:
        return method
    if is_estimator:
        return clone(method).set_params(**changes)
    return partial(method, **private_copy(changes))  # a function may change a list that it is given


def _configured_task(task: Any, settings: Mapping[str, object]) -> Task:
    """Return a copy of the task with these fields changed. If any is, it must be a dataclass."""
    return replace(task, **settings) if settings else task


def _seeded_task(task: Task, seed: int | None) -> Task:
    if seed is not None and is_dataclass(task) and hasattr(task, "seed"):
        return _configured_task(task, {"seed": seed})
    return task


def _require_instance(variant: Variant) -> None:
    if inspect.isclass(variant.method) and hasattr(variant.method, "get_params"):
        call = f"{variant.method.__name__}()"
        raise LabError(f"The method {variant.name!r} is a class; pass an instance, as in {call}.")


def _plan_trials(
    variants: list[Variant], task: Task, seeds: list[int | None], reuse: bool
) -> Iterator[Trial]:
    """Yield a trial for each seed and variant."""
    task_key = cache(partial(key_of, task))  # it reads all the data, so once, and only if needed
    for seed in seeds:
        seeded_task = _seeded_task(task, seed)
        for variant in variants:
            _require_instance(variant)
            method_settings = dict(variant.settings)
            task_settings = {}
            for name in getattr(task, "settings", ()):
                if name in method_settings:
                    task_settings[name] = method_settings.pop(name)
            method = _configured_method(variant.method, method_settings, seed)

            # Only an estimator's result is stored. Tasks fit a copy of it, whereas a function may
            # change what it is bound to.
            store_key = None
            if isinstance(method, BaseEstimator) and task_key():
                store_key = key_of("trial", task_key(), task_settings, seed, method, reuse)
            trial_task = _configured_task(seeded_task, task_settings)
            yield Trial(variant.name, method, trial_task, task_settings, seed, store_key)


@contextmanager
def _globally_seeded(seed: int | None) -> Iterator[None]:
    """Seed Python's and NumPy's global generators for a while, for methods that draw from them."""
    if seed is None:
        yield
        return
    python_state = random.getstate()
    numpy_state = np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def _run_trial(trials: list[Trial], reuse: bool, position: int) -> tuple[pd.DataFrame, float]:
    """Return one trial's predictions and seconds, from the store if they are there."""
    trial = trials[position]

    def predict_and_time() -> tuple[pd.DataFrame, float]:
        started = time.perf_counter()
        with reusing(reuse), _globally_seeded(trial.seed):
            items = checked_predictions(trial.task, trial.name, trial.method)
        return items, time.perf_counter() - started

    items, seconds = recalled(trial.store_key, predict_and_time)
    items = items.reset_index(drop=True)
    items.insert(0, "method", trial.name)
    if trial.seed is not None:
        items = items.assign(seed=trial.seed)
    return items, seconds


def _require_comparable(trials: list[Trial], predictions: list[pd.DataFrame]) -> None:
    """Refuse any method that was not scored on the first one's items, under the same seed."""
    first_by_seed: dict[int | None, tuple[Trial, pd.DataFrame]] = {}
    for trial, items in zip(trials, predictions, strict=True):
        first, first_items = first_by_seed.setdefault(trial.seed, (trial, items))
        columns = ["unit"]
        gold = gold_column(first_items)
        # A task's settings may change its gold, but never its units.
        if gold and gold in items and repr(trial.task_settings) == repr(first.task_settings):
            columns.append(gold)
        with naming_method(trial.name):
            require_same_items(items, first_items, columns, first.name)
