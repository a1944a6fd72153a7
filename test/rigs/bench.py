"""The MAVLink driver and a JSBSim aircraft on one simulated clock, far faster than real time."""

from collections import deque

from rigs.aircraft import AIRCRAFT
from rigs.airframe import TICK_S

from coop_search.core.messages import Header, Odometry
from coop_search.drivers.mavlink.driver import MavlinkDriver
from coop_search.drivers.mavlink.link import Link
from coop_search.jobs.loading import open_mission
from coop_search.models.messages import BankCommand

ORIGIN_DEG = (8.55, 47.4)
PLACE = {"area.origin.longitude_deg": ORIGIN_DEG[0], "area.origin.latitude_deg": ORIGIN_DEG[1]}


class Wire:
    """One end of a link that takes time."""

    def __init__(self, bench, incoming, outgoing):
        self.bench, self.incoming, self.outgoing = bench, incoming, outgoing

    def write(self, data):
        self.outgoing.append((self.bench.now_s + self.bench.delay_s, bytes(data)))

    def recv(self, size):
        return (
            self.incoming.popleft()[1] if self.incoming and self.incoming[0][0] <= self.bench.now_s else b""
        )


class Bench:
    def __init__(self, dialect, settings=None, delay_s=0.0, system_id=None, **aircraft):
        self.now_s, self.delay_s = 1.8e9, delay_s
        self.mission = open_mission("sparse", PLACE | (settings or {}), simulated=False)
        self.uav = self.mission.briefing.team["uav_0"]
        self.up, self.down, self.system_id = deque(), deque(), system_id
        self.aircraft = AIRCRAFT[dialect](Wire(self, self.up, self.down), ORIGIN_DEG, **aircraft)
        self.news, self.track, self.state = [], [], None
        self.start_driver()

    def start_driver(self):
        self.down.clear()
        link = Link(Wire(self, self.down, self.up), self.system_id)
        self.driver = MavlinkDriver(
            link, self.uav, self.mission.briefing.area, self.mission.scenario.area.origin, 1.0
        )

    def command(self, bank_rad, age_s=0.0, **extras):
        command = BankCommand(Header(self.now_s - age_s, "uav_0", 0), bank_rad, **extras)
        return self.driver.commands.admit(command, self.now_s)

    def run(self, seconds, bank_rad=None, **extras):
        """With a bank, it is commanded once a second."""
        for tick in range(round(seconds / TICK_S)):
            if bank_rad is not None and tick % round(1 / TICK_S) == 0:
                self.command(bank_rad, **extras)
            self.now_s += TICK_S
            self.aircraft.step()
            for message in self.driver.tick(self.now_s) if self.driver else ():
                self.news.append(message)
                self.state = message if isinstance(message, Odometry) else self.state
            if tick % 10 == 0:
                self.track.append(
                    (*self.aircraft.place_m, self.aircraft.height_m, self.aircraft.airspeed_mps)
                )
        return self

    def hand_over(self):
        self.run(4)
        assert self.aircraft.choose("search")
        return self.run(2)

    def reselect(self):
        """The pilot leaves the search's mode, and selects it again."""
        self.aircraft.choose("loiter")
        return self.hand_over()

    def steered(self, last_s):
        return bool(self.sent("SET_ATTITUDE_TARGET", last_s))

    def located(self, last_s):
        return bool(self.state and self.now_s - self.state.header.stamp_s < last_s)

    def sent(self, kind, last_s=float("inf")):
        since_s = self.aircraft.time_s - last_s
        return [each for time_s, each in self.aircraft.heard if each.get_type() == kind and time_s > since_s]
