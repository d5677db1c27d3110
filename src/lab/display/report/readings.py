"""How one claim fares under the readings of its paper: in words, and as a specification curve.

A *choice* is a point that the paper leaves open, and a *reading* gives each choice a value. The
curve shows the claim's figure under each reading, in rising order, above the choices that made it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lab.display.report.cases import cases_of
from lab.display.report.claims import ClaimRow
from lab.display.report.wording import Translator, joined
from lab.evaluate.survival import is_reading, own_verdict, readings_and_effects, survival
from lab.language import say

# The curve's measures, in pixels.
CURVE_HEIGHT = 120
OPTION_HEIGHT = 17
PLOT_WIDTH = 560
_WIDEST_STEP = 36  # between two readings
_MARGIN = 8


class Sweep(NamedTuple):
    """A paper's claims under all its readings, and the reading of the run that is reported."""

    table: pd.DataFrame
    reading: Mapping[str, object]


class Point(NamedTuple):
    """One reading in a curve. Its coordinates are pixels, from the top left."""

    x: float
    y: float
    y_low: float
    y_high: float
    verdict: str
    is_default: bool
    options: list[int]  # the rows below the curve that it takes
    figure: str


class Curve(NamedTuple):
    points: list[Point]
    options: list[str]  # each value of each choice, in words
    ticks: list[tuple[float, str]]  # the height and the text of each figure on the axis
    line: float  # the height of the figure to beat
    width: float


@dataclass(frozen=True)
class Readings:
    """One claim's distinct readings.

    Attributes
    ----------
    rows
        One for each reading, with the claim's figure and verdict under it.
    default
        The reported run's value of each choice that moves the claim.
    declared
        What the paper's `.toml` says of each choice: its `values`, their `means`, and `why`.
    """

    rows: pd.DataFrame
    default: dict[str, str]
    declared: Mapping[str, Mapping[str, Any]]
    translate: Translator

    def option(self, choice: str, value: object) -> str:
        """Return one value of a choice in words."""
        declared = self.declared.get(choice, {})
        means = dict(zip(declared.get("values", []), declared.get("means", []), strict=False))
        return self.translate(means.get(str(value), f"{choice} = {value}"))

    def by_verdict(self) -> list[str]:
        """Return a sentence for each verdict, on the readings that give it, the rarest first."""
        groups = sorted(self.rows.groupby("verdict").groups.items(), key=lambda pair: len(pair[1]))
        return [
            self._sentence(str(verdict), set(group), is_commonest=place == len(groups))
            for place, (verdict, group) in enumerate(groups, start=1)
        ]

    def _sentence(self, verdict: str, group: set[int], is_commonest: bool) -> str:
        counts = {"verdict": say(verdict), "count": len(group), "total": len(self.rows)}
        if len(group) == len(self.rows):
            return say("The verdict is “{verdict}” in all {total} readings.", **counts)
        cases, is_complete = cases_of(group, self.rows[list(self.default)])
        if is_commonest and not (is_complete and len(cases) == 1):
            return say(
                "The verdict is “{verdict}” in the other {count} of the {total} readings.", **counts
            )
        in_words = [joined([self.option(*pair) for pair in case], "，且") for case in cases]
        counts["cases"] = say("; or when ").join(in_words)
        if is_complete:
            return say(
                "The verdict is “{verdict}” in {count} of the {total} readings: when {cases}.",
                **counts,
            )
        if not cases or group.intersection(self.rows.index[is_reading(self.rows, self.default)]):
            # Examples would only distract from `the_default` and `single_changes`.
            return say("The verdict is “{verdict}” in {count} of the {total} readings.", **counts)
        return say(
            "The verdict is “{verdict}” in {count} of the {total} readings, such as when {cases}.",
            **counts,
        )

    def the_default(self) -> str:
        """Say what the reported reading is."""
        options = [self.option(*pair) for pair in self.default.items()]
        return say("In the reading reported here, {options}.", options=joined(options))

    def single_changes(self) -> list[str]:
        """Return a sentence for each change of just one choice that turns the verdict."""
        differs = self.rows[list(self.default)].astype(str) != list(self.default.values())
        own = self.rows["verdict"][~differs.any(axis=1)]
        turned = self.rows[(differs.sum(axis=1) == 1) & ~self.rows["verdict"].isin(own)]
        sentences = []
        for index, row in turned.iterrows():
            choice = differs.loc[index].idxmax()
            change = self.option(choice, row[choice])
            sentences.append(
                say(
                    "If instead {change}, it is “{verdict}”.",
                    change=change,
                    verdict=say(row["verdict"]),
                )
            )
        return sentences

    def reasons(self) -> list[str]:
        """Return why each choice that moves the claim is open."""
        reasons = (self.declared.get(choice, {}).get("why", "") for choice in self.default)
        return [self.translate(reason) for reason in reasons if reason]

    def curve(self, line: float) -> Curve:
        """Lay out the specification curve. `line` is the figure that the claim must pass."""
        rows = self.rows.sort_values("ours", kind="stable", ignore_index=True)
        rows = rows.fillna({"low": rows["ours"], "high": rows["ours"]})
        options = [
            (choice, value)
            for choice in self.default
            for value in rows[choice].sort_values().unique()
        ]
        lowest = min(rows["low"].min(), line)
        highest = max(rows["high"].max(), line)

        def height(figure: float) -> float:
            return round(np.interp(figure, [lowest, highest], [CURVE_HEIGHT - _MARGIN, _MARGIN]), 1)

        step = min(_WIDEST_STEP, PLOT_WIDTH / len(rows))
        is_default = is_reading(rows, self.default)
        points = [
            Point(
                x=round((place + 0.5) * step, 1),
                y=height(row["ours"]),
                y_low=height(row["low"]),
                y_high=height(row["high"]),
                verdict=row["verdict"],
                is_default=bool(is_default[place]),
                options=[options.index((choice, row[choice])) for choice in self.default],
                figure=f"{row['ours']:.3f}",
            )
            for place, row in enumerate(rows.to_dict("records"))
        ]
        # A figure too near the line would be printed over the line's own.
        ends = [end for end in (lowest, highest) if abs(height(end) - height(line)) > OPTION_HEIGHT]
        ticks = [(height(figure), f"{figure:z.3g}") for figure in (line, *ends)]
        labels = [self.option(*option) for option in options]
        return Curve(points, labels, ticks, height(line), step * len(rows))


def readings_by_claim(
    claims: list[ClaimRow], sweep: Sweep, declared: Mapping[str, Any], translate: Translator
) -> dict[int, Readings]:
    """Return the readings of each claim whose count is still the sweep's, by its position."""
    summaries = survival(sweep.table, sweep.reading)
    found = {}
    # Claims are matched by position, as they may have been reworded.
    for claim, summary in zip(claims, summaries.to_dict("records"), strict=False):
        is_same_verdict = own_verdict(summary["verdict"]) == own_verdict(claim["verdict"])
        if claim["survives"] != summary["survives"] or not is_same_verdict:
            continue
        all_rows = sweep.table[sweep.table["claim"] == summary["claim"]]
        rows, effects = readings_and_effects(all_rows, list(sweep.reading))
        default = {choice: str(sweep.reading[choice]) for choice in effects.index}
        if default:
            found[claim["position"]] = Readings(rows, default, declared, translate)
    return found
