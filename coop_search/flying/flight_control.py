"""What a UAV is to do in this step, and the command that does it within its fence and on its height."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from coop_search.core.duty import Duty, OffDuty
from coop_search.core.messages import Author, Battery, Header, Inbox, Message
from coop_search.core.operator_link import LOOKING, RECALLED, OperatorLink
from coop_search.core.orders import Kind, Order
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.flying.escape import LEAVING, Escape
from coop_search.flying.height import HeightKeeper
from coop_search.flying.navigation import Navigation
from coop_search.flying.sortie import Phase, Sortie
from coop_search.flying.visit import Visit
from coop_search.flying.way_back import WayBack, is_outside
from coop_search.flying.zones import ZonedBriefing
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command

HOVERING = "not searching: hovering or on the ground"
FINDING_HEIGHT = "going to its height"
HANDING_BACK = (OffDuty.LOW_BATTERY, OffDuty.MISSION_OVER, Phase.AT_HOME)


class Searching(Protocol):
    """What steers a UAV while it is free to search."""

    state: str

    def search_command(self, now_s: float, flight: Flight) -> Command: ...


class Diversion(NamedTuple):
    """What may take a UAV off its way home, while it has time in hand."""

    spare_s: float = 0.0  # the time that it keeps for this on its last flight
    is_wanted: Callable[[], bool] = bool


NO_DIVERSION = Diversion()


class FlightControl:
    """Chooses what a UAV does in each step.

    In order: reach its height, get back into the area, get clear of a new no-fly zone, go home, wait while
    off duty, go where the operator has sent it, and search.
    """

    def __init__(
        self,
        briefing: FlightBriefing,
        uav: Uav,
        guidance: Searching,
        link: OperatorLink,
        diversion: Diversion = NO_DIVERSION,
    ) -> None:
        self.state = "starting"
        self.off_duty: str | None = None  # why it is not searching
        self._uav, self._step_s = uav, briefing.step_s
        self._guidance, self._diversion = guidance, diversion
        self.sortie = Sortie(briefing, uav, diversion.spare_s) if uav.base else None
        self._duty = Duty(briefing.failsafe, briefing.duration_s, watches_battery=self.sortie is None)
        self._height = HeightKeeper(briefing, uav)
        self._is_returning = False
        self._link, self.briefing = link, ZonedBriefing[Any](briefing)
        self._first_fence = uav.fence
        self._escape: Escape | None = None
        self._visit: Visit | None = None

    def hear_orders(self, inbox: Inbox) -> None:
        if self._link.hear(inbox) and self.briefing.follow(self._link.orders.zones):
            self._uav = self.briefing.present.team[self._uav.name]
            self._escape = Escape(self.briefing, self._uav.name) if self._link.orders.zones else None
            self._visit = None
            self.__dict__.pop("_way_back", None)
            if self.sortie:
                self.sortie.reroute(self.briefing.present)

    def hear(self, now_s: float, inbox: Inbox, is_over: bool = False) -> None:
        """`is_over` ends the search early: the UAV goes home, or with no home hands back."""
        self._duty.is_over = is_over and self.sortie is None
        self.off_duty = self._duty.off_duty_reason(now_s, inbox)
        order = self._link.destination
        is_recalled = order is not None and order.kind == Kind.RECALL
        if self.sortie:
            self.sortie.set_recalled(is_over or is_recalled)
            for battery in inbox.of(Battery):
                self.sortie.gauge.note(battery)
        elif is_recalled:
            self.off_duty = self.off_duty or RECALLED

    def steer(self, author: Author, now_s: float, navigation: Navigation) -> list[Message]:
        """This step's command, if any. Silence hands the aircraft to its autopilot's own failsafe."""
        if (flight := navigation.now(now_s, self._step_s)) is None:
            self.state = "not commanding: no odometry"
            return []
        if not navigation.is_flying:
            self.state = HOVERING
            return []
        return [self._command(author.header(now_s), flight)]

    def _command(self, header: Header, flight: Flight) -> Message:
        now_s, motion, fence = header.stamp_s, self._uav.motion, self._uav.fence
        homing = self._homing(now_s, flight)
        handing_back = self.off_duty in HANDING_BACK
        wish: Command | None
        if not handing_back and self._height.must_wait(flight):
            wish, activity = motion.hold(flight, self._step_s), FINDING_HEIGHT
            self.off_duty = self.off_duty or activity
        elif (wish := self._return_command(flight)) is not None:
            fence, activity = self._way_back.fence, self._way_back.state
        elif self._escape and (wish := self._escape.wish(flight)) is not None:
            fence, activity = self._first_fence, self._escape.state
        elif homing and self._diversion.is_wanted() and homing.can_divert(now_s, flight):
            wish, activity = self._guidance.search_command(now_s, flight), self._guidance.state
        elif homing:
            wish, activity = homing.command(now_s, flight), homing.phase
        elif self._link.destination and self.off_duty in (None, RECALLED):
            wish, activity = self._visit_command(now_s, flight, self._link.destination), LOOKING
        elif self.off_duty:
            wish, activity = motion.hold(flight, self._step_s), self.off_duty
        else:
            wish, activity = self._guidance.search_command(now_s, flight), self._guidance.state
        self.state = activity if activity == LEAVING and not handing_back else self.off_duty or activity
        command, z_m = self._height.follow(flight, motion.guarded(flight, fence, wish, self._step_s))
        reason = "" if self.state.startswith("searching") else str(self.state)
        return motion.message(header, command, z_m, handing_back, reason)

    def _homing(self, now_s: float, flight: Flight) -> Sortie | None:
        """The sortie, if the UAV is going home or is there. A flat battery on the way hands it back."""
        if (sortie := self.sortie) is None:
            return None
        sortie.update(now_s, flight)
        if sortie.phase == Phase.OUT:
            return None
        if sortie.phase == Phase.GOING_HOME and sortie.gauge.is_flat:
            self.off_duty = OffDuty.LOW_BATTERY
        elif self.off_duty != OffDuty.MISSION_OVER:
            self.off_duty = sortie.phase
        return sortie

    def _visit_command(self, now_s: float, flight: Flight, order: Order) -> Command:
        if self._visit is None or self._visit.order is not order:
            self._visit = Visit(self.briefing.present, self._uav, order, flight)
        command = self._visit.command(now_s, flight)
        if self._visit.has_arrived:
            self._link.note_arrival(now_s)
        return command

    @cached_property
    def _way_back(self) -> WayBack:
        area, motion, margin_m = self._uav.airspace, self._uav.motion, self._uav.fence.margin_m
        return WayBack(area, margin_m, motion, area.shrunk(margin_m + motion.turn_radius_m()).shape)

    def _return_command(self, flight: Flight) -> Command | None:
        """Most flights never leave the area, and so never work out a way back."""
        if not (self._is_returning or is_outside(flight, self._first_fence)):
            return None
        wish = self._way_back.wish(flight, self._uav.motion, self._first_fence)
        self._is_returning = wish is not None
        return wish
