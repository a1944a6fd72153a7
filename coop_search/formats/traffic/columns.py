"""Which of a table's columns hold the vehicle, the time and the position."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from coop_search.core.errors import InputError
from coop_search.formats.traffic.headings import DEGREES, METRES_IN, Heading, names_fitting, words_of
from coop_search.formats.traffic.settings import ColumnSettings, TrafficSettings

_THINGS = (
    "vehicle|veh|car|bus|taxi|cab|truck|device|unit|target|object|agent|user|driver|asset|tracker|animal"
)
_OWNER = "(vehicle|position|pos|location|loc|gps|local|global|utm)?"
_OTHER_OWNER = f"({_THINGS}|person|pedestrian|container)"
_SIDE = "(deg|degrees)?(ns?|s|ew?|w|north|south|east|west)"
FRAMES = "(video)?(frame|tick|step|sample)s?(id|no|num|number|idx|index|count)?"
ROLES = ("id", "time", "x", "y")
KINDS = ("vehicle", "person", "container")  # of SUMO's targets
NGSIM_SPEED = "vvel"  # those data sets are in feet, and do not say so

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
        FRAMES,
    ),
    "date": ("(gps|utc)?date|day",),
    "longitude": (rf"{_OWNER}(lon|long|lng|longitude)", rf"(lon|long|lng|longitude){_SIDE}"),
    "latitude": (rf"{_OWNER}(lat|latitude)", rf"(lat|latitude){_SIDE}"),
    "x": (rf"{_OWNER}(x|easting|east)(pos|coord)?", rf"{_OTHER_OWNER}x"),
    "y": (rf"{_OWNER}(y|northing|north)(pos|coord)?", rf"{_OTHER_OWNER}y"),
    "speed": ("(vehicle)?speed", "(person|container)speed"),
    "lane": ("(vehicle)?lane",),
    "edge": ("(vehicle)?edge",),
}
MEASUREMENT = re.compile(
    r"speed|vel|angle|head|bear|course|alt|elev|height|acc|dop|sat|fix|slope|date|day|^v?[xyz]$"
    r"|valid|visible|outlier|hemi|^(n\W?s|e\W?w)\b|^(gps)?(lat|lon)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Columns:
    """The names of a table's columns, and those that fit each role."""

    names: Sequence[str]
    fitting: dict[str, list[str]]
    kinds: list[str]  # those of SUMO's that have columns of their own
    settings: ColumnSettings

    @classmethod
    def of(cls, names: Sequence[str], settings: ColumnSettings) -> "Columns":
        fitting = {role: names_fitting(names, patterns) for role, patterns in NAMES.items()}
        kinds = [kind for kind in KINDS if {f"{kind}_id", f"{kind}_x", f"{kind}_y"} <= set(names)]
        if len(kinds) > 1:
            fitting |= {role: [f"{kinds[0]}_{role}"] for role in ("id", "x", "y")}
        for role, wanted in settings.model_dump(exclude_none=True).items():
            alike = [name for name in names if name.casefold() == wanted.strip().casefold()]
            fitting[role] = [wanted] if wanted in names else alike
        for axis, angle in (("x", "longitude"), ("y", "latitude")):
            if fitting["longitude"] and fitting["latitude"] and not (settings.x or settings.y):
                fitting[axis] = fitting[angle]
        fitting["date"] = [name for name in fitting["date"] if name not in fitting["time"]]
        return cls(names, fitting, kinds, settings)

    @property
    def roles_found(self) -> int:
        return sum(bool(self.fitting[role]) for role in ROLES)

    @property
    def coordinates(self) -> str | None:
        """Metres or degrees, if the names say."""
        name = self.only("x")
        stem, unit = Heading.of(name)
        if name in self.fitting["longitude"] or unit in DEGREES:
            return "degrees"
        return "metres" if unit in METRES_IN or "east" in stem else None

    @property
    def metres_in(self) -> tuple[float, float] | None:
        """The metres in a unit of x and of y, if the names say."""
        east, north = (METRES_IN.get(Heading.of(self.only(axis)).unit) for axis in "xy")
        return (east or north or 1.0, north or east or 1.0) if east or north else None

    @property
    def tells_loads(self) -> bool:
        """Whether SUMO's persons and containers can be told from its vehicles."""
        return len(self.kinds) > 1 or bool(self.fitting["lane"] and self.fitting["edge"])

    def is_sumos(self, separator: str) -> bool:
        """Whether the header is one of the two that SUMO gives its floating car data."""
        stems = [Heading.of(name).stem for name in self.names]
        plain = separator in (";", "") and stems[:4] == ["time", "id", "x", "y"]
        return plain or {"timesteptime", "vehicleid"} <= set(stems)

    def ask_for_units(self, settings: TrafficSettings) -> None:
        """Refuses to assume seconds and metres where the names speak against them."""
        time = self.candidates("time")[0]
        if re.fullmatch(FRAMES, "".join(words_of(time))) and not (
            settings.frame_rate_hz or settings.time_unit
        ):
            raise InputError(
                f"column {time} counts frames or steps, not seconds; "
                "say how many make a second with --set traffic.frame_rate_hz=25 (or your rate)"
            )
        if self.coordinates == "degrees" or self.metres_in or settings.stated_coordinates:
            return
        for name in self.names:
            if {"ft", "feet"} & set(words_of(name)) or Heading.of(name).stem == NGSIM_SPEED:
                raise InputError(
                    f"its x and y have no unit, and column {name} suggests feet; "
                    "give the unit with --set traffic.length_unit=ft (or m)"
                )
        if {"px", "pixel", "pixels"} & set(words_of(self.only("x"))[1:]):
            raise InputError(f"column {self.only('x')} is in pixels; convert the positions to metres")

    def first(self, role: str) -> str | None:
        return next(iter(self.fitting[role]), None)

    def candidates(self, role: str) -> list[str]:
        if not self.fitting[role]:
            wanted = getattr(self.settings, role)
            missing = f"column {wanted!r}" if wanted else f"{role} column"
            raise InputError(
                f"has no {missing} among {', '.join(self.names):.300}; "
                f"add one, or name it with --set traffic.columns.{role}=NAME (each fix needs its own row)"
            )
        return self.fitting[role]

    def only(self, role: str) -> str:
        if len(self.candidates(role)) > 1:
            raise self.ambiguity(role, self.fitting[role])
        return self.fitting[role][0]

    def ambiguity(self, role: str, names: list[str]) -> InputError:
        if len({name.strip() for name in names}) == 1:
            return InputError(f"has {len(names)} columns named {names[0]}; each fix needs its own row")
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
