"""From a table's rows, a batch at a time, to fixes."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
import polars as pl

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.traffic.columns import ROLES, Columns
from coop_search.formats.traffic.delimited import Batch, open_delimited
from coop_search.formats.traffic.fixes import SPEEDS_KEPT, Fixes, check_pace
from coop_search.formats.traffic.headings import TIME_UNITS, Heading
from coop_search.formats.traffic.marks import without_marked
from coop_search.formats.traffic.note import NOTE_NAME, Note
from coop_search.formats.traffic.numbers import decimal_mark, refuse_cells, to_numbers
from coop_search.formats.traffic.positions import find_axes, read_positions
from coop_search.formats.traffic.settings import TrafficSettings
from coop_search.formats.traffic.times import Clock

NO_POSITION = "with no position"


def read_csv(file: BinaryIO, settings: TrafficSettings) -> Fixes:
    def roles_found(names: list[str]) -> int:
        return Columns.of(names, settings.columns).roles_found

    def paced(batch: Batch) -> Batch:
        check_pace(batch.lines[-1] if len(batch.lines) else 0, file)
        return batch

    with open_delimited(file, roles_found, len(ROLES)) as table:
        if not table.names:
            raise InputError(
                "has no header row that names its columns, such as time,id,x,y or timestamp,id,lat,lon; "
                "add one, or name them with --set traffic.columns.time=NAME (and id, x, y)"
            )
        columns, start = Columns.of(table.names, settings.columns), f"# {NOTE_NAME} "
        note = next((Note.parse(line[len(start) :]) for line in table.title if line.startswith(start)), None)
        batches = map(paced, table.batches(columns.only("x"), "fix"))
        return read_table(columns, batches, settings, note, table.separator)


def read_table(
    columns: Columns,
    batches: Iterable[Batch],
    settings: TrafficSettings,
    note: Note | None = None,
    separator: str = "",
) -> Fixes:
    columns.candidates("time")
    fixes = Fixes(coordinates=columns.coordinates, metres_in=columns.metres_in, note=note)
    columns.ask_for_units(settings)
    reader = None
    for batch in batches:
        batch = _placed(_gather_kinds(batch, columns), columns, fixes)
        if len(batch.rows):
            reader = reader or _Reader(columns, batch, settings, separator)
            reader.add(batch, fixes)
            fixes.check_limits()
    if reader and fixes.times_s:
        reader.finish(fixes)
    return fixes


def _gather_kinds(batch: Batch, columns: Columns) -> Batch:
    """SUMO's xml2csv gives vehicles, persons and containers columns of their own: merge them in the first."""
    kinds = columns.kinds
    if len(kinds) < 2:
        return batch
    gathered = (pl.coalesce(f"{kind}_{name}" for kind in kinds) for name in ("id", "x", "y"))
    loads = [kind for kind in kinds if kind != "vehicle"]
    load = pl.coalesce(pl.when(pl.col(f"{kind}_id").is_not_null()).then(pl.lit(kind)) for kind in loads)
    return Batch(batch.rows.with_columns(*gathered, kind_of_load=load), batch.lines)


def _placed(batch: Batch, columns: Columns, fixes: Fixes) -> Batch:
    """The rows that have a position and are not marked as bad."""
    placed = batch.rows[columns.only("x")].is_not_null() | batch.rows[columns.only("y")].is_not_null()
    if not placed.all():
        named = batch.rows.filter(~placed)[columns.first("id") or columns.candidates("time")[0]]
        fixes.left_out[NO_POSITION] += named.count()  # not blank rows, nor SUMO's empty steps
    batch, marked = without_marked(batch.where(placed), columns.names)
    fixes.left_out.update(marked)
    return batch


class _Reader:
    """What the first rows settle about a table."""

    def __init__(self, columns: Columns, sample: Batch, settings: TrafficSettings, separator: str) -> None:
        self._columns, self._settings = columns, settings
        degrees = (settings.stated_coordinates or columns.coordinates) == "degrees"
        self._axes = find_axes(columns, sample.rows, degrees)
        numeric = [sample.rows[name] for name in map(columns.first, ("x", "y", "time", "speed")) if name]
        self._mark = settings.decimal_mark or decimal_mark(numeric, separator, "traffic.decimal_mark")
        self._id = columns.vehicle(sample.rows)
        self._time = self._choose_time(sample)
        self._clock = self._new_clock(self._time)
        self._hides_riders = columns.is_sumos(separator) and not columns.tells_loads

    def add(self, batch: Batch, fixes: Fixes) -> None:
        east, north = read_positions(self._axes, batch, self._mark)
        kept = east.is_not_null()
        fixes.left_out[NO_POSITION] += east.null_count()
        batch = batch.where(kept)
        if not len(batch.rows):
            return
        points = np.column_stack([east.filter(kept), north.filter(kept)])
        fixes.extend(self._names(batch, fixes), self._read_times(self._clock, self._time, batch), points)
        if (speed := self._columns.first("speed")) and len(fixes.speeds) < SPEEDS_KEPT:
            fixes.speeds.frombytes(to_numbers(batch.rows[speed], self._mark).to_numpy().tobytes())

    def finish(self, fixes: Fixes) -> None:
        times_s = fixes.arrays().times_s
        self._clock.finish(times_s)
        if self._settings.frame_rate_hz:
            times_s /= self._settings.frame_rate_hz
        fixes.assumes_seconds = self._clock.assumes_seconds
        fixes.has_riders = bool(fixes.loads) or (self._hides_riders and not fixes.note)

    def _names(self, batch: Batch, fixes: Fixes) -> pl.Series:
        if self._id is None:
            return pl.repeat("track", len(batch.rows), eager=True)
        names = batch.rows[self._id].cast(pl.String).str.strip_chars()
        refuse_cells(names.fill_null("") == "", names, batch.lines, "so the fix has no vehicle; fill it in")
        if self._columns.tells_loads and (kinds := self._kinds_of_load(batch.rows)).count():
            loads = kinds + " " + names
            fixes.loads.update(loads.drop_nulls().unique())
            return loads.fill_null(names)
        return names

    def _kinds_of_load(self, rows: pl.DataFrame) -> pl.Series:
        """Null for vehicles. In SUMO's own tables, persons and containers have an edge instead of a lane."""
        if "kind_of_load" in rows.columns:
            return rows["kind_of_load"]
        lane, edge = (rows[self._columns.candidates(role)[0]] for role in ("lane", "edge"))
        return edge.clear(len(edge)).cast(pl.String).set(lane.is_null() & edge.is_not_null(), "person")

    def _new_clock(self, name: str) -> Clock:
        settings, unit = self._settings, Heading.of(name).unit
        if settings.frame_rate_hz or name == "timestep_time":
            unit = "s"
        unit_named = settings.time_unit or (unit if unit in TIME_UNITS else None)
        return Clock(self._mark, unit_named, settings.date_order)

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
            clock = self._new_clock(name)
            try:
                readings[name] = self._read_times(clock, name, sample).copy()
                clock.finish(readings[name])
            except InputError:
                raise self._columns.ambiguity("time", names) from None
        if any(np.ptp(times_s - readings[names[0]]) > 1 for times_s in readings.values()):
            raise self._columns.ambiguity("time", names)
        return max(readings, key=lambda name: len(np.unique(readings[name])))
