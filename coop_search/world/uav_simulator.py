"""The simulator of the UAV search. It stands exactly where autopilots and sensors do."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.messages import Author, Inbox, Message
from coop_search.core.seeds import random_stream
from coop_search.models.messages import Scan
from coop_search.models.motion.flight import Flight
from coop_search.models.site.site import Site
from coop_search.targets.briefing import Uav
from coop_search.targets.messages import TargetTruth
from coop_search.world.crowding import check_crowding, check_scan
from coop_search.world.fleet import Fleet

TIMES_CHECKED = 12


class Targets(Protocol):
    """The true targets of one run."""

    def at(self, now_s: float) -> tuple[Ints, Floats]:
        """Ids (from 0) and positions of the targets that exist at a time, which never goes back."""


def check_targets(targets: Targets, team: Mapping[str, Uav], duration_s: float) -> None:
    """Refuse before the run what would stop it. This uses the targets up."""
    sensors = {uav.sensor for uav in team.values()}
    for time_s in np.linspace(0, duration_s, TIMES_CHECKED).tolist():
        targets_m = targets.at(time_s)[1]
        for sensor in sensors:
            check_crowding(targets_m, sensor)


class UavSimulator:
    """Flies the UAVs by their commands, and scans the targets from each. Its models are the true ones."""

    def __init__(
        self, site: Site, team: Mapping[str, Uav], targets: Targets, starts: Mapping[str, Flight], seed: int
    ) -> None:
        self._site, self._team, self._targets = site, team, targets
        self._fleet = Fleet({name: uav.motion for name, uav in team.items()}, starts)
        self._randoms = {name: random_stream(seed, f"sensor of {name}") for name in team}
        self._authors = {name: Author(name) for name in (*team, "simulator")}

    def step(self, now_s: float, inbox: Inbox) -> list[Message]:
        self._fleet.advance(now_s, inbox)
        ids, targets_m = self._targets.at(now_s)
        detected = np.zeros(len(ids), bool)
        messages: list[Message] = []
        for name, uav in self._team.items():
            flight, header = self._fleet.states[name], self._authors[name].header(now_s)
            z_m = self._site.ground_m(flight.x_m, flight.y_m) + uav.altitude_m
            seen = uav.sensor.in_view(flight, targets_m)
            seen = seen[self._site.in_sight((flight.x_m, flight.y_m, z_m), targets_m.take(seen, axis=0))]
            scan = uav.sensor.measure(flight, targets_m.take(seen, axis=0), self._randoms[name])
            check_scan(len(scan.range_m))
            detected[seen[scan.detected]] = True
            messages += uav.motion.odometry(header, flight, z_m), Scan(header, scan.range_m, scan.azimuth_rad)
        header = self._authors["simulator"].header(now_s)
        return [*messages, TargetTruth(header, ids, targets_m, detected.nonzero()[0])]
