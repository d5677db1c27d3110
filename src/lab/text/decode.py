"""Decoding the bytes of tables and plain files. Pages have their own function, in `lab.pages`."""

from w3lib.encoding import html_to_unicode

_MAINLAND_URL = "http://example.cn/"  # never fetched: the detector goes by its top-level domain


def decode(content: bytes) -> str:
    """Return the bytes as text, in the encoding that a browser would choose for them."""
    _, text = html_to_unicode(None, content)
    return text


def detect_encoding(sample: bytes, mainland: bool = False) -> str:
    """Return the name of the codec for a stream that begins with `sample`.

    A few short names say too little, so `mainland` leans to GBK, as a browser does on a .cn site.
    """
    # A page's <meta> quoted in a cell says nothing about the table that holds it.
    without_markup = sample.replace(b"<", b" ")
    url = _MAINLAND_URL if mainland else None
    name, _ = html_to_unicode(None, without_markup, url=url)
    # On the web these two names mean one encoding, but Python's GBK lacks many characters.
    return "gb18030" if name == "gbk" else name
