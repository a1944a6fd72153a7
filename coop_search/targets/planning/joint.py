"""Joint receding-horizon control by rollout, for any number of UAVs.

The nearest two UAVs take the best combination of their candidate paths, then the next two given those
paths, and so on. A UAV whose path still loses reward to a teammate's then rolls out again around it. For
two UAVs that is the paper's search over all combinations; for more, the cost grows with the team's size
instead of exponentially.
"""

import math
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.briefing import Briefing
from coop_search.core.flight import Flight
from coop_search.core.uav_messages import Plan, Rewards
from coop_search.targets.planning.moves import COMMAND, Mover
from coop_search.targets.planning.rollout import best_pair, roll_out
from coop_search.targets.planning.view import Looks, View, mark_path, payout_table, take_path


@dataclass(eq=False)
class Member:
    name: str
    flight: Flight
    view: View
    reach_m: float
    neighbours: list["Member"] = field(default_factory=list)
    path: Floats | None = None
    expected_gain: float = 0.0

    def teammates_looks(self) -> Looks:
        looks = np.zeros(self.view.grid.shape, np.uint32)
        for neighbour in self.neighbours:
            if neighbour.path is not None:
                mark_path(self.view.grid, looks, neighbour.path, neighbour.view.radius_m)
        return looks


class JointRollout:
    """Takes one window for each UAV, whose layers are ceilings and rewards."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._steps = briefing.planner.lookahead_steps
        self._payouts = payout_table(self._steps, briefing.plan_period_s, briefing.reward.growth_s)
        self._movers = {name: Mover.of(uav, briefing) for name, uav in briefing.team.items()}

    def plan(self, now_s: float, rewards: Rewards) -> list[Plan]:
        team = self._members(rewards)
        for first, second in _link_neighbours(team):
            if first.path is None and second.path is None:
                self._plan_pair(first, second)
        for member in team:
            if member.path is None:
                self._improve(member)
        for member in team:
            if member.neighbours:
                self._improve(member)
        period_s = self._briefing.plan_period_s
        return [
            Plan(member.name, period_s, member.path[:, COMMAND].copy(), member.path[:, :2].copy())
            for member in team
            if member.path is not None
        ]

    def _members(self, rewards: Rewards) -> list[Member]:
        briefing, team = self._briefing, []
        for (name, flight), window in zip(rewards.team, rewards.windows, strict=True):
            uav = briefing.team[name]
            view = View(briefing.grid.part(*window[:4]), window.layers, self._payouts, uav.sensor.radius_m)
            team.append(Member(name, flight, view, briefing.horizon_reach_m(name, flight)))
        return team

    def _candidates(self, member: Member, looks: Looks) -> tuple[Floats, Floats]:
        separation_m = self._briefing.planner.separation_m
        paths, gains = roll_out(
            member.flight, self._movers[member.name], member.view, looks, self._steps, separation_m
        )
        order = np.argsort(-gains, kind="stable")
        return paths[order], gains[order]

    def _plan_pair(self, first: Member, second: Member) -> None:
        second_looks = second.teammates_looks()
        options = self._candidates(first, first.teammates_looks()), self._candidates(second, second_looks)
        chosen = best_pair(options[0], first.view.radius_m, options[1], second.view, second_looks)
        for member, (paths, gains), index in zip((first, second), options, chosen, strict=True):
            member.path, member.expected_gain = paths[index], gains[0]

    def _improve(self, member: Member) -> None:
        """Roll out around the teammates' paths, unless they cost this UAV nothing."""
        looks = member.teammates_looks()
        gain = -math.inf if member.path is None else take_path(member.view, looks.copy(), member.path)
        if gain < member.expected_gain * (1 - 1e-9):
            paths, gains = self._candidates(member, looks)
            if gains[0] > gain:
                member.path, member.expected_gain = paths[0], gains[0]


def _link_neighbours(team: list[Member]) -> list[tuple[Member, Member]]:
    """The pairs that could see the same cell within the horizon, nearest first."""

    def apart_m(pair: tuple[Member, Member]) -> float:
        return math.dist(pair[0].flight[:2], pair[1].flight[:2])

    pairs = [pair for pair in combinations(team, 2) if apart_m(pair) < pair[0].reach_m + pair[1].reach_m]
    for first, second in pairs:
        first.neighbours.append(second)
        second.neighbours.append(first)
    return sorted(pairs, key=apart_m)
