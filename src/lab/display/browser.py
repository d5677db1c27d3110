"""The view of items: one page of HTML, which shows one item at a time and needs no server.

Everything from the data reaches the page as JSON, and its script sets it as text, never as markup.
"""

import html
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from jinja2.utils import htmlsafe_json_dumps

from lab.data.runs import SAMPLE_MARK
from lab.display import cards
from lab.display.cards import NO_GOLD, Json
from lab.display.tables import heading
from lab.display.templates import templates
from lab.errors import LabError
from lab.evaluate.comparison import Comparison
from lab.evaluate.items.base import Items, as_text
from lab.evaluate.items.corrections import CHECKED_COLUMN
from lab.evaluate.trials import Trial
from lab.files import atomic_write, has_marker
from lab.language import say
from lab.paths import from_home

MARKER = '<meta name="generator" content="lab-items">'  # tells our page from a user's own file
HEIGHT = 640  # pixels
MAX_SECONDS_TO_REFIT = 30  # a method that took longer is not fitted again for the sake of a view


@dataclass(frozen=True, repr=False)
class Browser:
    """A view of items, which a notebook shows in a frame of its own. `page` is its HTML."""

    page: str

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts allow-downloads" style="width:100%;height:{HEIGHT}px;'
            f'border:1px solid #ddd" srcdoc="{html.escape(self.page)}">'
            f"{say('Run this cell again to see the items.')}</iframe>"
        )

    def __repr__(self) -> str:
        return 'A view of items. Show it in JupyterLab, or write it with .save("items.html").'

    def save(self, path: str | Path) -> None:
        """Write the view as one HTML file, which needs no network."""
        path = Path(from_home(path))
        if path.suffix.lower() not in (".html", ".htm"):
            raise LabError(f"{path} must end in .html.")
        if path.exists() and not has_marker(path, MARKER):
            raise LabError(f"{path} is not a view that lab wrote; choose another name.")
        with atomic_write(path) as scratch:
            scratch.write_text(self.page, encoding="utf-8")


def browse_answers(
    result: Comparison,
    metric: str,
    chosen: pd.Series,
    *,
    method: str | None = None,
    limit: int | None = None,
    title: str = "",
    may_refit: bool = True,
) -> Browser:
    """Make the view of a result's `chosen` predictions, which opens on `method`."""
    items = result.source
    judged = cards.judged_rows(result, metric, chosen)
    tagged = cards.tagged_cards(judged)
    without_gold = _rows_without_gold(items, judged) if chosen.all() else []
    scored = judged["card"].unique().tolist()
    numbers = cards.choose([*tagged.values(), without_gold], scored, _checked_limit(limit))

    trials: dict[str, Trial] = {}
    for trial in result.trials if may_refit else ():
        if result.seconds[trial.name] <= MAX_SECONDS_TO_REFIT:
            trials.setdefault(trial.name, trial)  # the first seed's
    methods = judged["method"].unique().tolist()
    notes = [say("Only the first seed is shown.")] if "seed" in result.predictions else []
    content: Json = {
        "methods": methods,
        "method": method or methods[0],
        "baseline": result.baseline,
        "metric": heading(metric),
        "cards": cards.cards_as_json(result, judged, numbers, trials),
        "tags": [[name, tag, say(tag), len(found)] for (name, tag), found in tagged.items()],
        "total": len(scored) + len(without_gold),
    }
    _mark_without_gold(content, without_gold)
    return _browser(items, content, title, notes + [say(SAMPLE_MARK)] * result.sample)


def browse_data(items: Items, limit: int | None) -> Browser:
    """Make the view of a task's data without any answers. Items that lack gold come first."""
    without_gold = _rows_without_gold(items)
    numbers = cards.choose([without_gold], range(len(items.data)), _checked_limit(limit))
    content: Json = {
        "methods": [],
        "cards": [cards.card_as_json(items, items.card(number)) for number in numbers],
        "tags": [],
        "total": len(items.data),
    }
    _mark_without_gold(content, without_gold)
    return _browser(items, content, title="", notes=[])


def _mark_without_gold(content: Json, rows: list[int]) -> None:
    lacking = set(rows)
    for card in content["cards"]:
        card["lacksGold"] = card["row"] in lacking
    if rows:
        content["tags"].append([None, NO_GOLD, say(NO_GOLD), len(rows)])


def _checked_limit(limit: int | None) -> int | None:
    if limit is not None and limit < 1:
        raise LabError(f"limit must be 1 or more, or None for every item, not {limit}.")
    return limit


def _rows_without_gold(items: Items, judged: pd.DataFrame | None = None) -> list[int]:
    if items.data.empty or not items.gold_columns:
        return []
    rows = items.data.index[~items.has_gold()]
    return list(rows if judged is None else rows.difference(judged["card"]))


def _gold_as_json(items: Items) -> Json | None:
    """Write all the gold, so that the saved file is whole. None if it cannot be corrected."""
    if items.data.empty or not items.gold_columns:
        return None
    ids = items.ids()
    if ids.hasnans or not ids.is_unique:
        return None
    columns = items.gold_columns
    before = items.data.attrs.get(CHECKED_COLUMN, {})
    values = items.data[columns].astype(object).map(as_text).to_numpy().tolist()
    return {
        "columns": [{"name": str(name), "choices": items.choices(name)} for name in columns],
        "checkedColumn": CHECKED_COLUMN,
        "ids": list(map(as_text, ids)),
        "values": values,
        "checkedBefore": [before.get(as_text(item), "") for item in ids],
    }


def _browser(items: Items, content: Json, title: str, notes: list[str]) -> Browser:
    gold = _gold_as_json(items)
    if gold is None and items.gold_columns and not items.data.empty:
        notes.append(say("The gold cannot be corrected here until each row has an id of its own."))
    content |= {"gold": gold, "noGold": NO_GOLD, "anyError": cards.ANY_ERROR}
    content["hasLongAnswers"] = items.has_long_answers
    page = templates.get_template("items.html").render(
        marker=MARKER,
        title=title,
        notes=notes,
        content=content,
        content_json=htmlsafe_json_dumps(content, ensure_ascii=False),  # half the size of escapes
        class_heading=say(items.class_column.replace("label", "class").capitalize()),
    )
    return Browser(page.encode(errors="replace").decode())  # a text may hold half of a character
