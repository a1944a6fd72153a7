"""The reward model: the targets that each place should hold, and what a look at it would teach."""

import math
from collections.abc import Sequence

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.briefing import Briefing
from coop_search.core.uav_messages import NEVER_S, CopUpdate, RewardWindow, VehicleFlight
from coop_search.targets.forecast.belief import MEMORY_S, Belief
from coop_search.targets.forecast.density import Pooling
from coop_search.targets.forecast.idle import Deadlines
from coop_search.targets.forecast.layout import Layout, part_of
from coop_search.targets.forecast.platoons import forecast_counts
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.strategy import News

MAP_WORTH = 0.09  # of a target's time in view: the worth of knowing where it usually is,
WATCH_WORTH = 0.04  # and of the chance that it is in a better place to watch
UNCERTAIN_S = 12.0  # the exposure that halves a rate's variance
SURPRISE_SHARE = 0.5  # of the overall rate may hide anywhere
PLATOON_S = 30.0


class ForecastRewards:
    def __init__(self, briefing: Briefing, pooling: Pooling | None = None) -> None:
        self._briefing = briefing
        self._layout = layout = Layout.of(briefing)
        self.belief = Belief(briefing, pooling or Pooling())
        self.platoons_kept = np.exp(-layout.leg_ends_s / PLATOON_S)
        limit_s = briefing.forecast.max_idle_s
        self._deadlines = Deadlines(briefing, limit_s) if limit_s else None
        self._inside = briefing.inside.reshape(briefing.grid.shape)
        self._pass_s = float(
            np.mean(
                [math.pi / 2 * uav.sensor.radius_m / uav.airframe.speed_mps for uav in briefing.team.values()]
            )
        )
        self._worth = np.zeros(briefing.grid.shape)
        self._seen_s = np.full(briefing.grid.size, NEVER_S)
        self._latest: dict[str, CopUpdate] = {}
        self._now_s, self._plans, self._survey_due = 0.0, 0, True

    def learn(self, now_s: float, news: News) -> None:
        self._survey_due |= self.belief.learn(now_s, news)
        self._now_s, self._seen_s = now_s, news.heat.seen_s
        self._latest = {update.header.source: update for update in news.updates}

    def windows(self, team: Sequence[VehicleFlight]) -> list[RewardWindow]:
        ending = self._now_s + self._briefing.step_s / 2 >= self._briefing.duration_s
        spans = self._layout.wide_spans(team, 0 if self._survey_due or ending else self._plans)
        wide = [self._wide(*span) for span in spans]
        if spans == [self._layout.whole]:
            self.belief.settle_past()
        self._plans, self._survey_due = self._plans + 1, False
        return self._near(team) + wide

    def density(self, heat: HeatMap) -> Floats:
        return self.belief.mission_means()

    def reward(self) -> Floats:
        """Targets in view, and the worth of exploring spread over the time of a pass."""
        return (self.belief.rates + self._worth / self._pass_s).ravel()

    def _near(self, team: Sequence[VehicleFlight]) -> list[RewardWindow]:
        briefing, layout, evidence = self._briefing, self._layout, self.belief.evidence
        states = np.concatenate(
            [np.empty((0, 4)), *(update.tracks.states for update in self._latest.values())]
        )
        footprints = np.reshape(
            [
                (*update.flight[:2], briefing.team[name].sensor.radius_m)
                for name, update in self._latest.items()
            ],
            (-1, 3),
        )
        windows = []
        for member in team:
            span = layout.near(*member)
            known = (
                np.ascontiguousarray(layer[span])
                for layer in (self.belief.rates, evidence.sums, evidence.streams)
            )
            counts = forecast_counts(
                part_of(briefing.grid, *span),
                *known,
                footprints,
                states,
                layout.leg_ends_s,
                self.platoons_kept,
            )
            windows.append(RewardWindow.of(span[0].start, span[1].start, counts * self._inside[span]))
        return windows

    def _wide(self, block_rows: slice, block_columns: slice) -> RewardWindow:
        """A rate's variance is in proportion to the rate, and to K / (K + exposure). A look is worth its fall."""
        briefing, belief, layout = self._briefing, self.belief, self._layout
        span = layout.cells_of(block_rows, block_columns)
        belief.refresh(*span)
        rates, known_s, overall = (
            belief.rates[span],
            belief.known_s[span] + UNCERTAIN_S,
            belief.evidence.overall_rate,
        )
        taught = UNCERTAIN_S / known_s - UNCERTAIN_S / (known_s + self._pass_s)
        worth_s = briefing.forecast.exploring * MAP_WORTH * _remembered_s(briefing.duration_s)
        worth_s += WATCH_WORTH * _remembered_s(briefing.duration_s - self._now_s)
        worth = self._worth[span] = worth_s * taught * (rates + SURPRISE_SHARE * overall * self._inside[span])
        explore = layout.by_block(np.add, worth)
        if self._deadlines:
            urgency = layout.by_block(np.maximum, self._deadlines.urgency(self._now_s, self._seen_s, *span))
            explore += urgency * overall * layout.cells_per_block**2 * self._pass_s
        return RewardWindow.of(
            block_rows.start, block_columns.start, np.stack([layout.by_block(np.add, rates), explore])
        )


def _remembered_s(span_s: float) -> float:
    """How much of a stretch of time one look speaks for."""
    return -MEMORY_S * math.expm1(-max(span_s, 0.0) / MEMORY_S)
