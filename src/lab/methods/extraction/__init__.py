"""Body extraction (正文抽取). Each method maps a `Page` to its body text.

Ours runs through `blocks`, `features`, `model`, `body` and `view`, and goes by `cues`. Its
learner is in `learning`, which is not imported here because scikit-learn is slow to load.
"""

from lab.methods.extraction.body import TextBlock, main_text, text_blocks
from lab.methods.extraction.paper import all_text, paragraph_text
from lab.methods.extraction.view import DocView, doc_view

__all__ = [
    "DocView",
    "TextBlock",
    "all_text",
    "doc_view",
    "main_text",
    "paragraph_text",
    "text_blocks",
]
