"""The schedules of a whole team, from its simulated search."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import shapely

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.flying.briefing import Uav
from coop_search.formats.missions.flight_plan import Geofence
from coop_search.jobs.aerial.planning.autopilot import Autopilot
from coop_search.jobs.aerial.planning.copter import Copter
from coop_search.jobs.aerial.planning.geofence import allowed_by, geofence_of
from coop_search.jobs.aerial.planning.heights import HeightLayer
from coop_search.jobs.aerial.planning.plane import Plane
from coop_search.jobs.aerial.planning.schedule import Schedule, schedule_of
from coop_search.jobs.aerial.planning.sketch import sketch_of
from coop_search.jobs.aerial.planning.tours import TourMaker
from coop_search.jobs.aerial.scenario import VehicleSettings
from coop_search.jobs.aerial.team import team_members
from coop_search.models.messages import BankCommand, VelocityCommand

if TYPE_CHECKING:
    from coop_search.jobs.aerial.mission import AerialMission

AUTOPILOTS: dict[type, type[Autopilot]] = {VelocityCommand: Copter, BankCommand: Plane}
HARMLESS_SHARE = 0.98  # of a path that fits its battery
HOME_ROOM_M = 10.0  # that the fence leaves around a place of take-off, if the airspace has it


class Assignment(NamedTuple):
    """What one UAV is given."""

    fence: Geofence
    schedule: Schedule


def assignments_of(mission: "AerialMission[Any]", on_step: Callable[[int], None]) -> dict[str, Assignment]:
    """An autopilot is slower than a simulated UAV. If that would cost the ends of the paths, the search is
    simulated again with less of each battery, so that the searchers leave that ground to later flights."""
    for uav in mission.true_team.values():
        if uav.motion.command_type not in AUTOPILOTS:
            raise SettingError(
                "team.kind",
                f"{uav.name} is neither a multirotor nor a fixed wing, so its missions cannot be exported",
            )
    assignments = _assigned(mission, sketch_of(mission, on_step))
    shares = [share for each in assignments.values() for share in each.schedule.battery_shares]
    if shares and (share := float(np.median(shares))) < HARMLESS_SHARE:
        scenario = mission.scenario
        failsafe = scenario.failsafe.model_copy(
            update={"low_battery": 1 - share * (1 - scenario.failsafe.low_battery)}
        )
        careful = replace(mission, scenario=scenario.model_copy(update={"failsafe": failsafe}))
        assignments = _assigned(mission, sketch_of(careful, on_step))
    return assignments


def _assigned(mission: "AerialMission[Any]", sketch: dict[str, list[Floats]]) -> dict[str, Assignment]:
    scenario, briefing, team = mission.scenario, mission.briefing, mission.true_team
    assignments = {}
    for (name, uav), member in zip(team.items(), team_members(scenario), strict=True):
        paths_m = sketch[name]
        x_m, y_m = _takeoff_m(uav, member, paths_m[0][0])
        takeoff = shapely.Point(x_m, y_m)
        part = min(shapely.get_parts(briefing.airspace), key=takeoff.distance)
        fence = geofence_of(part, takeoff.buffer(HOME_ROOM_M), np.vstack(paths_m))
        autopilot = AUTOPILOTS[uav.motion.command_type](
            uav,
            allowed_by(fence).intersection(uav.airspace.shape),
            np.array([x_m, y_m, briefing.site.ground_m(x_m, y_m)]),
            scenario.world.wind_mps,
        )
        maker = TourMaker(autopilot, HeightLayer(uav, team.values(), scenario.team.separation_m))
        assignments[name] = Assignment(fence, schedule_of(maker, paths_m, briefing))
    return assignments


def _takeoff_m(uav: Uav, member: VehicleSettings, start_m: Floats) -> tuple[float, float]:
    """A fixed wing is launched from the home as given. A multirotor is moved to where it has room."""
    if member.home_m and not uav.motion.hovers:
        return member.home_m
    if uav.base:
        return uav.base.home_m
    return member.home_m if member.home_m and member.start_m else (float(start_m[0]), float(start_m[1]))
