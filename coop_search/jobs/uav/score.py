"""The figures of a UAV search that need the truth about the targets."""

import numpy as np

from coop_search.core.arrays import Bools, Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.jobs.uav.matching import count_matches
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.sensors.view import View
from coop_search.models.site.grid import Grid, cell_at
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import TargetTruth


class TargetScore:
    """The shares of the targets that were seen, tracked and found, and their true mean counts."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._steps = self._occupied_steps = 0
        self.seen_sum = self._tracked_sum = 0.0
        self._counts = np.zeros(briefing.grid.size, np.int64)
        self._ever = np.zeros((0, 2), bool)  # by target id: in the area, and detected

    def note(self, truth: TargetTruth, tracks_m: Floats) -> None:
        if len(truth.ids) and (needed := int(truth.ids.max()) + 1) > len(self._ever):
            self._ever = np.pad(self._ever, ((0, needed), (0, 0)))
        inside = self._briefing.area.contains(truth.positions_m)
        present, seen = _tally(
            self._briefing.grid,
            truth.ids,
            truth.positions_m,
            inside,
            truth.detected,
            self._counts,
            self._ever,
        )
        self._steps += 1
        if present:
            self._occupied_steps += 1
            self.seen_sum += seen / present
            self._tracked_sum += count_matches(truth.positions_m.compress(inside, axis=0), tracks_m) / present

    def true_density(self) -> Floats:
        """Each cell's mean count so far."""
        return self._counts / max(self._steps, 1)

    def figures(self) -> dict[str, float]:
        """Steps with no target in the area have no fraction, and are left out of the means."""
        was_inside, was_seen = self._ever.T
        present, found = int(np.count_nonzero(was_inside)), int(np.count_nonzero(was_inside & was_seen))
        return {
            "seen_fraction": self.seen_sum / max(self._occupied_steps, 1),
            "tracked_fraction": self._tracked_sum / max(self._occupied_steps, 1),
            "found_fraction": found / max(present, 1),
        }


class CoverageScore:
    """The share of the cells that was seen, and the longest wait for a look."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._seen_s = np.full(briefing.grid.size, -np.inf)
        self._longest_gap_s = 0.0

    def note(self, time_s: float, sensor: Sensor, view: View) -> None:
        cells = sensor.seen_cells(self._briefing.grid, view)
        gap_s = _see(cells, self._briefing.inside, self._seen_s, time_s)
        self._longest_gap_s = max(self._longest_gap_s, gap_s)

    def figures(self, now_s: float) -> dict[str, float]:
        seen_s = self._seen_s[self._briefing.inside]
        return {
            "coverage": float(np.isfinite(seen_s).mean()),
            "max_idle_s": max(self._longest_gap_s, now_s - max(float(seen_s.min()), 0.0)),
        }


@compiled
def _tally(
    grid: Grid, ids: Ints, positions_m: Floats, inside: Bools, detected: Ints, counts: Ints, ever: Bools
) -> tuple[int, int]:
    present = seen = 0
    for target in range(len(ids)):
        cell = cell_at(grid, positions_m[target, 0], positions_m[target, 1])
        if cell >= 0:
            counts[cell] += 1
        ever[ids[target], 0] |= inside[target]
        present += inside[target]
    for target in detected:
        ever[ids[target], 1] = True
        seen += inside[target]
    return present, seen


@compiled
def _see(cells: Ints, inside: Bools, seen_s: Floats, time_s: float) -> float:
    longest_s = 0.0
    for cell in cells:
        if inside[cell]:
            longest_s = max(longest_s, time_s - max(seen_s[cell], 0.0))
            seen_s[cell] = max(seen_s[cell], time_s)
    return longest_s
