"""Who goes first where robots cannot pass each other.

A robot that is held up gets the right of way, and its route becomes a lane that the others clear. One that
has no way out of the lane takes the right of way itself, until it is out. This only changes goals: each
robot still keeps its own distance from walls and peers.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from coop_search.core.arrays import Floats
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.lanes import Lanes

HELD_UP_STEPS = 3  # besides those that a robot needs to turn, and to be heard
PATIENCE = 6  # times as long, for a robot that is parking, and for a right of way that leads nowhere
PARKING_SEPARATIONS = 2.5  # a robot this near its goal is parking


@dataclass(eq=False)
class Turn:
    """One robot's right of way."""

    robot: str
    refuge_m: Floats | None = None  # where it is bound, if not for its goal
    age: int = 0  # in steps


class RightOfWay:
    """Changes the goals of robots that are in each other's way."""

    def __init__(self, briefing: SourceBriefing, floor: FloorPlan) -> None:
        self._briefing, self._floor = briefing, floor
        turning_steps = math.floor(math.pi / 2 / briefing.max_turn_radps / briefing.step_s)
        self._wait = (HELD_UP_STEPS + turning_steps) * (1 + 2 * briefing.delay_steps)
        self._trails_m = {
            robot: deque[list[float]](maxlen=PATIENCE * self._wait) for robot in briefing.robots
        }
        self._turns: list[Turn] = []  # the first comes first

    def direct(self, robots: Sequence[str], places_m: Floats, goals_m: Floats) -> Floats:
        """The goals to send in this step."""
        for robot, place_m in zip(robots, places_m.tolist(), strict=True):
            self._trails_m[robot].appendleft(place_m)
        arrived = {robot for index, robot in enumerate(robots) if self._has_arrived(index, places_m, goals_m)}
        self._turns = [turn for turn in self._turns if turn.robot in robots and self._lasts(turn, arrived)]
        content = arrived | {turn.robot for turn in self._turns}
        self._turns += [
            Turn(robot)
            for robot, goal_m in zip(robots, goals_m, strict=True)
            if robot not in content and self._is_held_up(robot, goal_m)
        ]
        lanes = Lanes(self._briefing, self._floor, places_m, goals_m)
        for turn in list(self._turns):
            if (index := robots.index(turn.robot)) not in lanes.directed:
                turn.age += 1
                if not lanes.open(index, turn.refuge_m):
                    self._turns.remove(turn)
        if lanes.cornered and all(turn.refuge_m is None or turn.age > self._wait for turn in self._turns):
            index, refuge_m = lanes.cornered
            self._turns = [
                Turn(robots[index], refuge_m),
                *(Turn(turn.robot) for turn in self._turns if turn.refuge_m is None),
            ]
        return lanes.goals_m

    def _lasts(self, turn: Turn, arrived: set[str]) -> bool:
        trail_m = self._trails_m[turn.robot]
        if turn.age > PATIENCE * self._wait and math.dist(trail_m[0], trail_m[-1]) < self._briefing.stride_m:
            return False
        if turn.refuge_m is None:
            return turn.robot not in arrived
        return math.dist(trail_m[0], turn.refuge_m) > self._floor.cell_m

    def _has_arrived(self, index: int, places_m: Floats, goals_m: Floats) -> bool:
        """At its goal, or beside another robot that is nearer to much the same goal."""
        goal_m, separation_m = goals_m[index].tolist(), self._briefing.separation_m
        left_m = math.dist(places_m[index], goal_m)
        if left_m > PARKING_SEPARATIONS * separation_m:
            return False
        return left_m < separation_m / 4 or any(
            math.dist(other_m, goal_m) < separation_m
            and math.dist(place_m, goal_m) < min(left_m, separation_m)
            for place_m, other_m in zip(places_m.tolist(), goals_m.tolist(), strict=True)
        )

    def _is_held_up(self, robot: str, goal_m: Floats) -> bool:
        """Whether it is where it was a while ago. One that is parking must have stayed near for longer."""
        trail_m, briefing = list(self._trails_m[robot]), self._briefing
        if len(trail_m) < self._wait:
            return False
        if math.dist(trail_m[0], goal_m) < PARKING_SEPARATIONS * briefing.separation_m:
            return len(trail_m) == PATIENCE * self._wait and all(
                math.dist(trail_m[0], place_m) < briefing.separation_m for place_m in trail_m
            )
        earlier_m = trail_m[self._wait - 1 : 2 * self._wait]
        return any(math.dist(trail_m[0], place_m) < briefing.stride_m / 2 for place_m in earlier_m)
