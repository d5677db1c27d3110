"""A package for each paper's experiment, with its analyses, `exercises` and `demos`.

An analysis makes a table of the experiment that takes more than one call of `lab.compare`. Most are
in their package's `__init__`. Those that have a module of their own can be imported from here under
the names below, as in `from lab.papers import few_labels`. Each is loaded on first use.
"""

from lab.lazy import on_first_use

__getattr__ = on_first_use(
    __name__,
    {  # "module:" with no name after it stands for the module itself
        "few_labels": "lab.papers.common.few_labels:",
        "forum_ranking": "lab.papers.forum_topics.ranking_tables:",
        "site_sections": "lab.papers.site_hierarchy.sections:",
        "small_forums": "lab.papers.forum_topics.small_forums:",
    },
)
