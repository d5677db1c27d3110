"""What a lesson shows: demonstrations and tables, in the language that it chooses.

Each demonstration is written beside its paper, in `lab.papers.NAME.demos`. As the last value of a
notebook's cell, it shows its controls and a picture that follows them. In code, its `controls` are
a dict of widgets, and `picture()` gives the HTML for their present values.
"""

from lab.display.glosses import glossed, table
from lab.language import use_language
from lab.papers.expert_profiles.demos import biography
from lab.papers.forum_topics.demos import hot_list
from lab.papers.keyword_weights.demos import beta
from lab.papers.link_analysis.demos import convergence
from lab.papers.site_hierarchy.demos import rounds
from lab.papers.title_classification.demos import headline, page_blocks

__all__ = [
    "beta",
    "biography",
    "convergence",
    "glossed",
    "headline",
    "hot_list",
    "page_blocks",
    "rounds",
    "table",
    "use_language",
]
