"""Where the UAVs start."""

import math

import numpy as np
import shapely

from coop_search.core.area import Area
from coop_search.core.briefing import Briefing, Uav, team_members
from coop_search.core.errors import SettingError
from coop_search.core.fence import escape_room_m
from coop_search.core.flight import Flight, turn_radius_m
from coop_search.core.seeds import random_stream
from coop_search.core.uav_scenario import UavScenario, VehicleSettings

START_DEPTH_M = 700.0
POINTS_TRIED = 50
HEADINGS_TRIED = 36


def starting_flights(scenario: UavScenario, briefing: Briefing) -> dict[str, Flight]:
    """A safe start for each UAV. Those without one of their own take the area's parts in turn."""
    parts = sorted(map(Area, shapely.get_parts(briefing.area.shape)), key=lambda part: -part.shape.area)
    depths_m = [part.depth_m() for part in parts]
    starts = {}
    for index, (uav, member) in enumerate(zip(briefing.team.values(), team_members(scenario), strict=True)):
        random = random_stream(scenario.seed, f"start of {uav.name}")
        needed_m = turn_radius_m(uav.airframe, 0.0) + uav.fence.margin_m
        roomy = [(part, depth_m) for part, depth_m in zip(parts, depths_m, strict=True) if depth_m > needed_m]
        flight = None
        if roomy and member.start_m:
            flight = _own_start(uav, member, briefing.area, f"team.vehicles.{index}.start_m", random)
        elif roomy:
            part, depth_m = roomy[index % len(roomy)]
            flight = _random_start(uav, member, part, depth_m, needed_m, random)
        if flight is None:
            raise SettingError(
                "area",
                f"is too tight to turn in: {uav.name} needs a clear circle over {2 * needed_m:.0f} m across, "
                f"and the widest is {2 * max(depths_m):.0f} m; enlarge the area, lower team.speed_mps or "
                "raise team.max_bank_deg",
            )
        starts[uav.name] = flight
    return starts


def _own_start(uav: Uav, member: VehicleSettings, area: Area, key: str, random: np.random.Generator) -> Flight:
    assert member.start_m is not None
    if not area.contains(np.array([member.start_m]))[0]:
        raise SettingError(key, "is outside the area or inside a no-fly zone; move it")
    flight = _first_safe(uav, member, [member.start_m], random)
    if flight is None:
        raise SettingError(key, "leaves no room to turn before an edge; move it inward or change heading_deg")
    return flight


def _random_start(
    uav: Uav, member: VehicleSettings, part: Area, depth_m: float, needed_m: float, random: np.random.Generator
) -> Flight | None:
    """Well inside if there is room; in a tight area, on a circle around its deepest points."""
    points_m = part.shrunk(min(START_DEPTH_M, 0.8 * depth_m)).sample(POINTS_TRIED, random).tolist()
    centres_m = part.shrunk(needed_m + 0.5 * (min(depth_m, 2 * needed_m) - needed_m)).sample(POINTS_TRIED, random)
    angles = random.uniform(0, math.tau, POINTS_TRIED)
    rims_m = centres_m + (needed_m - uav.fence.margin_m) * np.column_stack([np.cos(angles), np.sin(angles)])
    return _first_safe(uav, member, points_m + rims_m.tolist(), random)


def _first_safe(
    uav: Uav, member: VehicleSettings, points_m: list[tuple[float, float]], random: np.random.Generator
) -> Flight | None:
    for x_m, y_m in points_m:
        if member.heading_deg is None:
            headings = random.uniform(-math.pi, math.pi, HEADINGS_TRIED).tolist()
        else:
            headings = [math.radians(member.heading_deg)]
        for heading_rad in headings:
            if escape_room_m(Flight(x_m, y_m, heading_rad), uav.airframe, uav.fence) >= 0:
                return Flight(x_m, y_m, heading_rad)
    return None
