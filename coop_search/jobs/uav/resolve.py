"""Settles what a UAV scenario leaves open: its area, duration, cell size and team size."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.formats.traffic.recorded import Traffic
from coop_search.jobs.aerial.scenario import GridSettings, VehicleSettings
from coop_search.jobs.aerial.team import resolved_team, team_members
from coop_search.jobs.uav.scenario import PAPER_DURATION_S, UavScenario
from coop_search.models.kinds import aircraft_of, sensor_of
from coop_search.models.site.area import Area
from coop_search.models.site.earth import check_true_metres
from coop_search.models.site.grid import cell_within_m
from coop_search.models.site.settings import AreaSettings
from coop_search.world.replay import Stretches

PAPER_SIDE_M = 5000.0
PAPER_CELL_M = 100.0
OVERHANG_CELLS = 0.1  # a lane that pokes this far past the edge does not earn another row of cells


def resolve_uav_scenario(scenario: UavScenario, traffic: Traffic | None) -> UavScenario:
    members = team_members(scenario)
    sensors = [sensor_of(member.sensor, member.altitude_m or 0.0) for member in members]
    narrowest_m = min(sensor.least_radius_m for sensor in sensors)
    suited_m = min(narrowest_m // 2, *(sensor.radius_m // 3 for sensor in sensors))
    cell_m = scenario.grid.cell_m or min(PAPER_CELL_M, max(suited_m, 1.0))
    if cell_m > narrowest_m:
        raise SettingError(
            "grid.cell_m",
            f"is over the sensor's radius, so no cell is seen whole; use {math.floor(narrowest_m)} or less",
        )
    area = scenario.area
    if area.polygons_m is None:
        area = _fit_area(scenario, traffic if scenario.traffic.file else None, members, cell_m)
    ground = Area.of(area)
    check_true_metres(area.origin, ground.rings_m[0][:1])
    cell_m = cell_within_m(ground, cell_m, fixed=scenario.grid.cell_m is not None)
    return scenario.model_copy(
        update={
            "duration_s": _fit_duration(scenario, traffic),
            "area": area,
            "grid": GridSettings(cell_m=cell_m),
            "team": resolved_team(scenario),
        }
    )


def _fit_duration(scenario: UavScenario, traffic: Traffic | None) -> float:
    if traffic is None:
        return scenario.duration_s or PAPER_DURATION_S
    start_s, step_s = scenario.traffic.start_s or 0.0, scenario.step_s
    left_s = round(traffic.span_s - start_s, 6)
    lasts = f"the traffic lasts {traffic.span_s:g} s"
    if traffic.span_s < step_s:
        raise SettingError(
            "traffic.file", f"{lasts}, under one step; use a longer one, or check traffic.time_unit"
        )
    if left_s < step_s:
        raise SettingError(
            "traffic.start_s", f"is too late, as {lasts}; use {traffic.span_s - step_s:g} or less"
        )
    if (scenario.duration_s or 0) > left_s:
        raise SettingError(
            "duration_s",
            f"runs past the recording, as {lasts}; use {left_s:g} or less, "
            "or record longer traffic with `coop-search traffic --duration`",
        )
    return scenario.duration_s or min(PAPER_DURATION_S, round(math.floor(left_s / step_s + 1e-9) * step_s, 6))


def _fit_area(
    scenario: UavScenario, traffic: Traffic | None, members: list[VehicleSettings], cell_m: float
) -> AreaSettings:
    """Whole cells around all the traffic, with room for every UAV to turn."""
    area = scenario.area
    if traffic is None or (area.size_m and area.centre_m):
        return area.model_copy(
            update={"size_m": area.size_m or PAPER_SIDE_M, "centre_m": area.centre_m or (0.0, 0.0)}
        )
    corners_m = _corners_m(traffic, scenario.traffic.max_gap_s)
    centre_m = np.array(area.centre_m or corners_m.mean(axis=0).round(-1) + 0.0)
    half_m = np.maximum(
        np.abs(corners_m - centre_m).max(axis=0), max(_room_m(scenario, each) for each in members)
    )
    width_m, height_m = (np.ceil(2 * half_m / cell_m - OVERHANG_CELLS) * cell_m).tolist()
    size_m = area.size_m or (width_m if width_m == height_m else (width_m, height_m))
    return area.model_copy(update={"size_m": size_m, "centre_m": tuple(centre_m.tolist())})


def _corners_m(traffic: Traffic, max_gap_s: float | None) -> Floats:
    """Of the box around the traffic, without lone fixes such as a receiver's wild ones."""
    first, last = Stretches.of(traffic, max_gap_s)
    moving = np.ones(len(traffic.times_s), bool)
    moving[first[first == last]] = (first == last).all()
    return np.array(
        [
            (axis.min(where=moving, initial=np.inf), axis.max(where=moving, initial=-np.inf))
            for axis in traffic.positions_m.T
        ]
    ).T


def _room_m(scenario: UavScenario, member: VehicleSettings) -> float:
    """A distance from every edge at which the UAV is free to turn either way."""
    motion = aircraft_of(member)
    return motion.free_clearance_m() + scenario.area.margin_m + motion.speed_mps * scenario.step_s
