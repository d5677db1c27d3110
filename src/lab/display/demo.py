"""Controls, and a picture that follows them."""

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

parts: Any = templates.get_template("demos.html").make_module({"colours": COLOURS, "gloss": gloss})


class Demo:
    """`draw` takes the controls' values by name, and gives HTML.

    The live picture is a widget, so it follows the kernel through a browser's reload. A still
    one is saved with the notebook, and shows wherever the live one does not.
    """

    def __init__(self, draw: Callable[..., str], **controls: Any) -> None:
        self.draw, self.controls = draw, controls
        for name, control in controls.items():
            control.description = heading(name)

    def picture(self) -> str:
        return str(self.draw(**{name: control.value for name, control in self.controls.items()}))

    def _ipython_display_(self) -> None:
        picture = self.picture()
        if not unattended():
            live = ipywidgets.HTML(parts.live(picture))
            for control in self.controls.values():
                control.observe(
                    lambda _: live.set_trait("value", parts.live(self.picture())), "value"
                )
            row = ipywidgets.Layout(flex_flow="row wrap")
            both = ipywidgets.VBox([ipywidgets.Box(list(self.controls.values()), layout=row), live])
            # Where no widget can be drawn, its text would be shown, and that is code.
            display(both._repr_mimebundle_() | {"text/plain": ""}, raw=True)
        display(HTML(parts.still(picture)))


def slider(value: float, low: float, high: float, step: float = 1) -> Any:
    """Answers when it is let go, so that redraws never queue up."""
    kind = ipywidgets.IntSlider if step == 1 else ipywidgets.FloatSlider
    layout = ipywidgets.Layout(width="275px")
    return kind(value, min=low, max=high, step=step, continuous_update=False, layout=layout)


def tick_box(value: bool) -> Any:
    return ipywidgets.Checkbox(value, indent=False, layout={"width": "auto", "margin": "2px 2em"})


def text_box(text: str, rows: int = 1) -> Any:
    return ipywidgets.Textarea(text, rows=rows, layout=ipywidgets.Layout(width="95%"))


def cut_short(text: str, most: int) -> str:
    """A note, if only the first `most` characters are read."""
    note = parts.note(say("Only the first {most} characters are read.", most=most))
    return note * (len(text) > most)
