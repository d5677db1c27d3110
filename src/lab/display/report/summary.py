"""The first sentences of a report: what was tested, and what came of it."""

from collections import Counter

from lab.data.runs import SAMPLE_MARK
from lab.display.report.chapters import Chapter
from lab.display.report.findings import Finding
from lab.display.report.wording import joined, sentences
from lab.language import say


def what_was_tested(chapters: list[Chapter]) -> str:
    """Say what the report is, given the chapters that have claims."""
    if not chapters:
        return ""
    are_shipped = all(chapter.is_shipped_paper for chapter in chapters)
    if are_shipped:
        what = say(
            "This report tests what papers on Chinese web mining claim. "
            "Each paper's method was written as code, and run."
        )
    else:
        what = say("This report tests what some papers claim, by running each paper's method.")
    kinds = {chapter.judged.run.data for chapter in chapters}
    if kinds == {"own"}:
        return sentences(what, say("The data are your own."))
    if kinds == {"real"} and are_shipped:
        return sentences(
            what, say("The papers' own data are not available, so similar public data stand in.")
        )
    return what


def tally(findings: list[Finding]) -> str:
    """Count the claims by what became of them, in a sentence. The sample's are not counted."""
    findings = [finding for finding in findings if finding.verdict != SAMPLE_MARK]
    if not findings:
        return ""
    counts = Counter(map(_outcome, findings))
    phrases = {
        "always": say("{count} confirmed under every reading", count=counts["always"]),
        "sometimes": say("{count} confirmed under some readings only", count=counts["sometimes"]),
        "for": say("{count} confirmed", count=counts["for"]),
        "mixed": say("{count} mixed", count=counts["mixed"]),
        "against": say("{count} contradicted", count=counts["against"]),
        "undecided": say("{count} undecided", count=counts["undecided"]),
    }
    parts = [phrase for outcome, phrase in phrases.items() if counts[outcome]]
    return say("Of the claims ({total} in all): {parts}.", total=len(findings), parts=joined(parts))


def _outcome(finding: Finding) -> str:
    _, n_readings = finding.counts
    if finding.is_mixed:
        return "mixed"
    if finding.side != "for" or not n_readings:
        return finding.side
    return "sometimes" if finding.depends_on_reading else "always"


def about_readings(chapters: list[Chapter]) -> str:
    """Say what a reading is, if any of the chapters' verdicts has been tried under several."""
    judged = [chapter.judged for chapter in chapters]
    tried = [
        one for one in judged if any(finding.under_readings for finding in one.leading_findings)
    ]
    if not tried:
        return ""
    meaning = say(
        "A paper leaves some details open. "
        "A “reading” is one reasonable way to fill them in, and each claim is tried under each."
    )
    if not all(chapter.is_shipped_paper and not chapter.run.changed for chapter in tried):
        return meaning
    return sentences(
        meaning,
        say(
            "Figures are from each paper's default reading: the one fairest to the authors over "
            "all its claims, which we chose after seeing the results."
        ),
    )
