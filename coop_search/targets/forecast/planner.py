"""The long-horizon planner. Each UAV in turn takes its best manoeuvre and tour, given its teammates' latest."""

import math
from dataclasses import dataclass

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.briefing import Briefing, Uav
from coop_search.core.compiled import compiled
from coop_search.core.flight import Flight, fly, turn_radius_m
from coop_search.core.grid import Grid
from coop_search.core.uav_messages import Plan, Rewards, RewardWindow
from coop_search.targets.forecast.cover import clear_disc
from coop_search.targets.forecast.lattice import Lattice
from coop_search.targets.forecast.layout import EXPLORE, WATCH, Layout, part_of
from coop_search.targets.forecast.manoeuvre import best_manoeuvre, grow_tree, watching_gains
from coop_search.targets.forecast.tour import Eye, Tours, Waypoints, best_tours, follow, watch_rates
from coop_search.targets.planning.moves import COMMAND, Mover

TOUR_STEPS = 18
REACH_HOPS = 12
PLANS_PER_TOUR = 3
WATCH_PATIENCE_S = 600.0  # time constants of the discounts
EXPLORE_PATIENCE_S = 300.0
EXPLORE_RADIUS_SHARE = 0.9


@dataclass
class Outlook:
    """A UAV's tours, which serve for a few plans."""

    span: tuple[slice, slice]
    places_m: Floats
    tours: Tours
    plans_left: int


class Pilot:
    """One UAV's part of the planning."""

    def __init__(self, uav: Uav, layout: Layout, lattice: Lattice) -> None:
        self.uav, self._layout, self._lattice = uav, layout, lattice
        self._mover = Mover.of(uav, layout.briefing)
        hop_m, radius_m = 2 * layout.blocks.cell_m, uav.sensor.radius_m
        orbit_share = min((turn_radius_m(uav.airframe, 0.0) / hop_m) ** 2, 0.85)
        self._eye = Eye(radius_m, max(EXPLORE_RADIUS_SHARE * radius_m, 0.4 * hop_m), orbit_share)
        self._leg_periods = np.array(layout.leg_periods)
        self._hop_s = hop_m / uav.airframe.speed_mps
        self._legs_s = layout.leg_ends_s
        self._steps_s = self._legs_s[-1] + self._hop_s * (np.arange(TOUR_STEPS) + 0.5)
        self._ahead_s = np.concatenate([self._legs_s, self._steps_s])
        self._outlook: Outlook | None = None
        self.intent = np.zeros((len(self._ahead_s), 4))  # rows of time, x, y and the footprint's radius
        self.intent[:, 3] = radius_m

    def plan(self, now_s: float, flight: Flight, near: RewardWindow, atlas: Floats, intents: Floats) -> Plan:
        layout, legs = self._layout, len(self._legs_s)
        mates = _footprints_at(intents, now_s + self._ahead_s)
        weights = _weights(
            self._ahead_s,
            max(layout.briefing.duration_s - now_s, self._legs_s[-1]),
            WATCH_PATIENCE_S,
            EXPLORE_PATIENCE_S,
        )
        outlook = self._outlook
        span = outlook.span if outlook and outlook.plans_left else layout.wide(flight)
        blocks = part_of(layout.blocks, *span)
        explore = _unclaimed(blocks, atlas[EXPLORE][span].copy(), mates, weights[1], EXPLORE_RADIUS_SHARE)
        if not outlook or not outlook.plans_left:
            waypoints = self._waypoints(flight)
            rates = watch_rates(
                blocks, atlas[WATCH][span].copy(), waypoints, self._eye.radius_m, mates[:, legs:].copy()
            )
            tours = best_tours(
                blocks, explore, waypoints, self._eye, rates, weights[:, legs:].copy(), np.zeros_like(rates)
            )
            outlook = self._outlook = Outlook(span, waypoints.places_m, tours, PLANS_PER_TOUR)
        outlook.plans_left -= 1

        tree = grow_tree(flight, self._mover, self._leg_periods)
        cells = layout.briefing.grid.part(*near[:4])
        watched = watching_gains(tree, cells, near.layers, self._eye.radius_m, mates, weights[0, :legs])
        path, waypoint = best_manoeuvre(
            tree, watched, blocks, explore, self._eye, weights[1, : legs + 1], outlook.tours, self._mover
        )
        self.intent[:, 0] = now_s + self._ahead_s
        self.intent[:legs, 1:3] = path[:, :2]
        self.intent[legs:, 1:3] = outlook.places_m[follow(outlook.tours.onward, waypoint)]
        banks_rad = path[:, COMMAND].repeat(self._leg_periods)
        period_s = layout.briefing.plan_period_s
        return Plan(self.uav.name, period_s, banks_rad, _flown_m(flight, self._mover, banks_rad))

    def _waypoints(self, flight: Flight) -> Waypoints:
        found, hops, neighbours = self._lattice.around(flight.x_m, flight.y_m, REACH_HOPS)
        first_hops = math.ceil(1.15 * self._steps_s[0] / self._hop_s) + 2
        reachable = hops.searchsorted(first_hops + np.arange(TOUR_STEPS), side="right")
        return Waypoints(self._lattice.places_m[found], neighbours, reachable)


class TourPlanner:
    def __init__(self, briefing: Briefing) -> None:
        self._layout = layout = Layout.of(briefing)
        self._atlas = np.zeros((2, *layout.blocks.shape))
        self._pilots: dict[str, Pilot] = {}
        self._flying: set[str] = set()
        lattices = {}
        for name, uav in briefing.team.items():
            kind = uav.airframe, uav.fence.margin_m
            if kind not in lattices:
                lattices[kind] = Lattice(briefing.area, uav, 2 * layout.blocks.cell_m)
            self._pilots[name] = Pilot(uav, layout, lattices[kind])

    def plan(self, now_s: float, rewards: Rewards) -> list[Plan]:
        for wide in rewards.windows[len(rewards.team) :]:
            rows = slice(wide.first_row, wide.first_row + wide.rows)
            self._atlas[:, rows, wide.first_column : wide.first_column + wide.columns] = wide.layers
        self._flying &= {name for name, _ in rewards.team}
        plans = []
        for (name, flight), near in zip(rewards.team, rewards.windows, strict=False):
            pilot = self._pilots[name]
            intents = [self._pilots[mate].intent for mate in sorted(self._flying - {name})]
            plans.append(
                pilot.plan(now_s, flight, near, self._atlas, np.reshape(intents, (-1, *pilot.intent.shape)))
            )
            self._flying.add(name)
        return plans


@compiled
def _weights(ahead_s: Floats, left_s: float, watch_patience_s: float, explore_patience_s: float) -> Floats:
    """For each look, the discounted seconds that it stands for, and the discount on what it teaches."""
    weights, from_s = np.empty((2, len(ahead_s))), 0.0
    for look in range(len(ahead_s)):
        until_s = min((ahead_s[look] + ahead_s[look + 1]) / 2, left_s) if look + 1 < len(ahead_s) else left_s
        weights[0, look] = watch_patience_s * (
            math.exp(-from_s / watch_patience_s) - math.exp(-until_s / watch_patience_s)
        )
        weights[1, look] = math.exp(-ahead_s[look] / explore_patience_s) * (from_s < left_s)
        from_s = until_s
    return weights


@compiled
def _footprints_at(intents: Floats, times_s: Floats) -> Floats:
    """As [UAV, time, x y radius]."""
    footprints = np.empty((len(intents), len(times_s), 3))
    for uav in range(len(intents)):
        intent, row = intents[uav], 0
        for look in range(len(times_s)):
            while row + 2 < len(intent) and intent[row + 1, 0] < times_s[look]:
                row += 1
            share = min((times_s[look] - intent[row, 0]) / (intent[row + 1, 0] - intent[row, 0]), 1.0)
            for column in range(1, 4):
                change = intent[row + 1, column] - intent[row, column]
                footprints[uav, look, column - 1] = intent[row, column] + share * change
    return footprints


@compiled
def _unclaimed(blocks: Grid, explore: Floats, mates: Floats, weights: Floats, radius_share: float) -> Floats:
    for mate in mates:
        for look in range(len(mate)):
            if weights[look] > 0:
                clear_disc(blocks, explore, mate[look, 0], mate[look, 1], radius_share * mate[look, 2])
    return explore


@compiled
def _flown_m(flight: Flight, mover: Mover, banks_rad: Floats) -> Floats:
    path_m = np.empty((len(banks_rad), 2))
    for step in range(len(banks_rad)):
        flight = fly(flight, mover.airframe, banks_rad[step], mover.tick_s * mover.ticks)
        path_m[step, 0], path_m[step, 1] = flight.x_m, flight.y_m
    return path_m
