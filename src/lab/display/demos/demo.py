"""Controls, and a picture that follows them."""

from collections.abc import Callable
from typing import Any

import ipywidgets
from IPython.display import HTML, display

from lab.display.style import COLOURS
from lab.display.templates import templates
from lab.progress import unattended

parts: Any = templates.get_template("demos.html").make_module({"colours": COLOURS})


class Demo:
    """`draw` takes the controls' values by name, and gives HTML.

    The picture is an ordinary output and not part of a widget, so it stays without a kernel.
    """

    def __init__(self, draw: Callable[..., str], **controls: Any) -> None:
        self.draw, self.controls = draw, controls
        for name, control in controls.items():
            control.description = control.description or name.replace("_", " ")

    def picture(self) -> str:
        drawn = self.draw(**{name: control.value for name, control in self.controls.items()})
        return str(parts.frame(drawn, still=unattended()))

    def _ipython_display_(self) -> None:
        if not unattended():
            row = ipywidgets.Layout(flex_flow="row wrap")
            display(ipywidgets.Box(list(self.controls.values()), layout=row))
        shown = display(HTML(self.picture()), display_id=True)
        for control in self.controls.values():
            control.observe(lambda _: shown.update(HTML(self.picture())), "value")


def slider(value: float, low: float, high: float, step: float = 1) -> Any:
    """Answers when it is let go, so that redraws never queue up."""
    kind = ipywidgets.IntSlider if step == 1 else ipywidgets.FloatSlider
    return kind(value, min=low, max=high, step=step, continuous_update=False)


def text_box(text: str, rows: int = 1) -> Any:
    return ipywidgets.Textarea(text, rows=rows, layout=ipywidgets.Layout(width="95%"))
