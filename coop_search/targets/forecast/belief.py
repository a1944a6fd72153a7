"""The team's belief about each cell's mean count: now, and over the whole mission."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from coop_search.core.arrays import Bools, Floats
from coop_search.core.compiled import compiled
from coop_search.models.site.density_prior import DensityPrior
from coop_search.targets.briefing import Briefing
from coop_search.targets.forecast.density import Pooling, nearby_rates, pooled_rates
from coop_search.targets.forecast.evidence import COUNT, EXPOSURE, GLANCE_S, Evidence
from coop_search.targets.forecast.learning import KNOWN_S, Persistence, ShiftAlarm
from coop_search.targets.forecast.roads import road_rates
from coop_search.targets.messages import track_states
from coop_search.targets.strategy import News

MEMORY_S = 2400.0  # evidence fades by e in this time
KEPT_AFTER_SHIFT = 0.04
ROAD_RADII = 2.2  # the furthest that a road is carried on, in radii of the footprint
FLICKER_S = 3.0  # a look so short tells little even of parked targets


class Belief:
    """Rates are worked out from the evidence on demand, a window at a time."""

    def __init__(self, briefing: Briefing, prior: DensityPrior | None, pooling: Pooling) -> None:
        self._briefing, self.prior, self._pooling = briefing, prior, pooling
        grid = briefing.grid
        self.evidence = Evidence(briefing, prior)
        self.persistence = Persistence(grid.size)
        self.alarm = ShiftAlarm(grid)
        self.rates = np.zeros(grid.shape)
        self.exposure_s = np.zeros(grid.shape)
        self.known_s = np.zeros(grid.shape)  # the same, plus what the prior is worth
        self._pooled, self._excess = np.zeros((2, *grid.shape))
        self._looked_s = np.zeros(grid.size)
        self._inside = briefing.inside.reshape(grid.shape)
        self._radius_cells = (
            float(np.mean([uav.sensor.radius_m for uav in briefing.team.values()])) / grid.cell_m
        )
        self._now_s = 0.0
        self._prior_kept = 1.0
        self._past = np.zeros(grid.shape)  # target-seconds of the time whose evidence has faded
        self._past_s = self._fading_s = 0.0  # that time, and the part of it that is not in the sum yet

    def learn(self, now_s: float, news: News, footprints: dict[str, tuple[float, float, float]]) -> bool:
        """Returns whether the traffic has shifted, which leaves every rate out of date."""
        self._fade(math.exp((self._now_s - now_s) / MEMORY_S))
        self._now_s = now_s
        cells, counts = self.evidence.count(news.heat, news.changed_cells)
        self.evidence.note_tracks(track_states(news.updates))
        ages_s = now_s - self._looked_s[cells]
        self.persistence.check(now_s, cells, counts, self._pooled.ravel(), self._excess.ravel(), ages_s)
        self._looked_s[cells] = now_s
        expected = self.rates.take(cells) * (self.known_s.take(cells) > KNOWN_S)
        if shifted := self.alarm.detects_shift(footprints, cells, counts, expected):
            self._fade(KEPT_AFTER_SHIFT)
            self.settle_past()
        return shifted

    def refresh(self, rows: slice, columns: slice) -> None:
        evidence, pooling, grid = self.evidence, self._pooling, self._briefing.grid
        halo = math.ceil(ROAD_RADII * self._radius_cells)
        padded = tuple(slice(max(span.start - halo, 0), span.stop + halo) for span in (rows, columns))
        inner = tuple(
            slice(span.start - outer.start, span.stop - outer.start)
            for span, outer in zip((rows, columns), padded, strict=True)
        )
        sums, streams = evidence.clean_sums(*padded), np.ascontiguousarray(evidence.streams[padded])
        scale = 1 / evidence.inflation
        roads = road_rates(sums, streams, scale, pooling.straight_s / grid.cell_m, halo)
        nearby = nearby_rates(sums, scale, self._radius_cells, evidence.overall_rate, pooling)
        self._pooled[rows, columns] = pooled_rates(sums, scale, roads, nearby, pooling)[inner]

        exposure_s, count_s = scale * sums[inner][..., EXPOSURE], scale * sums[inner][..., COUNT]
        self.exposure_s[rows, columns] = self.known_s[rows, columns] = exposure_s
        if self.prior:
            self._add_prior(self.prior, rows, columns, count_s)
        maps = self.rates, self._excess, self._pooled, self._inside
        _add_own_counts(*maps, (rows.start, columns.start), exposure_s, count_s, self.persistence.share)

    def settle_past(self) -> None:
        """Let the present rates stand for good for the time whose evidence has faded since the last call."""
        self._past += self._fading_s * self.rates
        self._fading_s = 0.0

    def mission_means(self) -> Floats:
        """Each cell's mean count since the start."""
        settled_s = self._past_s - self._fading_s
        if not settled_s:
            return self.rates.flatten()
        return ((self._past + (self._now_s - settled_s) * self.rates) / self._now_s).ravel()

    def save(self) -> dict[str, ArrayLike]:
        numbers = self._now_s, self._past_s, self._fading_s, self._prior_kept, self.evidence.inflation
        return {**self._arrays(), "numbers": numbers}

    def restore(self, saved: Mapping[str, Floats]) -> None:
        for name, array in self._arrays().items():
            array[:] = saved[name].reshape(array.shape)
        numbers = saved["numbers"].tolist()
        self._now_s, self._past_s, self._fading_s, self._prior_kept, self.evidence.inflation = numbers
        self.refresh(*(slice(0, count) for count in self.rates.shape))

    def _add_prior(self, prior: DensityPrior, rows: slice, columns: slice, count_s: Floats) -> None:
        """Move the pooled rates toward the prior's, by its share of what is known."""
        pattern, trust_s = (layer.reshape(self.rates.shape)[rows, columns] for layer in prior)
        pooled, exposure_s, known_s = (
            layer[rows, columns] for layer in (self._pooled, self.exposure_s, self.known_s)
        )
        expected = _rescaled(self.evidence.overall_rate * pattern, exposure_s, count_s, self._radius_cells)
        known_s += self._prior_kept * trust_s
        pooled += (expected - pooled) * (1 - (exposure_s + 1e-9) / (known_s + 1e-9))

    def _arrays(self) -> dict[str, NDArray[Any]]:
        """Those that cannot be worked out again from the others."""
        own = {"past": self._past, "looked_s": self._looked_s}
        return self.evidence.arrays() | self.persistence.arrays() | own

    def _fade(self, kept: float) -> None:
        self.evidence.fade(kept)
        self._prior_kept *= kept
        faded_s = (1 - kept) * (self._now_s - self._past_s)
        self._past_s, self._fading_s = self._past_s + faded_s, self._fading_s + faded_s


@compiled
def _add_own_counts(
    rates: Floats,
    excess: Floats,
    pooled: Floats,
    inside: Bools,
    corner: tuple[int, int],
    exposure_s: Floats,
    count_s: Floats,
    persistence: float,
) -> None:
    """Set the rates of the window that starts at `corner`, and its own rates' excess over the pooled."""
    for up in range(exposure_s.shape[0]):
        for across in range(exposure_s.shape[1]):
            cell = np.uint64(corner[0] + up), np.uint64(corner[1] + across)
            seconds = exposure_s[up, across]
            excess[cell] = (count_s[up, across] - pooled[cell] * seconds) / (seconds + FLICKER_S)
            rates[cell] = max(pooled[cell] + persistence * excess[cell], 0.0) * inside[cell]


def _rescaled(expected: Floats, exposure_s: Floats, count_s: Floats, radius_cells: float) -> Floats:
    """A prior's rates, each scaled by the share of the targets promised around there that have turned up."""
    side = 2 * round(radius_cells) + 1
    found, promised = (
        np.maximum(side**2 * scipy.ndimage.uniform_filter(rates, side, mode="constant"), 0.0)
        for rates in np.array([count_s, expected * exposure_s]) / (exposure_s + GLANCE_S)
    )
    return expected * (found + 1) / (promised + 1)
