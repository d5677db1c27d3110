"""The pages that `lab` writes. Everything put into an HTML one is escaped."""

from jinja2 import Environment, PackageLoader, select_autoescape

from lab.language import say

templates = Environment(
    loader=PackageLoader("lab.display"),
    autoescape=select_autoescape(),
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
templates.globals["say"] = say
