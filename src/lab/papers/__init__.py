"""A package for each experiment, with its analyses, `exercises` and `demos`.

The analyses are the tables of an experiment that are more than one comparison. Those that have a
module of their own can be imported from here too, as the notebooks do.
"""

from lab.lazy import on_first_use

__getattr__ = on_first_use(
    __name__,
    {
        "few_labels": "lab.papers.common.few_labels:",
        "forum_ranking": "lab.papers.forum_topics.ranking_tables:",
        "site_sections": "lab.papers.site_hierarchy.sections:",
        "small_forums": "lab.papers.forum_topics.small_forums:",
    },
)
