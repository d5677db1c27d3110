"""`lab tree`: a saved site's hierarchy."""

from collections.abc import Mapping

import pandas as pd

from lab.data.inputs.sites import read_site
from lab.data.inputs.tables import Source
from lab.errors import require_choice
from lab.methods import hierarchy

COLUMNS = ["id", "parent", "category", "label", "error"]


def tree(
    site: Source,
    base_url: str | None = None,
    *,
    method: str = "best",
    columns: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """One row a page. `category` is the path of link texts above it, and `label` is its own."""
    require_choice("method", method, ("best", "paper"))
    saved, unread, ids = read_site(site, base_url, columns)
    parents = (
        hierarchy.site_tree(saved) if method == "best" else hierarchy.paper_tree(saved, repair=True)
    )
    table = hierarchy.categories(saved, parents)
    table = table.assign(category=table["category"].map(" > ".join), error="")
    table = table.assign(id=table["id"].map(ids), parent=table["parent"].map(ids))
    return pd.concat([table, unread], ignore_index=True)[COLUMNS]
