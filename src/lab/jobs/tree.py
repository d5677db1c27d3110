"""`lab tree`: a saved site's hierarchy."""

from collections.abc import Mapping

import pandas as pd

from lab.errors import require_choice
from lab.jobs.inputs.sites import read_site
from lab.jobs.inputs.tables import Source
from lab.methods import hierarchy
from lab.methods.hierarchy.ours.headlines import headlines
from lab.pages.site import Site
from lab.paths import from_home

COLUMNS = ["id", "parent", "category", "label", "error"]


def tree(
    site: Source,
    base_url: str | None = None,
    *,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Find each page's parent in a saved site.

    Parameters
    ----------
    site
        A folder, an archive or a WARC file of one site, or a table with `id` and `html`.
    base_url
        The home page's address, if the links leave it unclear.
    method
        "best" is ours, and "paper" is that of Deng, Zheng and Peng.
    columns
        Which of your headings to take for our names, as in {"title": "题目"}.

    Returns
    -------
    DataFrame
        One row a page. `category` is the path of names above it, and `label` is its own name.

    Examples
    --------
    >>> shop = lab.load("sites", sample=True).query("site == 'teashop'")
    >>> lab.tree(shop).set_index("id").loc["about/garden.html", "parent"]
    'about/index.html'
    """
    require_choice("method", method, ("best", "paper"))
    return tree_table(*read_site(from_home(site), base_url, columns), method)[COLUMNS]


def tree_table(
    site: Site, unread: pd.DataFrame, ids: Mapping[str, str], method: str = "best"
) -> pd.DataFrame:
    """From what `read_site` gives: `COLUMNS`, the category as a list in `levels`, and the
    `title` and `between` that the view shows."""
    parents = (
        hierarchy.site_tree(site) if method == "best" else hierarchy.paper_tree(site, repair=True)
    )
    table = hierarchy.categories(site, parents)
    pairs = ((site.derived(headlines)[page], site.outlines[page].title) for page in site.ids)
    titles = [
        title if headline in title else f"{headline} {title}".strip() for headline, title in pairs
    ]
    table = table.assign(levels=table["category"].map(list), title=titles)
    table = table.assign(category=table["category"].map(" > ".join), error="")
    table = table.assign(id=table["id"].map(ids), parent=table["parent"].map(ids))
    unread = unread.assign(levels=[[] for _ in unread.index])
    return pd.concat([table, unread], ignore_index=True)
