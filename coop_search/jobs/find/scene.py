"""What a search for a lost person looks like."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

import numpy as np

from coop_search.core import palette
from coop_search.core.arrays import Floats
from coop_search.core.scene import (
    NO_POINTS,
    Chart,
    Label,
    Labels,
    Lines,
    Panel,
    Points,
    Raster,
    Scene,
    Vehicles,
)
from coop_search.jobs.aerial.scene import (
    SCENERY,
    airspace_layers,
    contour_layers,
    cover_layers,
    flight_layers,
)
from coop_search.jobs.find.scenario import FindScenario
from coop_search.jobs.operator.watch import TeamWatch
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
    watch: TeamWatch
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
        "colour": palette.HEAT,
        "peak_colour": palette.HEAT_PEAK,
        "quantity": "Probability (% per km²)",
    }

    def features_m(*kinds: str) -> list[Floats]:
        return [line_m for kind in kinds for line_m in run.features.get(kind, ())][:MOST_FEATURES]

    def places_m(sightings: list[Sighting]) -> Floats:
        return np.reshape([each.place_m for each in sightings], (-1, 2))

    def finds() -> list[Sighting]:
        return [find for _, find in run.finds]

    def chances() -> list[Label]:
        found = [Label(*each.place_m, f"found, {_percent(each.probability)}") for each in finds()]
        return found + [Label(*each.place_m, _percent(each.probability)) for each in run.open_sightings()]

    def footprints_m() -> list[Floats]:
        flights = {name: update.flight for name, update in run.cop.latest.items()}
        return [
            uav.sensor.outline_m(uav.sensor.view(flights[name]))
            if name in flights and not uav.is_grounded(flights[name])
            else NO_POINTS
            for name, uav in briefing.team.items()
        ]

    last_seen_m = run.scenario.subject.last_seen_m
    last_seen = Points("last seen", lambda: np.array([last_seen_m]), radius_px=6, shape="triangle", **SCENERY)
    subject = Points("subject", lambda: run.subject_m, colour=palette.DETECTED, radius_px=6, shape="star")
    cover, contours = cover_layers(briefing), contour_layers(briefing)
    layers = (
        *cover,
        Raster("prior", lambda: prior, box_m, fixed=True, shown=False, **likely),
        Raster(
            "not yet found",
            lambda: np.multiply(run.belief.unfound, to_percent_per_km2, out=shown),
            box_m,
            scaled_as="prior",
            **likely,
        ),
        *contours,
        Lines("water", lambda: features_m(*WATER), colour=palette.WATER, width_px=2, **SCENERY),
        Lines("trails and roads", lambda: features_m("path", "road"), colour=palette.TRAIL, **SCENERY),
        *airspace_layers(briefing),
        *[last_seen] * bool(last_seen_m),
        *flight_layers(footprints_m, lambda: run.routes_m, run.watch),
        Vehicles("vehicles"),
        Points("sightings", lambda: places_m(run.open_sightings()), radius_px=8, hollow=True),
        Points(
            "finds",
            lambda: places_m(finds()),
            colour=palette.DETECTED,
            radius_px=11,
            hollow=True,
            shape="diamond",
        ),
        Labels("probabilities", chances, colour=palette.DETECTED, topic="finds"),
        *[subject] * run.simulated,
    )
    ground = (*(layer.name for layer in (*cover, *contours)), "trails and roads", "water")
    marks = (
        "area",
        "no-fly zones",
        "last seen",
        *("sightings", "finds", "probabilities", "subject") * run.detects,
    )
    panels = (
        Panel("Flights, and the prior", ("prior", "home", "paths", *marks)),
        Panel("Where the subject may still be", ("not yet found", *ground, *marks)),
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


def _percent(probability: float) -> str:
    """Rounding must not claim certainty."""
    return f"{probability:.0%}" if probability < 0.995 else ">99%"
