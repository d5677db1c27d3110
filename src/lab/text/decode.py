"""Bytes to text, for tables and plain files. Pages have their own call, in `lab.pages`."""

from w3lib.encoding import html_to_unicode


def decode(content: bytes) -> str:
    return html_to_unicode(None, content)[1]


def encoding_of(sample: bytes, mainland: bool = False) -> str:
    """The codec for a stream that begins with `sample`.

    A few short names say too little, so `mainland` leans to GBK, as a browser does on a .cn site.
    """
    # A page's <meta> quoted in a cell says nothing about the table that holds it.
    name = html_to_unicode(
        None, sample.replace(b"<", b" "), url="http://example.cn/" if mainland else None
    )[0]
    return "gb18030" if name == "gbk" else name  # on the web they are one; in Python, not
