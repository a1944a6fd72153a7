"""A picture's legend, colour bars and scale bar, as parts to be laid out."""

from collections.abc import Iterable, Sequence

import numpy as np

from coop_search.core.legend import LegendEntry, scale_bar
from coop_search.core.palette import INK
from coop_search.core.scene import Lines, Points, Raster, Scene
from coop_search.study.drawing import symbols
from coop_search.study.drawing.axes import axis_below, framed
from coop_search.study.drawing.font import shortened
from coop_search.study.drawing.layout import END, MIDDLE, column, paragraph, row, text
from coop_search.study.drawing.shapes import Drawing, Plot, Rule, Shape, Strokes
from coop_search.study.drawing.viewport import Viewport

SYMBOL_WIDTH, SYMBOL_HEIGHT = 28, 18
WIDEST = 240
BAR_HEIGHT = 12


def keys_of(entries: Iterable[LegendEntry]) -> list[Drawing]:
    """A symbol and its meaning, for each entry that is no colour bar."""
    return [
        row([symbol_of(entry), text(shortened(entry.text, WIDEST - SYMBOL_WIDTH - 5))], 5, MIDDLE)
        for entry in entries
        if entry.symbol != "ramp"
    ]


def symbol_of(entry: LegendEntry) -> Plot:
    layer, shapes = entry.layer, list[Shape]()
    height = max(SYMBOL_HEIGHT, round(2.4 * layer.radius_px) + 2 if isinstance(layer, Points) else 0)
    left, right, middle = 2, SYMBOL_WIDTH - 2, height / 2
    line = np.array([(left, middle), (right, middle)])
    patch = np.array([(left, 3), (right, 3), (right, height - 3), (left, height - 3), (left, 3)])
    match layer:
        case Raster():
            shapes = [symbols.cells_of(layer, np.ones((1, 1)), (left, 3, right, height - 3))]
        case Lines():
            shapes = symbols.line_shapes(layer, [patch if layer.filled else line], entry.colour)
        case Points():
            shapes = [symbols.point_shape(layer, line.mean(axis=0, keepdims=True))]
        case _:
            arrow = symbols.vehicle_shapes(line[1] - (10, 0), 0.0, entry.colour)[-1]
            shapes = [Strokes([line - [(0, 0), (10, 0)]], entry.colour, symbols.PATH_WIDTH), arrow]
    return Plot(SYMBOL_WIDTH, height, shapes)


def colour_bars(scene: Scene, entries: Sequence[LegendEntry]) -> list[Drawing]:
    """Rasters that share a scale share a bar."""
    rasters = [each.layer for each in entries if isinstance(each.layer, Raster) and each.symbol == "ramp"]
    scales = {(each.quantity, each.colour, scene.top_of(each)): each for each in rasters}
    return [colour_bar(raster, top) for (_, _, top), raster in scales.items()]


def shade_ticks(top: float) -> list[tuple[float, str]]:
    """Round values, each at its shade from 0 to 1. The last shade stands for all greater values too."""
    values = [float(f"{top * shade**2:.1g}") for shade in (0, 1 / 3, 2 / 3)]
    return [*(((value / top) ** 0.5, f"{value:g}") for value in values), (1.0, f"≥{float(f'{top:.2g}'):g}")]


def scale_of(view: Viewport) -> Drawing:
    bar = scale_bar(view.pixel_m * min(max(view.width, view.height), 560))
    length, end = round(bar.length_m / view.pixel_m), Rule(1, 8, INK)
    rule = Drawing(length, 8, [(0, 6, Rule(length, 2, INK)), (0, 0, end), (length - 1, 0, end)])
    return row([Drawing(length, 12, [(0, 0, rule)]), text(bar.text)], 6, END)


def colour_bar(raster: Raster, top: float) -> Drawing:
    ramp = symbols.cells_of(raster, np.linspace(0, 1, WIDEST)[None], (0, 0, WIDEST, BAR_HEIGHT))
    numbers = axis_below([(WIDEST * shade, words) for shade, words in shade_ticks(top)], WIDEST)
    return column(
        [paragraph(raster.quantity, WIDEST), column([framed(Plot(WIDEST, BAR_HEIGHT, [ramp])), numbers])], 2
    )
