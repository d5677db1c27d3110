"""The frame of a lesson's demonstration: some controls, and a picture that follows them."""

from collections.abc import Callable
from typing import Any

import ipywidgets
from IPython.display import HTML, display

from lab.display.glosses import gloss
from lab.display.style import COLOURS
from lab.display.tables import heading
from lab.display.templates import templates
from lab.language import say
from lab.progress import unattended

# The macros of demos.html, called as in `macros.note(text)`. Each returns a piece of a picture as
# `Markup`, which escapes any plain string that is added to it.
macros: Any = templates.get_template("demos.html").make_module({"colours": COLOURS, "gloss": gloss})


class Demo:
    """A picture that is drawn again whenever one of its controls changes.

    `draw` takes the controls' values by name, and gives HTML. Each control is labelled by its name.

    A notebook gets two pictures. The live one is a widget, so it follows the kernel through a
    browser's reload. The still one is saved with the notebook, and shows wherever the live one does
    not.
    """

    def __init__(self, draw: Callable[..., str], **controls: ipywidgets.ValueWidget) -> None:
        self.draw = draw
        self.controls = controls
        for name, control in controls.items():
            control.description = heading(name)

    def picture(self) -> str:
        """Return the HTML for the controls' present values."""
        values = {name: control.value for name, control in self.controls.items()}
        return str(self.draw(**values))

    def _ipython_display_(self) -> None:
        picture = self.picture()
        if not unattended():
            self._display_live(picture)
        display(HTML(macros.still(picture)))

    def _display_live(self, first_picture: str) -> None:
        live = ipywidgets.HTML(macros.live(first_picture))

        def redraw(_change: object) -> None:
            live.value = macros.live(self.picture())

        for control in self.controls.values():
            control.observe(redraw, "value")
        wrapping = ipywidgets.Layout(flex_flow="row wrap")
        controls = ipywidgets.Box(list(self.controls.values()), layout=wrapping)
        widget = ipywidgets.VBox([controls, live])
        # Where no widget can be drawn, its text would be shown, and that is code.
        display(widget._repr_mimebundle_() | {"text/plain": ""}, raw=True)


def slider(
    value: float, low: float, high: float, step: float = 1
) -> ipywidgets.IntSlider | ipywidgets.FloatSlider:
    """Return a slider that answers only when it is let go, so that redraws never queue up."""
    kind = ipywidgets.IntSlider if step == 1 else ipywidgets.FloatSlider
    layout = ipywidgets.Layout(width="275px")
    return kind(value, min=low, max=high, step=step, continuous_update=False, layout=layout)


def tick_box(value: bool) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(value, indent=False, layout={"width": "auto", "margin": "2px 2em"})


def text_box(text: str, rows: int = 1) -> ipywidgets.Textarea:
    return ipywidgets.Textarea(text, rows=rows, layout=ipywidgets.Layout(width="95%"))


def truncation_note(text: str, most: int) -> str:
    """Return a note that only the first `most` characters are read, if the text has more."""
    if len(text) <= most:
        return ""
    return macros.note(say("Only the first {most} characters are read.", most=most))
