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
from coop_search.flying.messages import Plan
from coop_search.flying.moves import Candidates, MoveGenerator
from coop_search.models.motion.flight import Flight
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import Rewards
from coop_search.targets.planning.looks import LocalRewards, Looks, mark_path, payout_table, take_path
from coop_search.targets.planning.rollout import Rollout, best_pair
from coop_search.targets.planning.transit import Transit


@dataclass(eq=False)
class TeamMember:
    """One UAV while a plan is made, with the path that it has so far."""

    name: str
    flight: Flight
    local: LocalRewards
    reach_m: float
    neighbours: list["TeamMember"] = field(default_factory=list)
    path_m: Floats | None = None
    commands: Floats = field(default_factory=lambda: np.empty(0))
    expected_gain: float = 0.0

    def choose(self, paths: Candidates, row: int, expected_gain: float) -> None:
        self.path_m, self.commands, self.expected_gain = (
            paths.points_m[row],
            paths.commands[row],
            expected_gain,
        )

    def teammates_looks(self) -> Looks:
        looks = np.zeros(self.local.grid.shape, np.uint32)
        for neighbour in self.neighbours:
            if neighbour.path_m is not None:
                mark_path(self.local.grid, looks, neighbour.path_m, neighbour.local.radius_m)
        return looks


class JointRollout:
    """Takes one window for each UAV, whose layers are ceilings and rewards."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._transit = Transit(briefing) if briefing.transit else None
        self._rollout = Rollout(briefing.planner.lookahead_steps, briefing.planner.separation_m)
        self._payouts = payout_table(
            briefing.planner.lookahead_steps, briefing.plan_period_s, briefing.reward.growth_s
        )
        self._movers = {
            name: MoveGenerator.of(uav, briefing)._replace(ahead_m=uav.sensor.ahead_m)
            for name, uav in briefing.team.items()
        }

    def plan(self, now_s: float, rewards: Rewards) -> list[Plan]:
        crossing = self._transit.plans(now_s, rewards.team) if self._transit else {}
        team = [member for member in self._members(rewards) if member.name not in crossing]
        for first, second in _link_neighbours(team):
            if first.path_m is None and second.path_m is None:
                self._plan_pair(first, second)
        for member in team:
            if member.path_m is None:
                self._improve(member)
        for member in team:
            if member.neighbours:
                self._improve(member)
        period_s = self._briefing.plan_period_s
        return [
            Plan(member.name, period_s, member.commands.flatten(), member.path_m.copy())
            for member in team
            if member.path_m is not None
        ] + [*crossing.values()]

    def _members(self, rewards: Rewards) -> list[TeamMember]:
        briefing, team = self._briefing, []
        for (name, flight), window in zip(rewards.team, rewards.windows, strict=True):
            uav = briefing.team[name]
            local = LocalRewards(
                briefing.grid.part(*window[:4]), window.layers, self._payouts, uav.sensor.radius_m
            )
            team.append(TeamMember(name, flight, local, briefing.horizon_reach_m(name, flight)))
        return team

    def _candidates(self, member: TeamMember, planned: Looks) -> tuple[Candidates, Floats]:
        """The best first."""
        paths, gains = self._rollout.candidates(
            member.flight, self._movers[member.name], member.local, planned
        )
        order = np.argsort(-gains, kind="stable")
        return paths.take(order), gains[order]

    def _plan_pair(self, first: TeamMember, second: TeamMember) -> None:
        planned = second.teammates_looks()
        options = self._candidates(first, first.teammates_looks()), self._candidates(second, planned)
        ours, theirs = ((paths.points_m, gains) for paths, gains in options)
        looks = self._rollout.blank_looks(1, second.local)[0]
        chosen = best_pair(ours, first.local.radius_m, theirs, second.local, planned, looks)
        for member, (paths, gains), row in zip((first, second), options, chosen, strict=True):
            member.choose(paths, row, gains[0])

    def _improve(self, member: TeamMember) -> None:
        """Roll out around the teammates' paths, unless they cost this UAV nothing."""
        planned, gain = member.teammates_looks(), -math.inf
        if member.path_m is not None:
            gain = take_path(member.local, planned, np.zeros_like(planned), member.path_m)
        if gain < member.expected_gain * (1 - 1e-9):
            paths, gains = self._candidates(member, planned)
            if gains[0] > gain:
                member.choose(paths, 0, gains[0])


def _link_neighbours(team: list[TeamMember]) -> list[tuple[TeamMember, TeamMember]]:
    """The pairs that could see the same cell within the horizon, nearest first."""

    def apart_m(pair: tuple[TeamMember, TeamMember]) -> float:
        return math.dist(pair[0].flight[:2], pair[1].flight[:2])

    pairs = [pair for pair in combinations(team, 2) if apart_m(pair) < pair[0].reach_m + pair[1].reach_m]
    for first, second in pairs:
        first.neighbours.append(second)
        second.neighbours.append(first)
    return sorted(pairs, key=apart_m)
