"""The tasks and tables of the experiment on expert profiles, by Zhu, Zhou, Yin, Chen and Liu.

The first functions turn data sets into tasks. The next turn the result of `lab.compare` on such a
task into tables; they expect the paper's method to be named "paper", and ours "ours". The last two
trace the paper's errors to its steps.

The paper's "accuracy" is the share of stated fields that are right, which is today's recall. Its
"recall" is the share that get any answer, which is the metric `answered`. A page's `layout` is
"table" or "paragraph", or "none" if the page is about nobody.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from lab.evaluate.comparison import Comparison, stack
from lab.evaluate.splits import halves
from lab.evaluate.tasks import Profiles
from lab.evaluate.trials import settings_of
from lab.loaders.experts import model_written_pages
from lab.methods.profiles import FIELDS, PAPER_FIELDS, Profile
from lab.methods.profiles.paper import body_text, feature_fields, name_candidates
from lab.pages.page import Page, text_to_html

_FIVE_FIELDS_QUERY = "field != 'supervisor_role'"  # the paper gives no figure for the sixth
_PAPER_ON_MAIN_SET = "method == 'paper' and set == 'main'"
_NEW_FIELDS = [field for field in FIELDS if field not in PAPER_FIELDS]
# Each measure's metric, the paper's figure, and its fields. The precision is worked out from the
# paper's counts.
_MEASURES = {
    "the paper's accuracy": ("recall", 0.9234, _FIVE_FIELDS_QUERY),
    "the paper's recall": ("answered", 0.9443, _FIVE_FIELDS_QUERY),
    "wrong names": ("wrong", 0.02, "field == 'name'"),
    "precision": ("precision", 0.978, _FIVE_FIELDS_QUERY),
}
_SUBSETS = {
    "all": "set == 'main'",
    "held-out half": "set == 'main' and half == 'held out'",
    "paragraph pages": "set == 'main' and layout == 'paragraph'",
    "staff pages": "set == 'staff'",
    "staff pages, held-out half": "set == 'staff' and half == 'held out'",
}


def with_gold(pages: pd.DataFrame, *extra: pd.DataFrame) -> Profiles:
    """Make the task of the paper's six fields, on the pages that have gold for any of them.

    Parameters
    ----------
    pages
        The pages to score, with their gold.
    *extra
        Further pages for a learner to learn from, besides the model-written ones.

    Returns
    -------
    Profiles
        The task.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers.expert_profiles import with_gold
    >>> pages = pd.DataFrame({"html": ["岑屿，博士。", "首页"], "name": ["岑屿", None]})
    >>> with_gold(pages.assign(degree=["博士", None])).pages.to_dict("records")
    [{'html': '岑屿，博士。', 'name': '岑屿'}]
    """
    pages = pages.drop(columns=_NEW_FIELDS, errors="ignore")
    pages = pages.dropna(subset=pages.columns.intersection(FIELDS), how="all")
    return Profiles(pages, [*extra, model_written_pages()])


def by_source(staff: pd.DataFrame, experts: pd.DataFrame) -> Profiles:
    """Make the task of all nine fields on the staff pages, with each source wholly in one half.

    Parameters
    ----------
    staff
        The pages to score, as `lab.load("staff-pages")` gives them.
    experts
        Further pages for a learner to learn from, besides the model-written ones.

    Returns
    -------
    Profiles
        The task. Each page's `half` is "development" or "held out".

    Examples
    --------
    >>> from lab.papers.expert_profiles import by_source
    >>> pages = lab.load("staff-pages", sample=True)
    >>> staff = pages[:4].assign(source=["physics", "physics", "law", "law"])
    >>> by_source(staff, pages[4:]).pages.groupby("source")["half"].nunique().to_dict()
    {'law': 1, 'physics': 1}
    """
    return Profiles(staff.assign(half=halves(staff["source"])), [experts, model_written_pages()])


def resumes(sentences: pd.DataFrame) -> Profiles:
    """Make the task of finding the name in each sentence of the résumés' test split.

    Parameters
    ----------
    sentences
        A table with `split`, `text` and `name`, as `lab.load("resume-ner")` gives.

    Returns
    -------
    Profiles
        The task, in which each sentence is a page.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers.expert_profiles import resumes
    >>> rows = [("train", "岑屿先生，博士。", "岑屿"), ("test", "卫采薇女士，硕士。", "卫采薇")]
    >>> resumes(pd.DataFrame(rows, columns=["split", "text", "name"])).pages["html"].tolist()
    ['卫采薇女士，硕士。']
    """
    test = sentences.query("split == 'test'")
    return Profiles(test.assign(html=test["text"].map(text_to_html)))


def stated(pages: pd.DataFrame) -> pd.DataFrame:
    """Count the pages that state each of the paper's fields.

    Parameters
    ----------
    pages
        A table with `source`, `layout` and the gold for the paper's six fields.

    Returns
    -------
    DataFrame
        A row for each source and layout, and a column of counts for each field.

    Examples
    --------
    >>> from lab.papers.expert_profiles import stated
    >>> pages = lab.load("expert-pages", sample=True)[:3].assign(layout="table", birth=None)
    >>> stated(pages)[["source", "layout", "name", "birth"]]
       source layout  name  birth
    0  sample  table     3      0
    """
    return pages.groupby(["source", "layout"]).count()[PAPER_FIELDS].reset_index()


def records(pages: pd.DataFrame, method: Callable[[Page], Profile]) -> pd.DataFrame:
    """List what a method finds on each page.

    Parameters
    ----------
    pages
        A table with `id` and `html`.
    method
        A function from a page to its profile.

    Returns
    -------
    DataFrame
        A row for each page, with its `id` and the paper's six fields.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.profiles import paper_profile
    >>> from lab.papers.expert_profiles import records
    >>> records(pd.DataFrame({"id": ["a"], "html": "岑屿，男。"}), paper_profile)["name"].item()
    '岑屿'
    """
    rows = []
    for page in pages.itertuples():
        found = method(Page(page.html))
        rows.append({"id": page.id} | {key: field.value for key, field in found.items()})
    return pd.DataFrame(rows, columns=["id", *PAPER_FIELDS])


def error_rates(result: Comparison, published: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    """Make Table 1: how often the paper's method gets each field wrong, and how often it misses it.

    Parameters
    ----------
    result
        A comparison on `paper_task`, that has the method "paper". Only its main set counts.
    published
        Under "wrong" and "missing", the paper's own rate for each field.

    Returns
    -------
    DataFrame
        A row for each `error` and `field`, with the `paper`'s rate, and the measured `rate` with
        its interval.

    Examples
    --------
    The method misses one of these two births, as no feature word stands by it.

    >>> import pandas as pd
    >>> from lab.methods.profiles import paper_profile
    >>> from lab.papers.expert_profiles import error_rates, paper_task
    >>> pages = pd.DataFrame({"html": ["1962年3月生", "1962.3"], "birth": "1962-03"})
    >>> result = lab.compare({"paper": paper_profile}, paper_task(pages))
    >>> error_rates(result, {"missing": {"birth": 0.1222}})[["error", "field", "paper", "rate"]]
         error  field   paper  rate
    0  missing  birth  0.1222   0.5
    """
    tables = {}
    for error, rates in published.items():
        table = result.table(error, by="field", where=_PAPER_ON_MAIN_SET, baseline=False)
        table.insert(1, "paper", table["field"].map(rates))
        tables[error] = table.rename(columns={error: "rate"}).drop(columns="method")
    return stack(tables, "error")


def paper_task(experts: pd.DataFrame, staff: pd.DataFrame | None = None) -> Profiles:
    """Make the task on which the paper's claims are judged: pages that are about someone.

    Parameters
    ----------
    experts
        The main set of pages, which is called "main".
    staff
        The pages of other institutions, which are called "staff".

    Returns
    -------
    Profiles
        Each page has its `set`. With `staff`, it also has its `half`: the feature words and the
        tagger were fitted on the "development" half, and never on the "held out" one.

    Examples
    --------
    >>> from lab.papers.expert_profiles import paper_task
    >>> set(paper_task(lab.load("expert-pages", sample=True)).pages["set"])
    {'main'}
    """
    pages = experts.assign(set="main")
    if staff is not None:
        pages["half"] = halves(pages["id"])
        staff = staff.assign(set="staff", id="staff/" + staff["id"], half=halves(staff["source"]))
        pages = pd.concat([pages, staff[staff["layout"] != "none"]], ignore_index=True)
    return with_gold(pages)


def measures(result: Comparison) -> pd.DataFrame:
    """Set the paper's overall figures beside ours, on its five fields, for each kind of page.

    Parameters
    ----------
    result
        A comparison on `paper_task`, that has the method "paper".

    Returns
    -------
    DataFrame
        A row for each `measure` and each choice of `pages`. It has the `paper`'s figure, and the
        `measured` one with its interval.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers.expert_profiles import measures, paper_task
    >>> task = paper_task(pd.DataFrame({"html": "", "name": ["岑屿", "卫采薇"]}))
    >>> result = lab.compare({"paper": lambda page: {"name": "岑屿"}}, task)
    >>> measures(result)[["measure", "measured"]]
                    measure  measured
    0  the paper's accuracy       0.5
    1    the paper's recall       1.0
    2           wrong names       0.5
    3             precision       0.5
    """
    items = result.predictions
    subsets = _SUBSETS if "layout" in items else {"all": "set == 'main'"}
    rows = []
    for measure, (metric, published, fields) in _MEASURES.items():
        for pages, condition in subsets.items():
            where = f"method == 'paper' and {fields} and {condition}"
            if items.eval(where).any():
                score = result.table(metric, where=where, baseline=False).iloc[0]
                rows.append((measure, pages, published, *score[[metric, "low", "high"]]))
    return pd.DataFrame(rows, columns=["measure", "pages", "paper", "measured", "low", "high"])


def old_and_new(result: Comparison, by: str) -> pd.DataFrame:
    """Score each method on the paper's six fields, and ours on the three that only it looks for.

    Parameters
    ----------
    result
        A comparison that has the method "ours", on pages that have gold for both kinds of field.
    by
        The column by which the pages are grouped, such as "half".

    Returns
    -------
    DataFrame
        F1, precision and recall for each group and method. `fields` is "six" or "three new".

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Profiles
    >>> from lab.methods.profiles import profile
    >>> from lab.papers.expert_profiles import old_and_new
    >>> page = {"html": "岑屿，男，博士。", "name": "岑屿", "degree": "博士", "half": "held out"}
    >>> result = lab.compare({"ours": profile}, Profiles(pd.DataFrame([page, page])))
    >>> old_and_new(result, "half")[["fields", "half", "method", "f1"]]
          fields      half method   f1
    0        six  held out   ours  1.0
    1  three new  held out   ours  1.0
    """
    also = ("precision", "recall")
    six = result.table(by=by, where=f"field in {PAPER_FIELDS}", also=also)
    only_ours = f"field not in {PAPER_FIELDS} and method == 'ours'"
    three = result.table(by=by, where=only_ours, also=also, baseline=False)
    return stack({"six": six, "three new": three}, "fields")


def sources(result: Comparison) -> pd.DataFrame:
    """Score each method on the paper's six fields, in each source apart.

    A source whose pages are all about nobody has no F1, and is left out.

    Parameters
    ----------
    result
        A comparison on pages that have a `source` and a `layout`.

    Returns
    -------
    DataFrame
        A row for each source and method, with its F1 and interval.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Profiles
    >>> from lab.methods.profiles import profile
    >>> from lab.papers.expert_profiles import sources
    >>> rows = [("law", "paragraph", "岑屿，男，讲师。", "岑屿"), ("news", "none", "晴。", None)]
    >>> pages = pd.DataFrame(rows, columns=["source", "layout", "html", "name"])
    >>> sources(lab.compare({"ours": profile}, Profiles(pages)))[["source", "method", "f1"]]
      source method   f1
    0    law   ours  1.0
    """
    items = result.predictions
    sources_with_people = sorted(set(items.loc[items["layout"] != "none", "source"]))
    where = f"field in {PAPER_FIELDS} and source in {sources_with_people}"
    return result.table(by="source", where=where, baseline=False)


def left_empty(result: Comparison) -> pd.DataFrame:
    """Count the pages that got no answer at all. They should be those about nobody, and no others.

    Parameters
    ----------
    result
        A comparison on pages that have a `layout`.

    Returns
    -------
    DataFrame
        For each `half` and `method`, and for pages `about` "a person" or "nobody": the number of
        `pages`, and how many of them were left `empty`.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Profiles
    >>> from lab.methods.profiles import profile
    >>> from lab.papers.expert_profiles import left_empty
    >>> rows = [("paragraph", "岑屿，男，讲师。", "岑屿"), ("none", "晴。", None)]
    >>> pages = pd.DataFrame(rows, columns=["layout", "html", "name"])
    >>> left_empty(lab.compare({"ours": profile}, Profiles(pages)))[["about", "pages", "empty"]]
          about  pages  empty
    0  a person      1      0
    1    nobody      1      1
    """
    items = result.predictions
    about = items["layout"].eq("none").map({True: "nobody", False: "a person"}).rename("about")
    n_answers = items.groupby([about, "half", "method", "id"])["predicted"].count()
    is_empty = n_answers.eq(0)
    groups = is_empty.groupby(level=["about", "half", "method"])
    return groups.agg(pages="size", empty="sum").reset_index()


def error_kinds(items: pd.DataFrame, pages: pd.DataFrame, method: partial[Profile]) -> pd.DataFrame:
    """Count the errors of the paper's method by their kind, which names the step that caused them.

    Parameters
    ----------
    items
        The method's predictions, as `result.of("paper")` gives them.
    pages
        The pages that it was run on, with `id` and `html`.
    method
        The `partial` of `paper_profile` that was run.

    Returns
    -------
    DataFrame
        The number of `errors` for each `field` and `kind`, the commonest first.

    Examples
    --------
    >>> from functools import partial
    >>> import pandas as pd
    >>> from lab.methods.profiles import paper_profile
    >>> from lab.papers.expert_profiles import error_kinds, with_gold
    >>> pages = pd.DataFrame([{"id": "a", "html": "曾任讲师，现任教授。", "title": "教授"}])
    >>> error_kinds(with_gold(pages).predict(paper_profile), pages, partial(paper_profile))
       field                  kind  errors
    0  title  an earlier match won       1
    """
    settings: dict[str, Any] = settings_of(method)
    texts = {page.id: body_text(Page(page.html), settings["menus"]) for page in pages.itertuples()}
    errors = items[~items["outcome"].isin(["right", "absent"])].to_dict("records")
    kinds = [(error["field"], _kind_of(error, texts[error["id"]], settings)) for error in errors]
    counts = pd.DataFrame(kinds, columns=["field", "kind"]).groupby(["field", "kind"]).size()
    return counts.sort_values(ascending=False, kind="stable").reset_index(name="errors")


def _kind_of(error: Mapping[str, str], text: str, settings: Mapping[str, Any]) -> str:
    """Say why the paper's method made this error on a page with this text."""
    if error["outcome"] == "spurious":
        return "given, but the page states none"
    features = feature_fields(text, settings["feature_words"])
    gold = error["gold"]
    predicted = error["predicted"]
    is_wrong = error["outcome"] == "wrong"  # or else it is missing
    if is_wrong and (predicted in gold or gold in predicted):
        return "cut short or run on"
    if error["field"] == "name":
        if gold not in {name.value for name in name_candidates(text, settings["segmenter"])}:
            return "never tagged as a name"
        if is_wrong:
            return "another name was nearer"
        return "too far away" if features else "no feature to be near"
    if is_wrong:
        return "an earlier match won"
    return "too far away" if error["field"] in features else "no feature word matched"


def by_kind(kinds: pd.DataFrame) -> pd.DataFrame:
    """Lay out the counts of errors for a chart of stacked bars.

    Parameters
    ----------
    kinds
        The table that `error_kinds` gives.

    Returns
    -------
    DataFrame
        A row for each kind of error, the commonest first, and a column for each field.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers.expert_profiles import by_kind
    >>> rows = [("name", "cut short", 3), ("name", "too far", 2), ("title", "too far", 2)]
    >>> by_kind(pd.DataFrame(rows, columns=["field", "kind", "errors"]))
    field      name  title
    kind
    too far       2      2
    cut short     3      0
    """
    counts = kinds.pivot_table("errors", "kind", "field", aggfunc="sum", fill_value=0)
    commonest_first = counts.sum(axis=1).sort_values(ascending=False).index
    return counts.loc[commonest_first]
