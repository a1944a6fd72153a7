"""Sources from readings that were taken earlier, by the estimator that a search uses."""

import math
from dataclasses import dataclass, replace

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.errors import InputError
from coop_search.formats.readings.survey import Survey
from coop_search.models.fields.field import Bounds, Field, Range
from coop_search.models.messages import Counts
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.sources.estimator.assumptions import Assumptions
from coop_search.sources.estimator.choice import posterior_for
from coop_search.sources.estimator.next_places import next_places
from coop_search.sources.estimator.particles import Effort, ParticleFilter
from coop_search.sources.estimator.posterior import Readings
from coop_search.sources.estimator.prominence import prominent
from coop_search.sources.estimator.summary import all_sources
from coop_search.sources.messages import SourceEstimate

BORDER = 0.5  # how far beyond the readings a source is looked for, as a share of their span
RESOLUTION = 0.05  # likewise
PLACE_ERROR_M, GPS_ERROR_M = 0.3, 3.0  # each radius allows for this error in the readings' own places
ROOM_M = 5.0  # walls that are not on a map cast shadows of about this size
EFFORT = Effort(particles=1000, samples=300, terms=3_000_000, sweeps=15)
PARTICLE_UPDATES, BANK_UPDATES = 25, 80
MOST_ROWS, MOST_SENSORS = 20_000, 64
ANY_RATIO = 0.03, 1.0  # of the other sources to the strongest


@dataclass(frozen=True)
class Located:
    """The sources that a survey's readings show, and where to measure next."""

    sources: tuple[SourceEstimate, ...]  # the strongest first
    probability: float  # that there is any
    fits: bool
    next_m: Floats  # where more readings would tell most, the best first
    bounds_m: tuple[float, float, float, float]  # of the ground that was considered


def locate(
    survey: Survey, field: Field, floor: FloorPlan | None = None, altitude_m: Range | None = None
) -> Located:
    survey = replace(survey, sensors=_gain_groups(survey))
    assumptions = _assumptions(survey, field, floor, altitude_m)
    corner_m, side_m = np.array(assumptions.corner_m), assumptions.side_m
    readings = Readings(
        (survey.places - corner_m) / side_m, survey.values, survey.exposures_s, survey.sensors
    )
    readings = _thinned(readings, add=field.message is Counts)
    posterior = posterior_for(assumptions, np.random.default_rng(0), EFFORT)
    for _ in range(PARTICLE_UPDATES if isinstance(posterior, ParticleFilter) else BANK_UPDATES):
        posterior.update(readings)
    probability = 1 - posterior.absence
    blur_m = GPS_ERROR_M if survey.origin else min(PLACE_ERROR_M, assumptions.resolution * side_m)
    found, sources = list(all_sources(posterior)) if probability >= 0.5 else [], []
    if len(found) > 1 and not floor and assumptions.bounds.wall_loss_db[1]:
        found = prominent(posterior, found)
    for place, strength, radius, chance in found:
        x_m, y_m = (corner_m + side_m * place).tolist()
        sources.append(SourceEstimate(x_m, y_m, strength, math.hypot(side_m * radius, blur_m), chance))
    (west_m, south_m), (east_m, north_m) = corner_m, corner_m + side_m * np.array(assumptions.extent)
    next_m = corner_m + side_m * next_places(posterior)
    return Located(tuple(sources), probability, posterior.fits, next_m, (west_m, south_m, east_m, north_m))


def _gain_groups(survey: Survey) -> Ints:
    """Sensors that never move share one gain, since theirs cannot be told from the scatter of the field."""
    _, first, sensors = np.unique(survey.sensors, return_index=True, return_inverse=True)
    moved = np.bincount(sensors, (survey.places != survey.places[first[sensors]]).any(1)) > 0
    return np.unique(np.where(moved[sensors], 1 + sensors % MOST_SENSORS, 0), return_inverse=True)[1]


def _assumptions(
    survey: Survey, field: Field, floor: FloorPlan | None, altitude_m: Range | None
) -> Assumptions:
    spans_m = np.ptp(survey.places, axis=0)
    corner_m, size_m = survey.places.min(0) - BORDER * spans_m.max(), spans_m + 2 * BORDER * spans_m.max()
    if floor:
        corner_m, size_m = np.array(floor.corner_m), np.array(floor.size_m)
        inside = ((survey.places >= corner_m) & (survey.places <= corner_m + size_m)).all(1)
        if survey.origin or not inside.all() or floor.is_free(survey.places).mean() < 0.8:
            raise InputError(
                "the readings do not lie on the floor of --area; give their x and y in the map's frame"
            )
    side_m = float(size_m.max())
    bounds: Bounds = field.bounds(side_m)._replace(decoy_ratio=ANY_RATIO)
    return Assumptions(
        field if floor else replace(field, correlation_m=ROOM_M),
        bounds._replace(altitude_m=altitude_m or bounds.altitude_m),
        (corner_m[0], corner_m[1]),
        side_m,
        (size_m[0] / side_m, size_m[1] / side_m),
        int(survey.sensors.max()) + 1,
        RESOLUTION * spans_m.max() / side_m,
        floor,
    )


def _thinned(readings: Readings, add: bool) -> Readings:
    """One for each sensor and small cell, if they are many: the sum if they `add`, or else the median."""
    import polars as pl

    x, y = readings.places.T
    table = pl.DataFrame(
        {
            "x": x,
            "y": y,
            "value": readings.values,
            "exposure": readings.exposures_s,
            "sensor": readings.sensors,
        }
    )
    thinned, cell, rest = table, 0.001, pl.col("value", "exposure")
    while len(thinned) > MOST_ROWS:
        cells = table.group_by(
            "sensor", column=pl.col("x") // cell, row=pl.col("y") // cell, maintain_order=True
        )
        thinned, cell = cells.agg(pl.col("x", "y").mean(), rest.sum() if add else rest.median()), 1.5 * cell
    return Readings(
        thinned["x", "y"].to_numpy(), *(thinned[name].to_numpy() for name in ("value", "exposure", "sensor"))
    )
