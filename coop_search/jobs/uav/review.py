"""The figures and tables of a UAV search that are costly, and so are worked out only when they are needed."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.formats.results import read_rows, write_table
from coop_search.jobs.uav import interval_counts, track_log
from coop_search.jobs.uav.track_score import Looks, TrackScore
from coop_search.models.site.earth import to_degrees
from coop_search.models.site.grid import distinct_cells
from coop_search.targets.briefing import Briefing
from coop_search.targets.forecast.model import ForecastRewards
from coop_search.targets.forecast.settings import ForecastSettings
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.messages import (
    CopUpdate,
    TargetCop,
    TargetTruth,
    newest_of_each,
    patches_newest_first,
)
from coop_search.targets.strategy import News
from coop_search.targets.tracking.team import TrackMerger

if TYPE_CHECKING:
    import polars as pl

TRACKS, COUNTS = "tracks.csv", "counts.csv"
BACKLOG_ROWS = 300_000  # of targets and tracks; a UAV's update counts as a hundred
MAP_PERIOD_S = 9.0
REFRESHED_CELLS = 10_000  # a larger grid's rates are worked out less often, so that a step costs the same


class Step(NamedTuple):
    """What the recorder heard in one step."""

    now_s: float
    updates: Sequence[CopUpdate]
    truth: TargetTruth | None
    looks: Looks
    is_last: bool
    is_logged: bool  # for the tables


class Review:
    """The team's tracks and their score, the counts by interval, and the map under one common estimator.

    The steps are always taken in the same order and batches, so it does not matter when the results are read.
    """

    def __init__(self, briefing: Briefing, simulated: bool) -> None:
        self._briefing = briefing
        self._backlog: list[Step] = []
        self._backlog_rows = 0
        self._merger, self._log = TrackMerger(briefing.tracker.coast_s), track_log.TrackLog(briefing.tracker)
        self._score, self._counts = TrackScore(briefing.step_s), interval_counts.IntervalCounts(briefing)
        self._cop, self._heat = TargetCop(), HeatMap(briefing.grid)
        self._estimator = ForecastRewards(briefing, ForecastSettings().load(briefing)) if simulated else None
        self._unmapped: list[CopUpdate] = []
        self._changed: list[Ints] = []  # the cells that those have changed so far
        self._mapped_s = 0.0
        self._refreshes_due = cycle([True] + [False] * (briefing.grid.size // REFRESHED_CELLS))

    def add(self, step: Step) -> None:
        self._backlog.append(step)
        self._backlog_rows += sum(100 + len(update.tracks.ids) for update in step.updates)
        self._backlog_rows += len(step.truth.ids) if step.truth else 0
        if self._backlog_rows > BACKLOG_ROWS:
            self._catch_up()

    def heat(self) -> HeatMap:
        """Of every update so far."""
        self._catch_up()
        self._merge_patches()
        return self._heat

    def track_figures(self) -> dict[str, float]:
        self._catch_up()
        return self._score.figures()

    def common_map(self) -> Floats:
        """Each cell's mean count, by the estimator of `forecast` with its defaults."""
        self._catch_up()
        assert self._estimator
        return self._estimator.density(self._heat)

    def tracks_table(self) -> "pl.DataFrame":
        self._catch_up()
        return self._tracks_table(self._log.rows())

    def write_tables(self, folder: Path) -> None:
        self._catch_up()
        rows = self._log.rows()
        write_table(folder / TRACKS, self._tracks_table(rows).to_dict(), decimals=7)
        write_table(folder / COUNTS, self._placed(self._counts.table(self._heat, rows)).to_dict(), decimals=7)

    def resume(self, folder: Path) -> None:
        """Keep what an earlier recorder saved. The tracks that were under way get new ids."""
        if (folder / TRACKS).exists():
            rows = np.reshape([row[:6] for row in read_rows(folder / TRACKS)], (-1, 6))
            self._log.settled.append(rows)
            self._merger.next_id = int(rows[:, 1].max(initial=-1)) + 1
        if (folder / COUNTS).exists():
            self._counts.resume(np.reshape([row[:5] for row in read_rows(folder / COUNTS)], (-1, 5)))

    def _tracks_table(self, rows: Floats) -> "pl.DataFrame":
        import polars as pl

        table = pl.DataFrame(rows, track_log.COLUMNS, orient="row").cast({"track": pl.Int64})
        return self._placed(table)

    def _placed(self, table: "pl.DataFrame") -> "pl.DataFrame":
        if not (origin := self._briefing.origin):
            return table
        longitudes, latitudes = to_degrees(origin, table.select("x", "y").to_numpy()).T
        return table.with_columns(longitude=longitudes, latitude=latitudes)

    def _catch_up(self) -> None:
        for step in self._backlog:
            tracks = self._merger.merge(newest_of_each(step.updates))
            if step.is_logged:
                self._log.add(tracks)
            if step.truth:
                self._score.note(step.truth, tracks, step.looks)
            self._unmapped += step.updates
            closes = self._counts.ends_with(step.now_s)
            if step.is_last or closes or step.now_s >= self._mapped_s + MAP_PERIOD_S:
                self._map(step.now_s, step.is_last)
            if closes and step.is_logged:
                self._counts.close(self._heat)
        self._backlog, self._backlog_rows = [], 0

    def _merge_patches(self) -> None:
        self._changed += self._heat.replace(self._cop.merge_patches(patches_newest_first(self._unmapped)))

    def _map(self, now_s: float, is_last: bool) -> None:
        self._merge_patches()
        cells, updates = distinct_cells(self._changed), self._unmapped
        self._changed, self._unmapped, self._mapped_s = [], [], now_s
        self._counts.note(now_s, cells)
        if self._estimator:
            self._estimator.learn(now_s, News(self._heat, cells, updates))
            if next(self._refreshes_due) or is_last:
                self._estimator.windows(())
