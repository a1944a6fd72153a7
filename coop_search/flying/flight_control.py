"""What a UAV is to do in this step, and the command that does it within its fence and on its height."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Protocol

from coop_search.core.duty import Duty, OffDuty
from coop_search.core.messages import Author, Battery, Header, Inbox, Message
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.flying.height import HeightKeeper
from coop_search.flying.navigation import Navigation
from coop_search.flying.sortie import Phase, Sortie
from coop_search.flying.way_back import WayBack, is_outside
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

    spare_s: float = 0.0  # that it keeps for this on its last flight
    is_wanted: Callable[[], bool] = bool


NO_DIVERSION = Diversion()


class FlightControl:
    """In order: reach its height, get back into the area, go home, wait while off duty, and search."""

    def __init__(
        self, briefing: FlightBriefing, uav: Uav, guidance: Searching, diversion: Diversion = NO_DIVERSION
    ) -> None:
        self.state = "starting"
        self.off_duty: str | None = None  # why it is not searching
        self._uav, self._step_s = uav, briefing.step_s
        self._guidance, self._diversion = guidance, diversion
        self.sortie = Sortie(briefing, uav, diversion.spare_s) if uav.base else None
        self._duty = Duty(briefing.failsafe, briefing.duration_s, watches_battery=self.sortie is None)
        self._height = HeightKeeper(briefing, uav)
        self._is_returning = False

    def hear(self, now_s: float, inbox: Inbox) -> None:
        self.off_duty = self._duty.off_duty_reason(now_s, inbox)
        if self.sortie:
            for battery in inbox.of(Battery):
                self.sortie.gauge.note(battery)

    def recall(self) -> None:
        """The mission is over early: go home for good, or with no home hand back."""
        if self.sortie:
            self.sortie.home_by_s = -math.inf
        else:
            self._duty.duration_s = 0.0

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
        elif homing and self._diversion.is_wanted() and homing.can_divert(now_s, flight):
            wish, activity = self._guidance.search_command(now_s, flight), self._guidance.state
        elif homing:
            wish, activity = homing.command(now_s, flight), homing.phase
        elif self.off_duty:
            wish, activity = motion.hold(flight, self._step_s), self.off_duty
        else:
            wish, activity = self._guidance.search_command(now_s, flight), self._guidance.state
        self.state = self.off_duty or activity
        command, z_m = self._height.follow(flight, motion.guarded(flight, fence, wish, self._step_s))
        reason = "" if self.state.startswith("searching") else str(self.state)
        return motion.message(header, command, z_m, handing_back, reason)

    def _homing(self, now_s: float, flight: Flight) -> Sortie | None:
        """The sortie, if that has the say. One still on its way with a flat battery also hands back."""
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

    @cached_property
    def _way_back(self) -> WayBack:
        area, motion, margin_m = self._uav.airspace, self._uav.motion, self._uav.fence.margin_m
        return WayBack(area, margin_m, motion, area.shrunk(margin_m + motion.turn_radius_m()).shape)

    def _return_command(self, flight: Flight) -> Command | None:
        """Most flights never leave the area, and so never work out a way back."""
        if not (self._is_returning or is_outside(flight, self._uav.fence)):
            return None
        wish = self._way_back.wish(flight, self._uav.motion, self._uav.fence)
        self._is_returning = wish is not None
        return wish
