"""The component aboard each UAV: it places detections, keeps the COP, and flies within the fence."""

import math
from collections.abc import Sequence

import numpy as np

from coop_search.core.messages import Author, Header, Inbox, Message
from coop_search.core.operator_link import OperatorLink
from coop_search.flying.cop import Rebroadcast
from coop_search.flying.flight_control import FlightControl
from coop_search.flying.navigation import Navigation
from coop_search.models.sensors.footprint import Footprint
from coop_search.models.sensors.sensor import Coverage
from coop_search.targets.briefing import Briefing
from coop_search.targets.guidance import Guidance
from coop_search.targets.heat_map import HeatCounter
from coop_search.targets.messages import CopUpdate, Detections, HeatPatch, Plans, TargetCop
from coop_search.targets.onboard_planner import OnboardPlanner
from coop_search.targets.strategy import UavStrategy
from coop_search.targets.tracking.tracker import Tracker

TRACKED_LATENESS_STEPS = 3


class Vehicle:
    """One UAV's part of the search, in three stages of a step: detect, fuse and steer."""

    def __init__(self, briefing: Briefing, strategy: UavStrategy, name: str) -> None:
        self.state = "starting"
        self.cop = TargetCop()
        self._briefing, self._uav = briefing, briefing.team[name]
        self._author = Author(name)
        self._navigation = Navigation(self._uav.motion)
        self._tracker = Tracker(briefing.tracker)
        self._counter = HeatCounter(briefing.grid, name, briefing.step_s)
        self._coverages: dict[float, Coverage] = {}  # of our scans that are yet to be counted, by stamp
        self._shares_counts = all(uav.sensor.fills_footprint for uav in briefing.team.values())
        self._repeats = Rebroadcast(self.cop)
        self._link = OperatorLink(name)
        self._onboard = OnboardPlanner(briefing, strategy, name, self.cop, self._link.orders)
        self._guidance = Guidance(briefing, self._uav, self._onboard)
        self._control = FlightControl(briefing, self._uav, self._guidance, self._link)
        self._filtered: dict[str, Header] = {}

    def detect(self, now_s: float, inbox: Inbox) -> list[Message]:
        """Report to the operator, and place each new scan on the map from where the UAV was at its stamp."""
        self._navigation.hear(inbox)
        self._control.hear_orders(inbox)
        sensor, messages = self._uav.sensor, self._link.report(now_s, self.state)
        for scan, pose in self._navigation.new_scans(inbox.of(sensor.scan_type)):
            stamp_s = scan.header.stamp_s
            look = sensor.locate(self._briefing.grid, pose, scan)
            self._coverages[stamp_s] = look.coverage
            messages.append(Detections(self._author.header(stamp_s), look.footprint, *look[2:]))
        return messages

    def fuse(self, now_s: float, inbox: Inbox) -> list[Message]:
        """Filter and count the scans that overlap our footprint, and tell the team our part of the COP."""
        flight = self._navigation.now(now_s, self._briefing.step_s)
        if flight is None:
            return []
        name, sensor, heard = self._uav.name, self._uav.sensor, inbox.of(Detections)
        own_scans = [] if sensor.fills_footprint else [scan for scan in heard if scan.header.source == name]
        mine = own_scans[-1].footprint if own_scans else sensor.footprint(sensor.view(flight))
        scans = self._new_scans_over(mine, heard)
        latest = {name: mine} | {scan.header.source: scan.footprint for scan in scans}
        names = sorted(latest)
        footprints, own = np.array([latest[each] for each in names]), names.index(name)

        counted: dict[int, HeatPatch] = {}
        for scan in scans:
            if now_s - scan.header.stamp_s <= TRACKED_LATENESS_STEPS * self._briefing.step_s:
                self._tracker.absorb(scan, None if scan.header.source == name else mine)
            if scan.header.source == name and (coverage := self._coverages.get(scan.header.stamp_s)):
                footprints[own] = scan.footprint
                sharing = (footprints, own) if self._shares_counts else (footprints[own : own + 1], 0)
                counted |= {patch.tile: patch for patch in self._counter.count(scan, coverage, *sharing)}
        self._coverages.clear()
        self._tracker.advance(now_s)

        resent = self._repeats.take()
        tracks = self._tracker.report(footprints, own)
        on_duty = self._navigation.is_flying and not (self._control.off_duty or self._link.destination)
        update = CopUpdate(self._author.header(now_s), flight, tracks, (*counted.values(), *resent), on_duty)
        self._repeats.merge_own(update)
        self._onboard.note(update)
        return [update]

    def steer(self, now_s: float, inbox: Inbox) -> list[Message]:
        for update in inbox.of(CopUpdate):
            if update.header.source != self._uav.name:
                self._repeats.merge_peers(update)
                self._onboard.note(update)
        self._navigation.hear(inbox)
        self._guidance.hear(inbox.of(Plans), now_s)
        self._control.hear_orders(inbox)
        self._control.hear(now_s, inbox)
        commands = self._control.steer(self._author, now_s, self._navigation)
        self.state = self._control.state
        return commands

    def share_maps(self, now_s: float, inbox: Inbox) -> Sequence[Message]:
        """With no ground nodes, one UAV's maps and figures stand for the team's."""
        return [*self._onboard.maps(now_s), *self._onboard.figures(Header(now_s, self._uav.name, 0))]

    def _new_scans_over(self, mine: Footprint, scans: Sequence[Detections]) -> list[Detections]:
        new = []
        for scan in scans:
            header, theirs = scan.header, scan.footprint
            overlaps = math.dist(theirs[:2], mine[:2]) < theirs.radius_m + mine.radius_m
            if overlaps and (header.source not in self._filtered or header > self._filtered[header.source]):
                self._filtered[header.source] = header
                new.append(scan)
        return new
