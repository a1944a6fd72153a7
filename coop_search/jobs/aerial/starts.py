"""Where the UAVs start."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
import shapely

from coop_search.core.errors import SettingError
from coop_search.core.seeds import random_stream
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.jobs.aerial.scenario import AerialScenario
from coop_search.jobs.aerial.team import team_members
from coop_search.models.motion.flight import Flight
from coop_search.models.site.area import Area
from coop_search.models.site.routes import nearest_router

START_DEPTH_M = 700.0
POINTS_TRIED = 200
HEADINGS_TRIED = 36


def starting_flights(scenario: AerialScenario, briefing: FlightBriefing) -> dict[str, Flight]:
    """A safe start for each UAV. Those without one of their own take the area's parts in turn."""
    parts = sorted(map(Area, shapely.get_parts(briefing.airspace)), key=lambda part: -part.shape.area)
    depths_m = {part: part.depth_m() for part in parts}
    wind_mps = scenario.world.wind_mps
    starts = {}
    for index, (uav, member) in enumerate(zip(briefing.team.values(), team_members(scenario), strict=True)):
        if math.hypot(*wind_mps) > (share := uav.motion.max_wind_share) * uav.motion.speed_mps:
            raise SettingError(
                "world.wind_mps", f"is over {share:.0%} of {uav.name}'s airspeed; lower it or fly faster"
            )
        radius_m = uav.motion.turn_radius_m(math.hypot(*wind_mps))
        needed_m = radius_m + uav.fence.margin_m
        refusal = SettingError(
            "area",
            f"is too tight to turn in: {uav.name} needs a clear circle over {2 * needed_m:.0f} m across, "
            f"and the widest is {2 * max(depths_m.values()):.0f} m; enlarge the area, lower team.speed_mps "
            "or raise team.max_bank_deg",
        )
        roomy = [part for part in parts if depths_m[part] > needed_m]
        if not roomy:
            raise refusal

        random = random_stream(scenario.seed, f"start of {uav.name}")
        points_m: Iterable[tuple[float, float]]
        if member.start_m:
            key, points_m = f"team.vehicles.{index}.start_m", [member.start_m]
            if not uav.airspace.contains(np.array(points_m))[0]:
                raise SettingError(key, "is outside the area or inside a no-fly zone; move it")
            refusal = SettingError(
                key, "leaves no room to turn before an edge; move it or change heading_deg"
            )
        elif home_m := uav.base.home_m if uav.base else member.home_m:
            points_m = _points_near_m(home_m, uav, radius_m, random)
        else:
            part = roomy[index % len(roomy)]
            points_m = _random_points_m(part, depths_m[part], needed_m, radius_m, random)
        flights = (
            Flight(x_m, y_m, heading_rad, 0.0, *wind_mps)
            for x_m, y_m in points_m
            for heading_rad in _headings_rad(member.heading_deg, random)
        )
        start = _first_safe(flights, uav, refusal)
        regions = briefing.airspace_of(uav) if uav.base else []
        if uav.base and nearest_router(regions, start[:2]) is not nearest_router(regions, uav.base.home_m):
            raise SettingError(
                "team.home_m", f"cannot be reached from {uav.name}'s start; move one, or set area.transit"
            )
        on_pad = uav.base and uav.motion.hovers and not member.start_m
        z_m = briefing.site.ground_m(*start[:2]) if on_pad else uav.height_at_m(*start[:2])
        starts[uav.name] = start._replace(z_m=z_m)
    return starts


def _points_near_m(
    home_m: tuple[float, float], uav: Uav, radius_m: float, random: np.random.Generator
) -> Iterator[tuple[float, float]]:
    """Home itself, and if that is too near an edge, points ever farther from it."""
    yield home_m
    for distance_m in np.linspace(0, 4 * (radius_m + uav.fence.margin_m), 10 * POINTS_TRIED).tolist():
        angle = random.uniform(0, math.tau)
        yield home_m[0] + distance_m * math.cos(angle), home_m[1] + distance_m * math.sin(angle)


def _random_points_m(
    part: Area, depth_m: float, needed_m: float, radius_m: float, random: np.random.Generator
) -> Iterator[tuple[float, float]]:
    """Well inside if there is room. In a tight area only points on a turn about its middle are safe."""
    yield from part.shrunk(min(START_DEPTH_M, 0.8 * depth_m)).sample(POINTS_TRIED, random).tolist()
    centres_m = part.shrunk((needed_m + depth_m) / 2).sample(POINTS_TRIED, random)
    angles = random.uniform(0, math.tau, POINTS_TRIED)
    yield from (centres_m + radius_m * np.column_stack([np.cos(angles), np.sin(angles)])).tolist()


def _headings_rad(heading_deg: float | None, random: np.random.Generator) -> list[float]:
    if heading_deg is None:
        return random.uniform(-math.pi, math.pi, HEADINGS_TRIED).tolist()
    return [math.radians(heading_deg)]


def _first_safe(flights: Iterable[Flight], uav: Uav, refusal: SettingError) -> Flight:
    for flight in flights:
        if uav.motion.room_m(flight, uav.fence) >= 0:
            return flight
    raise refusal
