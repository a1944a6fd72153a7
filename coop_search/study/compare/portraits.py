"""Paths and maps of one seed, strategy by strategy: the UAV paper's figures 5 and 8."""

import math

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure as Canvas
from matplotlib.image import AxesImage
from matplotlib.patches import Circle

from coop_search.study.compare.charts import WIDTH_IN, short
from coop_search.study.compare.results import Arm
from coop_search.study.compare.watch import Portrait, unpack_portrait
from coop_search.study.palette import UNSEEN_COLOUR, vehicle_colour
from coop_search.study.uav.picture import density_scale

COLUMNS = 5


def portraits_of(arms: list[Arm]) -> tuple[int, dict[str, Portrait]]:
    """The seed that was portrayed for most strategies, and their portraits."""
    kept: dict[int, dict[str, bytes]] = {}
    for arm in arms:
        for seed, run in arm.runs.items():
            if run.portrait:
                kept.setdefault(seed, {})[arm.strategy] = run.portrait
    seed = max(sorted(kept), key=lambda seed: len(kept[seed]), default=0)
    return seed, {name: unpack_portrait(packed) for name, packed in kept.get(seed, {}).items()}


def draw_flights(portraits: dict[str, Portrait]) -> Canvas:
    """For each strategy, its flights over the true map, and under that the map that it learned."""
    canvas, grid = _grid(len(portraits), layers=2)
    scale = density_scale(next(iter(portraits.values()))["true"])
    for (flights, learned), (name, portrait) in zip(grid, portraits.items(), strict=True):
        for panel, layer in ((flights, "true"), (learned, "learned")):
            image = _draw_image(panel, portrait, layer, "YlOrRd", scale)
            panel.plot(*portrait["outline_m"].T, color="#555555", linewidth=0.7)
        _draw_paths(flights, portrait)
        for index, (path_m, radius_m) in enumerate(
            zip(portrait["paths_m"], portrait["radii_m"], strict=True)
        ):
            flights.add_artist(Circle(path_m[-1], radius_m, color=vehicle_colour(index), fill=False, ls=":"))
        flights.set_title(short(name), fontweight="bold")
    for flights, learned in grid[::COLUMNS]:
        flights.set_ylabel("Flights, true map\nNorth (m)")
        learned.set_ylabel("Learned map\nNorth (m)")
    canvas.colorbar(image, ax=canvas.axes, shrink=0.7, aspect=30, extend="max", label="Mean targets per cell")
    return canvas


def draw_routes(portraits: dict[str, Portrait]) -> Canvas:
    canvas, grid = _grid(len(portraits), layers=1)
    for (panel,), (name, portrait) in zip(grid, portraits.items(), strict=True):
        _draw_image(panel, portrait, "light", "gray", LogNorm()).set_alpha(0.55)
        _draw_paths(panel, portrait)
        panel.plot(*portrait["sources_m"][0], "*", color="#d62728", markersize=11, mec="white", mew=0.5)
        panel.plot(*portrait["sources_m"][1:].T, "x", color="#222222")
        panel.set_title(short(name), fontweight="bold")
    for (panel,) in grid[::COLUMNS]:
        panel.set_ylabel("North (m)")
    return canvas


def _grid(count: int, layers: int) -> tuple[Canvas, list[list[Axes]]]:
    """For each of `count` strategies, a column of panels."""
    columns, bands = min(count, COLUMNS), math.ceil(count / COLUMNS)
    side_in = min(3.0, (WIDTH_IN - 1.8) / columns)
    canvas = Canvas((1.8 + side_in * columns, bands * (0.8 + side_in * layers)), layout="compressed")
    panels = canvas.subplots(bands * layers, columns, sharex=True, sharey=True, squeeze=False)
    for panel in panels[-1]:
        panel.set_xlabel("East (m)")
    stacks = panels.reshape(bands, layers, columns).transpose(0, 2, 1).reshape(-1, layers)
    for panel in stacks[count:].flat:
        panel.set_axis_off()
    return canvas, stacks[:count].tolist()


def _draw_image(panel: Axes, portrait: Portrait, layer: str, colours: str, scale: Normalize) -> AxesImage:
    west_m, east_m, south_m, north_m = portrait["extent_m"]
    panel.set(xlim=(west_m, east_m), ylim=(south_m, north_m))
    panel.tick_params(labelsize=8)
    panel.spines[:].set_visible(False)
    return panel.imshow(
        portrait[layer],
        colormaps[colours].with_extremes(bad=UNSEEN_COLOUR),
        scale,
        alpha=portrait["inside"].astype(float) if "inside" in portrait else None,
        origin="lower",
        extent=(west_m, east_m, south_m, north_m),
    )


def _draw_paths(panel: Axes, portrait: Portrait) -> None:
    for index, path_m in enumerate(portrait["paths_m"]):
        colour = vehicle_colour(index)
        panel.plot(*path_m.T, color=colour, linewidth=1.1)
        panel.plot(*path_m[0], "o", color=colour, markerfacecolor="white", markersize=4.5)
        panel.plot(*path_m[-1], "o", color=colour, markersize=4.5)
