"""run.png of the source search: the paths over the true field, and beside it what the team believed."""

from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from coop_search.study.palette import vehicle_colour
from coop_search.world.illumination import Illumination

if TYPE_CHECKING:
    from coop_search.study.source.recorder import SourceRecorder


def draw_run(recorder: "SourceRecorder", path: Path) -> None:
    figure = Figure(figsize=(11, 5.6), layout="constrained")
    truth, belief = figure.subplots(1, 2, sharex=True, sharey=True)
    west_m, south_m, east_m, north_m = recorder.bounds_m
    extent_m = (west_m, east_m, south_m, north_m)
    _draw_paths(truth, recorder)
    _draw_estimates(belief, recorder)
    if recorder.simulated:
        image = truth.imshow(
            recorder.light,
            "gray",
            LogNorm(),
            origin="lower",
            extent=extent_m,
            alpha=0.75,
            interpolation="bilinear",
        )
        figure.colorbar(image, ax=[truth, belief], label="illuminance", shrink=0.8)
        centre_m = tuple(recorder.field.positions_m[0])
        truth.add_patch(
            Circle(
                centre_m, recorder.stop_radius_m, fill=False, color="red", linestyle=":", label="stop radius"
            )
        )
        _draw_sources(truth, recorder.field, labelled=True)
        _draw_sources(belief, recorder.field, labelled=False)
    paths_title = "Paths over the true field" if recorder.simulated else "Paths"
    for axes, title in ((truth, paths_title), (belief, "The team's last estimates")):
        axes.set(title=title, xlabel="east (m)", xlim=extent_m[:2], ylim=extent_m[2:], aspect="equal")
    truth.set_ylabel("north (m)")
    figure.legend(loc="outside lower center", ncols=7, frameon=False)
    figure.suptitle(_headline(recorder), parse_math=False)
    figure.savefig(path, dpi=100)


def _headline(recorder: "SourceRecorder") -> str:
    scenario, figures = recorder.scenario, recorder.figures()
    outcome, route = "stopped", f"route {figures['route_length']:.3g} m a robot"
    if recorder.simulated:
        outcome = "found the target" if figures["success"] else "stopped wrongly"
        route += f", shortest {figures['shortest_length']:.3g} m"
    run = f"{scenario.name}, {scenario.strategy}, seed {scenario.seed}"
    return f"{run}: {outcome if recorder.stopped else 'no decision'} after {recorder.time_s:.0f} s\n{route}"


def _draw_paths(axes: Axes, recorder: "SourceRecorder") -> None:
    for index, poses in enumerate(recorder.poses().values()):
        colour, hidden = vehicle_colour(index), "_" * bool(index)
        axes.plot(*poses[:, 1:3].T, color=colour, linewidth=1.8)
        axes.plot(*poses[:1, 1:3].T, "s", color=colour, markeredgecolor="white", label=f"{hidden}start")
        axes.plot(*poses[-1:, 1:3].T, "o", color=colour, markeredgecolor="white", label=f"{hidden}end")


def _draw_sources(axes: Axes, field: Illumination, labelled: bool) -> None:
    hidden = "" if labelled else "_"
    axes.plot(*field.positions_m[0], "*", color="red", markersize=12, label=f"{hidden}target")
    axes.plot(*field.positions_m[1:].T, "x", color="blue", markersize=8, label=f"{hidden}other source")


def _draw_estimates(axes: Axes, recorder: "SourceRecorder") -> None:
    for index, (x_m, y_m, intensity, radius_m) in enumerate(recorder.estimates):
        hidden = "_" * bool(index)
        axes.plot(x_m, y_m, "o", color="green", fillstyle="none", markersize=15, label=f"{hidden}estimate")
        if radius_m:
            axes.add_patch(
                Circle((x_m, y_m), radius_m, color="green", alpha=0.15, label=f"{hidden}95% region")
            )
        if intensity:
            axes.annotate(
                f"intensity {intensity:.2g}", (x_m, y_m), (0, 11), textcoords="offset points", ha="center"
            )
