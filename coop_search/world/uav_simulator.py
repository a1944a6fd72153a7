"""The simulator of the UAV search. It stands exactly where autopilots and sensors do."""

from typing import Protocol

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.briefing import Briefing
from coop_search.core.flight import Flight, fly, ground_velocity_mps
from coop_search.core.messages import Author, Inbox, Message, Odometry
from coop_search.core.seeds import random_stream
from coop_search.core.uav_messages import BankCommand, Scan, TargetTruth
from coop_search.world.crowding import check_crowding, check_scan
from coop_search.world.target_sensor import TargetSensor

TIMES_CHECKED = 12


class Targets(Protocol):
    def at(self, now_s: float) -> tuple[Ints, Floats]:
        """Ids (from 0) and positions of the targets that exist at a time, which never goes back."""


def check_targets(targets: Targets, briefing: Briefing) -> None:
    """Refuse before the run what would stop it. This uses the targets up."""
    sensors = {uav.sensor for uav in briefing.team.values()}
    for time_s in np.linspace(0, briefing.duration_s, TIMES_CHECKED).tolist():
        targets_m = targets.at(time_s)[1]
        for sensor in sensors:
            check_crowding(targets_m, sensor)


class UavSimulator:
    """Flies the UAVs by their bank commands, and scans the targets from each."""

    def __init__(self, briefing: Briefing, targets: Targets, starts: dict[str, Flight], seed: int) -> None:
        self._team = briefing.team
        self._targets = targets
        self._flights = dict(starts)
        self._commands_rad = dict.fromkeys(starts, 0.0)
        self._sensors = {
            name: TargetSensor(uav.sensor, random_stream(seed, f"sensor of {name}"))
            for name, uav in briefing.team.items()
        }
        self._authors = {name: Author(name) for name in (*starts, "simulator")}
        self._time_s = 0.0

    def step(self, now_s: float, inbox: Inbox) -> list[Message]:
        for command in inbox.of(BankCommand):
            self._commands_rad[command.header.source] = command.bank_rad
        ids, targets_m = self._targets.at(now_s)
        detected = np.zeros(len(ids), bool)
        messages: list[Message] = []
        for name, uav in self._team.items():
            flight = fly(self._flights[name], uav.airframe, self._commands_rad[name], now_s - self._time_s)
            self._flights[name] = flight
            ranges_m, azimuths_rad, seen = self._sensors[name].scan(flight, targets_m)
            check_scan(len(ranges_m))
            detected[seen] = True
            header = self._authors[name].header(now_s)
            position_m = (flight.x_m, flight.y_m, uav.altitude_m)
            velocity_mps = ground_velocity_mps(flight, uav.airframe)
            messages.append(
                Odometry.level(header, position_m, flight.heading_rad, flight.bank_rad, velocity_mps)
            )
            messages.append(Scan(header, ranges_m, azimuths_rad))
        self._time_s = now_s
        header = self._authors["simulator"].header(now_s)
        return [*messages, TargetTruth(header, ids, targets_m, detected.nonzero()[0])]
