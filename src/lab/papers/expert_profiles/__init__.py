"""The tasks and tables of the experiment on expert profiles, by Zhu, Zhou, Yin, Chen and Liu.

The first functions turn data sets into tasks. The next turn the result of `lab.compare` on such a
task into tables; they expect the paper's method to be named "paper", and ours "ours". The last two
trace the paper's errors to its steps.

The paper's "accuracy" is the share of stated fields that are right, which is today's recall. Its
"recall" is the share that get any answer, which is the metric `answered`. A page's `layout` is
"table" or "paragraph", or "none" if the page is about nobody.
"""

from collections.abc import Mapping

import pandas as pd

from lab.evaluate.comparison import Comparison, stack
from lab.evaluate.splits import halves
from lab.evaluate.tasks import Profiles
from lab.loaders.experts import model_written_pages
from lab.methods.profiles import FIELDS, PAPER_FIELDS
from lab.methods.profiles.paper import body_text, feature_fields, name_candidates
from lab.pages.page import Page, text_to_html

_FIVE_FIELDS_QUERY = "field != 'supervisor_role'"  # the paper gives no figure for the sixth
_NEW_FIELDS = [field for field in FIELDS if field not in PAPER_FIELDS]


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


def error_rates(result: Comparison, published: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    """Make Table 1: how often the paper's method gets each field wrong, and how often it misses it.

    Parameters
    ----------
    result
        A comparison that has the method "paper".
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
    >>> from lab.papers.expert_profiles import error_rates, with_gold
    >>> pages = pd.DataFrame({"html": ["1962年3月生", "（1962.3.14- ）"], "birth": "1962-03"})
    >>> result = lab.compare({"paper": paper_profile}, with_gold(pages))
    >>> error_rates(result, {"missing": {"birth": 0.1222}})[["error", "field", "paper", "rate"]]
         error  field   paper  rate
    0  missing  birth  0.1222   0.5
    """
    tables = {}
    for error, rates in published.items():
        table = result.table(error, by="field", where="method == 'paper'", baseline=False)
        table.insert(1, "paper", table["field"].map(rates))
        tables[error] = table.rename(columns={error: "rate"}).drop(columns="method")
    return stack(tables, "error")


def measures(result: Comparison, published: Mapping[str, tuple[str, float]]) -> pd.DataFrame:
    """Set the paper's overall figures beside ours, on its five fields, for each layout of page.

    Parameters
    ----------
    result
        A comparison that has the method "paper".
    published
        Under the name of each measure, the metric that computes it and the paper's figure.

    Returns
    -------
    DataFrame
        A row for each `measure`, on all `pages` and then on those of each layout. It has the
        `paper`'s figure, and the `measured` one with its interval.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.profiles import paper_profile
    >>> from lab.papers.expert_profiles import measures, with_gold
    >>> pages = pd.DataFrame({"html": ["1962年3月生", "（1962.3.14- ）"], "birth": "1962-03"})
    >>> result = lab.compare({"paper": paper_profile}, with_gold(pages))
    >>> measures(result, {"accuracy": ("recall", 0.9234)}).drop(columns=["low", "high"])
      pages   measure   paper  measured
    0   all  accuracy  0.9234       0.5
    """
    conditions = {"all": _FIVE_FIELDS_QUERY}
    for layout in sorted(set(result.predictions.get("layout", []))):
        conditions[layout] = f"{_FIVE_FIELDS_QUERY} and layout == {layout!r}"
    tables = {name: _measures_where(result, published, where) for name, where in conditions.items()}
    return stack(tables, "pages")


def _measures_where(
    result: Comparison, published: Mapping[str, tuple[str, float]], where: str
) -> pd.DataFrame:
    tables = {}
    for name, (metric, figure) in published.items():
        table = result.table(metric, where=f"method == 'paper' and {where}", baseline=False)
        table = table.assign(paper=figure, measured=table[metric])
        tables[name] = table[["paper", "measured", "low", "high"]]
    return stack(tables, "measure")


def as_claimed(result: Comparison) -> pd.DataFrame:
    """Measure what the paper claims, on its five fields, for the pages that are about someone.

    Parameters
    ----------
    result
        A comparison that has the method "paper", on pages that have a `layout`.

    Returns
    -------
    DataFrame
        A row for each `measure`, with the `measured` figure and its interval.

    Examples
    --------
    The method gives the same name for both pages, so it always answers and is right once.

    >>> import pandas as pd
    >>> from lab.papers.expert_profiles import as_claimed, with_gold
    >>> pages = pd.DataFrame({"html": "", "name": ["岑屿", "卫采薇"], "layout": "paragraph"})
    >>> result = lab.compare({"paper": lambda page: {"name": "岑屿"}}, with_gold(pages))
    >>> as_claimed(result).set_index("measure")["measured"].to_dict()
    {"the paper's accuracy": 0.5, 'the same, on paragraph pages': 0.5,
     "the paper's recall": 1.0, 'wrong names': 0.5}
    """
    people = f"method == 'paper' and layout != 'none' and {_FIVE_FIELDS_QUERY}"
    claims = {
        "the paper's accuracy": ("recall", people),
        "the same, on paragraph pages": ("recall", f"{people} and layout == 'paragraph'"),
        "the paper's recall": ("answered", people),
        "wrong names": ("wrong", f"{people} and field == 'name'"),
    }
    tables = {}
    for name, (metric, where) in claims.items():
        table = result.table(metric, where=where, baseline=False)
        tables[name] = table.rename(columns={metric: "measured"})
    return pd.concat(tables, names=["measure", None]).reset_index(0).drop(columns="method")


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


def error_kinds(
    items: pd.DataFrame, pages: pd.DataFrame, segmenter: str, menus: str = "keep"
) -> pd.DataFrame:
    """Count the errors of the paper's method by their kind, which names the step that caused them.

    Parameters
    ----------
    items
        The method's predictions, as `result.of("paper")` gives them.
    pages
        The pages that it was run on, with `id` and `html`.
    segmenter, menus
        The settings that it was run with.

    Returns
    -------
    DataFrame
        The number of `errors` for each `field` and `kind`, the commonest first.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.profiles import paper_profile
    >>> from lab.papers.expert_profiles import error_kinds, with_gold
    >>> pages = pd.DataFrame([{"id": "a", "html": "曾任讲师，现任教授。", "title": "教授"}])
    >>> error_kinds(with_gold(pages).predict(paper_profile), pages, "rjieba")
       field                  kind  errors
    0  title  an earlier match won       1
    """
    texts = {page.id: body_text(Page(page.html), menus) for page in pages.itertuples()}
    errors = items[~items["outcome"].isin(["right", "absent"])].to_dict("records")
    kinds = [(error["field"], _kind_of(error, texts[error["id"]], segmenter)) for error in errors]
    counts = pd.DataFrame(kinds, columns=["field", "kind"]).groupby(["field", "kind"]).size()
    return counts.sort_values(ascending=False, kind="stable").reset_index(name="errors")


def _kind_of(error: Mapping[str, str], text: str, segmenter: str) -> str:
    """Say why the paper's method made this error on a page with this text."""
    if error["outcome"] == "spurious":
        return "given, but the page states none"
    gold = error["gold"]
    predicted = error["predicted"]
    is_wrong = error["outcome"] == "wrong"  # or else it is missing
    if is_wrong and (predicted in gold or gold in predicted):
        return "cut short or run on"
    if error["field"] == "name":
        if gold not in {name.value for name in name_candidates(text, segmenter)}:
            return "never tagged as a name"
        if is_wrong:
            return "another name was nearer"
        return "too far away" if feature_fields(text) else "no feature to be near"
    if is_wrong:
        return "an earlier match won"
    return "too far away" if error["field"] in feature_fields(text) else "no feature word matched"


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
