"""What a search for a lost person looks like."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.scene import NO_POINTS, Chart, Lines, Panel, Paths, Points, Raster, Scene, Vehicles
from coop_search.jobs.find.scenario import FindScenario
from coop_search.models.subject.features import Features
from coop_search.rescue.belief import Belief
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.messages import SearchCop, Sighting

WATER = ("stream", "shore")
MOST_FEATURES = 20_000  # that are drawn


class Watched(Protocol):
    """What the layers read of the recorder."""

    briefing: FindBriefing
    scenario: FindScenario
    simulated: bool
    detects: bool
    features: Features
    cop: SearchCop
    belief: Belief
    subject_m: Floats
    routes_m: dict[str, Floats]
    finds: list[tuple[float, Sighting]]

    def open_sightings(self) -> list[Sighting]: ...

    def success_curve(self) -> Floats: ...


def find_scene(
    run: Watched,
    title: str,
    poses: Callable[[], Mapping[str, Floats]],
    heights_m: Callable[[], Mapping[str, float]],
    status: Callable[[], str],
) -> Scene:
    briefing, (west_m, east_m, south_m, north_m) = run.briefing, run.briefing.grid.extent_m
    box_m, to_percent_per_km2 = (west_m, south_m, east_m, north_m), 1e8 / briefing.grid.cell_m**2
    prior = briefing.subject.chances.reshape(briefing.grid.shape) * to_percent_per_km2
    shown = np.empty(prior.shape, np.float32)
    likely: dict[str, Any] = {
        "colour": "#ff8f00",
        "peak_colour": "#8c2d04",
        "quantity": "Probability (% per km²)",
    }
    fixed: dict[str, Any] = {"fixed": True, "topic": "scenery"}

    def features_m(*kinds: str) -> list[Floats]:
        return [line_m for kind in kinds for line_m in run.features.get(kind, ())][:MOST_FEATURES]

    def places_m(sightings: list[Sighting]) -> Floats:
        return np.reshape([each.place_m for each in sightings], (-1, 2))

    def footprints_m() -> list[Floats]:
        flights = {name: update.flight for name, update in run.cop.latest.items()}
        return [
            uav.sensor.outline_m(uav.sensor.view(flights[name]))
            if name in flights and not uav.is_grounded(flights[name])
            else NO_POINTS
            for name, uav in briefing.team.items()
        ]

    last_seen_m = run.scenario.subject.last_seen_m
    last_seen = Points("last seen", lambda: np.array([last_seen_m]), colour="#000000", radius_px=3.5, **fixed)
    subject = Points("subject", lambda: run.subject_m, colour="#d62728", radius_px=4)
    layers = (
        Raster("prior", lambda: prior, box_m, fixed=True, shown=False, **likely),
        Raster(
            "not yet found",
            lambda: np.multiply(run.belief.unfound, to_percent_per_km2, out=shown),
            box_m,
            scaled_as="prior",
            **likely,
        ),
        Lines(
            "trails and roads", lambda: features_m("path", "road"), colour="#8d6e63", width_px=0.7, **fixed
        ),
        Lines("water", lambda: features_m(*WATER), colour="#64b5f6", width_px=0.7, **fixed),
        Lines("area", lambda: briefing.area.rings_m, width_px=1.5, **fixed),
        Lines("footprints", footprints_m, filled=True, by_vehicle=True, topic="vehicles"),
        Paths("paths", topic="flown_paths"),
        Lines(
            "planned paths",
            lambda: [run.routes_m.get(name, NO_POINTS) for name in briefing.team],
            by_vehicle=True,
            aloft=True,
            replayed=False,
        ),
        Vehicles("vehicles"),
        *[last_seen] * bool(last_seen_m),
        Points(
            "sightings", lambda: places_m(run.open_sightings()), colour="#7b3294", radius_px=7, hollow=True
        ),
        Points(
            "finds",
            lambda: places_m([find for _, find in run.finds]),
            colour="#000000",
            radius_px=10,
            hollow=True,
        ),
        *[subject] * run.simulated,
    )
    marks = ("area", "last seen", *("sightings", "finds", "subject") * run.detects)
    panels = (
        Panel("Flights, and the prior", ("prior", "paths", *marks)),
        Panel("Where the subject may still be", ("not yet found", "trails and roads", "water", *marks)),
    )
    charts = (Chart("Chance of success", run.success_curve),)
    return Scene(
        title,
        briefing.airspace.bounds,
        layers,
        poses,
        status=status,
        heights_m=heights_m,
        panels=panels,
        charts=charts,
    )
