"""Simulated UAVs, with their heights and batteries."""

from collections.abc import Iterator, Mapping

import numpy as np

from coop_search.core.messages import Author, Battery, Header, Inbox, Message
from coop_search.flying.briefing import Uav
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.sensors.view import View
from coop_search.models.site.site import Site
from coop_search.world.fleet import Fleet
from coop_search.world.ground_crew import GroundCrew


class AirFleet:
    """Takes the place of the autopilots. Its models are the true ones."""

    def __init__(self, site: Site, team: Mapping[str, Uav], starts: Mapping[str, Flight]) -> None:
        self.team = team
        self._fleet = Fleet({name: uav.motion for name, uav in team.items()}, starts)
        self._crews = {name: GroundCrew(uav, site) for name, uav in team.items() if uav.base}
        self._authors = {name: Author(name) for name in team}
        self._heights_m = {name: start.z_m for name, start in starts.items()}
        self._time_s = 0.0

    def sensors(self, with_false_alarms: bool) -> dict[str, Sensor]:
        return {
            name: uav.sensor if with_false_alarms else uav.sensor.without_false_alarms()
            for name, uav in self.team.items()
        }

    def step(self, now_s: float, inbox: Inbox) -> tuple[list[Message], list[tuple[Header, View]]]:
        """What the autopilots report, and the view of each UAV that is in the air."""
        messages, aloft = list[Message](), []
        for uav, (flight, charge) in zip(self.team.values(), self._states(now_s, inbox), strict=True):
            header = self._authors[uav.name].header(now_s)
            messages.append(uav.motion.odometry(header, flight, flight.z_m))
            if uav.base:
                messages.append(Battery(header, charge))
            if not uav.is_grounded(flight):
                aloft.append((header, uav.sensor.view(flight)))
        return messages, aloft

    def _states(self, now_s: float, inbox: Inbox) -> Iterator[tuple[Flight, float]]:
        """Each UAV's flight and charge at this step, in the team's order."""
        self._fleet.advance(now_s, inbox)
        elapsed_s, self._time_s = now_s - self._time_s, now_s
        for name, uav in self.team.items():
            flight, crew = self._climb(uav, elapsed_s), self._crews.get(name)
            yield flight, float(np.float32(crew.charge)) if crew else 1.0  # as BatteryState carries it

    def _climb(self, uav: Uav, elapsed_s: float) -> Flight:
        """Move toward the commanded height, or to the pad if the pilot is landing it."""
        flight, z_m = self._fleet.states[uav.name], self._heights_m[uav.name]
        command, crew = self._fleet.command_messages.get(uav.name), self._crews.get(uav.name)
        goal_m, handing_back = (command.z_m, command.handing_back) if command else (z_m, False)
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
