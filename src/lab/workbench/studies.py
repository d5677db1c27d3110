"""`lab.compare` and `lab.ablate`: run methods on one task, and tell differences from noise."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from lab.data.loading import load
from lab.errors import LabError, require_choice
from lab.evaluate import ablation
from lab.evaluate.contract import DATA_ROW
from lab.evaluate.items.base import Items, items_of
from lab.evaluate.items.given import GivenAnswers
from lab.evaluate.probing import ScoreFunction
from lab.evaluate.protocols import CrossValidation, Method
from lab.evaluate.tasks import Classification, Task
from lab.evaluate.tasks.choosing import Data, Gold, as_task, task_to_label
from lab.evaluate.trials import Variant, run_trials
from lab.parallel import Workers
from lab.workbench.results import Result
from lab.workbench.saved_results import metrics_of

Seeds = int | Iterable[int] | None
SEED_LIMIT = 2**32  # NumPy and scikit-learn take only seeds below this
log = logging.getLogger("lab")


def _require_metric(metric: ScoreFunction | None, higher_is_better: bool | None) -> None:
    """Refuse a metric that is no plain function, and a direction without a metric."""
    is_function = callable(metric) and not hasattr(metric, "_score_func")  # not a make_scorer
    if metric is not None and not is_function:
        raise LabError("metric must be a function of truths and answers, such as f1_score.")
    if metric is None and higher_is_better is not None:
        raise LabError("higher_is_better goes with metric=. A task's own Metric has its direction.")


def _task_for(
    data: Data,
    seed: int,
    gold: Gold,
    metric: ScoreFunction | None,
    cv: CrossValidation | None,
) -> Task:
    """The task that `data` is or stands for, with the user's splits if there are any."""
    if isinstance(cv, Iterator):
        cv = list(cv)  # the splits must serve every method
    if isinstance(data, str | Path):
        data = load(data)
    if gold is None and metric and isinstance(data, pd.DataFrame) and "gold" in data:
        gold = "gold"
    task = as_task(data, seed, gold)
    if cv is not None and isinstance(data, pd.DataFrame) and isinstance(task, Classification):
        # A cv speaks of the user's own rows, so none is dropped, unless it has no label.
        all_rows = task_to_label(data, gold) if gold is not None else Classification(data)
        if all_rows.pages["label"].notna().all() or gold is None:  # type: ignore[attr-defined]
            task = all_rows
        elif isinstance(cv, list):
            raise LabError("This cv names rows by position, so every row needs a label.")
    if isinstance(data, pd.DataFrame):
        log.info("The table is scored by the task %s.", type(task).__name__)
    if not (task.metrics or metric):
        raise LabError("Say how to score the answers, as in metric=accuracy_score.")

    if cv is None:
        return task
    if not hasattr(task, "cv"):
        raise LabError(f"The task {type(task).__name__} chooses its own splits, and takes no cv.")
    return replace(task, cv=cv)  # type: ignore[type-var]  # a task with a `cv` is a dataclass


def _is_sample(data: Data) -> bool:
    """Whether this is, or holds, a table of the sample. `load` marks those, and pandas keeps it."""
    parts = [data] if isinstance(data, pd.DataFrame) else getattr(data, "__dict__", {}).values()
    return any(isinstance(part, pd.DataFrame) and part.attrs.get("sample") for part in parts)


def _seed_list(seeds: Seeds, first: int) -> list[int | None]:
    """The seed of each repeat. A single None leaves the task and the methods seeded as they are."""
    if seeds is None:
        return [None]
    if not isinstance(seeds, Iterable):
        seeds = range(first, first + seeds)
    chosen = [int(seed) for seed in seeds]
    has_repeat = len(set(chosen)) < len(chosen)
    if not chosen or has_repeat or min(chosen) < 0 or max(chosen) >= SEED_LIMIT:
        raise LabError("seeds must be a count, or a list of different numbers from 0 to 2**32 - 1.")
    return list(chosen)


def _as_method(method: Method, task: Task) -> Method:
    """Read a table of answers, or its file. A user's own task gets its methods as they are."""
    if isinstance(method, pd.DataFrame | str | Path) and hasattr(task, "items_class"):
        return GivenAnswers.read(method)
    return method


def _source_of(task: Task, predictions: pd.DataFrame) -> Items:
    return items_of(task) if DATA_ROW in predictions else Items()


def _checked(result: Result) -> Result:
    """Check now that the first metric can score the answers. A table checks any other."""
    first_metric = next(iter(result.metrics))
    result.require_scorable(first_metric, result.predictions)
    return result


def compare(
    methods: Mapping[str, Method],
    data: Data,
    baseline: str | None = None,
    *,
    metric: ScoreFunction | None = None,
    higher_is_better: bool | None = None,
    gold: Gold = None,
    cv: CrossValidation | None = None,
    seeds: Seeds = None,
    seed: int = 0,
    reuse: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Result:
    """Score several methods on the same items, and test each against a baseline.

    Each method gets copies of its inputs, without the right answers. A missing answer counts as
    wrong, and an answer that cannot be scored honestly is a `LabError`.

    Parameters
    ----------
    methods
        Functions or scikit-learn estimators, by name. The task says how a function is called.
        A method may also be answers that were made elsewhere: a DataFrame or a table's path, with
        the columns `id` and `answer`. See `lab.export_items`.
    data
        A data set's name, a path, a DataFrame, or a task from `lab.evaluate.tasks`. A table's
        columns choose its task, and so a function's arguments and result. The commonest are:

        - any columns, with `gold=`: a row, as a dict, gives its answer;
        - `label`, with `title` or `text`: training and test pages give the test pages' labels;
        - `html` and `text`: a `Page` gives its body.

        Rows that share a `group` stay on one side of a split, and count as one in an interval.
    baseline
        The name of the method that the others are tested against. By default, the first.
    metric
        Your own score: a function of an array of right answers and an array of answers.
    higher_is_better
        The direction of `metric`, which is never guessed. It may be left out for a metric of
        scikit-learn's, or one whose name and behaviour agree.
    gold
        The column of right answers, in a table of any kind. It needs a `metric`. Or a table of
        ids and corrected gold, as `Result.browse` saves, or its path: it replaces the data's own.
    cv
        The splits, as in scikit-learn.
    seeds
        A count or a list. Each seed draws the splits and seeds the methods anew.
    seed
        For the splits, the intervals and the tests, and the first of a count of `seeds`.
    reuse
        Whether to parse and segment each text once for all methods. That is faster, but the
        first method pays for it, so the times no longer compare.
    jobs, scheduler
        How many processes to use, with -1 for every core; or the address of a Dask cluster.

    Returns
    -------
    Result
        Its `table()` has the scores, intervals and tests, and `errors(name)`, `wins(name)`,
        `losses(name)` and `browse()` have the items behind them.

    Examples
    --------
    >>> import pandas as pd
    >>> from sklearn.metrics import accuracy_score
    >>> reviews = pd.DataFrame({"text": ["好", "很好", "差", "不好"], "good": [1, 1, 0, 0]})
    >>> methods = {"always": lambda row: 1, "has 好": lambda row: "好" in row["text"]}
    >>> result = lab.compare(methods, reviews, gold="good", metric=accuracy_score)
    >>> result.table()["accuracy_score"].tolist()
    [0.5, 0.75]
    """
    if not isinstance(methods, Mapping):
        raise LabError('methods must be a dict from name to method, as in {"mine": my_method}.')
    baseline = None if baseline is None else str(baseline)
    names = list(map(str, methods))
    require_choice("baseline", baseline, [*names, None])
    _require_metric(metric, higher_is_better)
    if not baseline:
        baseline = names[0] if len(names) > 1 else None
    task = _task_for(data, seed, gold, metric, cv)
    workers = Workers(jobs, scheduler)
    variants = [Variant(str(name), _as_method(method, task)) for name, method in methods.items()]
    repeats = _seed_list(seeds, seed)
    predictions, seconds, trials = run_trials(variants, task, repeats, reuse, workers)
    result = Result(
        predictions,
        metrics_of(task, predictions, metric, higher_is_better),
        seconds,
        baseline,
        seed,
        task=type(task).__name__,
        sample=_is_sample(data),
        source=_source_of(task, predictions),
        trials=trials,
    )
    return _checked(result)


def ablate(
    method: Method | Mapping[str, Method],
    data: Data,
    settings: Mapping[str, object],
    *,
    design: str = "one at a time",
    metric: ScoreFunction | None = None,
    higher_is_better: bool | None = None,
    gold: Gold = None,
    cv: CrossValidation | None = None,
    seeds: Seeds = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Result:
    """Score one method under several settings, to see what each is worth.

    Parameters
    ----------
    method
        An estimator, or a function with keywords. On a grid, it may be a dict of them.
    data
        As for `compare`.
    settings
        For each parameter of the method: one value, several, or a dict from label to value.
    design
        "one at a time" changes one setting of the method as given, which is the baseline.
        "grid" tries every combination, against the one that equals the method as given, or
        else the first.
    metric, higher_is_better, gold, cv, seeds, seed, jobs, scheduler
        As for `compare`. An item's results under all seeds stay one unit, so more seeds steady
        the figures without pretending to be more data.

    Returns
    -------
    Result
        Its table has a row for each variant, and `plot()` draws the effects.

    Examples
    --------
    >>> import pandas as pd
    >>> from sklearn.metrics import mean_absolute_error
    >>> points = pd.DataFrame({"x": [1, 2, 3], "y": [2, 4, 6]})
    >>> def line(row, slope=1):
    ...     return slope * row["x"]
    >>> study = lab.ablate(line, points, {"slope": [2, 4]}, gold="y", metric=mean_absolute_error)
    >>> study.table()["mean_absolute_error"].tolist()
    [2.0, 0.0, 4.0]
    """
    _require_metric(metric, higher_is_better)
    task = _task_for(data, seed, gold, metric, cv)
    workers = Workers(jobs, scheduler)
    variants, settings_table, baseline = ablation.design(method, task, settings, design)
    repeats = _seed_list(seeds, seed)
    predictions, seconds, trials = run_trials(variants, task, repeats, reuse=True, workers=workers)
    result = Result(
        predictions,
        metrics_of(task, predictions, metric, higher_is_better),
        seconds,
        baseline,
        seed,
        task=type(task).__name__,
        settings=settings_table,
        sample=_is_sample(data),
        source=_source_of(task, predictions),
        trials=trials,
    )
    return _checked(result)
