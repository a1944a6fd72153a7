"""The MAVLink driver and an aircraft on one simulated clock, far faster than real time."""

from collections import deque

from rigs.airframe import TICK_S
from rigs.fixed_wing import ArduPlane, Px4FixedWing
from rigs.multirotor import ArduCopter, Px4Multirotor

from coop_search.core.messages import Header, Odometry
from coop_search.drivers.mavlink.driver import MavlinkDriver
from coop_search.drivers.mavlink.link import Link
from coop_search.jobs.loading import open_mission

AIRCRAFT = {
    "arduplane": ArduPlane,
    "px4": Px4FixedWing,
    "arducopter": ArduCopter,
    "px4-multirotor": Px4Multirotor,
}
MULTIROTORS = ("arducopter", "px4-multirotor")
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
        kind = {"team.kind": "multirotor"} if dialect in MULTIROTORS else {}
        self.mission = open_mission("sparse", PLACE | kind | (settings or {}), simulated=False)
        self.uav = self.mission.briefing.team["uav_0"]
        self.up, self.down, self.system_id = deque(), deque(), system_id
        self.aircraft = AIRCRAFT[dialect](Wire(self, self.up, self.down), ORIGIN_DEG, **aircraft)
        self.news, self.track, self.state = [], [], None
        self.start_driver()

    def start_driver(self):
        self.down.clear()
        link = Link(Wire(self, self.down, self.up), self.system_id)
        self.driver = MavlinkDriver(link, self.uav, self.mission.briefing)

    def command(self, wish, age_s=0.0, z_m=None, handing_back=False, reason=""):
        """The wish is a bank, or a velocity east and north. By default the height is the UAV's own."""
        z_m = self.uav.height_at_m(*self.aircraft.place_m) if z_m is None else z_m
        header, wish = Header(self.now_s - age_s, "uav_0", 0), wish if isinstance(wish, tuple) else (wish,)
        command = self.uav.motion.message(header, wish, z_m, handing_back, reason)
        return self.driver.commands.admit(command, self.now_s)

    def run(self, seconds, wish=None, **extras):
        """With a wish, it is commanded once a second."""
        for tick in range(round(seconds / TICK_S)):
            if wish is not None and tick % round(1 / TICK_S) == 0:
                self.command(wish, **extras)
            self.now_s += TICK_S
            self.aircraft.step()
            for message in self.driver.tick(self.now_s) if self.driver else ():
                self.news.append(message)
                self.state = message if isinstance(message, Odometry) else self.state
            if tick % 10 == 0:
                self.track.append((*self.aircraft.place_m, self.aircraft.height_m))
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
        return bool(
            self.sent("SET_ATTITUDE_TARGET", last_s) or self.sent("SET_POSITION_TARGET_LOCAL_NED", last_s)
        )

    def located(self, last_s):
        return bool(self.state and self.now_s - self.state.header.stamp_s < last_s)

    def sent(self, kind, last_s=float("inf")):
        since_s = self.aircraft.time_s - last_s
        return [each for time_s, each in self.aircraft.heard if each.get_type() == kind and time_s > since_s]
