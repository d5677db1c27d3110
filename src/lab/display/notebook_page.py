"""An executed notebook as one HTML page that needs no network.

Its equations become MathML, which browsers draw themselves. They are set aside while nbconvert
turns the Markdown into HTML, and then put back.
"""

import re
from copy import deepcopy

from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from lab.display.templates import templates

# `code`, $$an equation on its own line$$ or $one in a sentence$. Dollars in code are no equation.
_CODE_OR_MATH = re.compile(
    r"(?P<code>`[^`]*`)|\$\$(?P<block>.+?)\$\$|\$(?P<inline>[^$\n]+)\$", re.DOTALL
)
_PLACEHOLDER = re.compile(r"EQUATION(\d+)END")  # stands for the equation of that number


def notebook_page(notebook: NotebookNode, title: str, report: str = "") -> str:
    """Return the notebook as HTML. `report` is the address of a report to link back to."""
    notebook, equations = _with_placeholders(notebook)
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    body, _ = exporter.from_notebook_node(notebook)
    body = _PLACEHOLDER.sub(lambda match: equations[int(match[1])], body)
    code_colours = HtmlFormatter().get_style_defs(".highlight")
    page = templates.get_template("notebook.html")
    return page.render(title=title, body=body, colours=code_colours, report=report)


def _with_placeholders(notebook: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """Return a copy that has a placeholder for each equation, and the equations as MathML."""
    equations = []

    def set_aside(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        if match["block"]:
            equations.append(convert(match["block"], display="block"))
        else:
            equations.append(convert(match["inline"], display="inline"))
        return f"EQUATION{len(equations) - 1}END"

    notebook = deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _CODE_OR_MATH.sub(set_aside, cell.source)
    return notebook, equations
