"""The tables of the experiment on Zhao, Zhao and Miao (2008).

The paper has two parts. It extracts a news page's body from its paragraph tags, which
`extraction_tables` scores. It then classifies the page by its title alone, with naive Bayes, which
`classification_tables` scores. `system` runs the two together.
"""

from lab.papers.title_classification.classification_tables import (
    by_confidence,
    calibration,
    headlines,
    informative_shares,
    titles,
    training_sizes,
)
from lab.papers.title_classification.extraction_tables import (
    by_half,
    by_kind_of_page,
    chinese_articles,
    fields,
    papers_page,
    with_bodies,
)
from lab.papers.title_classification.system import (
    FullText,
    System,
    example_pages,
    on_titles,
    speedups,
)

__all__ = [
    "FullText",
    "System",
    "by_confidence",
    "by_half",
    "by_kind_of_page",
    "calibration",
    "chinese_articles",
    "example_pages",
    "fields",
    "headlines",
    "informative_shares",
    "on_titles",
    "papers_page",
    "speedups",
    "titles",
    "training_sizes",
    "with_bodies",
]
