"""Body extraction (正文抽取). Each method maps a `Page` to its body text."""

from lab.methods.extraction.paper import all_text, paragraph_text

__all__ = ["all_text", "paragraph_text"]
