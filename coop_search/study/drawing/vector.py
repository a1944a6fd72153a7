"""A drawing as a matplotlib figure, so that reports and papers get it as SVG and PDF."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D

from coop_search.study.drawing.font import FAMILY, font_of
from coop_search.study.drawing.shapes import Cells, Drawing, Fills, Plot, Rule, Shape, Strokes, Text

PIXELS_PER_INCH, POINTS_PER_PIXEL = 100, 0.72


def figure_of(drawing: Drawing) -> Figure:
    width, height = drawing.width, drawing.height
    figure = Figure((width / PIXELS_PER_INCH, height / PIXELS_PER_INCH))
    figure.set_layout_engine("none")
    pixels = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure
    for rank, (left, top, part) in enumerate(drawing.leaves()):
        common: dict[str, Any] = {"transform": pixels, "zorder": rank}
        match part:
            case Plot():
                box = left / width, 1 - (top + part.height) / height, part.width / width, part.height / height
                axes = figure.add_axes(box, zorder=rank)
                for order, shape in enumerate(part.shapes):
                    _draw(axes, shape, order)
                axes.set(xlim=(0, part.width), ylim=(part.height, 0))
                axes.set_axis_off()
            case Rule():
                figure.add_artist(
                    Rectangle((left, top), part.width, part.height, fc=part.colour, lw=0, **common)
                )
            case Text():
                ascent = font_of(part.size).getmetrics()[0]
                figure.text(
                    left + (ascent if part.upright else part.width / 2),
                    top + (part.height / 2 if part.upright else ascent),
                    part.text,
                    color=part.colour,
                    size=part.size * POINTS_PER_PIXEL,
                    family=[FAMILY, "sans-serif"],
                    ha="center",
                    rotation=90 * part.upright,
                    rotation_mode="anchor",
                    parse_math=False,
                    **common,
                )
    return figure


def _draw(axes: Axes, shape: Shape, order: int) -> None:
    match shape:
        case Cells(rgba, (left, top, right, bottom)):
            axes.imshow(
                rgba, extent=(left, right, bottom, top), interpolation="none", aspect="auto", zorder=order
            )
        case Strokes(lines, colour, width):
            strokes = LineCollection(lines, colors=colour, lw=width * POINTS_PER_PIXEL, zorder=order)
            axes.add_collection(strokes, autolim=False)
        case Fills(outlines, colour, opacity):
            fills = PolyCollection(outlines, fc=colour, alpha=opacity, lw=0, zorder=order)
            axes.add_collection(fills, autolim=False)
