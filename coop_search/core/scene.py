"""What a run looks like: one description, which run.png, the report, the replay and RViz all draw.

A layer holds a function that gives its present content, so only what someone looks at is worked out.
Positions are metres east and north, sizes are pixels, and colours are written as #rrggbb.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.palette import INK, rgb_of

CIRCLE = np.column_stack([np.cos(np.linspace(0, 2 * np.pi, 37)), np.sin(np.linspace(0, 2 * np.pi, 37))])
ARROW = np.array([(10, 0), (-8, 7), (-4, 0), (-8, -7), (10, 0)])  # a vehicle that heads east, in pixels
TOP_CELLS = 400  # at most so many along a raster's side are sampled to find its `top`
NO_POINTS = np.empty((0, 2))
SHAPES = {  # of points, as closed outlines of radius 1
    "circle": CIRCLE[::3],
    "square": 0.9 * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]),
    "diamond": 1.2 * CIRCLE[::9],
    "triangle": 1.2 * CIRCLE[::12, ::-1],
    "house": np.array([(0, 1.1), (-0.9, 0.2), (-0.9, -0.9), (0.9, -0.9), (0.9, 0.2), (0, 1.1)]),
    "star": np.array(
        [
            (0.5, 1.2)[tip % 2] * np.array([np.sin(tip * np.pi / 5), -np.cos(tip * np.pi / 5)])
            for tip in range(11)
        ]
    ),
}

Box = tuple[float, float, float, float]  # west, south, east, north


@dataclass(frozen=True)
class Layer:
    """One entry of the legend. Later layers cover earlier ones."""

    name: str
    _: KW_ONLY
    colour: str = INK
    topic: str = ""  # under view/, for RViz; layers may share one. By default it follows from the name.
    fixed: bool = False  # its content never changes
    replayed: bool = True  # it is stored for the replay
    shown: bool = True  # at first, in RViz and the replay

    @property
    def view_topic(self) -> str:
        return self.topic or "_".join(re.findall(r"[A-Za-z]\w*", self.name, re.ASCII)) or "layer"


@dataclass(frozen=True)
class Raster(Layer):
    """Values as [row, column] from the south-west. 0 is clear, and the shade grows with the square root."""

    read: Callable[[], Floats]
    box_m: Box
    _: KW_ONLY
    quantity: str = ""  # the title of its colour bar; a mask of true and false has none
    peak_colour: str = ""  # of the highest values, if not `colour`
    scaled_as: str = ""  # another raster whose scale it shares
    top: float = 0.0  # the value of the full shade; by default one that a few high cells do not sway

    def colours(self, shades: Floats) -> Floats:
        """Red, green, blue and opacity for each shade: from clear to the colour, and on to the peak's."""
        colour = rgb_of(self.colour)
        stops = [
            (*colour, 0.0),
            (*colour, 0.9),
            *([(*rgb_of(self.peak_colour), 1.0)] if self.peak_colour else []),
        ]
        places = np.linspace(0, 1, len(stops))
        return np.stack([np.interp(shades, places, channel) for channel in np.transpose(stops)], axis=-1)


@dataclass(frozen=True)
class Lines(Layer):
    """Polylines, each as rows of x and y."""

    read: Callable[[], Sequence[Floats]]
    _: KW_ONLY
    width_px: float = 1.0
    filled: bool = False  # faintly, inside the line
    dashed: bool = False
    by_vehicle: bool = False  # there is one for each vehicle, in its colour; it may be empty


@dataclass(frozen=True)
class Points(Layer):
    """Symbols, as rows of x and y."""

    read: Callable[[], Floats]
    _: KW_ONLY
    radius_px: float = 2.0
    hollow: bool = False
    shape: str = "circle"  # one of SHAPES


class Label(NamedTuple):
    """A text, and the point that it stands above."""

    x_m: float
    y_m: float
    text: str


@dataclass(frozen=True)
class Labels(Layer):
    """Texts on the map."""

    read: Callable[[], Sequence[Label]]
    _: KW_ONLY
    size_px: float = 13.0


@dataclass(frozen=True)
class Paths(Layer):
    """Where each vehicle has been."""


@dataclass(frozen=True)
class Vehicles(Layer):
    """Each vehicle at the end of its path."""


class Panel(NamedTuple):
    """One plot of a still picture, and the names of its layers."""

    title: str
    layers: tuple[str, ...]


class Chart(NamedTuple):
    """A share that changes with time, which run.png plots beside the maps."""

    title: str
    read: Callable[[], Floats]  # rows of the time and the share


class VehicleState(NamedTuple):
    """How one vehicle is, as the operator last heard."""

    activity: str  # such as "searching" or "handed back: low battery"
    charge: float | None  # from 0 to 1, if it reports one
    age_s: float  # since it was last heard
    trouble: str = ""  # what the operator must look into, such as "silent for 12 s"


class Notice(NamedTuple):
    """A line for the operator, such as an order and what came of it."""

    text: str
    is_warning: bool = False


@dataclass(frozen=True)
class Scene:
    """A run's layers, and how still pictures arrange them."""

    title: str
    bounds_m: Box
    layers: tuple[Layer, ...]
    paths: Callable[[], Mapping[str, Floats]]  # for each vehicle, rows of time, x, y and heading
    _: KW_ONLY
    status: Callable[[], str] = str  # the time and the score so far
    heights_m: Callable[[], Mapping[str, float]] = dict  # of the vehicles that are off the ground
    team: Callable[[], Mapping[str, VehicleState]] = dict  # for each vehicle
    notices: Callable[[], Sequence[Notice]] = tuple  # the latest few, oldest first
    panels: tuple[Panel, ...] = ()  # of run.png; by default one with every layer that is shown
    report_panels: tuple[Panel, ...] = ()  # of a study's report, for each strategy; by default the same
    charts: tuple[Chart, ...] = ()

    @property
    def picture_panels(self) -> tuple[Panel, ...]:
        return self.panels or (Panel("", tuple(layer.name for layer in self.layers if layer.shown)),)

    @property
    def view_m(self) -> Box:
        """The bounds, with a border."""
        west_m, south_m, east_m, north_m = self.bounds_m
        border_m = 0.02 * self.side_m
        return west_m - border_m, south_m - border_m, east_m + border_m, north_m + border_m

    @property
    def side_m(self) -> float:
        west_m, south_m, east_m, north_m = self.bounds_m
        return max(east_m - west_m, north_m - south_m)

    def layers_of(self, *panels: Panel) -> list[Layer]:
        return [layer for layer in self.layers if any(layer.name in panel.layers for panel in panels)]

    def top_of(self, raster: Raster) -> float:
        """The value that gets the full shade."""
        if raster.top:
            return raster.top
        shared = [each for each in self.layers if isinstance(each, Raster) and each.name == raster.scaled_as]
        for values in (np.asarray(each.read()) for each in (*shared, raster)):
            values = values[:: len(values) // TOP_CELLS + 1, :: values.shape[1] // TOP_CELLS + 1].astype(
                float
            )
            if (values > 0).any():
                return float(np.quantile(values[values > 0], 0.99))
        return 1.0


def shades_of(values: Floats, top: float) -> Floats:
    """From 0 to 1."""
    return np.sqrt(np.clip(values / top, 0, 1))


def arrow(place: Floats, heading_rad: float, scale: float = 1.0) -> Floats:
    """A vehicle's outline, in pixels right and down."""
    cos, sin = np.cos(heading_rad), np.sin(heading_rad)
    return place + scale * ARROW @ [(cos, -sin), (sin, cos)]
