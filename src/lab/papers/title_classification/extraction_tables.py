"""The tables on the first part of Zhao, Zhao and Miao (2008): extracting a page's body.

Extractors are scored on two sets of pages at once: a published benchmark, and `chinese-pages`.
Each set's sites are divided in two halves. Our extractor was designed on the "development" half, so
the "held out" half is its fair test.
"""

from types import SimpleNamespace

import pandas as pd

from lab.evaluate.comparison import Comparison, stack
from lab.evaluate.splits import halves
from lab.evaluate.statistics import column_means
from lab.evaluate.tasks import Extraction
from lab.methods.extraction import paragraph_text
from lab.pages.page import Page

# The kinds of page that the tables report, each with a query on the columns of `with_bodies`.
_SUBSETS = {
    "Chinese articles": "benchmark and kind == 'article' and chinese",
    "all articles": "benchmark and kind == 'article'",
    "Chinese forums": "benchmark and kind == 'forum' and chinese",
    "all forums": "benchmark and kind == 'forum'",
    "chinese-pages: articles": "not benchmark and kind == 'article'",
    "chinese-pages: articles to 2012": "not benchmark and kind == 'article' and old",
    "chinese-pages: forums": "not benchmark and kind == 'forum'",
}


def with_bodies(benchmark: pd.DataFrame, *others: pd.DataFrame) -> Extraction:
    """Join several sets of pages, whose true bodies are known, into one extraction task.

    Parameters
    ----------
    benchmark
        The published benchmark, as `lab.load("magic-html-benchmark")` gives it.
    *others
        Further sets with the same columns.

    Returns
    -------
    Extraction
        Its pages have three more columns: `half`, which is the one frozen for the page's own set,
        `benchmark`, and `old`, for pages dated before 2013. Each id begins with its set's number.

    Examples
    --------
    >>> from lab.papers import title_classification
    >>> sets = [lab.load(name, sample=True) for name in ("magic-html-benchmark", "chinese-pages")]
    >>> task = title_classification.with_bodies(*sets)
    >>> task.pages["benchmark"].value_counts().to_dict()
    {True: 60, False: 60}
    """
    sets = [
        pages.assign(
            id=f"{number}/" + pages["id"], half=halves(pages["group"]), benchmark=number == 0
        )
        for number, pages in enumerate([benchmark, *others])
    ]
    pages = pd.concat(sets, ignore_index=True)
    # Dates are text, as in "2012-05-01". The lower bound leaves out the empty ones.
    is_old = pages["date"].between("1", "2013")
    return Extraction(pages.assign(old=is_old))


def papers_page(page: Page, keep_links: bool = False) -> SimpleNamespace:
    """Extract a page as the paper does: its paragraph tags are the body, its title tag the title.

    Parameters
    ----------
    page
        The parsed page.
    keep_links
        Whether to keep the text of a paragraph's links. The paper drops them as advertisements.

    Returns
    -------
    SimpleNamespace
        The body as `text`, the `title`, and an empty `date`, as the paper looks for none.

    Examples
    --------
    >>> from lab.papers import title_classification
    >>> page = lab.Page("<title>新茶</title><div>菜单</div><p>春茶上市。<a href='/ad'>广告</a></p>")
    >>> title_classification.papers_page(page)
    namespace(text='春茶上市。', title='新茶', date='')
    """
    return SimpleNamespace(text=paragraph_text(page, keep_links), title=page.title, date="")


def fields(bodies: Comparison, seed: int = 0) -> pd.DataFrame:
    """Measure how often the headline and the date are exactly right, outside the benchmark.

    Parameters
    ----------
    bodies
        A comparison on `with_bodies`, of methods called "paper" and "ours".
    seed
        Seeds the intervals.

    Returns
    -------
    DataFrame
        For each `field` and `half`, the number of `pages` and the share that are `right`.

    Examples
    --------
    >>> from lab.methods.extraction import doc_view
    >>> from lab.papers import title_classification as analysis
    >>> pages = lab.load("chinese-pages", sample=True)[::5]
    >>> methods = {"paper": analysis.papers_page, "ours": doc_view}
    >>> bodies = lab.compare(methods, analysis.with_bodies(pages, pages))
    >>> analysis.fields(bodies)["field"].unique().tolist()[:3]
    ['headline, the title tag', 'headline, ours', 'date, ours']
    """
    predictions = bodies.predictions.query("not benchmark")
    paper = predictions[predictions["method"] == "paper"]
    ours = predictions[predictions["method"] == "ours"]
    is_dated = ours["date"] != ""
    # For each field, the predictions to judge and the column that says whether each is right.
    checks = {
        "headline, the title tag": (paper, "right_title"),
        "headline, ours": (ours, "right_title"),
        "date, ours": (ours[is_dated], "right_date"),
        "no date where none is given, ours": (ours[~is_dated], "right_date"),
    }
    rows = []
    for field, (judged, column) in checks.items():
        for half, is_right in judged.groupby("half")[column]:
            share = column_means(is_right.to_frame(field), "field", "right", seed)
            rows.append(share.assign(half=half, pages=len(is_right)))
    return pd.concat(rows, ignore_index=True)[["field", "half", "pages", "right", "low", "high"]]


def _present_subsets(bodies: Comparison) -> dict[str, str]:
    """Return the name and query of each kind of page that the comparison has any of."""
    return {name: query for name, query in _SUBSETS.items() if bodies.predictions.eval(query).any()}


def by_kind_of_page(bodies: Comparison) -> pd.DataFrame:
    """Score the extractors on each kind of page, such as Chinese articles or forums.

    Parameters
    ----------
    bodies
        A comparison on `with_bodies`.

    Returns
    -------
    DataFrame
        F1, precision, recall and the share of clean pages, for each method and each kind of page
        that is present. The column `pages` names the kind.

    Examples
    --------
    >>> from lab.papers import title_classification as analysis
    >>> articles = lab.load("magic-html-benchmark", sample=True).query("kind == 'article'")[:8]
    >>> bodies = lab.compare({"paper": analysis.papers_page}, analysis.with_bodies(articles))
    >>> analysis.by_kind_of_page(bodies)["pages"].tolist()
    ['Chinese articles', 'all articles']
    """
    tables = {
        name: bodies.table(where=query, also=("precision", "recall", "clean"))
        for name, query in _present_subsets(bodies).items()
    }
    return stack(tables, "pages")


def chinese_articles(benchmark: pd.DataFrame, chinese_pages: pd.DataFrame) -> dict[str, Extraction]:
    """Make a task of each set's Chinese articles, the kind of page that the paper is about.

    Parameters
    ----------
    benchmark, chinese_pages
        The two sets, as `lab.load` gives them.

    Returns
    -------
    dict
        The tasks "benchmark" and "chinese-pages".

    Examples
    --------
    >>> from lab.papers import title_classification as analysis
    >>> pages = lab.load("chinese-pages", sample=True)
    >>> set(analysis.chinese_articles(pages, pages)["benchmark"].pages["kind"])
    {'article'}
    """
    return {
        "benchmark": Extraction(benchmark.query("kind == 'article' and chinese")),
        "chinese-pages": Extraction(chinese_pages.query("kind == 'article'")),
    }


def by_half(bodies: Comparison) -> pd.DataFrame:
    """Score the extractors on the development and held-out halves of each kind of page.

    Parameters
    ----------
    bodies
        A comparison on `with_bodies`. A method called "all visible text" is left out.

    Returns
    -------
    DataFrame
        F1 for each kind of page, `half` and method. The column `pages` names the kind.

    Examples
    --------
    >>> from lab.papers import title_classification as analysis
    >>> pages = lab.load("magic-html-benchmark", sample=True)[::5]
    >>> bodies = lab.compare({"paper": analysis.papers_page}, analysis.with_bodies(pages))
    >>> sorted(set(analysis.by_half(bodies)["half"]))
    ['development', 'held out']
    """
    tables = {
        name: bodies.table(where=f"{query} and method != 'all visible text'", by="half")
        for name, query in _present_subsets(bodies).items()
    }
    return stack(tables, "pages")
