"""The kinds of text that a page has, which a classifier may read.

"description" and "keywords" are those of the page's <meta> tags, "text" is its body, and "anchors"
is the text of its links.
"""

FIELDS = ("title", "description", "keywords", "text", "anchors")
