"""`lab tree`: a saved site's hierarchy, as a table of each page's parent and category."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, urljoin

import pandas as pd

from lab.errors import require_choice
from lab.jobs.inputs.sites import read_site
from lab.jobs.inputs.tables import Source
from lab.methods import hierarchy
from lab.methods.hierarchy.ours.headlines import headlines
from lab.pages.site import Site
from lab.paths import from_home

COLUMNS = ["id", "parent", "category", "label", "error"]
LEVEL_SEPARATOR = " > "  # between the names in a category, as in 茶叶 > 绿茶
_WEB_ADDRESS = re.compile("https?://", re.IGNORECASE)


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
    saved_site, unread, ids = read_site(from_home(site), base_url, columns)
    return tree_table(saved_site, unread, ids, method)[COLUMNS]


def tree_table(
    site: Site, unread: pd.DataFrame, ids: Mapping[str, str], method: str = "best"
) -> pd.DataFrame:
    """Return a row for each page of the site, and then one for each page that was not read.

    The first three arguments are what `read_site` gives. Beside `COLUMNS`, the table has `levels`,
    which is the category as a list, and two columns for the tree's view: `title`, and `between`,
    the levels below the parent that have no saved page.
    """
    grow = hierarchy.site_tree if method == "best" else hierarchy.paper_tree
    parents = grow(site)
    table = hierarchy.categories(site, parents)
    table = table.assign(
        id=table["id"].map(ids),
        parent=table["parent"].map(ids),
        category=table["category"].map(LEVEL_SEPARATOR.join),
        levels=table["category"].map(list),
        title=[_full_title(site, page) for page in site.ids],
        error="",
    )
    unread = unread.assign(levels=[[] for _ in unread.index])
    return pd.concat([table, unread], ignore_index=True)


def page_links(
    source: Path, ids: Mapping[str, str], view_folder: Path, base_url: str | None, root: str
) -> dict[str, str]:
    """Return a link that opens each page, by its id, or "" if there is none.

    It leads to the saved file, if that lies in a folder, and otherwise to the page on the web.
    `ids` has each page's id by its name, and `root` is the folder in which the site's pages lie.
    """
    links = {}
    for name, page_id in ids.items():
        if source.is_dir() and (source / page_id).is_file():
            links[page_id] = _link_to_file(source / page_id, view_folder)
        elif _WEB_ADDRESS.match(name):
            links[page_id] = name
        elif base_url and _WEB_ADDRESS.match(base_url):
            path = quote(name.removeprefix(root).lstrip("/"), safe="/%?=&")
            links[page_id] = urljoin(base_url, f"./{path}")
        else:
            links[page_id] = ""
    return links


def _link_to_file(file: Path, folder: Path) -> str:
    """Return a relative link, which still works when the view and the site move together."""
    try:
        relative = os.path.relpath(file.resolve(), folder.resolve())
    except ValueError:  # on Windows, they are on two drives
        return file.resolve().as_uri()
    return quote(Path(relative).as_posix())


def _full_title(site: Site, page: str) -> str:
    """Return the page's <title>, after its headline if the title does not already hold that."""
    headline = site.derived(headlines)[page]
    title = site.outlines[page].title
    if headline in title:
        return title
    return f"{headline} {title}".strip()
