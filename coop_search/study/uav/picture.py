"""run.png of a UAV search: the flights, and the learned map beside the true one."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Circle

from coop_search.core.arrays import Floats
from coop_search.core.briefing import Briefing
from coop_search.study.palette import UNSEEN_COLOUR, vehicle_colour

if TYPE_CHECKING:
    from coop_search.study.uav.recorder import UavRecorder

NAMED_UAVS = 6


def draw_run(recorder: "UavRecorder", path: Path) -> None:
    figure = Figure(figsize=(15, 6.2) if recorder.truth else (11, 6.2), dpi=100)
    panels = figure.subplots(1, 3 if recorder.truth else 2, sharex=True, sharey=True)
    figure.subplots_adjust(left=0.06, right=0.925, bottom=0.15, top=0.85, wspace=0.05)
    _draw_flights(panels[0], recorder)
    figure.legend(loc="lower left", bbox_to_anchor=(0.05, 0.0), ncols=11, frameon=False)

    briefing, true = recorder.briefing, recorder.target_score.true_density()
    scale = density_scale(true if true.any() else recorder.density)
    image = _draw_map(panels[1], briefing, recorder.learned_map(), scale)
    panels[1].set_title("Learned map (grey: never searched)")
    if recorder.truth:
        _draw_map(panels[2], briefing, true, scale)
        panels[2].set_title("True map")
    figure.colorbar(
        image, figure.add_axes((0.935, 0.2, 0.012, 0.6)), extend="max", label="Mean targets per cell"
    )

    for panel in panels:
        panel.add_collection(
            LineCollection(briefing.area.rings_m, colors="#333333", linewidths=1, linestyles="--")
        )
        panel.set(xlabel="East (m)", aspect="equal")
    west_m, east_m, south_m, north_m = briefing.grid.extent_m
    edge_m = 0.02 * max(east_m - west_m, north_m - south_m)
    panels[0].set(
        xlim=(west_m - edge_m, east_m + edge_m), ylim=(south_m - edge_m, north_m + edge_m), ylabel="North (m)"
    )
    figure.suptitle(recorder.headline(), parse_math=False)
    figure.savefig(path)


def density_scale(density: Floats) -> PowerNorm:
    """Colours that a few jammed cells do not wash out."""
    occupied = density[density > 0]
    return PowerNorm(0.5, 0.0, float(np.quantile(occupied, 0.99)) if len(occupied) else 1.0)


def _draw_flights(panel: Axes, recorder: "UavRecorder") -> None:
    panel.set_title("Flights, and the last step's targets" if recorder.truth else "Flights")
    panel.add_collection(LineCollection(recorder.roads_m, colors="#cccccc", linewidths=0.8, zorder=0))
    for index, (name, poses) in enumerate(recorder.poses().items()):
        if len(poses):
            colour, radius_m = vehicle_colour(index), recorder.briefing.team[name].sensor.radius_m
            panel.plot(
                *poses[:, 1:3].T, color=colour, linewidth=1.4, label=name if index < NAMED_UAVS else None
            )
            panel.plot(*poses[0, 1:3], "o", color=colour, markerfacecolor="white")
            panel.plot(
                *poses[-1, 1:3], marker=(3, 0, np.degrees(poses[-1, 3]) - 90), color=colour, markersize=11
            )
            panel.add_patch(
                Circle((poses[-1, 1], poses[-1, 2]), radius_m, color=colour, alpha=0.13, linewidth=0)
            )
    panel.plot([], [], "o", color="#555555", markerfacecolor="white", label="start")
    if truth := recorder.truth:
        panel.plot(*truth.positions_m.T, ".", color="#555555", markersize=3, label="target")
        panel.plot(*truth.positions_m[truth.detected].T, ".", color="#d62728", markersize=6, label="detected")


def _draw_map(panel: Axes, briefing: Briefing, density: Floats, scale: PowerNorm) -> AxesImage:
    colours = colormaps["YlOrRd"].with_extremes(bad=UNSEEN_COLOUR)
    shape = briefing.grid.shape
    return panel.imshow(
        density.reshape(shape),
        colours,
        scale,
        alpha=briefing.inside.reshape(shape).astype(float),
        origin="lower",
        extent=briefing.grid.extent_m,
    )
