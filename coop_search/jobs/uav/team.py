"""From a resolved scenario to the models of the UAVs: the assumed ones in the briefing, and the true ones."""

import math
from dataclasses import replace
from itertools import pairwise

from coop_search.core.errors import SettingError
from coop_search.core.settings import departed
from coop_search.jobs.uav.scenario import UavScenario, VehicleSettings
from coop_search.models.kinds import aircraft_of, sensor_of
from coop_search.models.motion.fence import Fence
from coop_search.models.settings import AircraftSettings
from coop_search.models.site.area import Area
from coop_search.models.site.grid import Grid
from coop_search.models.site.site import FlatSite, Site
from coop_search.targets.briefing import Briefing, Uav
from coop_search.world.chatsworth import CHATSWORTH


def site_of(scenario: UavScenario) -> Site:
    return FlatSite(Area.of(scenario.area))


def briefing_of(scenario: UavScenario) -> Briefing:
    assert scenario.duration_s is not None
    assert scenario.grid.cell_m is not None
    site, team = site_of(scenario), {}
    for index, member in enumerate(team_members(scenario)):
        assert member.altitude_m is not None
        name, motion = f"uav_{index}", aircraft_of(member)
        fence = Fence.around(site.area, scenario.area.margin_m, motion.check_gap_m(scenario.step_s))
        team[name] = Uav(name, motion, sensor_of(member.sensor), member.altitude_m, fence)
    return Briefing(
        site=site,
        origin=scenario.area.origin or (CHATSWORTH if scenario.world.kind == "chatsworth" else None),
        grid=Grid.covering(site.area, scenario.grid.cell_m),
        team=team,
        step_s=scenario.step_s,
        last_step=math.floor(scenario.duration_s / scenario.step_s + 1e-9),
        steps_per_plan=max(1, round(scenario.planner.period_s / scenario.step_s)),
        tracker=scenario.tracker,
        reward=scenario.reward,
        planner=scenario.planner,
        failsafe=scenario.failsafe,
    )


def true_team(scenario: UavScenario, briefing: Briefing) -> dict[str, Uav]:
    """The UAVs as they are simulated."""
    world = scenario.world
    return {
        name: replace(
            uav,
            motion=aircraft_of(departed(member, world.team)),
            sensor=sensor_of(departed(member.sensor, world.sensor)),
        )
        for (name, uav), member in zip(briefing.team.items(), team_members(scenario), strict=True)
    }


def team_members(scenario: UavScenario) -> list[VehicleSettings]:
    """Every UAV's settings in full: its own where written, the team's elsewhere, and a height to itself."""
    team = scenario.team
    written = [vehicle.model_dump(exclude_unset=True, exclude_none=True) for vehicle in team.vehicles]
    written += [{} for _ in range((team.count or len(written) or 2) - len(written))]
    taken_m = [own["altitude_m"] for own in written if "altitude_m" in own]
    if any(higher_m - lower_m < team.separation_m for lower_m, higher_m in pairwise(sorted(taken_m))):
        raise SettingError(
            "team.vehicles", f"two altitudes are within {team.separation_m:g} m (team.separation_m); move one"
        )
    shared = team.model_dump(include=set(AircraftSettings.model_fields))
    members = []
    for own in written:
        if "altitude_m" not in own:
            own["altitude_m"] = _lowest_free_m(team.altitude_m, team.separation_m, taken_m)
            taken_m.append(own["altitude_m"])
        sensor = scenario.sensor.model_copy(update=own.pop("sensor", {}))
        members.append(VehicleSettings.model_construct(**{**shared, **own, "sensor": sensor}))
    return members


def _lowest_free_m(floor_m: float, separation_m: float, taken_m: list[float]) -> float:
    for altitude_m in sorted(taken_m):
        if abs(altitude_m - floor_m) < separation_m:
            floor_m = altitude_m + separation_m
    return floor_m
