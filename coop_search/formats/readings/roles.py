"""Which of a table's columns hold the place, the reading, its live time and the sensor."""

import re
from collections.abc import Mapping, Sequence

from coop_search.core.errors import InputError
from coop_search.formats.traffic.columns import Columns
from coop_search.formats.traffic.headings import names_fitting, words_of
from coop_search.formats.traffic.settings import ColumnSettings
from coop_search.models.messages import Counts, Illuminance, Measurement, SignalStrength

NEEDED = ("x", "y", "reading")
# Patterns of names without case, unit or punctuation. A later one counts only if no earlier one fits.
READINGS = {
    Illuminance: (r"(illuminance|light|brightness)(level)?(lx|lux)?|lux|lx",),
    Counts: (
        r"(gross|total|gamma)?(counts?|hits?)",
        r"(count)?(rate)?(cps|cpm)|countrate|countsper(second|minute)",
    ),
    SignalStrength: (r"(rssi?|signal(strength|level)?|power|level)(dbm)?|dbm",),
}
NAMES = {
    "reading": (r"readings?|values?|measurement",),
    "live_time": (
        r"livetime",
        r"(real|dwell|count|counting|integration|exposure)time|exposure|duration|dwell",
    ),
    "sensor": (
        r"(detector|sensor|receiver|meter)(id|no|number|name)?",
        r"(vehicle|robot|device)(id|no|name)?",
    ),
    "beacon": (r"bssid|mac(address)?|beacon(id)?", r"ssid"),
}
ROLES = ("x", "y", *NAMES)


class ReadingColumns:
    """A table's columns by role. `chosen` holds those that the user has named."""

    def __init__(self, names: Sequence[str], message: type[Measurement], chosen: Mapping[str, str]) -> None:
        self._names, self._chosen = names, chosen
        self.places = Columns.of(names, ColumnSettings(x=chosen.get("x"), y=chosen.get("y")))
        self._fitting = {axis: self.places.fitting[axis] for axis in "xy"}
        for role, patterns in (NAMES | {"reading": (*READINGS.get(message, ()), *NAMES["reading"])}).items():
            self._fitting[role] = names_fitting(names, patterns)
            if role in chosen:
                self._fitting[role] = [name for name in names if name.casefold() == chosen[role].casefold()]

    @property
    def found(self) -> int:
        return sum(bool(self._fitting[role]) for role in NEEDED)

    def column(self, role: str) -> str | None:
        """None if the table may do without it."""
        fitting, advice = self._fitting[role], f"with --column {role}=NAME"
        if len(fitting) > 1:
            raise InputError(f"could have its {role} in column {' or '.join(fitting)}; name one {advice}")
        if not fitting and (role in NEEDED or role in self._chosen):
            missing = f"column {self._chosen[role]!r}" if role in self._chosen else f"{role} column"
            raise InputError(
                f"has no {missing} among {', '.join(self._names):.300}; check --kind, or name it {advice}"
            )
        return next(iter(fitting), None)


def rate_period_s(name: str) -> float | None:
    """The time to which the counts of a column or topic refer, if its name says that they are a rate."""
    words = " ".join(words_of(name))
    if re.search(r"\bcpm\b|\bmin(ute)?$", words):
        return 60.0
    return 1.0 if re.search(r"\bcps\b|rate\b|\b(s|sec|second|hz)$", words) else None
