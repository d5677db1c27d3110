"""A site's hierarchy. Each method maps a `Site` to a dict from page to parent."""

from lab.methods.hierarchy.baselines import all_under_home, breadth_first, url_prefix
from lab.methods.hierarchy.categories import categories, merge_trees
from lab.methods.hierarchy.paper import paper_tree, reduce_links
from lab.methods.hierarchy.ranker import ALL_CUES, ParentRanker, site_tree

__all__ = [
    "ALL_CUES",
    "ParentRanker",
    "all_under_home",
    "breadth_first",
    "categories",
    "merge_trees",
    "paper_tree",
    "reduce_links",
    "site_tree",
    "url_prefix",
]
