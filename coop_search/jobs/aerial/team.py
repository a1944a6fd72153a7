"""From a resolved scenario to the models of the UAVs: the assumed ones in the briefing, and the true ones."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

from coop_search.core.errors import SettingError
from coop_search.core.settings import departed
from coop_search.flying.briefing import Base, FlightBriefing, Uav
from coop_search.formats.terrain_file import read_terrain
from coop_search.jobs.aerial.airspace import HEIGHT_ERROR_M, airspace_of, homes_of, layers_of, without_pads
from coop_search.jobs.aerial.scenario import (
    AerialScenario,
    FlownAircraftSettings,
    TeamSettings,
    VehicleSettings,
)
from coop_search.models.kinds import aircraft_of, aircraft_type, sensor_of
from coop_search.models.motion.fence import Fence
from coop_search.models.site.area import Area
from coop_search.models.site.grid import Grid
from coop_search.models.site.site import Site
from coop_search.models.site.terrain import Terrain

USUAL_CLEARANCE_M = 30.0

AnyBriefing = TypeVar("AnyBriefing", bound=FlightBriefing)


def terrain_of(scenario: AerialScenario) -> Terrain:
    airspace = airspace_of(scenario, Area.of(scenario.area), team_members(scenario))
    return read_terrain(scenario.terrain, scenario.area.origin, airspace.shape)


def briefing_of(
    scenario: AerialScenario, terrain: Terrain, kind: type[AnyBriefing], period_s: float, **own: Any
) -> AnyBriefing:
    """`period_s` is the length of a planned move, and `own` holds the fields that only this kind has."""
    assert scenario.duration_s is not None
    assert scenario.grid.cell_m is not None
    site = Site(Area.of(scenario.area), terrain)
    return kind(
        site=site,
        grid=Grid.covering(site.area, scenario.grid.cell_m),
        team={uav.name: uav for uav in _assumed_team(scenario, site)},
        step_s=scenario.step_s,
        last_step=math.floor(scenario.duration_s / scenario.step_s + 1e-9),
        steps_per_plan=max(1, round(period_s / scenario.step_s)),
        failsafe=scenario.failsafe,
        transit=scenario.area.transit,
        **{"origin": scenario.area.origin, **own},
    )


def _assumed_team(scenario: AerialScenario, site: Site) -> Iterator[Uav]:
    members = team_members(scenario)
    motions, shared = list(map(aircraft_of, members)), airspace_of(scenario, site.area, members)
    altitudes_m = [member.altitude_m or 0.0 for member in members]
    layers = layers_of(site.terrain.ground, motions, altitudes_m, scenario.team.separation_m)
    homes_m = homes_of(scenario, shared, members, motions)
    pads = [
        (layer[1], home_m)
        for layer, home_m, motion in zip(layers, homes_m, motions, strict=True)
        if home_m and motion.hovers
    ]
    for index, (member, motion, (floor, altitude_m), home_m) in enumerate(
        zip(members, motions, layers, homes_m, strict=True)
    ):
        airspace = without_pads(scenario, shared, [pad_m for top_m, pad_m in pads if top_m > altitude_m])
        clearance_m = member.min_clearance_m or min(USUAL_CLEARANCE_M, altitudes_m[index] / 2)
        if clearance_m > altitudes_m[index] - HEIGHT_ERROR_M * (not site.is_flat):
            raise SettingError(
                "team.min_clearance_m",
                f"must be under uav_{index}'s altitude of {altitudes_m[index]:g} m; lower it",
            )
        yield Uav(
            name=f"uav_{index}",
            motion=motion,
            sensor=sensor_of(member.sensor, altitude_m, site.terrain),
            altitude_m=altitude_m,
            fence=Fence.around(airspace, scenario.area.margin_m, motion.check_gap_m(scenario.step_s)),
            airspace=airspace,
            floor=floor,
            min_clearance_m=clearance_m,
            base=Base(home_m, member.endurance_s, member.turnaround_s)
            if home_m and member.endurance_s
            else None,
        )


def true_team(scenario: AerialScenario, briefing: FlightBriefing) -> dict[str, Uav]:
    """The UAVs as they are simulated."""
    world = scenario.world
    team = {}
    for (name, uav), member in zip(briefing.team.items(), team_members(scenario), strict=True):
        true = departed(member, world.team)
        team[name] = replace(
            uav,
            motion=aircraft_of(true),
            sensor=sensor_of(departed(member.sensor, world.sensor), uav.altitude_m, briefing.site.terrain),
            base=Base(uav.base.home_m, true.endurance_s, true.turnaround_s)
            if uav.base and true.endurance_s
            else None,
        )
    return team


def team_members(scenario: AerialScenario) -> list[VehicleSettings]:
    """Every UAV's settings in full: its own where written, the team's elsewhere, and a height to itself."""
    team = scenario.team
    written = [vehicle.model_dump(exclude_unset=True, exclude_none=True) for vehicle in team.vehicles]
    written += [{} for _ in range((team.count or len(written) or 2) - len(written))]
    taken_m = [own["altitude_m"] for own in written if "altitude_m" in own]
    if any(higher_m - lower_m < team.separation_m for lower_m, higher_m in pairwise(sorted(taken_m))):
        raise SettingError(
            "team.vehicles", f"two altitudes are within {team.separation_m:g} m (team.separation_m); move one"
        )
    shared = team.model_dump(include=set(FlownAircraftSettings.model_fields))
    # Those that hover go lowest, since no UAV follows the ground more closely than one below it.
    for own in sorted(written, key=lambda own: not aircraft_type(own.get("kind", team.kind)).hovers):
        if "altitude_m" not in own:
            own["altitude_m"] = _lowest_free_m(team.altitude_m, team.separation_m, taken_m)
            taken_m.append(own["altitude_m"])
    members = []
    for own in written:
        own.setdefault(
            "speed_mps", team.speed_mps or aircraft_type(own.get("kind", team.kind)).usual_speed_mps
        )
        sensor = scenario.sensor.model_copy(update=own.pop("sensor", {}))
        members.append(VehicleSettings.model_construct(**{**shared, **own, "sensor": sensor}))
    return members


def resolved_team(scenario: AerialScenario) -> TeamSettings:
    """With its count, and its speed unless its kinds have different defaults."""
    members = team_members(scenario)
    usual_mps = {aircraft_type(member.kind).usual_speed_mps for member in members}
    speed_mps = scenario.team.speed_mps or (usual_mps.pop() if len(usual_mps) == 1 else None)
    return scenario.team.model_copy(update={"count": len(members), "speed_mps": speed_mps})


def _lowest_free_m(floor_m: float, separation_m: float, taken_m: list[float]) -> float:
    for altitude_m in sorted(taken_m):
        if abs(altitude_m - floor_m) < separation_m:
            floor_m = altitude_m + separation_m
    return floor_m
