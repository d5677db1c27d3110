"""Bytes to text, for tables and plain files. Pages have their own call, in `lab.pages`."""

from w3lib.encoding import html_to_unicode


def decode(content: bytes) -> str:
    return html_to_unicode(None, content)[1]
