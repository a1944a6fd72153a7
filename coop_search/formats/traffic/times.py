"""Times in a table: numbers, clock times or dates, read a batch at a time."""

import calendar
import re
from array import array
from datetime import date

import numpy as np
import polars as pl

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.traffic.columns import SECONDS_IN
from coop_search.formats.traffic.numbers import refuse_cells, to_numbers

DAY_S = 86_400
NEAR_MIDNIGHT_S = 600
EPOCH_UNITS = ((1e17, "ns"), (1e14, "us"), (1e11, "ms"), (0, "s"))  # from 1973 to 5138, each has its own size
MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
COMPACT = r"^((?:19|20)\d{6})[T_ ]?([0-2]\d)([0-5]\d)([0-5]\d)(\D|$)"
STAMP = (
    r"(?i)^(?:(?P<days>\d+)(?::| days?,? ))??(?:(?P<date>[^:]*?[^:\s])(?:T|[\s_,]+))??"
    r"(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-6]\d(?:[.,]\d+)?))?\s*(?:(?P<half>[ap])\.?m\.?)?"
    r"\s*(?:Z|[A-Z]{3,4})?\s*(?:(?P<sign>[+-])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?(?P<year>\s\d{4})?$"
)


class Clock:
    """Dates are numbered as they come and added at the end, since only a later row may settle 02/03."""

    def __init__(self, mark: str, unit: str | None, date_order: str | None) -> None:
        self._mark, self._unit, self._date_order = mark, unit, date_order
        self._numeric: bool | None = None
        self._dates: dict[str, int] = {}
        self._date_of_row = array("i")

    def read(self, cells: pl.Series, lines: pl.Series, dates: pl.Series | None = None) -> Floats:
        """Seconds, but for the dates."""
        if isinstance(cells.dtype, pl.Datetime | pl.Duration):
            seconds = cells.to_physical() * SECONDS_IN[cells.dtype.time_unit]
        else:
            cells = cells if cells.dtype.is_numeric() else cells.cast(pl.String)
            if self._numeric is None:
                self._settle(cells)
            if self._numeric:
                seconds = to_numbers(cells, self._mark) * SECONDS_IN[str(self._unit)]
            else:
                seconds = self._read_stamps(cells.cast(pl.String), lines, dates)
        problem = "which is not a time like the others; write seconds, or dates such as 2026-01-26 15:57:02"
        refuse_cells(~seconds.is_finite().fill_null(False), cells, lines, problem)
        return seconds.to_numpy()

    def add_dates(self, times_s: Floats) -> None:
        """Completes, in place, all that was read."""
        if list(self._dates) == [""]:
            if times_s.min() < NEAR_MIDNIGHT_S and DAY_S - NEAR_MIDNIGHT_S < times_s.max() < DAY_S:
                by_hour = np.bincount((times_s // 3600).astype(int), minlength=24)
                times_s[times_s < by_hour.argmin() * 3600] += DAY_S  # the recording runs over midnight
        elif len(self._dates) > 1:
            times_s += DAY_S * self._days()[np.frombuffer(self._date_of_row, np.int32)]

    def _settle(self, cells: pl.Series) -> None:
        numbers = to_numbers(cells, self._mark).drop_nulls().to_numpy()
        compact = cells.cast(pl.String).str.contains(COMPACT).all()
        self._numeric = 2 * len(numbers) > len(cells) and not compact
        if self._numeric and self._unit is None:
            self._unit = next(unit for least, unit in EPOCH_UNITS if abs(np.median(numbers)) >= least)

    def _read_stamps(self, cells: pl.Series, lines: pl.Series, dates: pl.Series | None) -> pl.Series:
        """Each distinct stamp is parsed once."""
        distinct = cells.drop_nulls().unique()
        text = distinct.str.strip_chars().str.replace(COMPACT, "${1} ${2}:${3}:${4}${5}")
        text = text.str.replace(r"^([^:]*\d[-/.][^:]*\d)$", "${1} 0:00")  # exports drop the time at midnight
        parts = text.str.extract_groups(STAMP).struct.unnest()

        def number(name: str) -> pl.Expr:
            return pl.col(name).str.replace(",", ".").cast(pl.Float64).fill_null(0)

        hours, half = pl.col("hours").cast(pl.Float64), pl.col("half").str.to_lowercase()
        hours = pl.when(half.is_null()).then(hours).otherwise(hours % 12 + 12 * (half == "p"))
        zone_s = 3600 * number("zone_hours") + 60 * number("zone_minutes")
        zone_s = pl.when(pl.col("sign") == "-").then(-zone_s).otherwise(zone_s)
        parsed = parts.select(
            seconds=DAY_S * number("days")
            + 3600 * hours
            + 60 * number("minutes")
            + number("seconds")
            - zone_s,
            date=pl.concat_str("date", "year", ignore_nulls=True),
        )
        rows = parsed[
            cells.replace_strict(distinct, range(len(distinct)), default=None, return_dtype=pl.UInt32)
        ]
        days = rows["date"].fill_null("")
        if dates is not None:
            days = days.zip_with(days != "", dates.cast(pl.String).fill_null(""))
        for day in days.unique(maintain_order=True):
            if (
                day not in self._dates
                and day
                and not any(_day(day, order) for order in ("dmy", "mdy", "ymd"))
            ):
                refuse_cells(days == day, cells, lines, f"and {day!r} is not a date; write it as 2026-01-26")
            self._dates.setdefault(day, len(self._dates))
        self._date_of_row.frombytes(
            days.replace_strict(self._dates, return_dtype=pl.Int32).to_numpy().tobytes()
        )
        return rows["seconds"]

    def _days(self) -> Floats:
        """For each date, the days since the first."""
        dotted = all(re.fullmatch(r"[\d. ]+", text) for text in self._dates)
        orders = [self._date_order] if self._date_order else ["dmy"] if dotted else ["dmy", "mdy"]
        readings = [[_day(text, order) for text in self._dates] for order in orders]
        distinct = {tuple(day - min(days) for day in days) for days in readings if all(days)}
        if len(distinct) != 1:
            problem = (
                "could be day first or month first" if distinct else "fit no one order of day, month and year"
            )
            raise InputError(
                f"its dates, such as {' and '.join(map(repr, list(self._dates)[:3]))}, {problem}; "
                "give the order with --set traffic.date_order=dmy (or mdy, ymd), or write them as 2026-01-26"
            )
        return np.array(distinct.pop(), float)


def _day(text: str, order: str) -> int:
    """The date's ordinal, or 0 if it is none in this order. A leading year or a month's name overrules."""
    numbers = re.findall(r"\d+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text.strip()))
    months = [MONTHS[word[:3]] for word in re.findall("[a-z]+", text.lower()) if word[:3] in MONTHS]
    if numbers and len(numbers[0]) == 4:
        order = "ymd"
    fields = order.replace("m", "") if months else order
    try:
        parts = {"m": sum(months)} | dict(zip(fields, map(int, numbers), strict=True))
        return date(parts["y"] + 2000 * (parts["y"] < 100), parts["m"], parts["d"]).toordinal()
    except (ValueError, OverflowError):
        return 0
