"""What a UAV search looks like."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol

import numpy as np

from coop_search.core.arrays import Bools, Floats, Singles
from coop_search.core.scene import CIRCLE, NO_POINTS, Layer, Lines, Panel, Paths, Points, Raster, Vehicles
from coop_search.flying.briefing import Uav
from coop_search.flying.messages import Plan
from coop_search.jobs.uav.score import TargetScore
from coop_search.models.sensors.view import View
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import TargetTruth, Tracks

HEAT = {"colour": "#ff8f00", "peak_colour": "#8c2d04", "quantity": "Mean targets per cell"}
TRACK_COLOUR = "#1b9e3e"
ELLIPSE_SIGMAS = 2.45  # holds 95%
VELOCITY_LINE_S = 3.0


class Watched(Protocol):
    """What the layers read of the recorder."""

    briefing: Briefing
    team: Mapping[str, Uav]
    roads_m: tuple[Floats, ...]
    simulated: bool
    reward: Singles
    searched_density: Floats
    never_searched: Bools
    truth: TargetTruth | None
    tracks: dict[str, Tracks]
    plans: tuple[Plan, ...]
    views: dict[str, View]
    target_score: TargetScore

    def track_states(self) -> Floats: ...


def uav_layers(run: Watched) -> tuple[Layer, ...]:
    briefing, shape = run.briefing, run.briefing.grid.shape
    west_m, east_m, south_m, north_m = briefing.grid.extent_m

    def raster(name: str, by_cell: Callable[[], Any], **style: Any) -> Raster:
        return Raster(name, lambda: by_cell().reshape(shape), (west_m, south_m, east_m, north_m), **style)

    def true_density() -> Floats:
        return run.target_score.true_density() * briefing.inside

    maps = (
        raster("never searched", lambda: run.never_searched, colour="#d9d9d9"),
        raster("reward map", lambda: run.reward, colour="#78909c", quantity="Reward", shown=False),
        raster("heat map", lambda: run.searched_density, scaled_as="true map", **HEAT),
        *[raster("true map", true_density, replayed=False, shown=False, **HEAT)] * run.simulated,
    )
    targets = (
        Points("targets", lambda: run.truth.positions_m if run.truth else NO_POINTS, colour="#546e7a"),
        Points("detected", partial(_detected_m, run), colour="#d62728", radius_px=2.6, topic="targets"),
    )
    live: dict[str, Any] = {"colour": TRACK_COLOUR, "topic": "tracks", "replayed": False}
    return (
        *maps,
        Lines("roads", lambda: run.roads_m, colour="#b0b8bf", fixed=True, topic="scenery"),
        Lines("area", lambda: briefing.area.rings_m, width_px=1.5, fixed=True, topic="scenery"),
        Lines("footprints", partial(_footprints_m, run), filled=True, by_vehicle=True, topic="vehicles"),
        Paths("paths", topic="flown_paths"),
        Lines(
            "planned paths", partial(_plans_m, run), width_px=3, by_vehicle=True, aloft=True, replayed=False
        ),
        *targets * run.simulated,
        Points("tracks", lambda: run.track_states()[:, :2], colour=TRACK_COLOUR, radius_px=5, hollow=True),
        Lines("uncertainty", partial(_ellipses_m, run), **live),
        Lines("velocity", partial(_velocities_m, run), **live),
        Vehicles("vehicles"),
    )


def uav_panels(simulated: bool) -> dict[str, Any]:
    """Those of run.png and of a report."""
    flights = ("area", "footprints", "paths", "vehicles")
    learned = Panel("Learned map", ("never searched", "heat map", "area"))
    if not simulated:
        return {"panels": (Panel("Flights", ("roads", *flights)), learned)}
    with_targets = Panel("Flights, and the last step's targets", ("roads", "targets", "detected", *flights))
    return {
        "panels": (with_targets, learned, Panel("True map", ("true map", "area"))),
        "report_panels": (Panel("Flights, true map", ("true map", *flights)), learned),
    }


def _detected_m(run: Watched) -> Floats:
    return run.truth.positions_m.take(run.truth.detected, axis=0) if run.truth else NO_POINTS


def _footprints_m(run: Watched) -> list[Floats]:
    return [
        uav.sensor.outline_m(run.views[name]) if name in run.views else NO_POINTS
        for name, uav in run.team.items()
    ]


def _plans_m(run: Watched) -> list[Floats]:
    paths_m = {plan.vehicle: plan.path_m for plan in run.plans}
    return [paths_m.get(name, NO_POINTS) for name in run.team]


def _ellipses_m(run: Watched) -> list[Floats]:
    ellipses_m = []
    for tracks in run.tracks.values():
        variances_m2, axes = np.linalg.eigh(tracks.covariances[:, :2, :2])
        shapes_m = ELLIPSE_SIGMAS * axes * np.sqrt(np.abs(variances_m2))[:, None]
        ellipses_m += list(tracks.states[:, None, :2] + CIRCLE[::3] @ shapes_m.transpose(0, 2, 1))
    return ellipses_m


def _velocities_m(run: Watched) -> list[Floats]:
    positions_m, velocities_mps = np.hsplit(run.track_states(), 2)
    return list(np.stack([positions_m, positions_m + VELOCITY_LINE_S * velocities_mps], axis=1))
