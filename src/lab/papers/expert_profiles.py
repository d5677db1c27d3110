"""Which step of the paper's profile method each of its errors comes from."""

import pandas as pd

from lab.methods.profiles.paper import feature_fields, name_candidates
from lab.pages.page import Page


def error_kinds(items: pd.DataFrame, pages: pd.DataFrame, segmenter: str) -> pd.DataFrame:
    """`field, kind, errors` from the method's per-item predictions, commonest first."""
    texts = {page.id: Page(page.html).text for page in pages.itertuples()}
    errors = items[~items["outcome"].isin(["right", "absent"])].to_dict("records")
    kinds = [(error["field"], _kind(error, texts[error["id"]], segmenter)) for error in errors]
    counts = pd.DataFrame(kinds, columns=["field", "kind"]).groupby(["field", "kind"]).size()
    return counts.sort_values(ascending=False, kind="stable").reset_index(name="errors")


def _kind(error: dict[str, str], text: str, segmenter: str) -> str:
    field, gold, found = error["field"], error["gold"], error["predicted"]
    if error["outcome"] == "spurious":
        return "given, but the page states none"
    if error["outcome"] == "wrong" and (found in gold or gold in found):
        return "cut short or run on"
    if field == "name":
        if gold not in {name.value for name in name_candidates(text, segmenter)}:
            return "never tagged as a name"
        if error["outcome"] == "wrong":
            return "another name was nearer"
        return "too far away" if feature_fields(text) else "no feature to be near"
    if error["outcome"] == "wrong":
        return "an earlier match won"
    return "too far away" if field in feature_fields(text) else "no feature word matched"
