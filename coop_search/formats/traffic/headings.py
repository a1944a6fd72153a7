"""A column's name, split into what it holds and in which unit."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

METRES_IN = {"m": 1.0, "km": 1000.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "yd": 0.9144, "mi": 1609.344}
METRES_IN |= {"metres": 1.0, "meters": 1.0, "feet": 0.3048, "foot": 0.3048, "yards": 0.9144}
METRES_IN |= {"miles": 1609.344, "usft": 1200 / 3937, "ftus": 1200 / 3937}
DEGREES = {"deg", "degree", "degrees", "dd", "wgs84"}
DAY_S = 86_400
SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "d": float(DAY_S)}
SECONDS_IN |= {"millis": 1e-3, "milliseconds": 1e-3, "sec": 1.0, "seconds": 1.0}
SECONDS_IN |= {"minutes": 60.0, "mins": 60.0, "hours": 3600.0, "hr": 3600.0, "hrs": 3600.0, "secs": 1.0}
SECONDS_IN |= {"msec": 1e-3, "msecs": 1e-3, "millisec": 1e-3, "nsec": 1e-9, "nanoseconds": 1e-9}
SECONDS_IN |= dict.fromkeys(("usec", "\N{MICRO SIGN}s", "\N{GREEK SMALL LETTER MU}s", "microseconds"), 1e-6)
CLOCK_DIGITS = ("hhmmss", "hhmm")
TIME_UNITS = {*SECONDS_IN, *CLOCK_DIGITS}
UNITS = {*METRES_IN, *DEGREES, *TIME_UNITS}


class Heading(NamedTuple):
    """`Time (ms)`, `time_ms` and `timeMs` all have the stem `time` and the unit `ms`."""

    stem: str
    unit: str

    @classmethod
    def of(cls, name: str) -> "Heading":
        words, outside = words_of(name), words_of(re.sub(r"[(\[].*[)\]]", " ", name))
        unit = words[-1] if len(words) > 1 and words[-1] in UNITS else ""
        return cls("".join(outside[:-1] if unit and outside == words else outside), unit)


def names_fitting(names: Sequence[str], patterns: Iterable[str]) -> list[str]:
    """The names whose stems match the first of the patterns that any of them matches."""
    stems = [(name, Heading.of(name).stem) for name in names]
    tiers = ([name for name, stem in stems if re.fullmatch(pattern, stem)] for pattern in patterns)
    return next(filter(None, tiers), [])


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
