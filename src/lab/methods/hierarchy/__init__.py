"""A site's hierarchy. Each method maps a `Site` to a dict from page to parent."""

from lab.methods.hierarchy.baselines import all_under_home, breadth_first, url_prefix
from lab.methods.hierarchy.categories import categories
from lab.methods.hierarchy.ours.ranker import ALL_CUES, site_tree
from lab.methods.hierarchy.paper import paper_tree, reduce_links

__all__ = [
    "ALL_CUES",
    "all_under_home",
    "breadth_first",
    "categories",
    "paper_tree",
    "reduce_links",
    "site_tree",
    "url_prefix",
]
