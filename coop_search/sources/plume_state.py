"""The state that `dhp` observes in a plume, and the exact model of how a run and its hits change it.

Each part of the state is the mean, over the belief, of a value that each hypothesis has. A run is a straight
drive of a few steps. Lengths are in runs, and times in the time that one takes.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.fields.gas import Gas
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.estimator.posterior import Posterior
from coop_search.sources.foresight import Belief, after_outcomes, count_chances, thinned

RUN = 0.05  # of the side
UNIT_RUNS, UNIT_NATS = 5.0, 3.0  # of the parts that are distances, and of the entropy


class PlumePart(IntEnum):
    """The parts of the state, each of about unit size."""

    MEAN_RANGE = 0  # from the robots to the source
    LEAST_RANGE = 1
    MOST_RANGE = 2
    NEARNESS = 3  # of the nearest robot; it and the next tell how the least range is spread
    FARNESS = 4
    MANY_HITS = 5  # whether the team is where it would get many, or at least a few
    FEW_HITS = 6
    PLUME_GAP = 7  # how far the best-placed robot is from the plume
    PLUME_NEARNESS = 8
    ACROSS = 9  # the least distance across the wind
    DOWNWIND = 10  # how far the robots are downwind of the source, and upwind
    UPWIND = 11
    ROOM = 12  # from the source to the area's downwind edge
    STRENGTH = 13
    ENTROPY = 14
    TEAM_SHARE = 15  # this part and the rest are the same for every hypothesis
    WIDTH = 16  # of the plume
    LENGTH = 17
    RESOLUTION = 18


class Outlook(NamedTuple):
    """What may follow each of a robot's runs. The outcomes are no hit, only others' hits, one, and more."""

    states: Floats  # [run, outcome, part]
    totals: Floats  # the chance of each outcome, as [run, outcome]
    chances: Floats  # the same under each hypothesis, as [run, outcome, hypothesis]
    values: Floats  # as [run, part, hypothesis], but for the entropy
    surprisals: Floats  # the entropy's, as [run, outcome, hypothesis]


class PlumeModel:
    """One step's belief, and where each robot is to be at the end of its run."""

    def __init__(
        self, briefing: SourceBriefing, posterior: Posterior, belief: Belief, positions: Floats
    ) -> None:
        gas = briefing.field
        assert isinstance(gas, Gas)
        self._posterior, self._belief, self._positions = posterior, belief, positions
        self._run_s, run_m = RUN * briefing.side_m / briefing.speed_mps, RUN * briefing.side_m
        wind_rad = math.atan2(*gas.wind_mps[::-1])
        self._downwind = np.array([math.cos(wind_rad), math.sin(wind_rad)])
        self._offsets = self._in_wind_frame(belief.targets)
        with np.errstate(divide="ignore", invalid="ignore"):
            to_edges = ((self._downwind > 0) * briefing.extent - belief.targets) / self._downwind
        strengths = posterior.layouts.strengths[belief.rows, 0] * self._run_s / run_m
        self._fixed = np.empty((len(PlumePart) - PlumePart.ROOM, len(strengths)), np.float32)
        self._fixed[0] = np.fmin.reduce(abs(to_edges), 1) / (RUN * UNIT_RUNS)
        self._fixed[1] = np.clip(np.log(strengths) / 2 + 0.5, -1, 4)
        self._fixed[2:] = np.array(
            [
                0.0,
                1 / len(positions),
                1 - math.tanh(math.log(gas.decay_per_m * run_m / 4)),
                1 - math.tanh(math.log((gas.decay_per_m - gas.tilt_per_m) * run_m * 20) / 2),
                1 + math.tanh(math.log(2 * briefing.stop_radius / RUN)),
            ]
        )[:, None]
        self._plans = self._measure(positions, positions)

    def plan(self, robots: slice, ends: Floats) -> None:
        self._plans[:, robots] = self._measure(self._positions[robots], ends)

    def present(self) -> Floats:
        """Each hypothesis's values, as [part, hypothesis], with the robots where they are."""
        measures = self._measure(self._positions, self._positions)
        values = self._values(measures[:, :1], measures[:, 1:])[0]
        values[PlumePart.ENTROPY] = self._belief.surprisals / UNIT_NATS
        return values

    def outlook(self, robot: int, ends: Floats) -> Outlook:
        """For the robot's runs to these ends, while the others run as planned."""
        own, others = self._measure(self._positions[[robot]], ends), np.delete(self._plans, robot, 1)
        values, weights = self._values(own, others), self._belief.weights
        none, one, more = count_chances(thinned(own[-1], weights)).transpose(1, 0, 2)
        quiet = np.exp(-thinned(others[-1].sum(0), weights))
        chances = np.stack([none * quiet, none * (1 - quiet), one, more], 1)
        totals, after, surprisals = after_outcomes(self._belief, chances)
        states = after.astype(np.float32) @ values.transpose(0, 2, 1)
        states[..., PlumePart.ENTROPY] = (after * surprisals).sum(-1) / UNIT_NATS
        return Outlook(states, totals, chances, values, surprisals / UNIT_NATS)

    def _in_wind_frame(self, points: Floats) -> Floats:
        """Rows of how far each is downwind, and to the left."""
        east, north = self._downwind
        return (np.array([[east, north], [-north, east]]) @ points.T / RUN).astype(np.float32)

    def _measure(self, starts: Floats, ends: Floats) -> Floats:
        """As [measure, run, hypothesis]. The last is the number of hits to be expected on the way."""
        along, across = self._in_wind_frame(ends)[:, :, None] - self._offsets[:, None]
        rates = (
            self._posterior.predict(self._belief.rows, np.vstack([ends, (starts + ends) / 2])).T * self._run_s
        )
        downwind, across = np.maximum(along, 0), abs(across)
        gaps = across / (1 + np.sqrt(downwind) / 2) + np.maximum(0.5 - along, 0)
        ranges, at_ends = np.sqrt(along**2 + across**2), rates[: len(ends)]
        hits = (at_ends + rates[len(ends) :]) / 2
        return np.array([ranges, gaps, across, downwind, downwind - along, at_ends, hits], np.float32)

    def _values(self, own: Floats, others: Floats) -> Floats:
        """As [run, part, hypothesis]."""
        ranges, gaps, across = np.minimum(own[:3], others[:3].min(1, keepdims=True, initial=np.inf))
        total, _, _, downwind, upwind, rates, _ = own + others.sum(1, keepdims=True)
        team_runs = len(self._positions) * UNIT_RUNS
        values = np.empty((own.shape[1], len(PlumePart), own.shape[2]), np.float32)
        values[:, PlumePart.MEAN_RANGE] = total / team_runs
        values[:, PlumePart.LEAST_RANGE] = ranges / UNIT_RUNS
        values[:, PlumePart.MOST_RANGE] = np.maximum(own[0], others[0].max(0, initial=0)) / UNIT_RUNS
        values[:, PlumePart.NEARNESS] = 4 / (2 + ranges)
        values[:, PlumePart.FARNESS] = (ranges / UNIT_RUNS) ** 2 / 3
        values[:, PlumePart.MANY_HITS] = 3 * rates / (rates + 0.8)
        values[:, PlumePart.FEW_HITS] = 2 * rates / (rates + 0.08)
        values[:, PlumePart.PLUME_GAP] = gaps / 2.5
        values[:, PlumePart.PLUME_NEARNESS] = 3 / (1.5 + gaps**2)
        values[:, PlumePart.ACROSS] = across / 2
        values[:, PlumePart.DOWNWIND] = downwind / team_runs
        values[:, PlumePart.UPWIND] = upwind / team_runs
        values[:, PlumePart.ROOM :] = self._fixed
        return values
