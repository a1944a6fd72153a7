"""From a scenario to the models of the robots: the assumed ones in the briefing, and the true ones."""

import math
from collections.abc import Mapping
from typing import Any, TypeVar

from coop_search.core.duty import GRACE_S
from coop_search.core.settings import Point, departed
from coop_search.jobs.source.floor import floor_of, separation_m_of
from coop_search.jobs.source.scenario import RobotSettings, SourceScenario
from coop_search.models.fields.field import Bounds, Field, Typical
from coop_search.models.fields.gas import Gas
from coop_search.models.kinds import field_of
from coop_search.models.motion.wheeled import Wheeled
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.sources.briefing import SourceBriefing

Defaults = TypeVar("Defaults", Bounds, Typical)

DEFAULT_ROBOTS = 4
INDOOR_STOP_RADIUS_M = 1.0


def briefing_of(scenario: SourceScenario, floor: FloorPlan | None = None) -> SourceBriefing:
    """The scenario's floor plan is read, unless it is given."""
    team, prior, floor = scenario.team, scenario.prior, floor or floor_of(scenario)
    size_m = floor.size_m if floor else scenario.area.size_m or 1.0
    count = team.count or len(team.starts_m) or DEFAULT_ROBOTS
    separation_m = separation_m_of(team, bool(floor))
    width_m, height_m = size_m if isinstance(size_m, tuple) else (size_m, size_m)
    side_m = max(width_m, height_m)
    field = scenario_field(
        scenario, scenario.sensor.noise if prior.noise is None else prior.noise, side_m, prior.wind_mps
    )
    indoor_radius_m = (
        max(INDOOR_STOP_RADIUS_M, separation_m * (1.5 * math.sqrt(count) - 0.5)) if floor else 0.0
    )
    delay_steps = math.ceil(scenario.link.delay_s / scenario.step_s - 1e-9)
    due_s = scenario.step_s * (1 + delay_steps)  # the next order
    return SourceBriefing(
        robots=tuple(f"robot_{i}" for i in range(count)),
        corner_m=floor.corner_m if floor else scenario.area.corner_m,
        side_m=side_m,
        extent=(width_m / side_m, height_m / side_m),
        step_s=scenario.step_s,
        last_step=math.floor(scenario.duration_s / scenario.step_s + 1e-9),
        motion=_motion_of(team, side_m),
        separation_m=separation_m,
        order_timeout_s=team.order_timeout_s or due_s + GRACE_S,
        delay_steps=delay_steps,
        failsafe=scenario.failsafe,
        field=field,
        bounds=overridden(field.bounds(side_m), prior.model_dump(exclude={"noise", "wind_mps"})),
        stop_radius=(scenario.stop.radius_m or max(0.05 * side_m, indoor_radius_m)) / side_m,
        confidence=scenario.stop.confidence,
        floor=floor,
    )


def scenario_field(
    scenario: SourceScenario, noise: float, side_m: float, wind_mps: Point | None = None
) -> Field:
    """The law, which the world and the searchers share, unless they are told another wind."""
    field, given = field_of(scenario.field.kind, noise), scenario.field
    if isinstance(field, Gas):
        return field.in_air(side_m, wind_mps or given.wind_mps, given.diffusivity_m2ps, given.lifetime_s)
    return field


def overridden(defaults: Defaults, given: Mapping[str, Any]) -> Defaults:
    return defaults._replace(**{name: value for name, value in given.items() if value is not None})


def true_motion(scenario: SourceScenario, briefing: SourceBriefing) -> Wheeled:
    return _motion_of(departed(scenario.team, scenario.world.team), briefing.side_m)


def _motion_of(team: RobotSettings, side_m: float) -> Wheeled:
    return Wheeled(team.speed_mps or 0.02 * side_m, math.radians(team.max_turn_dps or math.inf))
