"""Dates and times of day written as text. The patterns only cut a stamp into parts, which polars parses."""

import polars as pl

COMPACT = r"^((?:19|20)\d{6})[T_ ]?([0-2]\d)([0-5]\d)([0-5]\d)(\D|$)"
PARTS = (
    r"(?i)^(?:(?P<days>\d+)(?::| days?,? ))??(?:(?P<date>[^:]*?[^:\s])(?:T|[\s_,]+))??"
    r"(?P<clock>\d+(?::\d\d){1,2}(?:[.,]\d+)?(?:\s*[ap]\.?m\.?)?)"
    r"\s*(?P<zone>Z|[A-Z]{3,4})?\s*(?P<offset>[+-][\d:]+)?(?P<year>\s\d{4})?$"
)
CLOCK_FORMATS = ("%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p")
DATE_WORDS = r"\d+|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
DATE_FORMATS = {
    "dmy": ("%d %m %y", "%d %b %y", "%b %d %y"),
    "mdy": ("%m %d %y", "%d %b %y", "%b %d %y"),
    "ymd": ("%y %m %d", "%y %b %d"),
}


def read_stamps(stamps: pl.Series) -> pl.DataFrame:
    """The `date` as text, `seconds` from its midnight in UTC, and the name of a `zone` that has no offset."""
    text = stamps.str.strip_chars().str.replace(COMPACT, "${1} ${2}:${3}:${4}${5}")
    text = text.str.replace(r"^([^:]*\d[-/.][^:]*\d)$", "${1} 0:00")  # exports drop the time at midnight
    days, offset = pl.col("days").cast(pl.Float64).fill_null(0), pl.col("offset")
    return (
        text.str.extract_groups(PARTS)
        .struct.unnest()
        .select(
            seconds=86_400 * days + _clock_s(pl.col("clock")) - _offset_s(offset),
            date=pl.concat_str("date", "year", ignore_nulls=True),
            zone=pl.when(offset.is_null()).then(pl.col("zone").str.replace("(?i)^(Z|GMT|UTC)$", "UTC")),
        )
    )


def read_dates(dates: pl.Series, order: str) -> pl.Series:
    """Days since 1970, or null for what is no date in this order. A leading year of four digits overrules."""
    text = pl.first().str.to_lowercase().str.extract_all(DATE_WORDS).list.join(" ")
    shapes = {
        r"^\d{4} \w+ \d\d?$|^\d{8}$": [each.replace("%y", "%Y") for each in DATE_FORMATS["ymd"]],
        r"^\w{1,3} \w{1,3} \d{4}$": [each.replace("%y", "%Y") for each in DATE_FORMATS[order]],
        r"^\w{1,3} \w{1,3} \d\d?$|^\d{6}$": list(DATE_FORMATS[order]),
    }
    readings = (
        pl.when(text.str.contains(shape)).then(text.str.to_date(each, strict=False))
        for shape, formats in shapes.items()
        for each in formats
    )
    return dates.to_frame().select(pl.coalesce(readings).to_physical()).to_series()


def _clock_s(clock: pl.Expr) -> pl.Expr:
    """polars reads a time of day. A stopwatch's 25:00:00 and a leap second are added up instead."""
    clock = clock.str.replace(",", ".").str.replace(r"(?i)\s*([ap])\.?m\.?", " ${1}m")
    of_day = pl.coalesce(clock.str.to_time(each, strict=False) for each in CLOCK_FORMATS)
    fields = clock.str.extract_groups(r"^(\d+):([0-5]\d)(?::([0-6]\d(?:\.\d+)?))?$")
    hours, minutes, seconds = (fields.struct[index].cast(pl.Float64) for index in range(3))
    return pl.coalesce(of_day.to_physical() / 1e9, 3600 * hours + 60 * minutes + seconds.fill_null(0))


def _offset_s(offset: pl.Expr) -> pl.Expr:
    offset = offset.str.replace(r"^([+-])(\d(:|$))", "${1}0${2}").fill_null("+00")
    moment = ("1970-01-01 00:00 " + offset).str.to_datetime("%Y-%m-%d %H:%M %#z", strict=False)
    return -moment.dt.epoch("s")
