"""Robots that are sent to given places, through the real controller, robots and simulator."""

from itertools import combinations

import numpy as np

from coop_search.sources.controller import Controller
from coop_search.sources.gathering import gather
from coop_search.sources.strategy import Decision, SourceStrategy


class GoTo(SourceStrategy):
    """Finishes once every robot is at its own goal."""

    def __init__(self, briefing, goals_m):
        self.briefing, self.goals = briefing, briefing.to_sides(goals_m)

    def decide(self, picture):
        goals = self.goals[[self.briefing.robots.index(robot) for robot in picture.robots]]
        left_m = np.hypot(*(goals - picture.positions).T) * self.briefing.side_m
        return Decision(goals, len(goals) == len(self.goals) and left_m.max() < 0.15)


class Meet(GoTo):
    def decide(self, picture):
        return Decision(*gather(self.briefing, picture.positions, self.goals, 0.0))


def drive(mission, strategy):
    host, recorder = mission.start()
    host.runners["controller"].component = Controller(mission.briefing, strategy)
    for _ in host.steps():
        pass
    return recorder


def least_separation_m(recorder):
    """Within the steps too."""
    paths_m = [np.linspace(poses[:-1, 1:3], poses[1:, 1:3], 9) for poses in recorder.poses().values()]
    return min(np.linalg.norm(one - other, axis=-1).min() for one, other in combinations(paths_m, 2))
