"""The reward model: the targets that each place should hold, and what a look at it would teach."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from coop_search.core.arrays import Floats
from coop_search.targets.briefing import Briefing
from coop_search.targets.forecast.belief import MEMORY_S, Belief
from coop_search.targets.forecast.density import Pooling
from coop_search.targets.forecast.idle import Deadlines
from coop_search.targets.forecast.layout import Layout, part_of
from coop_search.targets.forecast.platoons import forecast_counts
from coop_search.targets.forecast.settings import ForecastOptions
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.messages import NEVER_S, RewardWindow, VehicleFlight, newest_of_each, track_states
from coop_search.targets.strategy import News

MAP_WORTH = 0.10  # of a target's time in view: the worth of knowing where it usually is,
WATCH_WORTH = 0.04  # and of the chance that it is in a better place to watch
UNCERTAIN_S = 6.0  # the exposure that halves a rate's variance
SURPRISE_SHARE = 0.5  # of the overall rate may hide anywhere
PLATOON_S = 40.0  # what is unusual about the traffic fades by e in this time


class ForecastRewards:
    """Gives the planner the expected targets near each UAV, and the worth of each block further off."""

    def __init__(self, briefing: Briefing, settings: ForecastOptions, pooling: Pooling | None = None) -> None:
        self._briefing, self._exploring = briefing, settings.exploring
        self._layout = layout = Layout.of(briefing)
        self.belief = Belief(briefing, settings.prior, pooling or Pooling())
        self.platoons_kept = np.exp(-layout.leg_ends_s / PLATOON_S)
        self._idle_limit_s = settings.max_idle_s
        self.rebrief(briefing)
        self._inside = briefing.inside.reshape(briefing.grid.shape)
        self._pass_s = float(
            np.mean(
                [math.pi / 2 * uav.sensor.radius_m / uav.motion.speed_mps for uav in briefing.team.values()]
            )
        )
        self._worth = np.zeros(briefing.grid.shape)
        self._seen_s = np.full(briefing.grid.size, NEVER_S)
        self._footprints, self._states = np.empty((0, 3)), np.empty((0, 4))  # of the latest scans
        self._now_s, self._plans = 0.0, 0

    def rebrief(self, briefing: Briefing) -> None:
        self._briefing, self._survey_due, limit_s = briefing, True, self._idle_limit_s
        self._deadlines = Deadlines(Layout.of(briefing), limit_s) if limit_s else None

    def learn(self, now_s: float, news: News) -> None:
        latest, team = newest_of_each(news.updates), self._briefing.team
        footprints = {
            each.header.source: (*each.flight[:2], team[each.header.source].sensor.radius_m)
            for each in latest
        }
        self._survey_due |= self.belief.learn(now_s, news, footprints)
        self._now_s, self._seen_s = now_s, news.heat.seen_s
        self._footprints, self._states = np.reshape(list(footprints.values()), (-1, 3)), track_states(latest)

    def windows(self, team: Sequence[VehicleFlight]) -> list[RewardWindow]:
        ending = self._now_s + self._briefing.step_s / 2 >= self._briefing.duration_s
        spans = self._layout.wide_spans(team, 0 if self._survey_due or ending else self._plans)
        wide = [self._wide(*span) for span in spans]
        if spans == [self._layout.whole]:
            self.belief.settle_past()
        self._plans, self._survey_due = self._plans + 1, False
        return [*map(self._near, team), *wide]

    def density(self, heat: HeatMap) -> Floats:
        return self.belief.mission_means()

    def reward(self) -> Floats:
        """Targets in view, and the worth of exploring spread over the time of a pass."""
        return self._briefing.weighted(self.belief.rates + self._worth / self._pass_s).ravel()

    def save(self) -> Mapping[str, ArrayLike]:
        return self.belief.save()

    def restore(self, saved: Mapping[str, Floats]) -> None:
        self.belief.restore(saved)
        self._survey_due = True

    def _worth_s(self) -> float:
        """The time in view that it is worth to know one target's whereabouts."""
        briefing = self._briefing
        for_map_s = self._exploring * MAP_WORTH * _remembered_s(briefing.duration_s)
        return for_map_s + WATCH_WORTH * _remembered_s(briefing.duration_s - self._now_s)

    def _near(self, member: VehicleFlight) -> RewardWindow:
        layout, belief = self._layout, self.belief
        span = layout.near(*member)
        cells = part_of(self._briefing.grid, *span)
        known = belief.rates, belief.evidence.sums, belief.evidence.streams
        corner, seen = (span[0].start, span[1].start), (self._footprints, self._states)
        counts = forecast_counts(cells, corner, *known, *seen, layout.leg_ends_s, self.platoons_kept)
        counts *= self._inside[span]
        return RewardWindow.of(*corner, self._briefing.weighted(counts, *span))

    def _wide(self, block_rows: slice, block_columns: slice) -> RewardWindow:
        belief, layout = self.belief, self._layout
        span = layout.cells_of(block_rows, block_columns)
        belief.refresh(*span)
        rates, overall = belief.rates[span], belief.evidence.overall_rate
        surprises = SURPRISE_SHARE * overall * self._inside[span]  # of which no prior can tell
        of_surprises = self._taught(belief.exposure_s[span])
        of_rates = self._taught(belief.known_s[span]) if belief.prior else of_surprises
        self._worth[span] = self._worth_s() * (rates * of_rates + surprises * of_surprises)
        watch, explore = (
            layout.by_block(np.add, self._briefing.weighted(layer, *span))
            for layer in (rates, self._worth[span])
        )
        if self._deadlines:
            usual_watch = overall * layout.cells_per_block**2 * self._pass_s
            explore += usual_watch * self._deadlines.urgency(self._now_s, self._seen_s, *span)
        return RewardWindow.of(block_rows.start, block_columns.start, np.stack([watch, explore]))

    def _taught(self, exposure_s: Floats) -> Floats:
        """A rate's variance goes with the rate and with K / (K + exposure). A pass takes this off it."""
        return UNCERTAIN_S / (UNCERTAIN_S + exposure_s) - UNCERTAIN_S / (
            UNCERTAIN_S + exposure_s + self._pass_s
        )


def _remembered_s(span_s: float) -> float:
    """The length of a stretch of time, discounted as evidence fades."""
    return -MEMORY_S * math.expm1(-max(span_s, 0.0) / MEMORY_S)
