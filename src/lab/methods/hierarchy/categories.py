"""From a tree to multi-level categories."""

from collections.abc import Mapping

import pandas as pd

from lab.pages.site import Site

_NAMES_NOTHING = (
    r"[\W\d]*(?:([上下首尾末前后]一?页|(查看|了解)?更多|more|next|prev(ious)?|up)[\W\d]*)?"
)


def ancestors(parents: Mapping[str, str], page: str) -> list[str]:
    """From the page's parent upwards. Stops short of a cycle, which a user's method may make."""
    chain = {page: None}
    while page in parents and (page := parents[page]) not in chain:
        chain[page] = None
    return list(chain)[1:]


def categories(site: Site, parents: Mapping[str, str]) -> pd.DataFrame:
    """`id, parent, label, category` for each page.

    A page's label is the commonest text of the links to it. Its category is the tuple of its
    ancestors' labels, from the top down, without the home page.
    """
    named = site.links[~site.links["text"].str.fullmatch(_NAMES_NOTHING, case=False)]
    counts = named.groupby(["target", "text"], sort=False).size()
    commonest = counts.sort_values(ascending=False, kind="stable").reset_index()
    texts = commonest.drop_duplicates("target").set_index("target")["text"].to_dict()
    texts.pop(site.home, None)  # unfinished menu items often point there
    labels = {page: texts.get(page) or site.outlines[page].title or page for page in site.ids}
    rows = [
        (
            page,
            parents.get(page),
            labels[page],
            tuple(labels[above] for above in ancestors(parents, page)[::-1] if above != site.home),
        )
        for page in site.ids
    ]
    return pd.DataFrame(rows, columns=["id", "parent", "label", "category"])
