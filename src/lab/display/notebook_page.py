"""An executed notebook as one HTML page that needs no network."""

import re
from copy import deepcopy

from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from lab.display.templates import templates

_MATH = re.compile(r"(`[^`]*`)|\$\$(.+?)\$\$|\$([^$\n]+)\$", re.DOTALL)


def notebook_page(notebook: NotebookNode, title: str, report: str = "") -> str:
    """Equations become MathML, which browsers draw themselves. `report` is a link to go back by."""
    notebook, equations = deepcopy(notebook), []

    def set_aside(match: re.Match[str]) -> str:
        if match[1]:
            return match[0]
        equations.append(convert(match[2] or match[3], display="block" if match[2] else "inline"))
        return f"EQUATION{len(equations) - 1}END"

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _MATH.sub(set_aside, cell.source)
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    body, _ = exporter.from_notebook_node(notebook)
    body = re.sub(r"EQUATION(\d+)END", lambda match: equations[int(match[1])], body)
    colours = HtmlFormatter().get_style_defs(".highlight")
    page = templates.get_template("notebook.html")
    return page.render(title=title, body=body, colours=colours, report=report)
