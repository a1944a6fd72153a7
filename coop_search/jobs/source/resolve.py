"""Settles what a source scenario leaves open, and refuses one that cannot be run."""

import math
from itertools import combinations

from coop_search.core.errors import SettingError
from coop_search.core.settings import Point
from coop_search.jobs.source.floor import radius_m_of
from coop_search.jobs.source.placement import place_sources, starting_poses
from coop_search.jobs.source.scenario import MAX_STEPS, SourceScenario
from coop_search.jobs.source.team import briefing_of
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.gathering import huddle_radius

HUDDLE_SHARE = 0.9  # of the stop radius


def resolve_source_scenario(scenario: SourceScenario, floor: FloorPlan | None) -> SourceScenario:
    """For a simulation: the search, and a field that the searchers' prior holds."""
    scenario, briefing = resolve_source_search(scenario, floor), briefing_of(scenario, floor)
    _check_places(
        "field.positions_m", scenario.field.positions_m, "field.sources", scenario.field.sources, briefing
    )
    if floor and scenario.field.positions_m:
        _check_approach(scenario.field.positions_m[0], floor, briefing)
    starting_poses(scenario, briefing)
    sources = place_sources(scenario, briefing)
    if not len(sources.strengths) and not sources.background:
        raise SettingError(
            "field.sources", "is 0, so the sensors would read nothing; set field.background above 0"
        )
    assert scenario.prior.altitude_m is not None
    _check_within_prior("altitude_m", sources.altitude_m, *scenario.prior.altitude_m)
    _check_within_prior("decoy_ratio", scenario.field.decoy_ratio, *scenario.prior.decoy_ratio)
    return _with(scenario, field={"sources": len(sources.strengths), "altitude_m": sources.altitude_m})


def resolve_source_search(scenario: SourceScenario, floor: FloorPlan | None) -> SourceScenario:
    """All that real robots need. It reads nothing of the simulated field."""
    briefing = briefing_of(scenario, floor)
    _check_time(briefing)
    _check_places("team.starts_m", scenario.team.starts_m, "team.count", scenario.team.count, briefing)
    _check_separation(scenario, briefing)
    if floor:
        _check_starts(scenario.team.starts_m, floor)
    side_m = briefing.side_m
    _check_range("prior.altitude_m", *briefing.bounds.altitude_m)
    if briefing.bounds.falloff[0] != briefing.bounds.falloff[1]:
        _check_range("prior.falloff", *briefing.bounds.falloff)
    _check_range("prior.decoy_ratio", *scenario.prior.decoy_ratio)
    return _with(
        scenario,
        area={} if floor else {"size_m": scenario.area.size_m or side_m},
        team={
            "count": len(briefing.robots),
            "radius_m": radius_m_of(scenario.team, bool(floor)),
            "separation_m": briefing.separation_m,
            "speed_mps": briefing.speed_mps,
            "order_timeout_s": briefing.order_timeout_s,
        },
        prior={"altitude_m": briefing.bounds.altitude_m, "max_sources": briefing.bounds.max_sources},
        stop={"radius_m": scenario.stop.radius_m or briefing.stop_radius_m},
    )


def _with(scenario: SourceScenario, **settled: dict[str, object]) -> SourceScenario:
    sections = {name: getattr(scenario, name).model_copy(update=values) for name, values in settled.items()}
    return scenario.model_copy(update=sections)


def _check_time(briefing: SourceBriefing) -> None:
    if briefing.last_step > MAX_STEPS:
        raise SettingError("duration_s", f"is over {MAX_STEPS:,} steps; shorten it or raise step_s")
    if briefing.last_step < 1:
        raise SettingError("duration_s", f"is under one step; make it at least {briefing.step_s:g}")
    if briefing.order_timeout_s < briefing.step_s:
        raise SettingError("team.order_timeout_s", f"is under one step; make it at least {briefing.step_s:g}")


def _check_range(key: str, low: float, high: float) -> None:
    if low >= high:
        raise SettingError(key, "is not a range; write a lower bound, then a higher one")


def _check_within_prior(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise SettingError(
            f"field.{name}",
            f"is {value:g}, but the searchers assume {low:g} to {high:g}; widen prior.{name} to hold it",
        )


def _check_places(
    key: str, places_m: tuple[Point, ...], count_key: str, count: int | None, briefing: SourceBriefing
) -> None:
    if count is not None and count < len(places_m):
        raise SettingError(count_key, f"is less than the length of {key}; raise it or drop it")
    west_m, south_m, east_m, north_m = briefing.bounds_m
    for x_m, y_m in places_m:
        if not (west_m <= x_m <= east_m and south_m <= y_m <= north_m):
            raise SettingError(
                key,
                f"[{x_m:g}, {y_m:g}] is outside the area; keep x from {west_m:g} to {east_m:g} "
                f"and y from {south_m:g} to {north_m:g}",
            )


def _check_starts(starts_m: tuple[Point, ...], floor: FloorPlan) -> None:
    for start_m in starts_m:
        if not floor.is_reachable(start_m):
            fault = (
                f"is within {floor.berth_m:g} m of a wall, a keep-out zone or unmapped ground"
                if floor.clearance_m(start_m) < floor.berth_m
                else "is walled off from the first start"
            )
            x_m, y_m = floor.nearest_m(start_m)
            raise SettingError(
                "team.starts_m",
                f"[{start_m[0]:g}, {start_m[1]:g}] {fault}; try [{x_m:.3f}, {y_m:.3f}]",
            )


def _check_approach(target_m: Point, floor: FloorPlan, briefing: SourceBriefing) -> None:
    gap_m = math.dist(target_m, floor.nearest_m(target_m))
    if gap_m > HUDDLE_SHARE * briefing.stop_radius_m:
        raise SettingError(
            "field.positions_m",
            f"robots can come no nearer to the target than {gap_m:.2g} m; move it, or raise stop.radius_m",
        )


def _check_separation(scenario: SourceScenario, briefing: SourceBriefing) -> None:
    diameter_m = 2 * radius_m_of(scenario.team, bool(briefing.floor))
    if briefing.separation_m < diameter_m:
        raise SettingError(
            "team.separation_m", f"lets robots {diameter_m:g} m wide touch; raise it, or lower team.radius_m"
        )
    crowding = huddle_radius(briefing) / (HUDDLE_SHARE * briefing.stop_radius)
    if crowding > 1:
        raise SettingError(
            "team.separation_m",
            f"{len(briefing.robots)} robots this far apart cannot all stop within "
            f"{briefing.stop_radius_m:g} m of the target; lower it to "
            f"{0.99 * briefing.separation_m / crowding:.3g}, or raise stop.radius_m",
        )
    if any(math.dist(*pair) < briefing.separation_m for pair in combinations(scenario.team.starts_m, 2)):
        raise SettingError("team.starts_m", "two starts are nearer than team.separation_m; move them apart")
