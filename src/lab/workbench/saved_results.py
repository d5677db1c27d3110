"""The stored form of a result: one JSON file, perhaps gzipped, with every prediction.

A file cannot hold functions. It names its task and its metric, and those are found again if they
are the library's or scikit-learn's.
"""

import gzip
import hashlib
import io
import json
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd
import sklearn.metrics

from lab.errors import LabError
from lab.evaluate import comparison, probing, tasks
from lab.evaluate.comparison import Comparison
from lab.evaluate.contract import DATA_ROW, gold_column
from lab.evaluate.items.base import Items, as_text, items_class_of
from lab.evaluate.metrics import Metric
from lab.evaluate.probing import ScoreFunction
from lab.evaluate.protocols import Task
from lab.evaluate.scorers import Scorer
from lab.files import atomic_write
from lab.names import unused_name

FORMAT = "lab-result"
VERSION = 3  # 1 does not say whether higher is better, and 2 does not say of which metric
LONGEST_SAVED_CELL = 200  # characters; a column of the data with a longer text is not saved
_SAVED_VALUES = ("task", "seconds", "baseline", "seed", "sample")
_SAVED_TABLES = ("predictions", "settings")
_GZIP_LEVEL = 3  # higher ones take several times as long, to save a tenth


def _right_answers(predictions: pd.DataFrame) -> Any:
    """The items' right answers, from the first method's rows."""
    gold = gold_column(predictions)
    if gold is None:
        raise LabError("A metric needs labels, or a column named by gold=.")
    is_first_method = predictions["method"] == predictions["method"].iloc[0]
    return predictions[gold][is_first_method].to_numpy()


def _column_for(metric: ScoreFunction) -> str:
    """The heading of a user's metric in a table."""
    return unused_name(probing.name_of(metric), comparison.TABLE_COLUMNS)


def metrics_of(
    task: Task,
    predictions: pd.DataFrame,
    metric: ScoreFunction | None,
    higher_is_better: bool | None,
) -> dict[str, Metric | Scorer]:
    """A result's metrics, by name: the user's `metric`, if there is one, and then the task's."""
    if metric is None:
        return _with_first(dict(task.metrics), getattr(task, "first_metric", None))
    name = _column_for(metric)
    right_answers = _right_answers(predictions)
    if higher_is_better is None:
        higher_is_better = probing.evident_direction(metric, right_answers)
    if higher_is_better is None:
        raise LabError(
            f"Is a higher value of the metric {name!r} better? Pass higher_is_better=False for a "
            "loss or an error, or higher_is_better=True."
        )
    others = {other: scorer for other, scorer in task.metrics.items() if other != name}
    return {name: Scorer(metric, higher_is_better)} | others


def _with_first(metrics: dict[str, Any], first: object) -> dict[str, Any]:
    return dict(sorted(metrics.items(), key=lambda entry: entry[0] != first))


def short_columns(result: Comparison) -> list[str]:
    """Name the data's columns that are worth saving with the predictions: numbers, short texts."""
    names = []
    for name, column in result.source.further_columns(result.predictions).items():
        cells = result.source.data[column]
        is_short_text = pd.api.types.infer_dtype(cells) in ("string", "categorical") and (
            cells.map(as_text).astype(str).str.len().max() <= LONGEST_SAVED_CELL
        )
        if isinstance(name, str) and (cells.dtype.kind in "biufM" or is_short_text):
            names.append(name)
    return names


def _library_home(result: Comparison) -> str | None:
    """Say where the task's class is, if it is one of the library's."""
    kind = type(result.source.task)
    is_ours = kind.__module__.startswith("lab.") and kind.__name__ == result.task
    return f"{kind.__module__}:{kind.__name__}" if is_ours else None


def _scikit_learn_name(metric: Metric | Scorer) -> str | None:
    """Name the metric, if it is a function of scikit-learn's with no setting changed."""
    function = getattr(metric, "function", None)
    name = getattr(function, "__name__", "")
    return name if function and getattr(sklearn.metrics, name, None) is function else None


def is_restorable(result: Comparison, metric: str) -> bool:
    """Whether a saved result can be scored by this metric without anything being passed again."""
    scorer = result.metrics[metric]
    is_library_task = result.task in tasks.__all__ or _library_home(result) is not None
    return is_library_task and (isinstance(scorer, Metric) or bool(_scikit_learn_name(scorer)))


def write(result: Comparison, path: Path) -> str:
    """Save a result, and return a digest of its tables. A name that ends in .gz is compressed."""
    first_name, first_metric = next(iter(result.metrics.items()))
    record = {"format": FORMAT, "version": VERSION}
    record |= {name: getattr(result, name) for name in _SAVED_VALUES}
    record |= {
        "metric": first_name,
        "higher_is_better": first_metric.higher_is_better,
        "task_home": None if result.task in tasks.__all__ else _library_home(result),
        "scikit_learn_metric": _scikit_learn_name(first_metric),
    }
    entries = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items()]
    for name in _SAVED_TABLES:
        table = getattr(result, name)
        if table is not None:
            text = table.to_json(orient="table", double_precision=15, index=name == "settings")
            entries.append(f'"{name}": {text}')  # pandas' own text, as parsing it again is slow
    content = ("{" + ", ".join(entries) + "}").encode()
    if path.suffix.lower() == ".gz":
        content = gzip.compress(content, _GZIP_LEVEL, mtime=0)
    with atomic_write(path) as scratch:
        scratch.write_bytes(content)
    return hashlib.sha256("".join(entries[len(record) :]).encode()).hexdigest()


def read(
    path: Path, task: Task | None, metric: ScoreFunction | None, higher_is_better: bool | None
) -> dict[str, Any]:
    """Return the fields of a saved result. The arguments are those of `Result.load`."""
    try:
        return _fields(_read_record(path), path, task, metric, higher_is_better)
    except LabError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, EOFError, gzip.BadGzipFile) as error:
        raise LabError(f"{path} is damaged, or is not a result that lab saved.") from error


def _read_record(path: Path) -> dict[str, Any]:
    """A saved result's JSON, without its format and version, which are checked."""
    content = path.read_bytes()
    record = json.loads(gzip.decompress(content) if path.suffix.lower() == ".gz" else content)
    if record.pop("format") != FORMAT:
        raise KeyError(FORMAT)
    version = record.pop("version")
    if version not in (1, 2, VERSION):
        raise LabError(f"{path} has format version {version}; upgrade lab to open it.")
    for name in record.keys() & _SAVED_TABLES:
        record[name] = pd.read_json(io.StringIO(json.dumps(record[name])), orient="table")
    return record


def _fields(
    record: dict[str, Any],
    path: Path,
    task: Task | None,
    metric: ScoreFunction | None,
    higher_is_better: bool | None,
) -> dict[str, Any]:
    task_class = _task_class(record["task"], record.pop("task_home", None))
    if task is None and task_class is None:
        raise LabError(f"{path} is from your own task, {record['task']}; pass it as task=.")
    saved_function = record.pop("scikit_learn_metric", None)
    if metric is None and saved_function:
        metric = getattr(sklearn.metrics, saved_function)

    first_metric = record.get("metric")
    saved_direction = _pop_saved_direction(record, metric)
    if higher_is_better is None:
        higher_is_better = saved_direction
    metrics = metrics_of(task or task_class, record["predictions"], metric, higher_is_better)
    if not metrics:
        raise LabError(f"{path} was scored by your own function; pass it as metric=.")
    if metric is None:
        metrics = _with_first(metrics, first_metric)
    source = _source(task, task_class, record["predictions"])
    return record | {"metrics": metrics, "source": source}


def _task_class(name: str, home: str | None) -> Any:
    """Find a task's class in the library, or else return None. A file can name no other code."""
    if name in tasks.__all__:
        return getattr(tasks, name)
    if home and home.startswith("lab.") and "__" not in home:
        return resolve_name(home)
    return None


def _source(task: Task | None, task_class: Any, predictions: pd.DataFrame) -> Items:
    """Return the task's items if they are those that were scored, or else items without data."""
    if hasattr(task, "items_class") and not isinstance(task, type) and DATA_ROW in predictions:
        items = items_class_of(task)(task)
        ids = items.data["id"].reindex(predictions[DATA_ROW])
        if list(map(as_text, ids)) == list(map(as_text, predictions["id"])):
            return items
    return items_class_of(task_class)()


def _pop_saved_direction(record: dict[str, Any], metric: ScoreFunction | None) -> bool | None:
    """Take the saved direction out of the record, and give it if it holds for this metric."""
    saved_name = record.pop("metric", None)
    direction = record.pop("higher_is_better", None)
    if metric is None or saved_name == _column_for(metric):
        return direction
    if saved_name is not None:
        return None
    # Version 2 may have guessed the direction, or have saved that of another metric.
    measured = probing.measured_direction(metric, _right_answers(record["predictions"]))
    return direction if measured is None else measured
