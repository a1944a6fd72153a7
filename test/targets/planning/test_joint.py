from itertools import product

import numpy as np
import pytest

from coop_search.core.messages import Header
from coop_search.flying.moves import MoveGenerator
from coop_search.jobs.loading import open_mission
from coop_search.models.motion.fixed_wing.turning import fly
from coop_search.models.motion.flight import Flight
from coop_search.targets.messages import Rewards, RewardWindow, VehicleFlight
from coop_search.targets.planning.joint import JointRollout
from coop_search.targets.planning.looks import LocalRewards, payout_table
from coop_search.targets.planning.rollout import Rollout

GROWTH_S = 20.0


class Case:
    """UAVs close together over random rewards, with every joint path scored by equation 7 cell by cell."""

    def __init__(self, seed, uavs, steps, separation_m):
        settings = {
            "team.count": uavs,
            "planner.lookahead_steps": steps,
            "planner.separation_m": separation_m,
        }
        fixed = {"area.size_m": 2600, "sensor.radius_m": 300, "reward.growth_s": GROWTH_S}
        self.briefing, random = open_mission("sparse", settings | fixed).briefing, np.random.default_rng(seed)
        ceiling = random.random(self.briefing.grid.shape) ** 4
        self.layers = np.array([ceiling, ceiling * random.random(ceiling.shape)])
        self.flights = [Flight(*random.uniform(-200, 200, 2), random.uniform(-3, 3)) for _ in range(uavs)]
        self.uav, self.steps = self.briefing.team["uav_0"], steps

    def looks(self, flight, banks_rad):
        centres_m, looks = self.briefing.grid.centres_m(), []
        for bank_rad in banks_rad:
            flight = fly(flight, self.uav.motion.airframe, bank_rad, 3.0)
            looks.append(np.hypot(*(centres_m - flight[:2]).T) <= 300)
        return np.array(looks)

    def value(self, looks):
        (ceiling, reward), total = self.layers.reshape(2, -1), 0.0
        for step in range(self.steps):
            reward = ceiling - (ceiling - reward) * np.exp(-3 / GROWTH_S)
            total, reward = total + (reward * looks[..., step, :]).sum(axis=-1), reward * ~looks[..., step, :]
        return total

    def best_possible(self):
        commands = list(
            product(self.uav.motion.airframe.max_bank_rad * np.array([-1, 0, 1]), repeat=self.steps)
        )
        joint = np.zeros((1, self.steps, self.briefing.grid.size), bool)
        for flight in self.flights:
            own = np.array([self.looks(flight, banks) for banks in commands])
            joint = (joint[:, None] | own).reshape(-1, *joint.shape[1:])
        return self.value(joint).max()

    def planned(self):
        team = tuple(map(VehicleFlight, self.briefing.team, self.flights))
        rewards = Rewards(Header(0.0, "", 0), team, (RewardWindow.of(0, 0, self.layers),) * len(team))
        plans = JointRollout(self.briefing).plan(0.0, rewards)
        return self.value(
            np.any(
                [self.looks(f, plan.commands) for f, plan in zip(self.flights, plans, strict=True)], axis=0
            )
        )


@pytest.mark.parametrize(("uavs", "steps"), [(1, 5), (2, 3), (2, 4)])
@pytest.mark.parametrize("seed", range(4))
def test_without_the_greedy_switch_it_is_exhaustive_joint_search(seed, uavs, steps):
    case = Case(seed, uavs, steps, separation_m=1e9)
    assert case.planned() == pytest.approx(case.best_possible())


@pytest.mark.parametrize(("uavs", "steps", "separation_m"), [(2, 4, 100), (3, 2, 300), (4, 2, 300)])
def test_rollout_and_larger_teams_come_close_to_it(uavs, steps, separation_m):
    cases = [Case(seed, uavs, steps, separation_m) for seed in range(6)]
    shares = np.array([case.planned() / case.best_possible() for case in cases])
    print(f"share of the best joint reward: mean {shares.mean():.3f}, least {shares.min():.3f}")
    assert 0.93 < shares.min() <= shares.max() < 1 + 1e-9
    assert shares.mean() > 0.98


@pytest.mark.parametrize(("separation_m", "candidates"), [(0, 3), (100, 9), (300, 27), (1e9, 729)])
def test_the_search_turns_greedy_once_paths_have_separated(separation_m, candidates):
    case = Case(0, 1, 8, separation_m)
    grid = case.briefing.grid
    local, mover = (
        LocalRewards(grid, case.layers, payout_table(8, 3.0, GROWTH_S), 300.0),
        MoveGenerator.of(case.uav, case.briefing),
    )
    start, planned = Flight(0.0, 0.0, 0.0), np.zeros(grid.shape, np.uint32)
    paths, gains = Rollout(8, separation_m).candidates(start, mover, local, planned)
    assert len(gains) == candidates
    assert gains[-1] == pytest.approx(case.value(case.looks(start, paths.commands[-1, :, 0])))
