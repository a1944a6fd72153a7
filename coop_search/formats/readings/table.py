"""Readings from CSV and its kin."""

from collections.abc import Mapping
from typing import BinaryIO

import numpy as np
import polars as pl

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.readings.roles import NEEDED, ROLES, ReadingColumns, rate_period_s
from coop_search.formats.readings.survey import Survey, check_count, left_out
from coop_search.formats.traffic.delimited import Batch, open_delimited
from coop_search.formats.traffic.headings import SECONDS_IN, Heading
from coop_search.formats.traffic.marks import without_marked
from coop_search.formats.traffic.numbers import decimal_mark, read_numbers, refuse_cells
from coop_search.formats.traffic.positions import find_axes, read_positions
from coop_search.models.messages import Counts, Measurement, SignalStrength
from coop_search.models.site.earth import are_degrees

DEGREE_SPAN = 0.05  # bare numbers that lie this close together, and far from 0, are likelier degrees


def read_table(file: BinaryIO, message: type[Measurement], chosen: Mapping[str, str]) -> Survey:
    roles, batch, separator = _open(file, message, chosen)
    names = {role: roles.column(role) for role in ROLES}
    x, y, reading = (str(names[role]) for role in NEEDED)
    live_time = names["live_time"] if message is Counts else None
    batch, marked = without_marked(batch, batch.rows.columns)
    notes = [note for reason, count in marked.items() for note in left_out(count, reason)]
    mark = decimal_mark((batch.rows[name] for name in (x, y, reading, live_time) if name), separator, None)
    in_degrees = roles.places.coordinates == "degrees"
    east, north = read_positions(find_axes(roles.places, batch.rows, in_degrees), batch, mark)
    values = read_numbers(batch.rows[reading], mark, batch.lines)
    whole = east.is_not_null() & values.is_not_null()
    notes += left_out(int((east.is_not_null() ^ values.is_not_null()).sum()), "with no position or no value")

    batch, values = batch.where(whole), values.filter(whole)
    places = np.column_stack([east.filter(whole), north.filter(whole)]) * (roles.places.metres_in or 1.0)
    if not roles.places.coordinates:
        _refuse_bare_degrees(places)
    if message is SignalStrength and (beacon := names["beacon"]) and batch.rows[beacon].n_unique() > 1:
        raise InputError(f"column {beacon} names several transmitters; keep the rows of one")
    numbers, exposures_s = values.to_numpy(), np.ones(len(values))
    if message is Counts:
        numbers, exposures_s = _counts(values, live_time, batch, mark)
    sensors = np.zeros(len(values), np.int64)
    if sensor := names["sensor"]:
        sensors = np.unique(
            batch.rows[sensor].fill_null("").str.strip_chars().to_numpy(), return_inverse=True
        )[1]
    used = ", ".join(name for name in (x, y, reading, live_time, sensor) if name)
    return Survey(places, numbers, exposures_s, sensors, in_degrees, (f"read the columns {used}", *notes))


def _open(
    file: BinaryIO, message: type[Measurement], chosen: Mapping[str, str]
) -> tuple[ReadingColumns, Batch, str]:
    """Also the separator."""
    with open_delimited(
        file, lambda names: ReadingColumns(names, message, chosen).found, len(NEEDED)
    ) as table:
        if not table.names:
            raise InputError(
                "has no header row that names its columns, such as x,y,reading or lat,lon,counts; add one"
            )
        roles, batches, count = ReadingColumns(table.names, message, chosen), [], 0
        for batch in table.batches(str(roles.column("x")), "reading"):
            batches.append(batch)
            check_count(count := count + len(batch.rows))
    if not batches:
        raise InputError("has a header but no readings; export it again")
    rows, lines = pl.concat(each.rows for each in batches), pl.concat(each.lines for each in batches)
    return roles, Batch(rows, lines), table.separator


def _refuse_bare_degrees(places: Floats) -> None:
    if (
        len(places)
        and are_degrees(places).all()
        and 0 < np.ptp(places, axis=0).max() < DEGREE_SPAN < abs(places).min()
    ):
        raise InputError(
            "its x and y look like degrees; name the columns longitude and latitude, or x_m and y_m"
        )


def _counts(values: pl.Series, live_time: str | None, batch: Batch, mark: str) -> tuple[Floats, Floats]:
    """With their live times: by default a second, or a minute for counts a minute."""
    period_s = rate_period_s(values.name)
    if not period_s:
        problem = (
            "which is not a whole count; "
            "if it is a rate, name the column cps or cpm (convert a dose rate first)"
        )
        refuse_cells(values != values.round(), values, batch.lines, problem)
    exposures_s = np.full(len(values), period_s or 1.0)
    if live_time:
        times = read_numbers(batch.rows[live_time], mark, batch.lines)
        refuse_cells(
            times.is_null(), batch.rows[live_time], batch.lines, "so the reading has no live time; fill it in"
        )
        exposures_s = times.to_numpy() * _seconds_in(live_time)
    return values.to_numpy() * (exposures_s / period_s if period_s else 1), exposures_s


def _seconds_in(live_time: str) -> float:
    """A column that names no unit is in seconds."""
    unit = Heading.of(live_time).unit
    if unit not in SECONDS_IN and (unit or set(live_time) & set("([")):
        raise InputError(f"column {live_time} has an unknown unit; convert it, and name it live_time_s")
    return SECONDS_IN.get(unit, 1.0)
