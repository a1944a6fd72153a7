"""A scene's layers on matplotlib's axes."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Colormap, LinearSegmentedColormap, PowerNorm, to_rgba
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle

from coop_search.core.arrays import Floats
from coop_search.core.palette import vehicle_colour
from coop_search.core.scene import (
    Labels,
    Layer,
    Lines,
    Paths,
    Points,
    Raster,
    Scene,
    Vehicles,
)

POINTS_PER_PIXEL = 0.72
FILL_OPACITY = 0.15
NAMED_VEHICLES = 6


def ramp_of(raster: Raster) -> Colormap:
    """From clear to the raster's colour, and on to its peak colour."""
    peak = [(raster.peak_colour, 1.0)] if raster.peak_colour else []
    stops = [(raster.colour, 0.0), (raster.colour, 0.9), *peak]
    return LinearSegmentedColormap.from_list(raster.name, [to_rgba(*stop) for stop in stops])


def scale_of(scene: Scene, raster: Raster) -> ScalarMappable:
    return ScalarMappable(PowerNorm(0.5, 0.0, scene.top_of(raster)), ramp_of(raster))


def frame_axes(axes: Axes, scene: Scene) -> None:
    west_m, south_m, east_m, north_m = scene.view_m
    axes.set(xlim=(west_m, east_m), ylim=(south_m, north_m), aspect="equal")


def draw_layers(axes: Axes, scene: Scene, layers: Iterable[Layer]) -> list[Artist]:
    """Each at its place in the scene's order."""
    ranks, artists = {layer.name: rank for rank, layer in enumerate(scene.layers)}, []
    for layer in layers:
        for artist in _draw(axes, scene, layer):
            artist.set_zorder(ranks[layer.name] / len(ranks))
            artists.append(artist)
    return artists


def legend_of(scene: Scene, layers: Iterable[Layer], with_vehicles: bool = True) -> list[Line2D]:
    """A handle for each layer that neither a colour bar nor a vehicle's colour explains."""
    handles = []
    for layer in layers:
        if isinstance(layer, Points):
            handles.append(_dots(layer, np.empty((0, 2))))
        elif isinstance(layer, Raster) and not layer.quantity:
            handles.append(Line2D([], [], ls="", marker="s", color=layer.colour, label=layer.name))
        elif isinstance(layer, Lines) and not layer.by_vehicle and (not layer.fixed or len(layer.read())):
            handles.append(Line2D([], [], color=layer.colour, label=layer.name))
        elif isinstance(layer, Paths) and with_vehicles:
            names = list(scene.paths())[:NAMED_VEHICLES]
            handles += [Line2D([], [], color=vehicle_colour(i), label=name) for i, name in enumerate(names)]
    return handles


def _draw(axes: Axes, scene: Scene, layer: Layer) -> Sequence[Artist]:
    match layer:
        case Raster(box_m=(west_m, south_m, east_m, north_m)):
            colours = scale_of(scene, layer).to_rgba(np.asarray(layer.read(), float), bytes=True)
            extent_m = (west_m, east_m, south_m, north_m)
            return [axes.imshow(colours, origin="lower", extent=extent_m, interpolation="nearest")]
        case Lines():
            return [axes.add_collection(_lines(layer), autolim=False)]
        case Points():
            return [axes.add_line(_dots(layer, layer.read()))]
        case Labels():
            style = {
                "textcoords": "offset points",
                "ha": "center",
                "color": layer.colour,
                "parse_math": False,
            }
            return [axes.annotate(text, (x_m, y_m), (0, 11), **style) for x_m, y_m, text in layer.read()]  # type: ignore[arg-type]
        case Paths():
            paths_m = [path[:, 1:3] for path in scene.paths().values()]
            starts = [
                _mark(index, path_m[:1], MarkerStyle("o"), 5, "white") for index, path_m in enumerate(paths_m)
            ]
            lines = LineCollection(paths_m, colors=_vehicle_colours(len(paths_m)), linewidths=1.3)
            return [axes.add_collection(lines, autolim=False), *map(axes.add_line, starts)]
        case Vehicles():
            return [
                axes.add_line(_mark(index, path[-1:, 1:3], MarkerStyle(">").rotated(rad=path[-1, 3]), 10))
                for index, path in enumerate(scene.paths().values())
                if len(path)
            ]
    raise TypeError(f"{type(layer).__name__} is no kind of layer")


def _vehicle_colours(count: int) -> list[str]:
    return list(map(vehicle_colour, range(count)))


def _lines(layer: Lines) -> LineCollection | PolyCollection:
    lines_m = list(layer.read())
    colours = _vehicle_colours(len(lines_m)) if layer.by_vehicle else [layer.colour]
    if layer.filled:
        return PolyCollection(lines_m, facecolors=colours, alpha=FILL_OPACITY, linewidths=0)
    return LineCollection(lines_m, colors=colours, linewidths=layer.width_px * POINTS_PER_PIXEL)


def _dots(layer: Points, points_m: Floats) -> Line2D:
    return Line2D(
        *points_m.T,
        linestyle="",
        marker="o",
        color=layer.colour,
        markersize=2 * layer.radius_px * POINTS_PER_PIXEL,
        markerfacecolor="none" if layer.hollow else layer.colour,
        markeredgewidth=0.8 * layer.hollow,
        label=layer.name,
    )


def _mark(vehicle: int, points_m: Floats, marker: MarkerStyle, size: float, fill: str = "auto") -> Line2D:
    return Line2D(*points_m.T, marker=marker, color=vehicle_colour(vehicle), markersize=size, mfc=fill)
