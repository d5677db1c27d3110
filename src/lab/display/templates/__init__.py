"""The Jinja templates of the pages that `lab` writes, and the environment that loads them.

Every value that is put into an HTML template is escaped.
"""

from jinja2 import Environment, PackageLoader, select_autoescape

from lab.language import chosen_language, say

templates = Environment(
    loader=PackageLoader("lab.display"),
    autoescape=select_autoescape(),
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
templates.globals["say"] = say
templates.globals["language"] = chosen_language
