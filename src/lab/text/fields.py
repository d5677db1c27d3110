"""The kinds of text that a page has, which a classifier may read."""

FIELDS = ("title", "description", "keywords", "text", "anchors")
