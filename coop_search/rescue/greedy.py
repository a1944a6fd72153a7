"""The strategy `greedy`: each UAV flies whichever straight leg finds most for its length, and so on."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.motion.fence import Fence, line_clearance_m
from coop_search.models.motion.route import Route
from coop_search.models.site.area import Area
from coop_search.models.site.grid import Grid, cell_at
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.planning.legs import reversal_cost_m, turn_cost_m
from coop_search.rescue.rewards import RewardMap
from coop_search.rescue.strategy import Course, FindStrategy, Searcher, Situation

DIRECTIONS = 32
LONGEST_SWATHS = 12  # of a leg
PLANNED_S = 120.0
WORTH_A_TRIP = 10.0  # times the best leg's rate, which the richest place anywhere must promise


class Greedy(FindStrategy):
    """Plans two minutes of legs for each UAV, less what teammates' routes cover. It ignores batteries."""

    def __init__(self, briefing: FindBriefing, only: str | None = None) -> None:
        """With `only`, it plans for that UAV alone."""
        super().__init__(briefing)
        self._only, self._map = only, RewardMap(briefing, list(briefing.team))

    def plan(self, situation: Situation) -> dict[str, Course]:
        idle = [each for each in situation.team if self._is_idle(each)]
        if not idle:
            return {}
        rewards = self._map.rewards(situation.unfound())
        for each in situation.team:
            self._map.deduct(rewards, each.unflown_m, self._radius_m(each))
        return {each.name: Course(self._route_m(each, rewards)) for each in idle}

    def _is_idle(self, searcher: Searcher) -> bool:
        """It gets more before its route runs out, so that it need not stop."""
        if self._only:
            return searcher.name == self._only
        motion = self.briefing.team[searcher.name].motion
        soon_m = 2 * motion.lead_m() + 2 * motion.speed_mps * self.briefing.plan_period_s
        is_ending = len(searcher.unflown_m) and Route.through(searcher.unflown_m).length_m < soon_m
        return searcher.needs_route or bool(is_ending and searcher.is_out)

    def _radius_m(self, searcher: Searcher) -> float:
        return self.briefing.sensors[searcher.name].radius_m

    def _route_m(self, searcher: Searcher, rewards: Floats) -> Floats:
        grid, flight, radius_m = self._map.grid, searcher.flight, self._radius_m(searcher)
        motion, router = (
            self.briefing.team[searcher.name].motion,
            self.briefing.router_of(searcher.name, flight),
        )
        fence = Fence.around(Area(router.region), 0.0, 0.0)._replace(margin_m=-2.0)
        corners_m = [router.nearest_m(np.array(flight[:2]))]
        if not self._only and len(searcher.unflown_m):
            corners_m = list(searcher.unflown_m)
        course = np.array([math.cos(flight.heading_rad), math.sin(flight.heading_rad)])
        planned_m, reversal_m = 0.0, reversal_cost_m(motion, 2 * radius_m)
        while planned_m < PLANNED_S * motion.speed_mps:
            here_m = corners_m[-1]
            x_m, y_m, rate = _best_leg(grid, rewards, fence, here_m, course, radius_m, reversal_m)
            leg_m = np.array([here_m, (x_m, y_m)])
            if planned_m == 0 and rewards.max() * 2 * radius_m / grid.cell_m**2 > WORTH_A_TRIP * rate:
                richest_m = grid.centres_m(np.array([rewards.argmax()]))[0]
                if (
                    math.dist(router.nearest_m(richest_m), richest_m)
                    < radius_m
                    < math.dist(here_m, richest_m)
                ):
                    leg_m = router.within_m(np.array([here_m, richest_m]))
            if (length_m := math.dist(*leg_m[-2:])) == 0:
                break
            self._map.deduct(rewards, leg_m, radius_m)
            corners_m += list(leg_m[1:])
            course, planned_m = (leg_m[-1] - leg_m[-2]) / length_m, planned_m + Route.through(leg_m).length_m
        return np.array(corners_m)


@compiled
def _best_leg(
    grid: Grid,
    rewards: Floats,
    fence: Fence,
    start_m: Floats,
    course: Floats,
    radius_m: float,
    reversal_m: float,
) -> tuple[float, float, float]:
    """Its end, and what it collects for each metre. Ground within the disc at its start is not counted."""
    best, stride_m = (start_m[0], start_m[1], 0.0), radius_m / 3
    for direction in range(DIRECTIONS):
        east, north = math.cos(math.tau * direction / DIRECTIONS), math.sin(math.tau * direction / DIRECTIONS)
        collected, turn_m = 0.0, turn_cost_m(reversal_m, course[0], course[1], east, north)
        for stride in range(1, 6 * LONGEST_SWATHS + 1):
            for lane in range(6):
                aside_m = (lane - 2.5) * stride_m
                ahead_m = (stride - 0.5) * stride_m + math.sqrt(radius_m**2 - aside_m**2)
                cell = cell_at(
                    grid,
                    start_m[0] + ahead_m * east - aside_m * north,
                    start_m[1] + ahead_m * north + aside_m * east,
                )
                if cell >= 0:
                    collected += rewards.flat[cell] * (stride_m / grid.cell_m) ** 2
            length_m = stride * stride_m
            if stride % 3 == 0 and stride > 3 and collected / (length_m + turn_m) > best[2]:
                x_m, y_m = start_m[0] + length_m * east, start_m[1] + length_m * north
                if line_clearance_m(fence, start_m[0], start_m[1], x_m, y_m) < 0:
                    break
                best = x_m, y_m, collected / (length_m + turn_m)
    return best
