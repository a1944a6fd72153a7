"""Times in a table: numbers, clock times or dates, read a batch at a time."""

from array import array

import numpy as np
import polars as pl

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.traffic.headings import CLOCK_DIGITS, DAY_S, SECONDS_IN
from coop_search.formats.traffic.numbers import refuse_cells, to_numbers
from coop_search.formats.traffic.stamps import COMPACT, DATE_FORMATS, read_dates, read_stamps

NEAR_MIDNIGHT_S = 600
EPOCH_UNITS = ((1e17, "ns"), (1e14, "us"), (1e11, "ms"), (0, "s"))  # from 1973 to 5138, each has its own size
LEAST_EPOCH = 1e8
TELLING_TIMES = 10  # so many counts of seconds hardly ever all end in 00 to 59 by chance


class Clock:
    """Reads one column of times.

    Dates are numbered as they come and added at the end, since only a later row may settle 02/03.
    """

    def __init__(self, mark: str, unit: str | None, date_order: str | None) -> None:
        self._mark, self._unit, self._date_order = mark, unit, date_order
        self._numeric: bool | None = None
        self._dates: dict[str, int] = {}
        self._date_of_row = array("i")
        self._zones: set[str] = set()
        self.assumes_seconds = False  # for small numbers with no unit

    def read(self, cells: pl.Series, lines: pl.Series, dates: pl.Series | None = None) -> Floats:
        """Seconds, but for the dates."""
        if isinstance(cells.dtype, pl.Datetime | pl.Duration):
            seconds = cells.to_physical() * SECONDS_IN[cells.dtype.time_unit]
        else:
            cells = cells if cells.dtype.is_numeric() else cells.cast(pl.String)
            if self._numeric is None:
                self._settle(cells)
            if not self._numeric:
                seconds = self._read_stamps(cells.cast(pl.String), lines, dates)
            elif self._unit in CLOCK_DIGITS:
                digits = to_numbers(cells, self._mark) * (100 if self._unit == "hhmm" else 1)
                seconds = pl.Series(_clock_digits_s(digits.to_numpy()))
                self._number_dates(pl.repeat("", len(cells), eager=True), dates, cells, lines)
            else:
                seconds = to_numbers(cells, self._mark) * SECONDS_IN[str(self._unit)]
        problem = "which is not a time like the others; write seconds, or dates such as 2026-01-26 15:57:02"
        refuse_cells(~seconds.is_finite().fill_null(False), cells, lines, problem)
        return seconds.to_numpy()

    def finish(self, times_s: Floats) -> None:
        """Completes, in place, all that was read. Times on several dates become seconds since 1970."""
        if self.assumes_seconds and _could_be_clock_digits(times_s):
            raise InputError(
                f"its times, such as {times_s[-1]:.9g}, could be seconds or a clock's hours, minutes and "
                f"seconds; say which with --set traffic.time_unit=hhmmss (or hhmm, s)"
            )
        if len(self._zones) > 1:
            raise InputError(
                f"its times are in the zones {' and '.join(sorted(self._zones)):.60}; "
                "write them in one zone, or with offsets such as +02:00"
            )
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
            size = np.quantile(np.abs(numbers), 0.9, method="higher")  # past those of a clock not yet set
            self._unit = next(unit for least, unit in EPOCH_UNITS if size >= least)
            self.assumes_seconds = bool(size < LEAST_EPOCH)

    def _read_stamps(self, cells: pl.Series, lines: pl.Series, dates: pl.Series | None) -> pl.Series:
        """Each distinct stamp is parsed once."""
        distinct = cells.drop_nulls().unique()
        parsed = read_stamps(distinct)
        self._zones.update(parsed["zone"].drop_nulls().unique())
        rows = parsed[
            cells.replace_strict(distinct, range(len(distinct)), default=None, return_dtype=pl.UInt32)
        ]
        self._number_dates(rows["date"].fill_null(""), dates, cells, lines)
        return rows["seconds"]

    def _number_dates(
        self, own: pl.Series, beside: pl.Series | None, cells: pl.Series, lines: pl.Series
    ) -> None:
        """A row's date is its stamp's own, or else the one in the column of dates."""
        dates = own if beside is None else own.zip_with(own != "", beside.cast(pl.String).fill_null(""))
        new = [date for date in dates.unique(maintain_order=True) if date not in self._dates]
        if new:
            readings = (read_dates(pl.Series(new), order) for order in DATE_FORMATS)
            for date, *days in zip(new, *readings, strict=True):
                if date and all(day is None for day in days):
                    problem = f"and {date!r} is not a date; write it as 2026-01-26"
                    refuse_cells(dates == date, cells, lines, problem)
                self._dates[date] = len(self._dates)
        self._date_of_row.frombytes(
            dates.replace_strict(self._dates, return_dtype=pl.Int32).to_numpy().tobytes()
        )

    def _days(self) -> Floats:
        """For each date, the days since 1970. Orders that give the same intervals are no ambiguity."""
        dates = pl.Series(list(self._dates))
        dotted = dates.str.contains(r"^[\d ]+\.[\d. ]+$").all()
        orders = [self._date_order] if self._date_order else ["dmy"] if dotted else list(DATE_FORMATS)
        parsed = {order: read_dates(dates, order) for order in orders}
        readings = {order: days.to_numpy() for order, days in parsed.items() if not days.has_nulls()}
        if "ymd" in readings and any(np.ptp(days) < np.ptp(readings["ymd"]) for days in readings.values()):
            del readings["ymd"]  # 12/03/26 and 13/03/26 are not a year apart
        distinct = {tuple(days - days.min()) for days in readings.values()}
        if len(distinct) != 1:
            doubt = "year first or last" if "ymd" in readings else "day first or month first"
            problem = f"could be {doubt}" if distinct else "fit no one order of day, month and year"
            raise InputError(
                f"its dates, such as {' and '.join(map(repr, dates[:3]))}, {problem}; give the order "
                f"with --set traffic.date_order=dmy (or mdy, ymd), or write them as 2026-01-26"
            )
        return next(iter(readings.values())).astype(float)


def _clock_digits_s(digits: Floats) -> Floats:
    """Seconds from midnight of numbers such as 235959.5, and NaN for those that no clock shows."""
    with np.errstate(invalid="ignore"):
        hours, minutes, seconds = digits // 10_000, digits // 100 % 100, digits % 100
    shown = (digits >= 0) & (hours < 24) & (minutes < 60) & (seconds < 60)
    return np.where(shown, 3600 * hours + 60 * minutes + seconds, np.nan)


def _could_be_clock_digits(numbers: Floats) -> bool:
    """Whether a clock could show them all, and the intervals would then differ."""
    sample = numbers[:: len(numbers) // 1000 + 1]
    if any(np.isnan(_clock_digits_s(each)).any() for each in (sample, numbers)):
        return False
    distinct = np.unique(numbers)
    if distinct[0] // 100 == distinct[-1] // 100:
        return False
    uneven = len(distinct) >= TELLING_TIMES and np.ptp(np.diff(distinct)) > 1
    return bool(distinct[0] >= 10_000 or uneven)
