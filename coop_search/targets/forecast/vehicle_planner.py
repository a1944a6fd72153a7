"""One UAV's planning at three ranges: a far goal, tours within reach, and the manoeuvre that it flies."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.flying.briefing import Uav
from coop_search.flying.messages import Plan
from coop_search.flying.moves import MoveGenerator
from coop_search.models.motion.flight import Flight
from coop_search.models.site.grid import Grid
from coop_search.targets.forecast.cover import clear_disc
from coop_search.targets.forecast.horizon import arrival_values, look_weights
from coop_search.targets.forecast.lattice import Lattice
from coop_search.targets.forecast.layout import EXPLORE, PLANS_PER_TOUR, WATCH, Layout, part_of
from coop_search.targets.forecast.manoeuvre import best_manoeuvre, grow_tree, watching_gains
from coop_search.targets.forecast.tour import SensorReach, Tours, Waypoints, best_tours, follow, watch_rates
from coop_search.targets.messages import RewardWindow

TOUR_STEPS = 16
REACH_HOPS = 12
EXPLORE_RADIUS_SHARE = 0.88  # a block's centre may be in view when its corners are not
BROKEN_CLAIMS = 0.1  # the share of what teammates mean to explore that they will not
MOST_ORBIT_SHARE = 6 / 7  # an even mean of a waypoint and its neighbours


class Goal(NamedTuple):
    """A place out of reach that is worth the flight."""

    place_m: Floats
    prospects: Floats
    hops: Ints  # from every waypoint


class CachedTours(NamedTuple):
    """Tours, which serve for a few plans."""

    made_s: float
    span: tuple[slice, slice]
    places_m: Floats
    tours: Tours


class VehiclePlanner:
    """One UAV's goal and tours. Its `intent` tells teammates where it means to look."""

    def __init__(self, uav: Uav, layout: Layout, lattice: Lattice, tour_steps: int) -> None:
        self.uav, self.lattice, self._layout = uav, lattice, layout
        self._mover = MoveGenerator.of(uav, layout.briefing)
        hop_m, radius_m = 2 * layout.blocks.cell_m, uav.sensor.radius_m
        orbit_share = min((uav.motion.turn_radius_m() / hop_m) ** 2, MOST_ORBIT_SHARE)
        self._reach = SensorReach(radius_m, max(EXPLORE_RADIUS_SHARE * radius_m, 0.4 * hop_m), orbit_share)
        self._leg_periods, self._turn_radius_m = layout.leg_periods, uav.motion.turn_radius_m()
        self._hop_s = hop_m / uav.motion.speed_mps
        self._steps_s = layout.leg_ends_s[-1] + self._hop_s * (np.arange(tour_steps) + 0.5)
        self._ahead_s = np.concatenate([layout.leg_ends_s, self._steps_s])
        self._outlook: CachedTours | None = None
        self.goal: Goal | None = None
        # Rows of time, x, y and the footprint's radius.
        self.intent = np.full((len(self._ahead_s), 4), radius_m)

    def choose_goal(self, now_s: float, flight: Flight, prospects: Floats, taken_m: Floats) -> None:
        """The best place out of reach, and not near one that a teammate is bound for."""
        self.goal, places_m = None, self.lattice.places_m
        hops = self.lattice.hops_from(*flight[:2])
        values = arrival_values(
            prospects[WATCH], prospects[EXPLORE], hops.astype(float) * self._hop_s, self._left_s(now_s)
        )
        values[hops <= REACH_HOPS] = 0
        values[self.lattice.within(taken_m, 2 * self._reach.radius_m)] = 0
        if values[best := values.argmax()] > 0:
            self.goal = Goal(places_m[best], prospects[:, best], self.lattice.hops_from(*places_m[best]))

    def plan(self, now_s: float, flight: Flight, near: RewardWindow, atlas: Floats, intents: Floats) -> Plan:
        """The best plan beside the teammates' `intents`."""
        layout, legs, period_s = self._layout, len(self._leg_periods), self._layout.briefing.plan_period_s
        mates = _footprints_at(intents, now_s + self._ahead_s)
        weights = look_weights(self._ahead_s, self._left_s(now_s))
        outlook = self._outlook
        if outlook and now_s - outlook.made_s > (PLANS_PER_TOUR - 0.5) * period_s:
            outlook = None
        span = outlook.span if outlook else layout.wide(flight)
        blocks = part_of(layout.blocks, *span)
        explore = _unclaimed(blocks, atlas[EXPLORE][span].copy(), mates, weights[1])
        if not outlook:
            waypoints, exits = self._surroundings(now_s, flight)
            rates = watch_rates(
                blocks, atlas[WATCH][span].copy(), waypoints, self._reach, mates[:, legs:].copy()
            )
            tours = best_tours(
                blocks, explore, waypoints, self._reach, rates, weights[:, legs:].copy(), exits
            )
            outlook = self._outlook = CachedTours(now_s, span, waypoints.places_m, tours)

        tree = grow_tree(flight, self._mover, self._leg_periods)
        cells = layout.briefing.grid.part(*near[:4])
        watched = watching_gains(tree, cells, near.layers, self._reach.radius_m, mates, weights[0, :legs])
        path, waypoint = best_manoeuvre(
            tree,
            watched,
            blocks,
            explore,
            self._reach,
            weights[1, : legs + 1],
            outlook.tours,
            self._turn_radius_m,
        )
        self.intent[:, 0] = now_s + self._ahead_s
        self.intent[:legs, 1:3] = tree.moves[path, :2]
        self.intent[legs:, 1:3] = outlook.places_m[follow(outlook.tours.onward, waypoint)]
        commands = tree.commands[path].repeat(self._leg_periods, axis=0)
        return Plan(self.uav.name, period_s, commands.ravel(), self._path_m(flight, commands))

    def _path_m(self, flight: Flight, commands: Floats) -> Floats:
        advance, move_s = self.uav.motion.advance, self._mover.move_s
        return np.array([(flight := advance(flight, command, move_s))[:2] for command in commands.tolist()])

    def _left_s(self, now_s: float) -> float:
        """A mission may be flown past its planned end, so there is always time for a manoeuvre."""
        return max(self._layout.briefing.duration_s - now_s, float(self._steps_s[0]))

    def _surroundings(self, now_s: float, flight: Flight) -> tuple[Waypoints, Floats]:
        """The waypoints within reach, and what leaving the outermost for the goal would earn at each step."""
        found, hops, neighbours = self.lattice.around(flight.x_m, flight.y_m, REACH_HOPS)
        # With room for cut corners and wind.
        first_hops = math.ceil(1.15 * self._steps_s[0] / self._hop_s) + 2
        reachable = hops.searchsorted(first_hops + np.arange(len(self._steps_s)), side="right")
        exits, rim = np.zeros((len(self._steps_s), len(found))), hops.searchsorted(REACH_HOPS)
        if self.goal and rim < len(found):
            arrivals_s = self._steps_s[:, None] + self._hop_s * self.goal.hops[found[rim:]]
            watch, explore = self.goal.prospects[:, None].repeat(arrivals_s.size, axis=1)
            values = arrival_values(watch, explore, arrivals_s.ravel(), self._left_s(now_s))
            exits[:, rim:] = values.reshape(arrivals_s.shape)
        return Waypoints(self.lattice.places_m[found], neighbours, reachable), exits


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
def _unclaimed(blocks: Grid, explore: Floats, mates: Floats, weights: Floats) -> Floats:
    """What is left to explore once the teammates have flown their tours, if they do."""
    left = explore.copy()
    for mate in mates:
        for look in range(len(mate)):
            if weights[look] > 0:
                clear_disc(blocks, left, mate[look, 0], mate[look, 1], EXPLORE_RADIUS_SHARE * mate[look, 2])
    return left + BROKEN_CLAIMS * (explore - left)
