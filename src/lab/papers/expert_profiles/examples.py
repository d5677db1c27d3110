"""Pages beside the records that the paper's method makes of them, as in its Figures 3 to 7."""

from collections.abc import Callable, Iterator

import pandas as pd

from lab.display.graphs import View
from lab.display.records import Answer, Record, records_view
from lab.methods.profiles import PAPER_FIELDS, Profile
from lab.methods.profiles.paper import body_text
from lab.pages.page import Page

N_WITHOUT_GOLD = 5  # pages to show if there are no right answers to choose them by
# The paper's five cases, and a sixth that it never met. Each is a query on the method's answers.
_ALL_RIGHT = "Nothing is wrong or missing (the paper's Figure 3)"
_FAULTS = {
    "The name is wrong (Figure 4)": "field == 'name' and outcome == 'wrong'",
    "The birth date is wrong (Figure 5)": "field == 'birth' and outcome == 'wrong'",
    "The birthplace is wrong (Figure 6)": "field == 'birthplace' and outcome == 'wrong'",
    "A field is missing (Figure 7)": "outcome == 'missing'",
    "The title is wrong, as it never is in the paper": "field == 'title' and outcome == 'wrong'",
}


def example_records(
    pages: pd.DataFrame,
    method: Callable[[Page], Profile],
    menus: str,
    predictions: pd.DataFrame | None = None,
) -> View:
    """Show a page of each case that the paper shows, with the words that the method matched.

    Parameters
    ----------
    pages
        A table with `id` and `html`.
    method
        The paper's method.
    menus
        The setting that it has, which decides the text that it reads.
    predictions
        Its scored answers, as `result.of` gives them. Without them, the first pages are shown.

    Returns
    -------
    View
        For each case that occurs, the first page of it.

    Examples
    --------
    >>> from lab.methods.profiles import paper_profile
    >>> from lab.papers.expert_profiles.examples import example_records
    >>> pages = lab.load("expert-pages", sample=True)
    >>> example_records(pages, paper_profile, "strip").page.count("<section>")
    5
    """
    if predictions is None:
        cases = {f"Page {page_id}": page_id for page_id in pages["id"][:N_WITHOUT_GOLD]}
    else:
        cases = dict(_cases(predictions))
    html_of = dict(zip(pages["id"], pages["html"], strict=True))

    records = []
    for heading, page_id in cases.items():
        page = Page(html_of[page_id])
        found = method(page)
        if predictions is None:
            answers = [
                Answer(key, found[key].value if key in found else "") for key in PAPER_FIELDS
            ]
        else:
            answers = _scored_answers(predictions[predictions["id"] == page_id])
        marks = [(field.start, field.end) for field in found.values()]
        records.append(Record(heading, body_text(page, menus), marks, answers))
    return records_view(records)


def _cases(predictions: pd.DataFrame) -> Iterator[tuple[str, str]]:
    """Yield each case's heading and page. The flawless page is the one that states most."""
    outcomes = pd.crosstab(predictions["id"], predictions["outcome"])
    counts = outcomes.reindex(columns=["right", "absent"], fill_value=0)
    flawless = counts[counts.sum(axis=1) == outcomes.sum(axis=1)]
    if len(flawless):
        yield _ALL_RIGHT, flawless["right"].idxmax()
    for heading, query in _FAULTS.items():
        for page_id in predictions.query(query)["id"][:1]:
            yield heading, page_id


def _scored_answers(predictions: pd.DataFrame) -> list[Answer]:
    rows = predictions[["field", "predicted", "gold", "outcome"]].astype(object).fillna("")
    return [
        Answer(row.field, row.predicted, row.gold, row.outcome in ("right", "absent"))
        for row in rows.itertuples()
    ]
