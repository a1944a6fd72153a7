"""The component aboard each UAV: it places detections, keeps the COP, and flies plans within the fence."""

import math

import numpy as np

from coop_search.core.briefing import Briefing
from coop_search.core.fence import safe_bank_rad
from coop_search.core.flight import Flight
from coop_search.core.messages import Author, Inbox, Message, Odometry
from coop_search.core.uav_messages import BankCommand, CopUpdate, Detections, Footprint, Plan, Plans, Scan
from coop_search.targets.cop import Cop, Rebroadcast
from coop_search.targets.heat_map import HeatCounter
from coop_search.targets.tracking.conversion import place_on_map
from coop_search.targets.tracking.tracker import Tracker

OWN_PATCHES_RESENT = 2


class Vehicle:
    def __init__(self, briefing: Briefing, name: str) -> None:
        self.cop = Cop()
        self._briefing = briefing
        self._uav = briefing.team[name]
        self._author = Author(name)
        self._tracker = Tracker(briefing.tracker)
        self._counter = HeatCounter(briefing.grid, name)
        self._rebroadcast = Rebroadcast(self.cop)
        self._flight: Flight | None = None
        self._plan: tuple[float, Plan] | None = None

    def detect(self, now_s: float, inbox: Inbox) -> list[Message]:
        for state in inbox.of(Odometry):
            heading_rad, speed_mps = state.heading_rad, self._uav.airframe.speed_mps
            east_mps, north_mps = state.ground_velocity_mps
            wind_mps = (
                east_mps - speed_mps * math.cos(heading_rad),
                north_mps - speed_mps * math.sin(heading_rad),
            )
            self._flight = Flight(*state.position_m[:2], heading_rad, state.bank_rad, *wind_mps)
        if self._flight is None:
            return []
        sensor = self._uav.sensor
        noise = (sensor.range_noise_m, math.radians(sensor.azimuth_noise_deg))
        return [
            Detections(
                self._author.header(scan.header.stamp_s),
                Footprint(self._flight.x_m, self._flight.y_m, sensor.radius_m),
                sensor.detection_probability,
                sensor.false_alarms,
                *place_on_map(self._flight, scan.range_m, scan.azimuth_rad, *noise),
            )
            for scan in inbox.of(Scan)
        ]

    def fuse(self, now_s: float, inbox: Inbox) -> list[Message]:
        if self._flight is None:
            return []
        mine = Footprint(self._flight.x_m, self._flight.y_m, self._uav.sensor.radius_m)
        scans = [
            scan
            for scan in inbox.of(Detections)
            if math.dist(scan.footprint[:2], mine[:2]) < scan.footprint.radius_m + mine.radius_m
        ]
        own = next(index for index, scan in enumerate(scans) if scan.header.source == self._uav.name)
        footprints = np.array([scan.footprint for scan in scans])
        for index, scan in enumerate(scans):
            self._tracker.absorb(scan, None if index == own else mine)
        patches = self._counter.count(scans[own], footprints, own) + self._rebroadcast.take(
            OWN_PATCHES_RESENT
        )
        update = CopUpdate(
            self._author.header(now_s), self._flight, self._tracker.report(footprints, own), tuple(patches)
        )
        self._rebroadcast.include(self.cop.merge(update))
        return [update]

    def steer(self, now_s: float, inbox: Inbox) -> list[Message]:
        for update in inbox.of(CopUpdate):
            self.cop.merge(update)
        for plans in inbox.of(Plans):
            for plan in plans.plans:
                if plan.vehicle == self._uav.name:
                    self._plan = plans.header.stamp_s, plan
        if self._flight is None or self._plan is None:
            return []
        start_s, plan = self._plan
        wish_rad = plan.banks_rad[int((now_s - start_s) / plan.step_s + 1e-6)]
        bank_rad = safe_bank_rad(
            self._flight, self._uav.airframe, self._uav.fence, wish_rad, self._briefing.step_s
        )
        return [BankCommand(self._author.header(now_s), bank_rad)]
