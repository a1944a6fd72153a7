"""What a crew is told with its missions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from coop_search.formats.missions.flight_plan import FlightPlan
from coop_search.jobs.aerial.planning.team import Assignment
from coop_search.jobs.aerial.planning.tours import Tour
from coop_search.jobs.aerial.team import team_members

if TYPE_CHECKING:
    from coop_search.jobs.aerial.mission import AerialMission

NOWHERE = (
    "No missions were written, since the search is not georeferenced. Give it with --area FILE, or set "
    "area.origin.latitude_deg and area.origin.longitude_deg. For a lost person, give where they were "
    "last seen: --set 'subject.last_seen=[LATITUDE, LONGITUDE]'"
)


def described(plan: FlightPlan, start_s: float, tour: Tour) -> str:
    latitude, longitude, _ = plan.home
    highest_m = plan.waypoints_m[:, 2].max() - plan.takeoff_m[2]
    return (
        f"{plan.name}: take off from {latitude:.5f}, {longitude:.5f} at minute {start_s / 60:.0f}; "
        f"{tour.track.duration_s / 60:.1f} min, {tour.length_m / 1000:.1f} km, "
        f"{len(plan.waypoints_m)} waypoints, up to {highest_m:.0f} m above take-off"
    )


def cautions_of(
    mission: "AerialMission[Any]", assignments: Mapping[str, Assignment], plans: Sequence[FlightPlan]
) -> Iterator[str]:
    scenario, team = mission.scenario, mission.true_team
    if scenario.terrain.file:
        yield "Heights count from the ground at the place of take-off, so take off from exactly there."
    else:
        yield (
            "NO TERRAIN was given: each UAV keeps one height above its place of take-off, and will fly into "
            "any ground that is higher. Unless the land is flat, set terrain.file and plan again."
        )
    yield (
        f"The times are for a wind of {np.hypot(*scenario.world.wind_mps):.0f} m/s (world.wind_mps). "
        "A failsafe's return flies straight home, whatever hills and no-fly zones are in the way."
    )
    if not all(member.home_m or member.start_m for member in team_members(scenario)):
        yield "NO HOME was given, so the place of take-off is arbitrary. Set team.home_m and plan again."
    if names := [name for name, uav in team.items() if not uav.base]:
        yield f"No battery was planned for {', '.join(names)}: set team.endurance_s, or check the times."
    if any(plan.loiter_radius_m for plan in plans):
        yield "A fixed wing's mission begins and ends circling near home. The pilot launches and lands it."
    if len(team) > 1 and not all(uav.base and uav.motion.hovers for uav in team.values()):
        yield (
            "Not every UAV has a pad that the others keep clear of. Launch the highest first, and land the "
            "lowest first. One that would descend through another's height waits over home for the pilot."
        )
    if any(plan.crosses_date_line for plan in plans):
        yield "The missions hold NO FENCE, since autopilots misread one that crosses the date line."
    for name, (_, schedule) in assignments.items():
        if not schedule.tours:
            yield f"{name} has no mission, as it would go nowhere."
        if schedule.is_out_of_waypoints:
            yield f"{name} turns home early, as its path needs more waypoints than one mission may hold."
    yield (
        "The metrics above are for these missions as an autopilot would fly them. A plan "
        "assumes no detections."
    )
