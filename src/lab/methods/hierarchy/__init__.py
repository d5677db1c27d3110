"""Find a site's hierarchy: which page lies under which.

Each method maps a `Site` to a dict from page to parent, for every page but the home page.
`paper_tree` is the method of Deng, Zheng and Peng (2006), and `site_tree` is ours.
`all_under_home`, `breadth_first` and `url_prefix` are baselines. `categories` turns any of their
trees into a label and a category for each page.
"""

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
