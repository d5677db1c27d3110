"""A claim and its verdict, put in words that need no key."""

from dataclasses import dataclass, field
from math import isnan

from lab.data.runs import SAMPLE_MARK
from lab.display import tables
from lab.display.report.claims import ClaimRow, Evidence
from lab.display.report.readings import Readings
from lab.display.report.wording import SIDES, Translator, sentences, verdict_meanings
from lab.evaluate.survival import own_verdict
from lab.language import say


@dataclass
class Finding:
    """One claim of a run, with the rows that judge it, its readings and its checks."""

    claim: ClaimRow
    evidence: Evidence | None
    readings: Readings | None
    translate: Translator
    checks: list["Finding"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.translate(self.claim["check"] or self.claim["claim"])

    @property
    def source(self) -> str:
        """Where the paper makes the claim, or "" if it is our own question."""
        return "" if self.claim["source"] == "ours" else self.translate(self.claim["source"])

    @property
    def verdict(self) -> str:
        """What this run found, whatever other readings do."""
        return own_verdict(self.claim["verdict"])

    @property
    def side(self) -> str:
        """Whether the verdict is "for" the claim, "against" it, or "undecided"."""
        return "undecided" if self.is_mixed else SIDES.get(self.verdict, "undecided")

    @property
    def is_mixed(self) -> bool:
        """Whether the opposite verdict is at least as common among the readings."""
        return self.verdict != self.claim["verdict"]

    @property
    def is_doubted_by_a_check(self) -> bool:
        """Whether the claim is decided, and one of its checks does not come out the same way."""
        side = SIDES.get(self.verdict)
        return bool(side) and any(SIDES.get(check.verdict) != side for check in self.checks)

    @property
    def counts(self) -> tuple[int, int]:
        """How many readings give this verdict, and how many there are. Both are 0 if unknown."""
        same, _, total = self.claim["survives"].partition(" of ")
        return int(same or 0), int(total or 0)

    @property
    def depends_on_reading(self) -> bool:
        same, total = self.counts
        return same < total

    @property
    def under_readings(self) -> str:
        """A few words on the readings that give this verdict, or "" if they are not known."""
        same, total = self.counts
        if not total:
            return ""
        if same == total:
            return say("every reading")
        if self.side == "for" and 2 * same < total:
            return say("only {same} of {total} readings", same=same, total=total)
        return say("{same} of {total} readings", same=same, total=total)

    @property
    def badge(self) -> str:
        """The verdict, with the readings that give it."""
        if self.is_mixed:
            same, total = self.counts
            mixed = say("mixed ({verdict} in {same} of {total})")
            return mixed.format(verdict=say(self.verdict), same=same, total=total)
        if not self.under_readings:
            return say(self.verdict)
        return say(
            "{verdict} ({readings})", verdict=say(self.verdict), readings=self.under_readings
        )

    @property
    def measure(self) -> str:
        """What the claim's score measures, in a few words."""
        return self.translate(self.claim.get("measure", "")) or self._column_heading()

    @property
    def judged_figure(self) -> str:
        """The name of the figure that must pass the claim's line."""
        if self.claim["kind"] == "direction":
            return say("difference in {measure}", measure=self.measure)
        return self.measure

    @property
    def figure(self) -> str:
        """What was measured, and its value, in a few words. It is "" if nothing was."""
        if not self.claim["ours"]:
            return ""
        measure = self.measure
        if self.evidence and self.evidence.scores:
            winner, rival = map(self._number, self.evidence.scores)
            return say(
                "{measure}: {winner} against {rival}", measure=measure, winner=winner, rival=rival
            )
        if self.claim["kind"] == "direction":
            return say("{measure}: {value}", measure=self.judged_figure, value=self.claim["ours"])
        numbers = self.claim["numbers"]
        value = self._number(numbers["ours"])
        if self.verdict == "inconclusive" and self.claim["low"]:  # the interval is the reason
            value += f" [{self._number(numbers['low'])}, {self._number(numbers['high'])}]"
        return say("{measure}: {value}", measure=measure, value=value)

    @property
    def explanation(self) -> str:
        """The figure, its interval and the verdict, in whole sentences."""
        claim = self.claim
        if claim.get("lacking"):
            return say("Not judged: {reason}.", reason=self.translate(claim["lacking"]))
        if self.verdict == SAMPLE_MARK:
            judgement = say("The sample judges no claim.")
        elif self.is_mixed:
            judgement = say(
                "This reading gives “{verdict}”, but at least as many readings give the opposite, "
                "so the verdict is “mixed”.",
                verdict=say(self.verdict),
            )
        else:
            meaning = verdict_meanings().get(self.verdict, "")
            judgement = say(
                "The verdict is “{verdict}”: {meaning}.", verdict=say(self.verdict), meaning=meaning
            )
        note = self.translate(claim["note"])
        return sentences(
            self._measurement(), self._papers_figure(), judgement, self._why_unsupported(), note
        )

    def _measurement(self) -> str:
        claim = self.claim
        if not claim["ours"]:
            return ""
        if not claim["low"]:
            return say("We measure {value}, on too few cases for an interval.", value=claim["ours"])
        if claim["kind"] == "direction":
            return say(
                "The difference is {value}, and its 95% interval is {low} to {high}.",
                value=claim["ours"],
                low=claim["low"],
                high=claim["high"],
            )
        value, low, high = (self._number(claim["numbers"][key]) for key in ("ours", "low", "high"))
        return say(
            "We measure {value}, and its 95% interval is {low} to {high}.",
            value=value,
            low=low,
            high=high,
        )

    def _why_unsupported(self) -> str:
        """Explain a verdict that its interval alone would seem to contradict, or return ""."""
        numbers = self.claim["numbers"]
        if self.verdict != "not supported" or numbers["low"] <= 0 <= numbers["high"]:
            return ""
        return say(
            "The interval leaves out 0, but the test, which allows for the table's other "
            "comparisons, does not rule out chance."
        )

    def _papers_figure(self) -> str:
        published = self.claim["numbers"]["paper"]
        if isnan(published):
            return ""
        if self.claim["kind"] == "direction":
            return say("The paper reports a difference of {value}.", value=self.claim["paper"])
        value = f"{100 * published:g}%" if self._is_in_percent else f"{published:g}"
        return say("The paper reports {value}.", value=value)

    @property
    def _is_in_percent(self) -> bool:
        """Whether the claim gives in percent a figure that its table holds as a share."""
        is_share = 0 <= self.claim["line"] <= 1
        return self.claim["kind"] != "direction" and is_share and "%" in self.claim["claim"]

    def _number(self, value: float) -> str:
        if self._is_in_percent:
            return f"{value:.1%}"
        return tables.cell_text(float(value))

    def _column_heading(self) -> str:
        """The name of the measured column, for a claim that does not say what it measures."""
        column = self.claim.get("column") if self.claim["kind"] == "level" else ""
        if not column and self.evidence and "low" in self.evidence.rows:
            column = self.evidence.rows.columns[tables.score_position(self.evidence.rows)]
        return self.translate(tables.heading(column)) if column else say("the score")
