"""From a table's rows, a batch at a time, to fixes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.core.traffic_settings import TrafficSettings
from coop_search.formats.traffic.columns import METRES_IN, SECONDS_IN, Columns, Heading
from coop_search.formats.traffic.fixes import SPEEDS_KEPT, Fixes
from coop_search.formats.traffic.numbers import decimal_mark, read_numbers, refuse_cells, to_numbers
from coop_search.formats.traffic.times import Clock

KINDS = ("vehicle", "person", "container")


class Batch(NamedTuple):
    rows: pl.DataFrame
    lines: pl.Series  # where each row stands in the file

    def where(self, kept: pl.Series) -> "Batch":
        return self if kept.all() else Batch(self.rows.filter(kept), self.lines.filter(kept))


def read_table(
    columns: Columns, batches: Iterable[Batch], settings: TrafficSettings, separator: str = ""
) -> Fixes:
    columns.candidates("time")
    fixes = Fixes(coordinates=columns.coordinates)
    x, y = columns.only("x"), columns.only("y")
    reader = None
    for batch in map(_gather_kinds, batches):
        batch = batch.where(batch.rows[x].is_not_null() | batch.rows[y].is_not_null())
        if len(batch.rows):
            reader = reader or _Reader(columns, batch, settings, separator)
            reader.add(batch, fixes)
            fixes.check_limits()
    if reader and fixes.times_s:
        reader.clock.add_dates(np.frombuffer(fixes.times_s))
    return fixes


def _gather_kinds(batch: Batch) -> Batch:
    """SUMO's xml2csv gives persons and containers columns of their own: move them under the vehicles'."""
    kinds = [kind for kind in KINDS if {f"{kind}_id", f"{kind}_x", f"{kind}_y"} <= set(batch.rows.columns)]
    if "vehicle" not in kinds or len(kinds) == 1:
        return batch
    gathered = (pl.coalesce(f"{kind}_{name}" for kind in kinds) for name in ("id", "x", "y"))
    return Batch(batch.rows.with_columns(*gathered, is_load=pl.col("vehicle_id").is_null()), batch.lines)


class _Reader:
    """What the first rows settle about a table."""

    def __init__(self, columns: Columns, sample: Batch, settings: TrafficSettings, separator: str) -> None:
        self._columns, self._settings = columns, settings
        self._axes = columns.only("x"), columns.only("y")
        numeric = filter(None, (*self._axes, columns.first("time"), columns.first("speed")))
        self._mark = settings.decimal_mark or decimal_mark((sample.rows[name] for name in numeric), separator)
        self._id = columns.vehicle(sample.rows)
        self._time = self._choose_time(sample)
        self.clock = self._clock(self._time)

    def add(self, batch: Batch, fixes: Fixes) -> None:
        east, north = (read_numbers(batch.rows[name], self._mark, batch.lines) for name in self._axes)
        for name, own, other in zip(self._axes, (east, north), (north, east), strict=True):
            problem = "though the row has its other coordinate; complete or delete the row"
            refuse_cells(own.is_null() & other.is_not_null(), batch.rows[name], batch.lines, problem)
        loads = self._loads(batch.rows)
        kept = east.is_not_null()
        if loads.any():
            fix = pl.DataFrame({"t": batch.rows[self._time], "x": east, "y": north, "load": loads})
            kept &= ~fix.select(pl.col("load") & (~pl.col("load")).any().over("t", "x", "y")).to_series()
        batch = batch.where(kept)
        if not len(batch.rows):
            return
        names = self._names(batch)
        names = ("person " + names).zip_with(loads.filter(kept), names) if loads.any() else names
        scales = [METRES_IN.get(Heading.of(name).unit, 1.0) for name in self._axes]
        points = np.column_stack([east.filter(kept), north.filter(kept)]) * scales
        fixes.extend(names, self._read_times(self.clock, self._time, batch), points)
        if (speed := self._columns.first("speed")) and len(fixes.speeds) < SPEEDS_KEPT:
            fixes.speeds.frombytes(to_numbers(batch.rows[speed], self._mark).to_numpy().tobytes())

    def _loads(self, rows: pl.DataFrame) -> pl.Series:
        """Persons and containers, which in SUMO's own tables have an edge instead of a lane."""
        lane, edge = self._columns.first("lane"), self._columns.first("edge")
        if "is_load" in rows.columns:
            return rows["is_load"]
        if lane and edge:
            return rows[lane].is_null() & rows[edge].is_not_null()
        return pl.repeat(False, len(rows), eager=True)

    def _names(self, batch: Batch) -> pl.Series:
        if self._id is None:
            return pl.repeat("track", len(batch.rows), eager=True)
        names = batch.rows[self._id].cast(pl.String).str.strip_chars()
        refuse_cells(names.fill_null("") == "", names, batch.lines, "so the fix has no vehicle; fill it in")
        return names

    def _clock(self, name: str) -> Clock:
        unit = Heading.of(name).unit
        unit_named = self._settings.time_unit or (unit if unit in SECONDS_IN else None)
        return Clock(self._mark, unit_named, self._settings.date_order)

    def _read_times(self, clock: Clock, name: str, batch: Batch) -> Floats:
        date = self._columns.first("date")
        return clock.read(batch.rows[name], batch.lines, batch.rows[date] if date else None)

    def _choose_time(self, sample: Batch) -> str:
        """Several time columns are no ambiguity if they keep step; the finest is taken."""
        names = self._columns.candidates("time")
        if len(names) == 1:
            return names[0]
        readings = {}
        for name in sorted(names):
            clock = self._clock(name)
            try:
                readings[name] = self._read_times(clock, name, sample).copy()
                clock.add_dates(readings[name])
            except InputError:
                raise self._columns.ambiguity("time", names) from None
        if any(np.ptp(times_s - readings[names[0]]) > 1 for times_s in readings.values()):
            raise self._columns.ambiguity("time", names)
        return max(readings, key=lambda name: len(np.unique(readings[name])))
