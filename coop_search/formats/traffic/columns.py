"""Which of a table's columns hold the vehicle, the time and the position."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from coop_search.core.errors import InputError
from coop_search.core.traffic_settings import ColumnSettings

_THINGS = (
    "vehicle|veh|car|bus|taxi|cab|truck|device|unit|target|object|agent|user|driver|asset|tracker|animal"
)
_OWNER = "(vehicle|position|pos|location|loc|gps|local|global|utm)?"

# Patterns of names without case, unit or punctuation. A later one counts only if no earlier one fits.
NAMES = {
    "id": (
        rf"id|({_THINGS})(id|ref|no|number|name)?|mmsi|imei|vin|(licen[cs]e)?plate|individuallocalidentifier",
        r"(track|trajectory|traj|trace|trip|person|container|entity|tag)(id|no)?|uid|name|callsign",
    ),
    "time": (
        r"(timestep|sim|gps|utc|local|unix|epoch|global|recordedat|elapsed)?(time|timestamp|datetime)(utc|local)?"
        r"|t|ts|epoch|basedatetime|(recorded|created)at",
        r"seconds|secs?|timestep|elapsed|date",
    ),
    "date": ("(gps|utc)?date|day",),
    "longitude": (rf"{_OWNER}(lon|long|lng|longitude)",),
    "latitude": (rf"{_OWNER}(lat|latitude)",),
    "x": (rf"{_OWNER}(x|easting|east)(pos|coord)?",),
    "y": (rf"{_OWNER}(y|northing|north)(pos|coord)?",),
    "speed": ("(vehicle)?speed",),
    "lane": ("(vehicle)?lane",),
    "edge": ("(vehicle)?edge",),
}
MEASUREMENT = re.compile(
    r"speed|vel|angle|head|bear|course|alt|elev|height|acc|dop|sat|fix|slope|date|day|^v?[xyz]$",
    re.IGNORECASE,
)
METRES_IN = {"m": 1.0, "metres": 1.0, "meters": 1.0, "km": 1000.0, "ft": 0.3048, "feet": 0.3048, "cm": 0.01}
DEGREES = {"deg", "degree", "degrees", "dd", "wgs84"}
SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "d": 86_400.0}
SECONDS_IN |= {
    "millis": 1e-3,
    "milliseconds": 1e-3,
    "sec": 1.0,
    "seconds": 1.0,
    "minutes": 60.0,
    "hours": 3600.0,
}
UNITS = {*METRES_IN, *DEGREES, *SECONDS_IN}


class Heading(NamedTuple):
    stem: str
    unit: str

    @classmethod
    def of(cls, name: str) -> "Heading":
        words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
        if len(words) > 1 and words[-1] in UNITS:
            return cls("".join(words[:-1]), words[-1])
        return cls("".join(re.findall(r"[^\W_]+", re.sub(r"[(\[].*[)\]]", "", name).lower())), "")


@dataclass(frozen=True)
class Columns:
    """The names of a table's columns, and those that fit each role."""

    names: Sequence[str]
    fitting: dict[str, list[str]]
    settings: ColumnSettings

    @classmethod
    def of(cls, names: Sequence[str], settings: ColumnSettings) -> "Columns":
        headings = {name: Heading.of(name) for name in names}
        fitting = {}
        for role, patterns in NAMES.items():
            tiers = ([name for name in names if re.fullmatch(each, headings[name].stem)] for each in patterns)
            fitting[role] = next(filter(None, tiers), [])
        for role, wanted in settings.model_dump(exclude_none=True).items():
            alike = [name for name in names if name.casefold() == wanted.strip().casefold()]
            fitting[role] = [wanted] if wanted in names else alike
        for axis, angle in (("x", "longitude"), ("y", "latitude")):
            if fitting["longitude"] and fitting["latitude"] and not (settings.x or settings.y):
                fitting[axis] = fitting[angle]
        fitting["date"] = [name for name in fitting["date"] if name not in fitting["time"]]
        return cls(names, fitting, settings)

    @property
    def roles_found(self) -> int:
        return sum(bool(self.fitting[role]) for role in ("id", "time", "x", "y"))

    @property
    def coordinates(self) -> str | None:
        """Metres or degrees, if the names say."""
        name = self.only("x")
        stem, unit = Heading.of(name)
        if name in self.fitting["longitude"] or unit in DEGREES:
            return "degrees"
        return "metres" if unit in METRES_IN or "east" in stem else None

    def first(self, role: str) -> str | None:
        return next(iter(self.fitting[role]), None)

    def candidates(self, role: str) -> list[str]:
        if not self.fitting[role]:
            wanted = getattr(self.settings, role)
            missing = f"column {wanted!r}" if wanted else f"{role} column"
            raise InputError(
                f"has no {missing} among {', '.join(self.names):.300}; "
                f"add one, or name it with --set traffic.columns.{role}=NAME"
            )
        return self.fitting[role]

    def only(self, role: str) -> str:
        if len(self.candidates(role)) > 1:
            raise self.ambiguity(role, self.fitting[role])
        return self.fitting[role][0]

    def ambiguity(self, role: str, names: list[str]) -> InputError:
        return InputError(
            f"could have its {role} in column {' or '.join(names)}; "
            f"name one with --set traffic.columns.{role}=NAME"
        )

    def vehicle(self, sample: pl.DataFrame) -> str | None:
        """The id column, or None for a single track. One that never repeats only numbers the rows."""
        if self.settings.id and not self.fitting["id"]:
            return None if self.settings.id.lower() == "none" else self.only("id")
        names = self.fitting["id"]
        if not names:
            if others := [name for name in self.names if self._could_be_id(sample[name])]:
                raise InputError(
                    f"has no id column by a usual name, though {' or '.join(others):.200} could be one; "
                    "name it with --set traffic.columns.id=NAME, or =none for a single track"
                )
            return None
        names = [name for name in names if sample[name].n_unique() < len(sample)] or names
        groupings = sample.select(names).n_unique()
        if any(sample[name].n_unique() != groupings for name in names):
            raise self.ambiguity("id", names)
        return min(names)

    def _could_be_id(self, values: pl.Series) -> bool:
        taken = any(values.name in names for names in self.fitting.values())
        return not taken and not MEASUREMENT.search(values.name) and 1 < values.n_unique() <= len(values) / 2
