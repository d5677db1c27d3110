"""Tables for Zhu, Zhou, Yin, Chen and Liu."""

from collections.abc import Mapping

import pandas as pd

from lab.evaluate.comparison import Comparison, stack
from lab.evaluate.splits import halves
from lab.evaluate.tasks import Profiles
from lab.loaders.experts import written
from lab.methods.profiles import FIELDS, PAPER_FIELDS
from lab.methods.profiles.paper import body_text, feature_fields, name_candidates
from lab.pages.page import Page, as_html

_FIVE = "field != 'supervisor_role'"  # the paper gives no figure for the sixth


def error_kinds(
    items: pd.DataFrame, pages: pd.DataFrame, segmenter: str, menus: str = "keep"
) -> pd.DataFrame:
    """`field, kind, errors` from the method's predictions: the step that each comes from."""
    texts = {page.id: body_text(Page(page.html), menus) for page in pages.itertuples()}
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


def with_gold(pages: pd.DataFrame, *extra: pd.DataFrame) -> Profiles:
    """The paper's fields. A page that the gold leaves out is not scored; `extra` is only learnt."""
    pages = pages.drop(columns=FIELDS[len(PAPER_FIELDS) :], errors="ignore")
    pages = pages.dropna(subset=pages.columns.intersection(FIELDS), how="all")
    return Profiles(pages, [*extra, written()])


def by_source(staff: pd.DataFrame, experts: pd.DataFrame) -> Profiles:
    """All nine fields of the staff pages, whose halves keep each source whole."""
    return Profiles(staff.assign(half=halves(staff["source"])), [experts, written()])


def as_claimed(result: Comparison) -> pd.DataFrame:
    """The paper's three figures, on its five fields, for the pages that are about someone."""
    people = f"method == 'paper' and layout != 'none' and {_FIVE}"
    asked = {
        "the paper's accuracy": ("recall", people),
        "the same, on paragraph pages": ("recall", f"{people} and layout == 'paragraph'"),
        "the paper's recall": ("answered", people),
        "wrong names": ("wrong", f"{people} and field == 'name'"),
    }
    tables = {
        name: result.table(metric, where=rows, baseline=False).rename(columns={metric: "measured"})
        for name, (metric, rows) in asked.items()
    }
    return pd.concat(tables, names=["measure", None]).reset_index(0).drop(columns="method")


def old_and_new(result: Comparison, by: str) -> pd.DataFrame:
    """The paper's six fields, and the three that only ours looks for."""
    also = ("precision", "recall")
    six = result.table(by=by, where=f"field in {PAPER_FIELDS}", also=also)
    new = f"field not in {PAPER_FIELDS} and method == 'ours'"
    three = result.table(by=by, where=new, also=also, baseline=False)
    return stack({"six": six, "three new": three}, "fields")


def sources(result: Comparison) -> pd.DataFrame:
    """A source with no person's page has no F1."""
    items = result.predictions
    peopled = sorted(set(items.loc[items["layout"] != "none", "source"]))
    where = f"field in {PAPER_FIELDS} and source in {peopled}"
    return result.table(by="source", where=where, baseline=False)


def left_empty(result: Comparison) -> pd.DataFrame:
    """How many pages got no answer at all: it should be all those about nobody, and no others."""
    items = result.predictions
    about = items["layout"].eq("none").map({True: "nobody", False: "a person"}).rename("about")
    empty = items.groupby([about, "half", "method", "id"])["predicted"].count().eq(0)
    return empty.groupby(level=[0, 1, 2]).agg(pages="size", empty="sum").reset_index()


def stated(pages: pd.DataFrame) -> pd.DataFrame:
    return pages.groupby(["source", "layout"]).count()[PAPER_FIELDS].reset_index()


def resumes(sentences: pd.DataFrame) -> Profiles:
    tested = sentences.query("split == 'test'")
    return Profiles(tested.assign(html=tested["text"].map(as_html)))


def error_rates(result: Comparison, published: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    """Table 1. `published` has the paper's rate for each kind of error and each field."""
    tables = {}
    for error, rates in published.items():
        table = result.table(error, by="field", where="method == 'paper'", baseline=False)
        table.insert(1, "paper", table["field"].map(rates))
        tables[error] = table.rename(columns={error: "rate"}).drop(columns="method")
    return stack(tables, "error")


def measures(result: Comparison, published: Mapping[str, tuple[str, float]]) -> pd.DataFrame:
    """For each layout. `published` has each measure's metric, and the paper's figure."""

    def measured(rows: str) -> pd.DataFrame:
        tables = {}
        for name, (metric, figure) in published.items():
            table = result.table(metric, where=f"method == 'paper' and {rows}", baseline=False)
            table = table.assign(paper=figure, measured=table[metric])
            tables[name] = table[["paper", "measured", "low", "high"]]
        return stack(tables, "measure")

    layouts = sorted(set(result.predictions.get("layout", [])))
    parts = {"all": _FIVE} | {name: f"{_FIVE} and layout == {name!r}" for name in layouts}
    return stack({name: measured(rows) for name, rows in parts.items()}, "pages")


def by_kind(kinds: pd.DataFrame) -> pd.DataFrame:
    """A row for each kind of error, commonest first, and a column for each field."""
    parts = kinds.pivot_table("errors", "kind", "field", aggfunc="sum", fill_value=0)
    return parts.loc[parts.sum(axis=1).sort_values(ascending=False).index]
