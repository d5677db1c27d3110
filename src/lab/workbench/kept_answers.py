"""The answers behind a run's tables: writing them into its folder, and reading them back.

Each comparison is one saved result, however many tables were made from it. A main table, which is
one that a claim rests on, also gets a page of its errors.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from lab.data.runs import KeptAnswers, Run
from lab.display.browser import browse_answers
from lab.errors import LabError, require_choice
from lab.evaluate.comparison import Comparison
from lab.evaluate.items.scores import item_scores
from lab.evaluate.metrics import Metric, mean_of
from lab.evaluate.probing import ScoreFunction
from lab.workbench import saved_results
from lab.workbench.examples import error_examples
from lab.workbench.provenance import Behind
from lab.workbench.results import Result

CARDS_ON_A_PAGE = 100
OPENING_LENGTH = 60  # characters of a text that are kept in place of a title
_ITEM_SCORE = "item_score:"  # and a metric's name: the column that stands in for a user's function
# What pandas raises for answers that JSON cannot hold, as a user's own task may have.
_UNSAVABLE = (ValueError, TypeError, OverflowError, NotImplementedError)


def write_answers(
    behind_tables: Mapping[str, list[Behind]], main_tables: Collection[str], run: Run
) -> list[KeptAnswers]:
    """Write the answers behind each named table into the run's folder, and describe them."""
    uses = [(table, behind) for table, found in behind_tables.items() for behind in found]
    files: dict[int, str] = {}  # by the result's identity
    digests: dict[int, str] = {}  # likewise; empty if it could not be saved
    pages: dict[tuple[int, str, str | None], str] = {}
    kept = []
    for table, behind in uses:
        result = behind.result
        stem = _unused_stem(f"{table}-{behind.part}", [*files.values(), *pages.values()])
        if id(result) not in files:
            of_result = [other for _, other in uses if other.result is result]
            files[id(result)] = f"{stem}.answers.json.gz"
            digests[id(result)] = _save(result, of_result, run, files[id(result)])
        if not digests[id(result)]:
            continue

        view = (id(result), behind.metric, behind.where)
        if table in main_tables and view not in pages:
            pages[view] = f"{stem}.errors.html"
            _write_page(behind, f"{run.title}: {table} {behind.part}", run.folder / pages[view])
        kept.append(
            KeptAnswers(
                table,
                behind.part,
                files[id(result)],
                behind.metric,
                behind.where,
                behind.by,
                page=pages.get(view, ""),
                mean=_kind_of_mean(result, behind.metric),
                higher_is_better=result.metrics[behind.metric].higher_is_better,
                digest=digests[id(result)],
            )
        )
    _add_examples(kept, uses, run)
    return kept


def _add_examples(kept: list[KeptAnswers], uses: list[tuple[str, Behind]], run: Run) -> None:
    """Give one main table a few errors of one method: those that the `.toml` names, if it can.

    Otherwise they are of the first main table, and of its claim's method or else its baseline.
    """
    wanted = run.about.get("report", {}).get("examples", {})
    main = [answers for answers in kept if answers.page]
    if not main:
        return
    chosen = next((answers for answers in main if answers.table == wanted.get("table")), main[0])
    behind = next(use for table, use in uses if (table, use.part) == (chosen.table, chosen.part))
    result = cast(Result, behind.result)  # only a `Result` notes its tables
    claims = [claim for claim in run.claims if claim["table"] == chosen.table]
    claimed = [claim["row"].get("method") for claim in claims if not claim["baseline_wins"]]
    methods = result.predictions["method"].unique().tolist()
    candidates = [wanted.get("method"), *claimed, result.baseline, methods[0]]
    method = next(str(name) for name in candidates if name in methods)
    chosen.examples = error_examples(result, method, behind.metric)
    chosen.examples_of = method


def _unused_stem(wanted: str, files: list[str]) -> str:
    """Make a name that is safe in any file system, and that none of these files begins with."""
    plain = re.sub(r"\W+", "-", wanted).strip("-")[:60]
    taken = {file.partition(".")[0].lower() for file in files}
    candidates = [plain, *(f"{plain}-{number}" for number in range(2, len(taken) + 2))]
    return next(stem for stem in candidates if stem.lower() not in taken)


def _save(result: Comparison, uses: list[Behind], run: Run, file: str) -> str:
    """Save a result with the columns that its tables need. Gives its digest, or else ""."""
    predictions = result.predictions
    if "title" not in predictions and result.source.gold_columns == ["label"]:
        openings = pd.Series(result.source.inputs(predictions), predictions.index)
        predictions = predictions.assign(input=openings.str[:OPENING_LENGTH])
    for use in uses:
        further = result.with_columns(use.where, use.by).columns.difference(predictions.columns)
        predictions = result.source.joined(predictions, list(further))
        if _kind_of_mean(result, use.metric):
            predictions = predictions.assign(
                **{_ITEM_SCORE + use.metric: _scores(result, use.metric)}
            )
    try:
        return saved_results.write(replace(result, predictions=predictions), run.folder / file)
    except _UNSAVABLE as error:
        run.notes.append(f"The answers for {file} could not be kept ({error}).")
        return ""


def _scores(result: Comparison, metric: str) -> np.ndarray:
    """Return the score of each row of the predictions."""
    scores = np.zeros(len(result.predictions))
    for rows in result.predictions.groupby("method").indices.values():
        scores[rows] = item_scores(result.metrics[metric], result.predictions.iloc[rows]).scores
    return scores


def _kind_of_mean(result: Comparison, metric: str) -> str:
    """Say whether a user's metric is a mean over "items" or over "units", so that it can be kept.

    It is "" if the metric is neither, or if it can be found again by its name.
    """
    if saved_results.is_restorable(result, metric):
        return ""
    scorer = result.metrics[metric]
    by_unit = getattr(scorer, "by_unit", False)
    mean = mean_of("score", by_unit)
    scored = result.predictions[["method", "unit"]].assign(score=_scores(result, metric))
    for _, rows in scored.groupby("method"):
        if not np.isclose(mean.point(rows), scorer.point(result.predictions.loc[rows.index])):
            return ""
    return "units" if by_unit else "items"


def _write_page(behind: Behind, title: str, path: Path) -> None:
    result = behind.result
    browser = browse_answers(
        result,
        behind.metric,
        result.chosen(behind.where),
        limit=CARDS_ON_A_PAGE,
        title=title.strip(),
        may_refit=False,
    )
    browser.save(path)


@dataclass(frozen=True)
class _KeptMean:
    """Stands in for a user's task, of which only the items' scores were kept."""

    metrics: dict[str, Metric]


def read_answers(run: Run, kept: KeptAnswers, metric: ScoreFunction | None = None) -> Result:
    """Load the result behind a table. Its first metric is the table's."""
    path = run.folder / kept.file
    if not path.is_file():
        raise LabError(f"{path} is no longer in the run's folder.")
    if kept.mean and metric is None:
        mean = mean_of(_ITEM_SCORE + kept.metric, kept.mean == "units", kept.higher_is_better)
        result = Result.load(path, _KeptMean({kept.metric: mean}))  # type: ignore[arg-type]
        return replace(result, metrics={kept.metric: mean})
    result = Result.load(path, metric=metric)
    if metric is not None:
        return result
    if kept.metric not in result.metrics:
        raise LabError(f"{path} was scored by your own function; pass it as metric=.")
    return replace(result, metrics={kept.metric: result.metrics[kept.metric], **result.metrics})


def result_behind(run: Run, table: str, part: str | None, metric: ScoreFunction | None) -> Result:
    """Do the work of `Run.result`."""
    if not run.answers:
        raise LabError(f"{run.folder} has no answers: it is a reference, or an older lab made it.")
    require_choice("table with answers", table, [kept.table for kept in run.answers])
    parts = {kept.part: kept for kept in run.answers if kept.table == table}
    if part is None and len(parts) > 1:
        raise LabError(f"The table {table} has several parts; name one of: {', '.join(parts)}.")
    part = next(iter(parts)) if part is None else part
    require_choice("part", part, parts)
    return read_answers(run, parts[part], metric)
