"""The goals that a robot's own Nav2 is given, in place of commands to its wheels."""

import math

import numpy as np

from coop_search.core.settings import Point
from coop_search.drivers.rover_pose import Pose
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.messages import Orders

ARRIVED_M = 0.03
NEW_GOAL_M = 0.1  # a goal that has moved less is not sent again, since Nav2 would plan afresh
REPEAT_S = 5.0  # but it is after this long, in case Nav2 has given up


class Nav2Goals:
    """Nav2 stops once it is within its tolerance of a goal, so each goal is put that much farther on."""

    def __init__(self, briefing: SourceBriefing, name: str, tolerance_m: float) -> None:
        self.current: Pose | None = None
        self._floor, self._name, self._tolerance_m = briefing.floor, name, tolerance_m
        self._orders: Orders | None = None
        self._sent_m: Point = (math.inf, math.inf)
        self._sent_s = -math.inf

    def hear(self, orders: Orders) -> None:
        if self._orders is None or orders.header > self._orders.header:
            self._orders = orders

    def renew(self, here: Pose | None, now_s: float) -> bool:
        """Whether `current` has changed. Without `here`, the robot must stand."""
        goals = self._orders.goals if self._orders else ()
        goal_m = next((goal[1:] for goal in goals if goal.robot == self._name), None)
        if not (here and goal_m and ARRIVED_M < math.dist(here[:2], goal_m) < math.inf):
            was_driving, self.current = self.current is not None, None
            return was_driving
        if self.current and math.dist(goal_m, self._sent_m) < NEW_GOAL_M and now_s - self._sent_s < REPEAT_S:
            return False
        self.current, self._sent_m, self._sent_s = self._past(here[:2], goal_m), goal_m, now_s
        return True

    def _past(self, here_m: Point, goal_m: Point) -> Pose:
        """It faces the way that the robot will come, so that Nav2 need not turn it there."""
        from_m = self._floor.route_m(goal_m, here_m)[1] if self._floor else here_m
        heading_rad = math.atan2(goal_m[1] - from_m[1], goal_m[0] - from_m[0])
        past_m = np.array(Pose(*goal_m, heading_rad).then(Pose(self._tolerance_m, 0.0, 0.0))[:2])
        x_m, y_m = (self._floor.nearest_m(past_m) if self._floor else past_m).tolist()
        return Pose(x_m, y_m, heading_rad)
