"""A ground robot: it places its readings on the map, shares them, and drives to its goal."""

import math
from collections import deque

from coop_search.core.duty import GRACE_S, Duty, OffDuty
from coop_search.core.messages import Author, Inbox, Message, Odometry
from coop_search.core.operator_link import LOOKING, RECALLED, OperatorLink
from coop_search.core.orders import Kind, Order
from coop_search.core.settings import Point
from coop_search.models.messages import DriveCommand, Measurement
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.driving import drive
from coop_search.sources.messages import Orders, Reading, RobotUpdate
from coop_search.sources.separation import Peers

REPEATED_RECENT = 2  # readings that are sent again at once, for a short gap
REPEATED_OLD = 3  # and in rotation, for a long one
REPEATED_UNORDERED = 1000  # while no orders come, since a restarted controller knows nothing
KEPT_STATES = 32
SEARCHING, NO_ORDERS, NO_ODOMETRY = "searching", "stopped: no orders", "stopped: no odometry"
UNUSABLE_READINGS = "its readings are not {}, and cannot be used; check the sensor and its unit"
STOP = (0.0, 0.0)


class Robot:
    """The part of the search that runs aboard one robot."""

    def __init__(self, briefing: SourceBriefing, name: str) -> None:
        self.state = "starting"
        self._briefing = briefing
        self._name = name
        self._author = Author(name)
        self._duty = Duty(briefing.failsafe, briefing.last_step * briefing.step_s)
        self._states: deque[Odometry] = deque(maxlen=KEPT_STATES)
        self._log: list[Reading] = []
        self._rotation = 0
        self._is_unusable = False
        self._orders: Orders | None = None
        self._peers = Peers(briefing, name)
        self._link = OperatorLink(name)

    def sense(self, now_s: float, inbox: Inbox) -> list[Message]:
        for state in inbox.of(Odometry):
            if state.is_sound() and (
                not self._states or state.header.stamp_s > self._states[-1].header.stamp_s
            ):
                self._states.append(state)
        self._link.hear(inbox)
        reports = self._link.report(now_s, self.state)
        if not self._knows_its_place(now_s):
            return reports
        first_recent = max(len(self._log) - REPEATED_RECENT, 0)
        if self.state != OffDuty.LOW_BATTERY:  # with no new readings from it, the team goes on without it
            for measurement in inbox.of(self._briefing.field.message):
                self._note(measurement)
        readings = (*self._old_readings(now_s, first_recent), *self._log[first_recent:])
        self._peers.renew_promise(now_s, self._here_m)
        return [
            RobotUpdate(self._author.header(now_s), *self._here_m, readings, self._peers.still_until_s),
            *reports,
        ]

    def steer(self, now_s: float, inbox: Inbox) -> list[Message]:
        for orders in inbox.of(Orders):
            if self._orders is None or orders.header > self._orders.header:
                self._orders = orders
            for place in orders.places:
                self._peers.learn(place)
        for update in inbox.of(RobotUpdate):
            self._peers.hear(update)
        self._link.hear(inbox)
        self.state = self._duty.off_duty_reason(now_s, inbox) or self._readiness(now_s)
        command = self._command(now_s) if self.state == SEARCHING else STOP
        if self.state == SEARCHING and self._link.destination:
            self._note_visit(now_s, self._link.destination)
        if self._is_unusable and self.state in (SEARCHING, NO_ORDERS):
            self.state = UNUSABLE_READINGS.format(self._briefing.field.message.usable)
        return [DriveCommand(self._author.header(now_s), *command)]

    @property
    def _here_m(self) -> Point:
        return self._states[-1].position_m[:2]

    def _note_visit(self, now_s: float, order: Order) -> None:
        """The controller gives the order's place as the goal. A teammate may be standing on it."""
        briefing, self.state = self._briefing, LOOKING if order.kind == Kind.LOOK else RECALLED
        if math.dist(self._here_m, order.place_m) <= max(2 * briefing.separation_m, briefing.stride_m / 2):
            self._link.note_arrival(now_s)

    def _note(self, measurement: Measurement) -> None:
        """Log a new and sound reading, at the place where the robot was when it was taken."""
        stamp_s = measurement.header.stamp_s
        nearest = min(self._states, key=lambda state: abs(state.header.stamp_s - stamp_s))
        is_new = not self._log or stamp_s > self._log[-1].stamp_s
        self._is_unusable = not measurement.is_usable()
        if is_new and not self._is_unusable and abs(nearest.header.stamp_s - stamp_s) <= GRACE_S:
            self._log.append(
                Reading(stamp_s, *nearest.position_m[:2], measurement.value, measurement.exposure_s)
            )

    def _old_readings(self, now_s: float, count: int) -> list[Reading]:
        """The next few of the first `count` in the log."""
        share = min(
            REPEATED_OLD if self._has_orders(now_s - self._briefing.step_s) else REPEATED_UNORDERED, count
        )
        first, self._rotation = self._rotation, (self._rotation + share) % max(count, 1)
        return [self._log[index % count] for index in range(first, first + share)]

    def _knows_its_place(self, now_s: float) -> bool:
        return (
            bool(self._states) and now_s - self._states[-1].header.stamp_s < self._briefing.step_s + GRACE_S
        )

    def _has_orders(self, now_s: float) -> bool:
        """Whether the step that starts now would end within the life of the last order."""
        if self._orders is None:
            return False
        briefing = self._briefing
        return briefing.step_at(now_s) - briefing.step_at(self._orders.header.stamp_s) < briefing.order_steps

    def _readiness(self, now_s: float) -> str:
        if not self._knows_its_place(now_s):
            return NO_ODOMETRY
        if not self._has_orders(now_s):
            return NO_ORDERS
        peer = self._peers.unplaced(now_s, self._here_m)
        return f"stopped: does not know where {peer} is" if peer else SEARCHING

    def _command(self, now_s: float) -> tuple[float, float]:
        assert self._orders is not None
        goal = next((goal for goal in self._orders.goals if goal.robot == self._name), None)
        if goal is None or not math.isfinite(goal.x_m + goal.y_m):
            return STOP
        speed_mps, turn_radps = drive(
            self._briefing, self._here_m, self._states[-1].heading_rad, goal[1:], self._peers.at(now_s)
        )
        return 0.0 if self._peers.must_stand(now_s) else speed_mps, turn_radps
