"""Where a stock robot is in the area: from its odometry and its start, or from AMCL."""

import math
from collections import deque
from typing import NamedTuple

from coop_search.core.duty import GRACE_S
from coop_search.core.messages import Odometry
from coop_search.core.rover_settings import RoverSettings
from coop_search.drivers.freshness import RemoteClock
from coop_search.sources.briefing import SourceBriefing

LEAP_STRIDES = 5  # odometry that leaps so far beyond what the robot can drive has been reset
KEPT_POSES = 1000
UNFIXED_M = 2.0  # AMCL gives a pose every 0.25 m by default, and none while the robot stands
VAGUE_M = 1.0  # a standard deviation; RViz's "2D Pose Estimate" starts AMCL with 0.5


class Pose(NamedTuple):
    """A position and a heading on the floor."""

    x_m: float
    y_m: float
    heading_rad: float

    @classmethod
    def of(cls, state: Odometry) -> "Pose":
        return cls(*state.position_m[:2], state.heading_rad)

    def then(self, move: "Pose") -> "Pose":
        """Where a move, given in this pose's own frame, ends."""
        cos, sin = math.cos(self.heading_rad), math.sin(self.heading_rad)
        return Pose(
            self.x_m + cos * move.x_m - sin * move.y_m,
            self.y_m + sin * move.x_m + cos * move.y_m,
            self.heading_rad + move.heading_rad,
        )

    def inverse(self) -> "Pose":
        return Pose(0.0, 0.0, -self.heading_rad).then(Pose(-self.x_m, -self.y_m, 0.0))


class Localiser:
    """The pose is the odometry, moved by the `anchor`: where the odometry's origin lies in the area."""

    def __init__(
        self, briefing: SourceBriefing, settings: RoverSettings, start: Pose | None, anchor: Pose | None
    ) -> None:
        self.anchor = Pose(0.0, 0.0, 0.0) if settings.localised else anchor
        self.clock = RemoteClock()
        self.pose: Pose | None = None
        self.stamp_s = -math.inf
        self.driven_m = 0.0
        self._briefing, self._settings, self._start = briefing, settings, start
        self._history: deque[tuple[float, Pose]] = deque(maxlen=KEPT_POSES)  # by the robot's clock
        self._odometry_s = self._fix_s = -math.inf
        self._new_fix: Pose | None = None
        self._fixed_at_m = 0.0
        self._fault, self._is_lost = "", False

    def take_odometry(self, own: Odometry, frame: str, now_s: float) -> bool:
        """Whether it gave a new pose."""
        settings, remote_s = self._settings, own.header.stamp_s or now_s
        if settings.localised:
            self._fault = self._frame_fault(
                "odometry", frame, "odometry_topic or area_frame, or drop localised and give it a start"
            )
        stamp_s = self.clock.local_s(remote_s, now_s) if own.is_sound() else None
        if stamp_s is None or self._is_lost:
            return False
        moved_m = math.dist(own.position_m[:2], self._history[-1][1][:2]) if self._history else 0.0
        reach_s = abs(stamp_s - self._odometry_s) + LEAP_STRIDES * self._briefing.step_s
        self._is_lost = not settings.localised and moved_m > self._briefing.speed_mps * reach_s
        self._history.append((remote_s, Pose.of(own)))
        self._odometry_s, self.driven_m = stamp_s, self.driven_m + moved_m
        self._renew_anchor(remote_s)
        if self._doubt() or self.anchor is None:
            return False
        self.pose, self.stamp_s = self.anchor.then(Pose.of(own)), stamp_s
        return True

    def take_fix(self, fix: Odometry, frame: str, variance_m2: float) -> None:
        """A pose from AMCL, stamped by the robot's clock with the time of the scan that it comes from."""
        self._fault = self._frame_fault("pose", frame, "pose_topic or area_frame")
        if not (self._fault or (fix.is_sound() and variance_m2 <= VAGUE_M**2)):
            self._fault = f"AMCL is unsure of its position by over {VAGUE_M:g} m; give it a 2D Pose Estimate"
        if not self._fault:
            self._new_fix, self._fix_s = Pose.of(fix), fix.header.stamp_s

    def trouble(self, now_s: float) -> str:
        """Why the robot must stand, if it must."""
        if abs(now_s - self._odometry_s) > GRACE_S and not self._is_lost:
            return "no odometry"
        return self._doubt()

    def _renew_anchor(self, remote_s: float) -> None:
        if self._new_fix:
            _, then = min(self._history, key=lambda entry: abs(entry[0] - (self._fix_s or remote_s)))
            self.anchor, self._fixed_at_m, self._new_fix = (
                self._new_fix.then(then.inverse()),
                self.driven_m,
                None,
            )
        elif self.anchor is None and self._start and not self._settings.pose_topic:
            self.anchor = self._start.then(self._history[-1][1].inverse())

    def _doubt(self) -> str:
        topic = self._settings.pose_topic
        if self._is_lost:
            return "its odometry was reset; launch again"
        if self._fault or not topic:
            return self._fault
        if self.anchor is None:
            return f"no pose on {topic} yet; start AMCL, and give it a 2D Pose Estimate"
        if self.driven_m - self._fixed_at_m > UNFIXED_M:
            return f"no pose on {topic} for {UNFIXED_M:g} m; check AMCL and the laser"
        return ""

    def _frame_fault(self, what: str, frame: str, settings: str) -> str:
        wanted = self._settings.area_frame
        if frame.lstrip("/") == wanted.lstrip("/"):
            return ""
        return f"its {what} is in the frame {frame!r}, not {wanted!r}; change {settings}"
