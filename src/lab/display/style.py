"""One look for every plot: large type, Okabe and Ito's colours, and Chinese on any machine."""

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
# Marks a function that makes or draws a figure. A user's own plots keep their own style.
styled = matplotlib.rc_context(_STYLE)


class _Figure(Figure):
    # matplotlib reads its settings again whenever it draws.
    draw = styled(Figure.draw)
    savefig = styled(Figure.savefig)

    def _repr_png_(self) -> bytes:
        """Lets a notebook show the figure, which pyplot knows nothing of."""
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


@cache
def _add_font() -> None:
    font_manager.fontManager.addfont(str(FONT_PATH))


@styled
def stamp(figure: Figure, text: str) -> None:
    _add_font()
    figure.supxlabel(say(text), x=0.99, ha="right", color="#b84f00", size=11)


def new_figure(width: float = 9, height: float = 4.5) -> Figure:
    _add_font()
    return _Figure((width, height), layout="constrained", facecolor="white")
