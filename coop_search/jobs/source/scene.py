"""What a source search looks like."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from coop_search.core import palette
from coop_search.core.arrays import Bools, Floats
from coop_search.core.scene import (
    CIRCLE,
    Box,
    Label,
    Labels,
    Layer,
    Lines,
    Panel,
    Paths,
    Points,
    Raster,
    Vehicles,
)
from coop_search.models.fields.field import Field
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.messages import SourceEstimate
from coop_search.world.true_field import TrueField

FIELD_CELLS, FLOOR_CELLS, READING_CELLS = 100, 400, 50  # along the longer side
SITE = ("keep-out zones", "walls", "area")
TRUTH = ("true field", "stop radius", "target source", "other sources")


def source_layers(
    briefing: SourceBriefing,
    estimates: Callable[[], Sequence[SourceEstimate]],
    readings: Callable[[], tuple[Floats, Floats, Floats]],
    truth: TrueField | None,
) -> tuple[Layer, ...]:
    west_m, south_m, east_m, north_m = briefing.bounds_m
    outline_m = np.array(
        [(west_m, south_m), (east_m, south_m), (east_m, north_m), (west_m, north_m), (west_m, south_m)]
    )

    def places_m() -> Floats:
        return np.reshape([each[:2] for each in estimates()], (-1, 2))

    def intensities() -> list[Label]:
        return [strength_label(briefing.field, each) for each in estimates() if each.intensity]

    believed: dict[str, Any] = {"topic": "estimates", "replayed": False}
    field, *sources = (
        _true_layers(briefing, truth)
        if truth
        else [readings_layer(briefing.field, briefing.bounds_m, readings)]
    )
    return (
        field,
        *(floor_layers(briefing.floor, briefing.bounds_m) if briefing.floor else ()),
        *sources,
        Lines("area", lambda: [outline_m], width_px=1.5, fixed=True, topic="scenery"),
        Paths("paths", topic="trails"),
        Points("estimates", places_m, radius_px=11, hollow=True),
        Lines("95% radius", lambda: circles_m(estimates()), dashed=True, **believed),
        Labels("intensities", intensities, **believed),
        Vehicles("vehicles"),
    )


def circles_m(sources: Sequence[SourceEstimate]) -> list[Floats]:
    return [each[:2] + each.radius_m * CIRCLE for each in sources if each.radius_m]


def strength_label(field: Field, source: SourceEstimate) -> Label:
    return Label(source.x_m, source.y_m, f"{field.shown(np.array(source.intensity)):.3g} {field.unit} at 1 m")


def readings_layer(
    field: Field, bounds_m: Box, readings: Callable[[], tuple[Floats, Floats, Floats]]
) -> Raster:
    """The mean level in each small cell. `readings` gives places, values and exposures."""
    west_m, south_m, east_m, north_m = bounds_m
    spans_m = np.array([north_m - south_m, east_m - west_m])
    cells = np.ceil(READING_CELLS * spans_m / spans_m.max()).astype(int)

    def shades() -> Floats:
        places_m, values, exposures_s = readings()
        totals, exposures = (
            np.histogramdd(places_m[:, ::-1], cells, [(south_m, north_m), (west_m, east_m)], weights=weights)[
                0
            ]
            for weights in field.poolable(values, exposures_s)
        )
        return np.where(exposures > 0, field.shades(field.levels(totals, np.maximum(exposures, 1e-9))), 0)

    return Raster(
        "readings",
        shades,
        bounds_m,
        colour=palette.HEAT,
        peak_colour=palette.HEAT_PEAK,
        quantity=field.quantity,
        topic="field",
        replayed=False,
    )


def source_panels(simulated: bool) -> dict[str, Any]:
    """Those of run.png and of a report."""
    paths = Panel(
        "Paths over the true field" if simulated else "Paths and readings",
        (*TRUTH, "readings", *SITE, "paths", "vehicles"),
    )
    belief = Panel(
        "The team's last estimates",
        ("target source", "other sources", *SITE, "estimates", "95% radius", "intensities"),
    )
    return {"panels": (paths, belief), "report_panels": (paths._replace(title=""),)}


def floor_layers(floor: FloorPlan, bounds_m: Box) -> list[Layer]:
    masks = (
        ("keep-out zones", floor.kept_out & ~floor.solid, palette.KEEP_OUT),
        ("walls", floor.solid, palette.INK),
    )
    return [
        Raster(name, partial(_shrunk, cells), bounds_m, colour=colour, fixed=True, topic="scenery")
        for name, cells, colour in masks
        if cells.any()
    ]


def _shrunk(cells: Bools) -> Floats:
    """To a size that can be drawn, without losing a thin wall."""
    for axis, count in enumerate(np.ceil(np.array(cells.shape) * min(FLOOR_CELLS / max(cells.shape), 1))):
        cells = np.logical_or.reduceat(
            cells, (np.arange(count) * cells.shape[axis] / count).astype(int), axis
        )
    return cells.astype(float)


def _true_layers(briefing: SourceBriefing, truth: TrueField) -> tuple[Layer, ...]:
    field, sources = truth.field, truth.sources

    @cache
    def readings() -> Floats:
        cells = (max(round(FIELD_CELLS * side), 1) for side in briefing.extent)
        shares = np.meshgrid(*((np.arange(count) + 0.5) / count for count in cells))
        return field.shades(truth.levels(briefing.to_metres(np.dstack(shares) * briefing.extent)))

    stop_circles_m = list(sources.positions_m[:1, None] + briefing.stop_radius * briefing.side_m * CIRCLE)
    scenery: dict[str, Any] = {"fixed": True, "topic": "scenery"}
    return (
        Raster(
            "true field",
            readings,
            briefing.bounds_m,
            colour=palette.HEAT,
            peak_colour=palette.HEAT_PEAK,
            quantity=field.quantity,
            fixed=True,
            topic="field",
        ),
        Lines("stop radius", lambda: stop_circles_m, colour=palette.TARGET, **scenery),
        Points(
            "target source",
            lambda: sources.positions_m[:1],
            colour=palette.DETECTED,
            radius_px=7,
            shape="star",
            **scenery,
        ),
        Points(
            "other sources", lambda: sources.positions_m[1:], colour=palette.TARGET, radius_px=5, **scenery
        ),
    )
