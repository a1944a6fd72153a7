"""Telling the subject from false alarms.

A detection opens a sighting, with the odds of the prior against the density of false alarms. Every later
look at that place raises or lowers them. A rock can fool a detector in picture after picture, so one glimpse
can make a sighting no better than even: a find takes a detection in a second glimpse.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.orders import StandingOrders
from coop_search.models.messages import SIGMAS_95
from coop_search.models.sensors.glimpse import GAP_S, LONG_S, Glimpses, never_seen, note_look
from coop_search.models.sensors.view import View
from coop_search.models.site.grid import cell_at
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.messages import Sighting
from coop_search.rescue.verdicts import is_dismissed, standing_finds

CONFIRMED_ODDS, DISMISSED_ODDS = 200.0, 0.005
MOST_ODDS = 1000.0
REPEAT_CHANCE = 0.8  # that a detection is repeated by an equally good look of the same glimpse
LEAST_FALSE_ALARMS = 1e-4  # in a scan, however good the detector is said to be
LEAST_PRIOR = 0.1  # of the mean, since the subject may be where the prior has nobody
GATE = 13.8  # holds 99.9% of a detection's errors
MOST_KEPT = 100  # no sighting is opened beyond so many, though teammates' are still adopted
SAME_PERSON_M = 50.0  # within which a detection or a find is of someone already found


@dataclass
class Candidate:
    """A sighting, as the UAV that keeps it works on it."""

    name: str
    place_m: Floats
    variance_m2: float  # of each axis
    detected_s: float
    odds: float
    most_odds: float = 1.0  # that the present glimpse can give
    detected_chance: float = math.inf  # of the look that detected it in the present glimpse, if any did
    in_view_s: float = -math.inf
    is_due: bool = False  # for another look
    glimpses: Glimpses = field(default_factory=lambda: never_seen(1))


class Sightings:
    """The sightings that one UAV keeps."""

    def __init__(self, briefing: FindBriefing, vehicle: str) -> None:
        self.candidates: dict[str, Candidate] = {}
        self.finds: dict[str, Sighting] = {}  # its own, and those that it has heard of
        self._vehicle, self._sensor, self._subject = vehicle, briefing.sensors[vehicle], briefing.subject
        self._least_chance = LEAST_PRIOR * float(briefing.subject.chances.mean())
        in_view_m2 = 4 * self._sensor.radius_m * self._sensor.least_radius_m
        self._clutter_per_m2 = max(self._sensor.settings.false_alarms, LEAST_FALSE_ALARMS) / in_view_m2
        self._numbers = count()

    def absorb(self, stamp_s: float, view: View, positions_m: Floats, covariances_m2: Floats) -> None:
        if not (self.candidates or len(positions_m)):
            return
        variances_m2 = np.linalg.eigvalsh(covariances_m2)[:, 1]
        unclaimed = np.ones(len(positions_m), bool)
        for find in self.finds.values():
            unclaimed &= np.hypot(*(positions_m - find.place_m).T) > SAME_PERSON_M
        candidates = sorted(self.candidates.values(), key=lambda each: -each.odds)
        places_m = np.vstack([*(each.place_m for each in candidates), positions_m])
        chances = self._sensor.chances_at(view, places_m).tolist()
        for candidate, chance in zip(candidates, chances, strict=False):
            walked_m2 = (self._subject.speed_mps * (stamp_s - candidate.detected_s)) ** 2 / 2
            spreads_m2 = candidate.variance_m2 + walked_m2 + variances_m2
            misfits = np.where(
                unclaimed, ((positions_m - candidate.place_m) ** 2).sum(axis=1) / spreads_m2, np.inf
            )
            if len(misfits) and misfits[best := int(misfits.argmin())] < GATE:
                unclaimed[best], gain = False, 1 - variances_m2[best] / spreads_m2[best]
                density_per_m2 = math.exp(-misfits[best] / 2) / (math.tau * spreads_m2[best])
                self._detected(candidate, stamp_s, view, chance, density_per_m2)
                candidate.place_m = candidate.place_m + gain * (positions_m[best] - candidate.place_m)
                # Errors of position and aim last for longer than a picture, so they do not average out.
                candidate.variance_m2 = max(gain, 0.5) * float(variances_m2[best])
            elif chance > 0:
                self._missed(candidate, stamp_s, view, chance)
        for row in np.flatnonzero(unclaimed)[: max(MOST_KEPT - len(candidates), 0)].tolist():
            name = f"{self._vehicle} {stamp_s:g} {next(self._numbers)}"
            opened = self.candidates[name] = Candidate(
                name, positions_m[row], variances_m2[row], stamp_s, 1.0
            )
            self._detected(opened, stamp_s, view, chances[len(candidates) + row], self._prior_per_m2(opened))
            opened.odds, opened.most_odds = min(opened.odds, 1.0), 1.0
        self._settle(stamp_s)

    def adopt(self, sighting: Sighting) -> None:
        place_m, odds = (
            np.array([sighting.x_m, sighting.y_m]),
            sighting.probability / (1 - sighting.probability),
        )
        variance_m2 = (sighting.radius_m / SIGMAS_95) ** 2
        self.candidates[sighting.name] = Candidate(
            sighting.name, place_m, variance_m2, sighting.stamp_s, odds, is_due=True
        )

    def hear_of(self, sightings: Iterable[Sighting]) -> None:
        for sighting in sightings:
            if sighting.confirmed:
                self.finds.setdefault(sighting.name, sighting)

    def obey(self, orders: StandingOrders) -> None:
        """Take up what the operator has confirmed, and drop what is dismissed."""
        self.finds = standing_finds(orders, self.finds.values())
        self.candidates = {
            name: each
            for name, each in self.candidates.items()
            if not is_dismissed(orders, each.place_m.tolist())
        }

    def report(self) -> tuple[Sighting, ...]:
        """The finds, and the sightings that are worth another look."""
        if not (self.finds or self.candidates):
            return ()
        due = (self._described(each, False) for each in self.candidates.values() if each.is_due)
        return *self.finds.values(), *due

    def _detected(
        self, candidate: Candidate, stamp_s: float, view: View, chance: float, density_per_m2: float
    ) -> None:
        chance = max(chance, 0.1 * self._sensor.settings.detection_probability)  # at the picture's very edge
        self._note_look(candidate, stamp_s, view, chance)
        expected = REPEAT_CHANCE if chance >= candidate.detected_chance else chance
        candidate.odds = min(
            candidate.odds * expected * density_per_m2 / self._clutter_per_m2, candidate.most_odds
        )
        candidate.detected_s, candidate.detected_chance = stamp_s, min(chance, candidate.detected_chance)

    def _missed(self, candidate: Candidate, stamp_s: float, view: View, chance: float) -> None:
        added = self._note_look(candidate, stamp_s, view, chance)
        if candidate.detected_chance == math.inf:
            candidate.odds *= 1 - min(added, REPEAT_CHANCE)
        elif chance >= candidate.detected_chance:
            candidate.odds *= 1 - REPEAT_CHANCE

    def _note_look(self, candidate: Candidate, stamp_s: float, view: View, chance: float) -> float:
        is_new, added = note_look(candidate.glimpses, 0, stamp_s, view.x_m, view.y_m, chance)
        if is_new:
            candidate.most_odds, candidate.detected_chance = MOST_ODDS, math.inf
        candidate.in_view_s = stamp_s
        return added

    def _settle(self, now_s: float) -> None:
        """A candidate is judged only once its first glimpse is over, or has lasted long."""
        for candidate in list(self.candidates.values()):
            candidate.is_due |= (
                now_s - candidate.in_view_s >= GAP_S / 2 or now_s - candidate.glimpses[0]["first_s"] >= LONG_S
            )
            if candidate.odds >= CONFIRMED_ODDS:
                self.finds[candidate.name] = self._described(candidate, True)
            if candidate.odds >= CONFIRMED_ODDS or (candidate.is_due and candidate.odds < DISMISSED_ODDS):
                del self.candidates[candidate.name]

    def _prior_per_m2(self, candidate: Candidate) -> float:
        cell = cell_at(self._subject.grid, *candidate.place_m.tolist())
        chance = float(self._subject.chances[cell]) if cell >= 0 else 0.0
        return max(chance, self._least_chance) / self._subject.grid.cell_m**2

    def _described(self, candidate: Candidate, confirmed: bool) -> Sighting:
        x_m, y_m = candidate.place_m.tolist()
        radius_m, odds = SIGMAS_95 * math.sqrt(candidate.variance_m2), float(candidate.odds)
        return Sighting(
            candidate.name, candidate.detected_s, x_m, y_m, radius_m, odds / (1 + odds), confirmed
        )
