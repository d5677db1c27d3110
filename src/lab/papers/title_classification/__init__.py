"""The tables of the experiment on Zhao, Zhao and Miao (2008).

The paper has two parts. It extracts a news page's body from its paragraph tags, which
`extraction_tables` scores. It then classifies the page by its title alone, with naive Bayes, which
`classification_tables` scores.
"""

from lab.papers.title_classification.classification_tables import (
    against_full_text,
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
    fields,
    on_chinese_articles,
    papers_page,
    with_bodies,
)

__all__ = [
    "against_full_text",
    "by_confidence",
    "by_half",
    "by_kind_of_page",
    "calibration",
    "fields",
    "headlines",
    "informative_shares",
    "on_chinese_articles",
    "papers_page",
    "titles",
    "training_sizes",
    "with_bodies",
]
