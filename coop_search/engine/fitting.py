"""Settles what a UAV scenario leaves open: its area, duration, cell size and team size."""

import numpy as np

from coop_search.core.briefing import team_members
from coop_search.core.errors import SettingError
from coop_search.core.place_settings import AreaSettings
from coop_search.core.traffic import Traffic
from coop_search.core.uav_scenario import PAPER_DURATION_S, GridSettings, UavScenario

PAPER_SIDE_M = 5000.0
PAPER_CELL_M = 100.0


def fit_scenario(scenario: UavScenario, traffic: Traffic | None) -> UavScenario:
    members = team_members(scenario)
    narrowest_m = min(member.sensor.radius_m for member in members)
    cell_m = scenario.grid.cell_m or min(PAPER_CELL_M, narrowest_m // 3)
    if cell_m > narrowest_m:
        raise SettingError(
            "grid.cell_m",
            f"is over the sensor's radius, so no cell is seen whole; use {narrowest_m:g} or less",
        )
    span_s = traffic.span_s if traffic else PAPER_DURATION_S
    users_traffic = traffic if scenario.traffic.file else None
    return scenario.model_copy(
        update={
            "duration_s": scenario.duration_s or min(PAPER_DURATION_S, span_s),
            "area": _fit_area(scenario.area, users_traffic, cell_m),
            "grid": GridSettings(cell_m=cell_m),
            "team": scenario.team.model_copy(update={"count": len(members)}),
        }
    )


def _fit_area(area: AreaSettings, traffic: Traffic | None, cell_m: float) -> AreaSettings:
    if area.polygons_m is not None:
        return area
    size_m, centre_m = (PAPER_SIDE_M, PAPER_SIDE_M), (0.0, 0.0)
    if traffic:
        low_m, high_m = traffic.positions_m.min(axis=0), traffic.positions_m.max(axis=0)
        size_m = tuple((np.round((high_m - low_m) / cell_m) * cell_m).tolist())
        centre_m = tuple(np.round((high_m + low_m) / 2, -1).tolist())
    fitted = {"size_m": size_m[0] if size_m[0] == size_m[1] else size_m, "centre_m": centre_m}
    return area.model_copy(update=fitted | area.model_dump(include=set(fitted), exclude_none=True))
