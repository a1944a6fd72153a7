"""The simulator of the search for a lost person."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Author, Header, Inbox, Message
from coop_search.core.scene import NO_POINTS
from coop_search.core.seeds import random_stream
from coop_search.models.sensors.glimpse import never_seen, note_look
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.sensors.view import View
from coop_search.models.subject.subject import LEG_S, Subject
from coop_search.rescue.messages import SubjectTruth
from coop_search.world.air_fleet import AirFleet

LEAST_CHANCE = 1e-4  # a look with less detects nothing


class LostPerson:
    """The true subject of one run."""

    def __init__(self, model: Subject, start_m: Floats | None, random: np.random.Generator) -> None:
        self._model, self._random = model, random
        self._from_m, self._to_m, self._arrives_s = start_m, start_m, 0.0

    def at(self, now_s: float) -> Floats:
        """Its position as one row, or no row if it is off the map. The time never goes back."""
        while self._model.speed_mps and self._to_m is not None and now_s > self._arrives_s:
            self._from_m, self._to_m = self._to_m, self._model.next_place_m(self._to_m, self._random)
            self._arrives_s += LEG_S
        if self._from_m is None or self._to_m is None:
            return NO_POINTS
        if not self._model.speed_mps:
            return self._to_m[None]
        return (self._to_m + (self._from_m - self._to_m) * (self._arrives_s - now_s) / LEG_S)[None]


class FindSimulator:
    """Each glimpse draws one threshold, and every look with a higher chance detects the subject."""

    def __init__(self, fleet: AirFleet, person: LostPerson, seed: int, detects: bool = True) -> None:
        self._fleet, self._person, self._author = fleet, person, Author("simulator")
        self._randoms = {name: random_stream(seed, f"sensor of {name}") for name in fleet.team}
        self._glimpses, self._glimpse_random = never_seen(1), random_stream(seed, "glimpses")
        self._threshold, self._detects = 1.0, detects
        self._sensors = fleet.sensors(with_false_alarms=detects)

    def step(self, now_s: float, inbox: Inbox) -> list[Message]:
        messages, aloft = self._fleet.step(now_s, inbox)
        subject_m = self._person.at(now_s) if self._detects else NO_POINTS
        messages += [
            self._scan(header, self._sensors[header.source], view, subject_m) for header, view in aloft
        ]
        return [*messages, SubjectTruth(self._author.header(now_s), subject_m)]

    def _scan(self, header: Header, sensor: Sensor, view: View, subject_m: Floats) -> Message:
        """A scan that must hold the subject is drawn again until it does."""
        chance = float(sensor.chances_at(view, subject_m)[0]) if len(subject_m) else 0.0
        if (
            chance > LEAST_CHANCE
            and note_look(self._glimpses, 0, header.stamp_s, view.x_m, view.y_m, chance)[0]
        ):
            self._threshold = max(self._glimpse_random.random(), LEAST_CHANCE)
        targets_m = subject_m if chance > self._threshold else NO_POINTS
        while True:
            scan, rows = sensor.scan(header, view, targets_m, self._randoms[header.source])
            if len(rows) == len(targets_m):
                return scan
