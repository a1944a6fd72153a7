"""Counts and speeds by cell and interval of time."""

from typing import TYPE_CHECKING, TypeVar

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.models.site.grid import cells_at, distinct_cells
from coop_search.targets.briefing import Briefing
from coop_search.targets.heat_map import IN_VIEW, SENSING_UNIT, HeatMap, exposures

if TYPE_CHECKING:
    import polars as pl

COLUMNS = ("t", "x", "y", "seen_s", "count")

Times = TypeVar("Times", float, Floats)


class IntervalCounts:
    """What each interval has added to the heat map."""

    def __init__(self, briefing: Briefing) -> None:
        self._closed = [np.empty((0, len(COLUMNS)))]
        self._briefing, self._interval_s = briefing, briefing.tracker.interval_s
        self._start_s = 0.0
        self._before = np.zeros((3, briefing.grid.size))
        self._changed: list[Ints] = []

    def start_of(self, times_s: Times) -> Times:
        return (times_s / self._interval_s + 1e-9) // 1 * self._interval_s

    def ends_with(self, now_s: float) -> bool:
        """Whether this step is the last of an interval."""
        return self.start_of(now_s) < self.start_of(now_s + self._briefing.step_s)

    def note(self, now_s: float, changed_cells: Ints) -> None:
        self._start_s = self.start_of(now_s)
        self._changed.append(changed_cells)

    def close(self, heat: HeatMap) -> None:
        """At the end of an interval."""
        cells, sums, rows = self._open(heat)
        self._before[:, cells], self._changed = sums, []
        self._closed.append(rows)

    def resume(self, rows: Floats) -> None:
        """After a restart the UAVs' sums hold looks from before it, whose times are not known.

        So a cell's first news only sets its starting point.
        """
        self._closed.append(rows)
        self._before[:] = np.nan

    def table(self, heat: HeatMap, tracks: Floats) -> "pl.DataFrame":
        """With the number and mean speed of the tracks in each cell, from the rows of a `TrackLog`."""
        import polars as pl

        grid, rows = self._briefing.grid, np.vstack([*self._closed, self._open(heat)[2]])
        counts = pl.DataFrame(rows, COLUMNS, orient="row").with_columns(
            cell=cells_at(grid, rows[:, 1:3].copy())
        )
        passes = pl.DataFrame(
            {
                "t": self.start_of(tracks[:, 0]),
                "cell": cells_at(grid, tracks[:, 2:4].copy()),
                "track": tracks[:, 1],
                "speed": np.hypot(tracks[:, 4], tracks[:, 5]),
            }
        )
        flows = passes.group_by("t", "cell").agg(
            tracks=pl.n_unique("track"), speed_mps=pl.mean("speed").round(3)
        )
        table = counts.join(flows, ("t", "cell"), "left").sort("t", "cell", maintain_order=True)
        return table.drop("cell").with_columns(pl.col("tracks").fill_null(0))

    def _open(self, heat: HeatMap) -> tuple[Ints, Floats, Floats]:
        """The cells of this interval, their sums so far, and the rows of those that it has counted."""
        cells = distinct_cells(self._changed)
        cells = cells[self._briefing.inside[cells]]
        sums = np.array(
            [heat.sensing[IN_VIEW, cells] * SENSING_UNIT, *exposures(heat.tallies, heat.sensing, cells)[:2]]
        )
        seen_s, exposure, detections = sums - self._before[:, cells]
        counted, places_m = (seen_s > 1e-3) & (exposure > 1e-3), self._briefing.grid.centres_m(cells)
        rows = np.column_stack([np.full(len(cells), self._start_s), places_m, seen_s, detections])[counted]
        rows[:, -1] /= exposure[counted]
        return cells, sums, rows
