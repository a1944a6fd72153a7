"""What a UAV search looks like."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol

import numpy as np

from coop_search.core import palette
from coop_search.core.arrays import Bools, Floats, Singles
from coop_search.core.scene import (
    CIRCLE,
    NO_POINTS,
    Label,
    Labels,
    Layer,
    Lines,
    Panel,
    Points,
    Raster,
    Vehicles,
)
from coop_search.flying.briefing import Uav
from coop_search.flying.messages import Plan
from coop_search.jobs.aerial.scene import (
    SCENERY,
    airspace_layers,
    contour_layers,
    cover_layers,
    flight_layers,
)
from coop_search.jobs.operator.watch import TeamWatch
from coop_search.jobs.uav.score import TargetScore
from coop_search.models.messages import SIGMAS_95
from coop_search.models.sensors.view import View
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import TargetTruth, Tracks

HEAT = {"colour": palette.HEAT, "peak_colour": palette.HEAT_PEAK, "quantity": "Mean targets per cell"}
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
    plans: tuple[Plan, ...]
    views: dict[str, View]
    target_score: TargetScore
    watch: TeamWatch

    @property
    def tracks(self) -> dict[str, Tracks]: ...

    def track_states(self) -> Floats: ...


def uav_layers(run: Watched) -> tuple[Layer, ...]:
    briefing, shape = run.briefing, run.briefing.grid.shape
    west_m, east_m, south_m, north_m = briefing.grid.extent_m

    def raster(name: str, by_cell: Callable[[], Any], **style: Any) -> Raster:
        return Raster(name, lambda: by_cell().reshape(shape), (west_m, south_m, east_m, north_m), **style)

    def true_density() -> Floats:
        return run.target_score.true_density() * briefing.inside

    maps = (
        raster("never searched", lambda: run.never_searched, colour=palette.UNSEARCHED),
        raster("reward map", lambda: run.reward, colour=palette.REWARD, quantity="Reward", shown=False),
        raster("heat map", lambda: run.searched_density, scaled_as="true map", **HEAT),
        *[raster("true map", true_density, replayed=False, shown=False, **HEAT)] * run.simulated,
    )
    targets = (
        Points(
            "targets",
            lambda: run.truth.positions_m if run.truth else NO_POINTS,
            colour=palette.TARGET,
            radius_px=2.5,
        ),
        Points(
            "detected",
            partial(_detected_m, run),
            colour=palette.DETECTED,
            radius_px=3,
            shape="diamond",
            topic="targets",
        ),
    )
    return (
        *cover_layers(briefing),
        *maps,
        *contour_layers(briefing),
        Lines("roads", lambda: run.roads_m, colour=palette.ROAD, **SCENERY),
        *airspace_layers(briefing),
        *flight_layers(partial(_footprints_m, run), partial(_plans_m, run), run.watch),
        *targets * run.simulated,
        Lines("uncertainty", partial(_ellipses_m, run), replayed=False, shown=False),
        Lines("velocity", partial(_velocities_m, run), topic="tracks", replayed=False),
        Points("tracks", lambda: run.track_states()[:, :2], radius_px=5.5, hollow=True, shape="square"),
        Labels("track ids", partial(_track_ids, run), size_px=12, replayed=False),
        Vehicles("vehicles"),
    )


def uav_panels(briefing: Briefing, simulated: bool) -> dict[str, Any]:
    """Those of run.png and of a report."""
    area = ("area", "no-fly zones")
    ground = (*(layer.name for layer in (*cover_layers(briefing), *contour_layers(briefing))), "roads")
    flights = (*area, "home", "footprints", "paths", "vehicles")
    learned = Panel("Learned map", ("never searched", "heat map", *area))
    if not simulated:
        return {"panels": (Panel("Flights", (*ground, *flights)), learned)}
    with_targets = Panel("Flights, and the last step's targets", (*ground, "targets", "detected", *flights))
    return {
        "panels": (with_targets, learned, Panel("True map", ("true map", *area))),
        "report_panels": (Panel("Flights, true map", ("true map", *flights)), learned),
    }


def _detected_m(run: Watched) -> Floats:
    return run.truth.positions_m.take(run.truth.detected, axis=0) if run.truth else NO_POINTS


def _footprints_m(run: Watched) -> list[Floats]:
    return [
        uav.sensor.outline_m(run.views[name]) if name in run.views else NO_POINTS
        for name, uav in run.team.items()
    ]


def _plans_m(run: Watched) -> dict[str, Floats]:
    return {plan.vehicle: plan.path_m for plan in run.plans}


def _track_ids(run: Watched) -> list[Label]:
    """Each UAV numbers its own tracks, so 2:17 is track 17 of UAV 2."""
    return [
        Label(x_m, y_m, f"{number}:{track}")
        for number, name in enumerate(run.team)
        if (tracks := run.tracks.get(name))
        for track, (x_m, y_m) in zip(tracks.ids.tolist(), tracks.states[:, :2].tolist(), strict=True)
    ]


def _ellipses_m(run: Watched) -> list[Floats]:
    ellipses_m = []
    for tracks in run.tracks.values():
        variances_m2, axes = np.linalg.eigh(tracks.covariances[:, :2, :2])
        shapes_m = SIGMAS_95 * axes * np.sqrt(np.abs(variances_m2))[:, None]
        ellipses_m += list(tracks.states[:, None, :2] + CIRCLE[::3] @ shapes_m.transpose(0, 2, 1))
    return ellipses_m


def _velocities_m(run: Watched) -> list[Floats]:
    positions_m, velocities_mps = np.hsplit(run.track_states(), 2)
    return list(np.stack([positions_m, positions_m + VELOCITY_LINE_S * velocities_mps], axis=1))
