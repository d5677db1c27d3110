"""A document's list of references. In Chinese it follows GB/T 7714-2015."""

from collections.abc import Mapping
from typing import Any

from lab.data.runs import Run
from lab.language import in_english

MOST_AUTHORS = 3  # that GB/T 7714 lists before 等


def references(citation: str, run: Run) -> list[str]:
    """Return the paper's citation, if any, and then each data set that was not the user's."""
    entries = [citation] if citation else []
    for dataset in run.datasets if run.data == "real" else ():
        kind = ". Data set" if in_english() else "[DS]"
        entries.append(f"{dataset['credit']}. {dataset['name']}{kind}.")
    return entries


def gbt_7714(work: Mapping[str, Any]) -> str:
    """Format an article, a thesis or any other work, as a `.toml`'s [report.reference] gives it.

    >>> gbt_7714({"authors": ["岑屿"], "title": "论茶", "journal": "茶学报", "year": "2020"})
    '岑屿. 论茶[J]. 茶学报, 2020.'
    """
    names = work.get("authors", [])
    authors = ", ".join(names[:MOST_AUTHORS])
    if len(names) > MOST_AUTHORS:
        authors += ", et al" if authors.isascii() else ", 等"

    if "journal" in work:
        kind = "J"
    elif "school" in work:
        kind = "D"
    else:
        kind = "Z"
    details = [work.get("journal") or work.get("school"), work.get("year"), work.get("volume")]
    source = ", ".join(filter(None, details))
    if "issue" in work:
        source += f"({work['issue']})"
    if "pages" in work:
        source += f": {work['pages']}"
    return ". ".join(filter(None, [authors, f"{work.get('title', '')}[{kind}]", source])) + "."
