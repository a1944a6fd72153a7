"""The long-horizon planner. Each UAV in turn takes its best plan, given its teammates' latest."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.flying.messages import Plan
from coop_search.targets.briefing import Briefing
from coop_search.targets.forecast.horizon import prospects
from coop_search.targets.forecast.lattice import Lattice
from coop_search.targets.forecast.layout import Layout
from coop_search.targets.forecast.vehicle_planner import TOUR_STEPS, VehiclePlanner
from coop_search.targets.messages import Rewards
from coop_search.targets.planning.transit import Transit

GOAL_PERIOD_S = 30.0  # at the least


class TourPlanner:
    """Keeps the blocks' latest values, and has each UAV plan in turn."""

    def __init__(self, briefing: Briefing, tour_steps: int = TOUR_STEPS) -> None:
        self._layout = layout = Layout.of(briefing)
        self._atlas = np.zeros((2, *layout.blocks.shape))  # the wide windows so far, pasted together
        self._planners: dict[str, VehiclePlanner] = {}
        self._flying: set[str] = set()
        self._goals_due_s = 0.0
        self._transit = Transit(briefing, rounds=1) if briefing.transit else None  # then it knows the parts
        lattices = {}
        for name, uav in briefing.team.items():
            kind = uav.motion, uav.fence.margin_m, uav.airspace
            if kind not in lattices:
                lattices[kind] = Lattice(briefing, uav, 2 * layout.blocks.cell_m)
            self._planners[name] = VehiclePlanner(uav, layout, lattices[kind], tour_steps)

    def plan(self, now_s: float, rewards: Rewards) -> list[Plan]:
        self._flying &= {name for name, _ in rewards.team}
        for wide in rewards.windows[len(rewards.team) :]:
            rows = slice(wide.first_row, wide.first_row + wide.rows)
            self._atlas[:, rows, wide.first_column : wide.first_column + wide.columns] = wide.layers
            if wide.values.size == self._atlas.size and now_s >= self._goals_due_s:
                self._choose_goals(now_s, rewards)
        crossing = self._transit.plans(now_s, rewards.team) if self._transit else {}
        self._flying -= crossing.keys()
        plans = [*crossing.values()]
        for (name, flight), near in zip(rewards.team, rewards.windows, strict=False):
            if name in crossing:
                continue
            planner = self._planners[name]
            intents = np.reshape([mate.intent for mate in self._mates(name)], (-1, *planner.intent.shape))
            plans.append(planner.plan(now_s, flight, near, self._atlas, intents))
            self._flying.add(name)
        return plans

    def _mates(self, name: str) -> list[VehiclePlanner]:
        return [self._planners[mate] for mate in sorted(self._flying - {name})]

    def _choose_goals(self, now_s: float, rewards: Rewards) -> None:
        self._goals_due_s = now_s + GOAL_PERIOD_S
        by_kind = {}
        goals_m: list[Floats] = []
        for name, flight in rewards.team:
            planner = self._planners[name]
            kind = lattice, radius_m = planner.lattice, planner.uav.sensor.radius_m
            if kind not in by_kind:
                by_kind[kind] = prospects(self._layout.blocks, self._atlas, lattice.places_m, radius_m)
            taken_m = np.reshape([*goals_m, *(mate.intent[-1, 1:3] for mate in self._mates(name))], (-1, 2))
            planner.choose_goal(now_s, flight, by_kind[kind], taken_m)
            goals_m += [planner.goal.place_m] if planner.goal else []
