"""The layers that all flown missions have."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import shapely

from coop_search.core import palette
from coop_search.core.arrays import Floats
from coop_search.core.legend import round_below
from coop_search.core.scene import NO_POINTS, Box, Layer, Lines, Paths, Points, Raster
from coop_search.flying.briefing import FlightBriefing
from coop_search.jobs.operator.watch import SEARCHING, TeamWatch
from coop_search.models.site import terrain

SCENERY: dict[str, Any] = {"fixed": True, "topic": "scenery"}
TERRAIN_CELLS = 150  # along the longer side, as it is drawn
FEWEST_CONTOURS = 6
DENSE_COVER = 0.4


def cover_layers(briefing: FlightBriefing) -> list[Layer]:
    """Where trees or roofs hide much of the ground, if that differs from place to place."""
    cover, box_m = briefing.site.terrain.cover, briefing.airspace.bounds
    if cover.is_level:
        return []
    name = f"cover over {DENSE_COVER:.0%}"

    def dense() -> Floats:
        return (_sampled(cover, box_m)[2] > DENSE_COVER).astype(float)

    return [Raster(name, dense, box_m, colour=palette.COVER, **SCENERY)]


def contour_layers(briefing: FlightBriefing) -> list[Layer]:
    """Lines of equal height, which unlike a hill shade leave the maps their colours."""
    if briefing.site.is_flat:
        return []
    x_m, y_m, heights_m = _sampled(briefing.site.terrain.ground, briefing.airspace.bounds)
    interval_m = round_below(max(float(np.ptp(heights_m)) / FEWEST_CONTOURS, 1.0))

    def contours_m() -> list[Floats]:
        from contourpy import contour_generator

        levels = np.arange(np.ceil(heights_m.min() / interval_m), heights_m.max() / interval_m)
        tracer = contour_generator(x_m, y_m, heights_m)
        return [np.asarray(line_m) for level in levels for line_m in tracer.lines(level * interval_m)]

    return [Lines(f"contours, {interval_m:g} m", contours_m, colour=palette.CONTOUR, **SCENERY)]


def airspace_layers(briefing: FlightBriefing) -> list[Layer]:
    """The area, with any no-fly zones and home pads."""
    zones_m = outlines_m(briefing.area.no_fly)
    homes_m = np.array([uav.base.home_m for uav in briefing.team.values() if uav.base])
    zones = Lines(
        "no-fly zones", lambda: zones_m, colour=palette.NO_FLY, width_px=2.5, filled=True, **SCENERY
    )
    homes = Points("home", lambda: homes_m, radius_px=7, hollow=True, shape="house", **SCENERY)
    return [
        Lines("area", lambda: briefing.area.rings_m, width_px=1.5, **SCENERY),
        *[zones] * bool(zones_m),
        *[homes] * bool(len(homes_m)),
    ]


def flight_layers(
    footprints_m: Callable[[], Sequence[Floats]],
    plans_m: Callable[[], Mapping[str, Floats]],
    watch: TeamWatch,
) -> list[Layer]:
    """What each vehicle sees, has flown and will fly."""

    def followed_m() -> list[Floats]:
        """The planner's last plan for a vehicle that has left the search is not where it is going."""
        searching_m = {
            name: line_m for name, line_m in plans_m().items() if watch.state_of(name).activity in SEARCHING
        }
        return [searching_m.get(name, NO_POINTS) for name in watch.vehicles]

    return [
        Lines("footprints", footprints_m, filled=True, by_vehicle=True),
        Paths("paths", topic="flown_paths"),
        Lines(
            "planned paths",
            followed_m,
            width_px=1.5,
            dashed=True,
            by_vehicle=True,
            replayed=False,
        ),
    ]


def outlines_m(shape: shapely.Geometry) -> list[Floats]:
    """One closed line around each polygon, to be filled. It reaches each hole along a cut."""
    lines_m = []
    for part in shapely.get_parts(shapely.orient_polygons(shape)):
        if part.area:
            outer_m, *holes_m = map(shapely.get_coordinates, shapely.get_rings(part))
            lines_m.append(np.vstack([outer_m, *(np.vstack([each, outer_m[:1]]) for each in holes_m)]))
    return lines_m


def _sampled(raster: terrain.Raster, box_m: Box) -> tuple[Floats, Floats, Floats]:
    """The x, y and value at the centre of each drawn cell."""
    west_m, south_m, east_m, north_m = box_m
    cell_m = max(east_m - west_m, north_m - south_m) / TERRAIN_CELLS

    def centres_m(low_m: float, high_m: float) -> Floats:
        return np.linspace(low_m, high_m, 2 * max(round((high_m - low_m) / cell_m), 2) + 1)[1::2]

    x_m, y_m = np.meshgrid(centres_m(west_m, east_m), centres_m(south_m, north_m))
    values = terrain.values_at(raster, np.column_stack([x_m.ravel(), y_m.ravel()]))
    return x_m, y_m, values.reshape(x_m.shape)
