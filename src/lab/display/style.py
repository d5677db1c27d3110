"""One look for every plot: large type, Okabe and Ito's colours, and Chinese on any machine.

To make a plot in this look, decorate a function with `styled` and start from `new_figure`. Nothing
here changes matplotlib's global settings, so a user's own plots keep their own style.
"""

import io
from functools import cache
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib import font_manager
from matplotlib.figure import Figure
from noto_cjk_sans_otc import FONT_PATH

from lab.language import say

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555", "#B8A800"]
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*"]
GREY = "#8a8a8a"
_STAMP_COLOUR = "#b84f00"

_STYLE: dict[Any, Any] = {
    "font.family": ["Noto Sans CJK SC", "DejaVu Sans"],
    "font.size": 12,
    "text.parse_math": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 13,
    "axes.titlelocation": "left",
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "savefig.dpi": 110,
}
# A decorator for any function that makes or draws a figure.
styled = matplotlib.rc_context(_STYLE)


class _StyledFigure(Figure):
    """A figure that keeps our style when drawn later: matplotlib reads its settings anew."""

    draw = styled(Figure.draw)
    savefig = styled(Figure.savefig)

    def _repr_png_(self) -> bytes:
        """Return the picture for a notebook to show, since pyplot does not know of this figure."""
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


@cache
def _add_font() -> None:
    """Tell matplotlib of the bundled Chinese font, once."""
    font_manager.fontManager.addfont(str(FONT_PATH))


@styled
def stamp(figure: Figure, text: str) -> None:
    """Write a warning, such as "sample data", in the figure's lower right corner."""
    _add_font()
    figure.supxlabel(say(text), x=0.99, ha="right", color=_STAMP_COLOUR, size=11)


def new_figure(width: float = 9, height: float = 4.5) -> Figure:
    """Return an empty figure of this size in inches."""
    _add_font()
    return _StyledFigure((width, height), layout="constrained", facecolor="white")
