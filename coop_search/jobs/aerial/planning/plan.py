"""A plan: the missions as files, what the crew must know, and the run that flies them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from coop_search.core.errors import SettingError
from coop_search.formats.missions.flight_plan import FlightPlan
from coop_search.formats.missions.ground_stations import plan_text, waypoints_text
from coop_search.formats.missions.kml import kml_text
from coop_search.jobs.aerial.planning.notes import NOWHERE, cautions_of, described
from coop_search.jobs.aerial.planning.team import Assignment, assignments_of
from coop_search.jobs.mission import MISSION_NOTES, Plan
from coop_search.models.site.settings import Origin

if TYPE_CHECKING:
    from coop_search.jobs.aerial.mission import AerialMission


def plan_of(mission: "AerialMission[Any]", on_step: Callable[[int], None]) -> Plan:
    """With no place on Earth there are no missions, and the run is the searchers' own."""
    origin = mission.scenario.area.origin
    if origin is None:
        return Plan(mission, {}, NOWHERE)
    assignments = assignments_of(mission, on_step)
    flights = [each for name in assignments for each in _flights(mission, origin, assignments, name)]
    if not flights:
        raise SettingError(
            "duration_s", "leaves no UAV time to go anywhere and return; raise it, or team.endurance_s"
        )
    cautions = list(cautions_of(mission, assignments, [plan for plan, _ in flights]))
    notes = "\n".join([*(description for _, description in flights), *cautions])
    files = {MISSION_NOTES: notes + "\n"}
    for plan, description in flights:
        files[f"{plan.name}.plan"] = plan_text(plan)
        files[f"{plan.name}.waypoints"] = waypoints_text(plan)
        files[f"{plan.name}.kml"] = kml_text(plan, mission.scenario.name, [description, *cautions])
    timelines = {name: each.schedule.timeline(mission.briefing) for name, each in assignments.items()}
    return Plan(replace(mission, timelines=timelines), files, notes)


def _flights(
    mission: "AerialMission[Any]", origin: Origin, assignments: Mapping[str, Assignment], name: str
) -> Iterator[tuple[FlightPlan, str]]:
    """Each of a UAV's missions, and a line that describes it."""
    (fence, schedule), team = assignments[name], mission.true_team
    autopilot, uav = schedule.autopilot, team[name]
    # With no pad that the others keep clear of, only the lowest can come down through nobody's layer.
    is_lowest = uav.altitude_m == min(each.altitude_m for each in team.values())
    for number, (start_s, tour) in enumerate(schedule.tours, 1):
        plan = FlightPlan(
            name=f"{name}-{number}",
            origin=origin,
            takeoff_m=autopilot.takeoff_m,
            waypoints_m=tour.waypoints_m,
            acceptance_m=autopilot.acceptance_m(tour.waypoints_m),
            speed_mps=uav.motion.speed_mps,
            loiter_radius_m=autopilot.loiter_radius_m,
            lands=uav.motion.hovers and (uav.base is not None or is_lowest),
            fence=fence,
            knows_terrain=mission.scenario.terrain.file is not None,
        )
        yield plan, described(plan, start_s, tour)
