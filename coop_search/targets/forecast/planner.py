"""The long-horizon planner. Each UAV in turn takes its best plan, given its teammates' latest."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.briefing import Briefing
from coop_search.core.uav_messages import Plan, Rewards
from coop_search.targets.forecast.horizon import prospects
from coop_search.targets.forecast.lattice import Lattice
from coop_search.targets.forecast.layout import Layout
from coop_search.targets.forecast.pilot import TOUR_STEPS, Pilot

GOAL_PERIOD_S = 30.0  # at the least


class TourPlanner:
    def __init__(self, briefing: Briefing, tour_steps: int = TOUR_STEPS) -> None:
        self._layout = layout = Layout.of(briefing)
        self._atlas = np.zeros((2, *layout.blocks.shape))  # the wide windows so far, pasted together
        self._pilots: dict[str, Pilot] = {}
        self._flying: set[str] = set()
        self._goals_due_s = 0.0
        lattices = {}
        for name, uav in briefing.team.items():
            kind = uav.airframe, uav.fence.margin_m
            if kind not in lattices:
                lattices[kind] = Lattice(briefing.area, uav, 2 * layout.blocks.cell_m)
            self._pilots[name] = Pilot(uav, layout, lattices[kind], tour_steps)

    def plan(self, now_s: float, rewards: Rewards) -> list[Plan]:
        self._flying &= {name for name, _ in rewards.team}
        for wide in rewards.windows[len(rewards.team) :]:
            rows = slice(wide.first_row, wide.first_row + wide.rows)
            self._atlas[:, rows, wide.first_column : wide.first_column + wide.columns] = wide.layers
            if wide.values.size == self._atlas.size and now_s >= self._goals_due_s:
                self._choose_goals(now_s, rewards)
        plans = []
        for (name, flight), near in zip(rewards.team, rewards.windows, strict=False):
            pilot = self._pilots[name]
            intents = np.reshape([mate.intent for mate in self._mates(name)], (-1, *pilot.intent.shape))
            plans.append(pilot.plan(now_s, flight, near, self._atlas, intents))
            self._flying.add(name)
        return plans

    def _mates(self, name: str) -> list[Pilot]:
        return [self._pilots[mate] for mate in sorted(self._flying - {name})]

    def _choose_goals(self, now_s: float, rewards: Rewards) -> None:
        self._goals_due_s = now_s + GOAL_PERIOD_S
        by_kind = {}
        goals_m: list[Floats] = []
        for name, flight in rewards.team:
            pilot = self._pilots[name]
            kind = lattice, radius_m = pilot.lattice, pilot.uav.sensor.radius_m
            if kind not in by_kind:
                by_kind[kind] = prospects(self._layout.blocks, self._atlas, lattice.places_m, radius_m)
            taken_m = np.reshape([*goals_m, *(mate.intent[-1, 1:3] for mate in self._mates(name))], (-1, 2))
            pilot.choose_goal(now_s, flight, by_kind[kind], taken_m)
            goals_m += [pilot.goal.place_m] if pilot.goal else []
