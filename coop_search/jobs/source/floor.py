"""From a scenario's map and keep-out mask to its floor plan."""

import numpy as np

from coop_search.core.arrays import Bools, Floats
from coop_search.core.errors import SettingError
from coop_search.formats.map_file import OccupancyMap, read_map
from coop_search.jobs.source.scenario import RobotSettings, SourceScenario
from coop_search.models.site.floor_plan import FloorPlan

DEFAULT_RADIUS_M = 0.2
MAX_CELLS = 16_000_000


def radius_m_of(team: RobotSettings, has_floor: bool) -> float:
    if team.radius_m is not None:
        return team.radius_m
    return (team.separation_m or 0.0) / 2 or DEFAULT_RADIUS_M * has_floor


def separation_m_of(team: RobotSettings, has_floor: bool) -> float:
    if team.separation_m is not None:
        return team.separation_m
    radius_m = radius_m_of(team, has_floor)
    return radius_m and 2 * (radius_m + team.margin_m)


def floor_of(scenario: SourceScenario) -> FloorPlan | None:
    """The map, cut to its free cells and a solid rim."""
    area, team = scenario.area, scenario.team
    if area.file is None:
        if area.keepout_file:
            raise SettingError("area.keepout_file", "needs a floor plan; give area.file too")
        return None
    if area.size_m is not None:
        raise SettingError("area.size_m", "is given with area.file, which has its own size; keep one")
    grid = read_map(area.file)
    free = ~(grid.occupied | grid.unknown)
    rows, columns = np.flatnonzero(free.any(1)), np.flatnonzero(free.any(0))
    if not len(rows):
        raise SettingError("area.file", "has no free cells; check its negate and free_thresh")
    solid = ~np.pad(free[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], 1)
    if solid.size > MAX_CELLS:
        raise SettingError("area.file", f"has over {MAX_CELLS:,} cells; save it at a coarser resolution")
    west_m, south_m = (grid.corner_m + grid.cell_m * (np.array([columns[0], rows[0]]) - 1)).tolist()
    kept_out = np.zeros_like(solid)
    if area.keepout_file:
        edges_m = south_m + grid.cell_m * np.arange(solid.shape[0] + 1)
        sides_m = west_m + grid.cell_m * np.arange(solid.shape[1] + 1)
        kept_out = _kept_out(read_map(area.keepout_file), sides_m, edges_m)
    berth_m = radius_m_of(team, True) + team.margin_m
    floor = FloorPlan(
        solid, kept_out, (west_m, south_m), grid.cell_m, berth_m, next(iter(team.starts_m), None)
    )
    if not floor.reachable_m2:
        raise SettingError(
            "area.file",
            f"has no place {berth_m:g} m clear of walls and keep-out zones; check its resolution and negate, "
            "or lower team.radius_m",
        )
    return floor


def _kept_out(mask: OccupancyMap, x_edges_m: Floats, y_edges_m: Floats) -> Bools:
    """The cells between those edges that any occupied cell of the mask overlaps."""
    kept_out = mask.occupied
    for edges_m, corner_m in ((y_edges_m, mask.corner_m[1]), (x_edges_m, mask.corner_m[0])):
        edges = np.clip((edges_m - corner_m) / mask.cell_m, 0, len(kept_out)).round(6)
        before = np.pad(kept_out.cumsum(0, np.int16), ((1, 0), (0, 0)))
        kept_out = (before[np.ceil(edges[1:]).astype(int)] > before[edges[:-1].astype(int)]).T
    if mask.occupied.any() and not kept_out.any():
        raise SettingError(
            "area.keepout_file", "has all its zones off the map; check its origin and resolution"
        )
    return np.ascontiguousarray(kept_out)
