"""The simulator of the UAV search. It stands exactly where autopilots and sensors do."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.messages import Author, Battery, Inbox, Message
from coop_search.core.seeds import random_stream
from coop_search.models.motion.flight import Flight
from coop_search.models.site.site import Site
from coop_search.targets.briefing import Uav
from coop_search.targets.messages import TargetTruth
from coop_search.world.crowding import check_crowding, check_scan
from coop_search.world.fleet import Fleet
from coop_search.world.ground_crew import GroundCrew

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

    def __init__(
        self, site: Site, team: Mapping[str, Uav], targets: Targets, starts: Mapping[str, Flight], seed: int
    ) -> None:
        self._site, self._team, self._targets = site, team, targets
        self._fleet = Fleet({name: uav.motion for name, uav in team.items()}, starts)
        self._crews = {name: GroundCrew(uav, site) for name, uav in team.items() if uav.base}
        self._randoms = {name: random_stream(seed, f"sensor of {name}") for name in team}
        self._authors = {name: Author(name) for name in (*team, "simulator")}
        self._heights_m = {name: start.z_m for name, start in starts.items()}
        self._time_s = 0.0

    def step(self, now_s: float, inbox: Inbox) -> list[Message]:
        self._fleet.advance(now_s, inbox)
        elapsed_s, self._time_s = now_s - self._time_s, now_s
        ids, targets_m = self._targets.at(now_s)
        detected = np.zeros(len(ids), bool)
        messages: list[Message] = []
        for name, uav in self._team.items():
            flight, header = self._climb(uav, elapsed_s), self._authors[name].header(now_s)
            messages.append(uav.motion.odometry(header, flight, flight.z_m))
            if name in self._crews:
                messages.append(Battery(header, self._crews[name].charge))
            if not uav.is_grounded(flight):
                scan, rows = uav.sensor.scan(header, uav.sensor.view(flight), targets_m, self._randoms[name])
                check_scan(len(rows) + round(uav.sensor.settings.false_alarms))
                detected[rows] = True
                messages.append(scan)
        header = self._authors["simulator"].header(now_s)
        return [*messages, TargetTruth(header, ids, targets_m, detected.nonzero()[0])]

    def _climb(self, uav: Uav, elapsed_s: float) -> Flight:
        """Move toward the commanded height, or to the pad if the pilot is landing it."""
        flight, z_m = self._fleet.states[uav.name], self._heights_m[uav.name]
        order, crew = self._fleet.orders.get(uav.name), self._crews.get(uav.name)
        goal_m, handing_back = (order.z_m, order.handing_back) if order else (z_m, False)
        if crew:
            goal_m = crew.goal_z_m(flight, goal_m, handing_back)
        if goal_m != flight.z_m or flight.climb_mps:
            most_m = uav.motion.climb_mps * elapsed_s
            new_m = self._heights_m[uav.name] = min(max(goal_m, z_m - most_m), z_m + most_m)
            flight = flight._replace(z_m=new_m, climb_mps=(new_m - z_m) / elapsed_s if elapsed_s else 0.0)
            self._fleet.states[uav.name] = flight
        if crew:
            crew.spend(flight, handing_back, elapsed_s)
        return flight
