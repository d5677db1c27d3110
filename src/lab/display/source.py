"""The library's own code, shown inside a notebook."""

import inspect
from textwrap import dedent
from typing import Any

from IPython.display import HTML
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer


def source(*definitions: Any) -> HTML:
    """The source of functions or classes, compiled ones included."""
    code = "\n\n".join(dedent(inspect.getsource(getattr(d, "py_func", d))) for d in definitions)
    look = "background:#f8f8f8;color:#222;padding:.8em;overflow-x:auto;white-space:pre"
    formatter = HtmlFormatter(noclasses=True, prestyles=look)
    return HTML(highlight(code, PythonLexer(), formatter))
