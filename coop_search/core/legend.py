"""What explains a picture: the entries of its legend, and its scale bar. Every painter draws these."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

from coop_search.core.palette import vehicle_colour
from coop_search.core.scene import Labels, Layer, Lines, Paths, Points, Raster, Scene

BAR_SHARE = 0.25  # of the picture's width, at most


class LegendEntry(NamedTuple):
    """A symbol and its meaning. The layer holds the rest of the style, such as a point's shape."""

    text: str
    symbol: Literal["point", "line", "patch", "ramp", "vehicle"]
    colour: str
    layer: Layer


class ScaleBar(NamedTuple):
    """A round length, and its label."""

    length_m: float
    text: str


def legend_entries(scene: Scene, layers: Iterable[Layer]) -> list[LegendEntry]:
    """The vehicles, if the layers hold their paths, and then each layer from the uppermost down."""
    vehicles, others = [], []
    for layer in layers:
        match layer:
            case Raster():
                symbol: Literal["ramp", "patch"] = "ramp" if layer.quantity else "patch"
                others.append(LegendEntry(layer.name, symbol, layer.colour, layer))
            case Lines():
                others.append(
                    LegendEntry(layer.name, "patch" if layer.filled else "line", layer.colour, layer)
                )
            case Points():
                others.append(LegendEntry(layer.name, "point", layer.colour, layer))
            case Paths():
                vehicles = [
                    LegendEntry(name, "vehicle", vehicle_colour(index), layer)
                    for index, name in enumerate(scene.paths())
                ]
    return vehicles + others[::-1]


def is_empty(layer: Layer) -> bool:
    """Whether it has nothing to draw at present, so that a legend can leave it out."""
    if isinstance(layer, Lines):
        return not any(map(len, layer.read()))
    return isinstance(layer, Points | Labels) and not len(layer.read())


def scale_bar(width_m: float) -> ScaleBar:
    """For a picture so wide: the longest bar of 1, 2 or 5 times a power of ten that suits it."""
    length_m = round_below(BAR_SHARE * width_m)
    return ScaleBar(length_m, f"{length_m / 1000:g} km" if length_m >= 1000 else f"{length_m:g} m")


def round_below(value: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that is not above it."""
    power = 10.0 ** math.floor(math.log10(value))
    return power * max((step for step in (2, 5) if step * power <= value), default=1)
