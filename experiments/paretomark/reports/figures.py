"""Drawing a figure in the report's style."""

from collections.abc import Callable, Sequence
from io import BytesIO
from typing import TYPE_CHECKING, Any

import pandas as pd

from paretomark.reports.blocks import Figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

# Okabe and Ito's colours, which colour-blind readers can tell apart, and four more.
COLOURS = [
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#b8a900"),
    *("#6a3d9a", "#8c510a", "#b2182b", "#99a3ad"),
]

STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "paretomark",
}


def pictures(figure: Figure, formats: Sequence[str]) -> dict[str, bytes]:
    """The figure's file in each format; the same figure always gives the same bytes."""
    import matplotlib.figure
    from matplotlib import style, ticker

    with style.context(["default", STYLE]):
        canvas = matplotlib.figure.Figure(figsize=figure.size, layout="constrained")
        figure.draw(canvas)
        # The usual labels of a logarithmic axis are formulas, which the style leaves unparsed.
        for axes in canvas.axes:
            for axis in (axes.xaxis, axes.yaxis):
                if axis.get_scale() in ("log", "symlog"):
                    axis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
                    axis.set_minor_formatter(ticker.LogFormatter())
                if axis.get_scale() == "symlog":
                    axis.set_major_locator(ticker.FixedLocator([0, 1e4, 1e8, 1e12, 1e16]))
                    axis.set_minor_locator(ticker.NullLocator())
        files = {}
        for suffix in formats:
            canvas.savefig(file := BytesIO(), format=suffix, dpi=200, metadata={"Date": None})
            files[suffix] = file.getvalue()
            canvas.set_layout_engine("none")
    return files


def panel_grid(
    name: str,
    caption: str,
    frame: pd.DataFrame,
    by: str,
    draw_panel: Callable[["Axes", str, pd.DataFrame], None],
) -> Figure:
    """A panel for each value of the column ``by``, three to a row."""
    groups = frame.groupby(by, sort=False)
    columns, rows = min(len(groups), 3), -(-len(groups) // 3)

    def draw(canvas: "Canvas") -> None:
        grid = canvas.add_gridspec(rows, columns, hspace=0.12)
        for position, (value, group) in enumerate(groups):
            draw_panel(canvas.add_subplot(grid[position]), str(value), group)

    return Figure(name, caption, draw, (4 + 2 * columns, 0.5 + 2.2 * rows))
