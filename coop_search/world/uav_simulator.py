"""The simulator of the UAV search. It takes the place of the autopilots and sensors."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.messages import Author, Inbox, Message
from coop_search.core.seeds import random_stream
from coop_search.flying.briefing import Uav
from coop_search.targets.messages import TargetTruth
from coop_search.world.air_fleet import AirFleet
from coop_search.world.crowding import check_crowding, check_scan

TIMES_CHECKED = 12


class Targets(Protocol):
    """The true targets of one run."""

    def at(self, now_s: float) -> tuple[Ints, Floats]:
        """Ids (from 0) and positions of the targets that exist at a time, which never goes back."""


def check_targets(targets: Targets, team: Mapping[str, Uav], duration_s: float) -> None:
    """Refuse before the run what would stop it. This uses the targets up."""
    sensors = {(uav.sensor.settings, uav.sensor.radius_m): uav.sensor for uav in team.values()}.values()
    for time_s in np.linspace(0, duration_s, TIMES_CHECKED).tolist():
        targets_m = targets.at(time_s)[1]
        for sensor in sensors:
            check_crowding(targets_m, sensor)


class UavSimulator:
    """Flies the UAVs by their commands, and scans the targets from each. Its models are the true ones."""

    def __init__(self, fleet: AirFleet, targets: Targets, seed: int, detects: bool = True) -> None:
        self._fleet, self._targets, self._detects = fleet, targets, detects
        self._randoms = {name: random_stream(seed, f"sensor of {name}") for name in fleet.team}
        self._sensors = fleet.sensors(with_false_alarms=detects)
        self._author = Author("simulator")

    def step(self, now_s: float, inbox: Inbox) -> list[Message]:
        messages, aloft = self._fleet.step(now_s, inbox)
        ids, targets_m = self._targets.at(now_s)
        detected = np.zeros(len(ids), bool)
        visible_m = targets_m if self._detects else targets_m[:0]
        for header, view in aloft:
            sensor = self._sensors[header.source]
            scan, rows = sensor.scan(header, view, visible_m, self._randoms[header.source])
            check_scan(len(rows) + round(sensor.settings.false_alarms))
            detected[rows] = True
            messages.append(scan)
        return [*messages, TargetTruth(self._author.header(now_s), ids, targets_m, detected.nonzero()[0])]
