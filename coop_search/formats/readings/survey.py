"""Readings with their places, whatever file they came from."""

from dataclasses import dataclass, replace

import numpy as np

from coop_search.core.arrays import Bools, Floats, Ints
from coop_search.core.errors import InputError
from coop_search.models.messages import Measurement
from coop_search.models.site.earth import are_degrees, origin_amid, to_metres
from coop_search.models.site.settings import Origin

MAX_READINGS = 5_000_000
MAX_SPAN_M = 100_000.0
LEAST_PLACES = 3


@dataclass(frozen=True)
class Survey:
    """A row for each reading."""

    places: Floats  # in metres, or else longitudes and latitudes
    values: Floats
    exposures_s: Floats
    sensors: Ints
    in_degrees: bool
    notes: tuple[str, ...] = ()  # on how the file was read
    origin: Origin | None = None

    def checked(self, message: type[Measurement]) -> "Survey":
        """The usable readings, in metres."""
        usable = message.accepts(self.values, self.exposures_s)
        if not len(usable):
            raise InputError("holds no readings with a position; export it again")
        if usable.mean() <= 0.5:
            raise InputError(
                f"most of its readings, such as {self.values[~usable][0]:g}, are not {message.usable}; "
                "check --kind and their unit"
            )
        survey = self._without(~usable, f"that are not {message.usable}")
        survey = survey._projected() if survey.in_degrees else survey
        if len(np.unique(survey.places @ (1, 1j))) < LEAST_PLACES:
            raise InputError(
                f"has readings at fewer than {LEAST_PLACES} positions, which is too few to locate a source"
            )
        if not np.ptp(survey.places, axis=0).max() <= MAX_SPAN_M:
            raise InputError(f"spans over {MAX_SPAN_M / 1000:g} km; delete stray positions, or split it")
        return survey

    def _projected(self) -> "Survey":
        if not are_degrees(self.places).all():
            longitude, latitude = self.places[~are_degrees(self.places)][0]
            raise InputError(
                f"longitude {longitude:g}, latitude {latitude:g} is not on Earth; give decimal degrees"
            )
        survey = self._without(self.places @ (1, 1j) == 0, "at latitude 0, longitude 0")
        if not len(survey.places):
            raise InputError("has only latitude 0, longitude 0; check that the receiver had a fix")
        origin = origin_amid(survey.places)
        return replace(survey, places=to_metres(origin, survey.places), in_degrees=False, origin=origin)

    def _without(self, dropped: Bools, which: str) -> "Survey":
        notes = (*self.notes, *left_out(int(dropped.sum()), which))
        kept = ~dropped
        return Survey(
            self.places[kept],
            self.values[kept],
            self.exposures_s[kept],
            self.sensors[kept],
            self.in_degrees,
            notes,
        )


def left_out(count: int, which: str) -> list[str]:
    """A note, if there are any."""
    return [f"left out {count:,} reading{'s' * (count > 1)} {which}"] * (count > 0)


def check_count(count: int) -> None:
    if count > MAX_READINGS:
        raise InputError(f"has over {MAX_READINGS:,} readings; export a smaller part")
