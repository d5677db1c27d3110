"""Body extraction (正文抽取). Each method maps a `Page` to its body text.

The paper's method is in `paper`, and ours is in `ours`.
"""

from lab.methods.extraction.ours.text_only import TextBlock, main_text, main_texts, text_blocks
from lab.methods.extraction.ours.view import DocView, doc_view, doc_views
from lab.methods.extraction.paper import all_text, paragraph_text

__all__ = [
    "DocView",
    "TextBlock",
    "all_text",
    "doc_view",
    "doc_views",
    "main_text",
    "main_texts",
    "paragraph_text",
    "text_blocks",
]
