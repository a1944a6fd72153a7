"""The component aboard each UAV: it logs its looks, keeps its sightings and the COP, and flies."""

import math

from coop_search.core.messages import Author, Inbox, Message
from coop_search.core.operator_link import OperatorLink
from coop_search.flying.cop import Rebroadcast
from coop_search.flying.flight_control import FINDING_HEIGHT, Diversion, FlightControl
from coop_search.flying.navigation import Navigation
from coop_search.flying.sortie import Phase
from coop_search.models.motion.flight import Flight
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.guidance import Guidance
from coop_search.rescue.look_log import LookWriter
from coop_search.rescue.messages import LookPatch, SearchCop, SearchRoutes, SearchUpdate, Sighting
from coop_search.rescue.second_look import SPARE_S
from coop_search.rescue.sightings import Sightings

NEWEST_PATCHES = 2
KEEPER_SILENT_S = 120.0  # after which a teammate takes over its sightings


class FindVehicle:
    """One UAV's part of the search, in two stages of a step: look and steer."""

    def __init__(self, briefing: FindBriefing, name: str) -> None:
        self.state = "starting"
        self._briefing, self._uav, self._author = briefing, briefing.team[name], Author(name)
        self._navigation, self._cop = Navigation(self._uav.motion), SearchCop()
        self._log, self._sightings = LookWriter(name), Sightings(briefing, name)
        self._repeats = Rebroadcast(self._cop)
        self._newest: dict[int, LookPatch] = {}  # by tile; sent at every step, so that a loss leaves no gap
        self._link = OperatorLink(name)
        self._guidance = Guidance(briefing, name, self._cop, self._sightings, self._link.orders)
        self._control = FlightControl(
            briefing, self._uav, self._guidance, self._link, Diversion(SPARE_S, self._guidance.has_look_due)
        )
        self._adopted: set[str] = set()

    def look(self, now_s: float, inbox: Inbox) -> list[Message]:
        """Take in each new scan, tell the team our part of the COP, and report to the operator."""
        self._navigation.hear(inbox)
        sensor = self._uav.sensor
        for scan, pose in self._navigation.new_scans(inbox.of(sensor.scan_type)):
            stamp_s = scan.header.stamp_s
            if not self._uav.is_grounded(pose):
                view, positions_m, covariances_m2 = sensor.placed_in(pose, scan)
                self._sightings.absorb(stamp_s, view, positions_m, covariances_m2)
                patch = self._log.add(stamp_s, view)
                self._newest[patch.tile] = patch
        self._obey(inbox)
        reports = self._link.report(now_s, self.state)
        if (flight := self._navigation.now(now_s, self._briefing.step_s)) is None:
            return reports
        update = self._update(now_s, flight, (*self._newest.values(), *self._repeats.take()))
        self._repeats.merge_own(update)
        while len(self._newest) > NEWEST_PATCHES:
            del self._newest[min(self._newest)]
        return [update, *reports]

    def steer(self, now_s: float, inbox: Inbox) -> list[Message]:
        for update in inbox.of(SearchUpdate):
            if update.header.source != self._uav.name:
                self._repeats.merge_peers(update)
                self._sightings.hear_of(update.sightings)
        for routes in inbox.of(SearchRoutes):
            self._guidance.hear(now_s, routes)
            self._sightings.hear_of(routes.finds)
        self._navigation.hear(inbox)
        self._obey(inbox)
        if not self._sightings.finds:
            self._hand_over_sightings(now_s)
        self._control.hear(now_s, inbox, is_over=bool(self._sightings.finds))
        if sortie := self._control.sortie:
            if self._guidance.wants_to_land:
                sortie.end()
            if sortie.phase != Phase.OUT:
                self._guidance.end_sortie()
        commands = self._control.steer(self._author, now_s, self._navigation)
        self.state = self._control.state
        return commands

    def _obey(self, inbox: Inbox) -> None:
        self._control.hear_orders(inbox)
        if self._link.orders.orders:
            self._guidance.rebrief(self._control.briefing.present)
            self._sightings.obey(self._link.orders)

    def _update(self, now_s: float, flight: Flight, patches: tuple[LookPatch, ...]) -> SearchUpdate:
        sortie, left_s = self._control.sortie, self._briefing.duration_s - now_s
        return SearchUpdate(
            self._author.header(now_s),
            flight,
            patches,
            self._sightings.report(),
            is_out=self._navigation.is_flying and self._control.off_duty in (None, FINDING_HEIGHT),
            is_home=sortie is not None and sortie.phase == Phase.AT_HOME,
            battery=sortie.gauge.batteries if sortie else 1,
            left_s=max(sortie.left_s(now_s) if sortie else left_s, 0.0),
            route_s=self._guidance.route_s,
            route_left_m=self._guidance.route_left_m,
        )

    def _hand_over_sightings(self, now_s: float) -> None:
        """The nearest UAV that is searching takes over a sighting whose keeper is going home or is silent.

        The keeper drops it only once it is home, since it may still have time for a second look.
        """
        name, latest = self._uav.name, self._cop.latest
        for keeper in (update for update in latest.values() if update.sightings):
            is_away = not keeper.is_out or now_s - keeper.header.stamp_s > KEEPER_SILENT_S
            for sighting in keeper.sightings if keeper.header.source != name else ():
                if not is_away and name in latest and latest[name].is_home:
                    self._sightings.candidates.pop(sighting.name, None)
                elif (
                    is_away and sighting.name not in self._adopted and self._nearest(now_s, sighting) == name
                ):
                    self._adopted.add(sighting.name)
                    self._sightings.adopt(sighting)

    def _nearest(self, now_s: float, sighting: Sighting) -> str | None:
        away_m = {
            name: math.dist(update.flight[:2], sighting.place_m)
            for name, update in self._cop.latest.items()
            if update.is_out and now_s - update.header.stamp_s <= KEEPER_SILENT_S
        }
        return min(sorted(away_m), key=away_m.__getitem__, default=None)
