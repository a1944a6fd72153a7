"""The source controller: it keeps the picture, and turns any strategy's decisions into orders."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.duty import Duty
from coop_search.core.errors import CoopSearchError
from coop_search.core.figures import figures_of
from coop_search.core.messages import Author, Finished, Inbox, Message
from coop_search.core.orders import StandingOrders
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.cop import RobotCop
from coop_search.sources.messages import Orders, RobotGoal, RobotUpdate, SourceEstimate, SourceEstimates
from coop_search.sources.right_of_way import RightOfWay
from coop_search.sources.robot import SEARCHING
from coop_search.sources.separation import Dispatcher
from coop_search.sources.strategy import Decision, Estimate, Picture, SourceStrategy


class Controller:
    """The part of the search that runs once for the whole team."""

    def __init__(self, briefing: SourceBriefing, strategy: SourceStrategy) -> None:
        self.state = "starting"
        self._briefing = briefing
        self._strategy = strategy
        self._cop = RobotCop(briefing)
        self._dispatcher = Dispatcher(briefing)
        self._right_of_way = (
            RightOfWay(briefing, briefing.floor) if briefing.floor and briefing.separation_m else None
        )
        self._author = Author("controller")
        self._duty = Duty(briefing.failsafe, math.inf)
        self._decision: Decision | None = None
        self._orders = StandingOrders()

    def decide(self, now_s: float, inbox: Inbox) -> list[Message]:
        for update in inbox.of(RobotUpdate):
            self._cop.merge(update)
            self._dispatcher.hear(update, now_s)
        self._orders.hear(inbox)
        picture, header, recalled = (
            self._cop.picture(now_s),
            self._author.header(now_s),
            self._orders.recalled,
        )
        searching = self._cop.picture(now_s, recalled) if recalled else picture
        self.state = self._duty.off_duty_reason(now_s, inbox) or (
            SEARCHING if picture.robots else "waiting: no readings"
        )
        if self._decision is None or not self._decision.finished:  # a stop is final, and is repeated
            if self.state != SEARCHING:
                return []
            self._decision = self._decide(searching)
        decision = self._decision
        estimates = SourceEstimates(
            header, tuple(map(self._in_metres, decision.estimates)), decision.verdict, decision.fits
        )
        reports: list[Message] = [estimates, *figures_of(self._strategy, header)]
        if decision.finished:
            return [Orders(header, ()), *reports, Finished(header)]
        if picture.steps_left <= 0:
            return [Orders(header, ()), *reports]
        goals_m = self._goals_m(picture, dict(zip(searching.robots, decision.goals, strict=True))).tolist()
        places = self._dispatcher.places(now_s)  # before these orders count
        goals = tuple(
            RobotGoal(robot, *goal_m)
            for robot, goal_m in zip(picture.robots, goals_m, strict=True)
            if self._dispatcher.admit_order(robot, now_s)
        )
        return [Orders(header, goals, places), *reports]

    def _decide(self, picture: Picture) -> Decision:
        """While the whole team is recalled, the last estimates stand."""
        if not picture.robots:
            return (self._decision or Decision(picture.positions))._replace(goals=picture.positions)
        decision = self._strategy.decide(picture)
        if not decision.finished and (
            np.shape(decision.goals) != picture.positions.shape or not np.isfinite(decision.goals).all()
        ):
            name = type(self._strategy).__name__
            raise CoopSearchError(
                f"{name}.decide must give a finite goal, x and y, for each robot of the picture"
            )
        return decision

    def _goals_m(self, picture: Picture, goals: dict[str, Floats]) -> Floats:
        """The nearest places that robots can reach, or where they must go first to let another by.

        Where the operator has sent a robot comes before the strategy's goal.
        """
        briefing = self._briefing
        goals |= {name: briefing.to_sides(order.place_m) for name, order in self._orders.destinations.items()}
        goals_m = briefing.to_metres(np.clip([goals[name] for name in picture.robots], 0, briefing.extent))
        if briefing.floor:
            goals_m = briefing.floor.nearest_m(goals_m)
        if self._right_of_way:
            return self._right_of_way.direct(picture.robots, briefing.to_metres(picture.positions), goals_m)
        return goals_m

    def _in_metres(self, estimate: Estimate) -> SourceEstimate:
        x, y, intensity, radius, probability = map(float, estimate)
        (west_m, south_m), side_m = self._briefing.corner_m, self._briefing.side_m
        return SourceEstimate(
            west_m + x * side_m, south_m + y * side_m, intensity * side_m**2, radius * side_m, probability
        )
