"""A scene's layers as the messages that RViz draws."""

from collections.abc import Sequence

import numpy as np
from nav_msgs.msg import OccupancyGrid
from visualization_msgs.msg import Marker

from coop_search.core.arrays import Floats
from coop_search.core.palette import INK, vehicle_colour
from coop_search.core.scene import (
    CIRCLE,
    Labels,
    Layer,
    Lines,
    Paths,
    Points,
    Raster,
    Scene,
    Vehicles,
    shades_of,
)
from coop_search.ros.views import markers

SIDE_PIXELS = 700  # of the area, in RViz's first view
FILL_OPACITY = 0.2


class MarkerPainter:
    """Sizes in pixels hold for the first view. Each layer lies a little above the one before it."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._pixel_m = scene.side_m / SIDE_PIXELS
        self._levels_m = {layer.name: rank * self._pixel_m / 4 for rank, layer in enumerate(scene.layers)}

    def draw(self, layers: Sequence[Layer]) -> OccupancyGrid | list[Marker]:
        """The content of one topic. Labels come and go, so the earlier ones are cleared."""
        if isinstance(layers[0], Raster):
            return self._grid(layers[0])
        clear = [Marker(action=Marker.DELETEALL)] * any(isinstance(layer, Labels) for layer in layers)
        return [*clear, *(marker for layer in layers for marker in self._markers(layer))]

    def _grid(self, raster: Raster) -> OccupancyGrid:
        values = np.asarray(raster.read(), float)
        shades = (
            shades_of(values, self._scene.top_of(raster)) if raster.quantity else np.where(values, np.nan, 0)
        )
        return markers.shaded_grid(raster.box_m, shades, self._levels_m[raster.name])

    def status(self) -> list[Marker]:
        scene, (west_m, _, east_m, north_m) = self._scene, self._scene.bounds_m
        place_m = ((west_m + east_m) / 2, north_m + 40 * self._pixel_m, 0.0)
        return [markers.label("score", f"{scene.title}\n{scene.status()}", place_m, INK, 18 * self._pixel_m)]

    def _markers(self, layer: Layer) -> list[Marker]:
        name, colour, level_m, pixel_m = layer.name, layer.colour, self._levels_m[layer.name], self._pixel_m
        match layer:
            case Lines():
                return self._lines(layer)
            case Points(hollow=True):
                rings_m = layer.read()[:, None] + layer.radius_px * pixel_m * CIRCLE[::4]
                return [markers.lines(name, rings_m, colour, pixel_m, level_m)]
            case Points():
                return [markers.dots(name, layer.read(), colour, 2 * layer.radius_px * pixel_m, level_m)]
            case Labels():
                return [
                    markers.label(
                        f"{name} {index}", text, (x_m, y_m + 15 * pixel_m, level_m), colour, 13 * pixel_m
                    )
                    for index, (x_m, y_m, text) in enumerate(layer.read())
                ]
            case Paths():
                return [
                    markers.trail(
                        vehicle, path[:, 1:3], vehicle_colour(index), 1.5 * pixel_m, height_m + level_m
                    )
                    for index, vehicle, path, height_m in self._team()
                ]
            case Vehicles():
                return self._vehicles(level_m)
        raise TypeError(f"{type(layer).__name__} has no markers")

    def _team(self) -> list[tuple[int, str, Floats, float]]:
        """Each vehicle's number, name, path and height."""
        paths, heights_m = self._scene.paths(), self._scene.heights_m()
        return [(index, name, paths[name], heights_m.get(name, 0.0)) for index, name in enumerate(paths)]

    def _lines(self, layer: Lines) -> list[Marker]:
        level_m = self._levels_m[layer.name]
        parts = [(layer.name, layer.read(), layer.colour, level_m)]
        if layer.by_vehicle:
            parts = [
                (f"{name} {layer.name}", [line_m], vehicle_colour(index), level_m + layer.aloft * height_m)
                for (index, name, _, height_m), line_m in zip(self._team(), parts[0][1], strict=True)
            ]
        if layer.filled:
            return [
                markers.fill(name, lines_m, colour, FILL_OPACITY, z_m) for name, lines_m, colour, z_m in parts
            ]
        width_m = layer.width_px * self._pixel_m
        return [markers.lines(name, lines_m, colour, width_m, z_m) for name, lines_m, colour, z_m in parts]

    def _vehicles(self, level_m: float) -> list[Marker]:
        found, pixel_m = [], self._pixel_m
        for index, name, path, height_m in self._team():
            for _, x_m, y_m, heading_rad in path[-1:]:
                colour, z_m = vehicle_colour(index), height_m + level_m
                found += [
                    markers.arrow(name, (x_m, y_m, z_m), heading_rad, colour, 22 * pixel_m),
                    markers.label(f"{name} name", name, (x_m, y_m + 28 * pixel_m, z_m), colour, 13 * pixel_m),
                ]
        return found
