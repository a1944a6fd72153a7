"""A learned policy as a UAV strategy: the reward map observes, and the planner acts."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.policy import Policy, PolicySizes, checked_action
from coop_search.flying.briefing import Uav
from coop_search.flying.messages import Plan
from coop_search.models.motion.flight import Flight
from coop_search.models.site.local_view import PATCHES, LocalView
from coop_search.targets.briefing import Briefing
from coop_search.targets.counting import CountingModel
from coop_search.targets.messages import Rewards, RewardWindow, VehicleFlight, track_states
from coop_search.targets.strategy import UavStrategy

OWN_PARTS, LAYERS = 8, 5
TRACKS_UNIT = 4.0  # in a patch
HELD_PERIODS = 3  # for which a command lasts if no other comes


def sizes_of(uav: Uav) -> PolicySizes:
    return PolicySizes(OWN_PARTS + LAYERS * PATCHES, len(uav.motion.idle))


def full_command(uav: Uav) -> float:
    """What an action of 1 stands for: the full bank, or the top speed."""
    return math.hypot(*uav.motion.toward(Flight(0.0, 0.0, 0.0), -1e6, 1e6))


class Observer(CountingModel):
    """Each UAV's window is its observation."""

    def windows(self, team: Sequence[VehicleFlight]) -> list[RewardWindow]:
        tracks_m = np.ascontiguousarray(track_states(self.updates)[:, :2])
        places_m = [flight[:2] for _, flight in team]
        observations = [
            self._observe(
                *member, tracks_m, np.array(places_m[:index] + places_m[index + 1 :]).reshape(-1, 2)
            )
            for index, member in enumerate(team)
        ]
        return [RewardWindow(0, 0, 1, len(each), each) for each in observations]

    def _observe(self, name: str, flight: Flight, tracks_m: Floats, teammates_m: Floats) -> Floats:
        briefing, heat, uav = self.briefing, self.heat, self.briefing.team[name]
        facing_rad = 0.0 if uav.motion.hovers else flight.heading_rad  # that of its commands
        view = LocalView(briefing.grid, flight.x_m, flight.y_m, facing_rad, uav.sensor.radius_m / 2)
        inside, (looks, counted, _) = briefing.inside[view.cells], heat.tallies.take(view.cells, 1)
        staleness = -np.expm1((heat.seen_s[view.cells] - self.now_s) / briefing.reward.growth_s)
        speed_mps = uav.motion.speed_mps
        own = (
            *view.pose(),
            flight.bank_rad,
            flight.east_mps / speed_mps,
            flight.north_mps / speed_mps,
            1 - self.now_s / briefing.duration_s,
        )
        maps = view.means(np.array([inside, inside * staleness, counted / np.maximum(looks, 1)]))
        points = view.counts(tracks_m) / TRACKS_UNIT, view.counts(teammates_m)
        return np.minimum(np.maximum(np.concatenate([own, *maps, *points]), -1.0), 1.0)


class Actor:
    """Turns each action into a command, which the UAV holds until the next."""

    def __init__(self, policy: Policy, briefing: Briefing) -> None:
        self._policy, self._briefing = policy, briefing
        self._units = {name: full_command(uav) for name, uav in briefing.team.items()}

    def plan(self, now_s: float, rewards: Rewards) -> list[Plan]:
        pairs = zip(rewards.team, rewards.windows, strict=True)
        actions = self._policy.actions(
            {name: window.values.astype(np.float32) for (name, _), window in pairs}
        )
        plans, held_s = [], HELD_PERIODS * self._briefing.plan_period_s
        for name, flight in rewards.team:
            motion = self._briefing.team[name].motion
            command = self._units[name] * checked_action(actions, name, len(motion.idle))
            end_m = motion.advance(flight, command.tolist(), held_s)[:2]
            plans.append(Plan(name, held_s, command, np.array([end_m])))
        return plans


def strategy_of(policy: Policy) -> UavStrategy:
    return UavStrategy(Observer, partial(Actor, policy))
