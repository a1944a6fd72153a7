"""How fast the mission runs, and the services that change it."""

import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from rclpy.node import Node as RosNode
from std_srvs.srv import Trigger

from coop_search.ros.launch_plan import LEAST_SPEED
from coop_search.srv import SetSpeed


class Reply(NamedTuple):
    """What was done, or why it was refused."""

    success: bool
    message: str


OVER = Reply(False, "the mission is over")


class Pace:
    """In lockstep it says when each step may start. On the wall clock it can only hold the vehicles."""

    def __init__(self, speed: float, step_s: float, hold: Callable[[bool], None] | None = None) -> None:
        """`hold` tells the vehicles to hold or to carry on. Only the wall clock has one."""
        self.paused, self.speed, self.can_step = False, speed, hold is None
        self.is_over = False
        self._step_s, self._hold = step_s, hold
        self._steps_asked = 0
        self._started_s = -math.inf  # when the last step was due, by time.monotonic

    def pause(self) -> Reply:
        return self._set_paused(True)

    def resume(self) -> Reply:
        return self._set_paused(False)

    def step(self) -> Reply:
        if refusal := self._refusal("run a single step"):
            return refusal
        self.paused = True
        self._steps_asked += 1
        return Reply(True, f"paused after one more step of {self._step_s:g} s")

    def set_speed(self, speed: float) -> Reply:
        if refusal := self._refusal("change speed"):
            return refusal
        if not speed >= LEAST_SPEED:
            return Reply(
                False, f"speed cannot be {speed:g}; give a multiple of real time, such as 10, or .inf"
            )
        self.speed = speed
        return Reply(True, "as fast as it can go" if math.isinf(speed) else f"{speed:g} times real time")

    def wait_s(self) -> float:
        """Real seconds until the next step may start."""
        if self.paused:
            return 0.0 if self._steps_asked else math.inf
        return max(self._started_s + self._step_s / self.speed - time.monotonic(), 0.0)

    def start_step(self) -> None:
        """A slow step is made up for, but a pause or a long stall is not."""
        now_s, period_s = time.monotonic(), self._step_s / self.speed
        due_s = self._started_s + period_s
        self._started_s = due_s if due_s <= now_s < due_s + period_s else now_s
        self._steps_asked = max(self._steps_asked - 1, 0)

    def _set_paused(self, paused: bool) -> Reply:
        if self.is_over:
            return OVER
        self.paused, self._steps_asked = paused, 0
        if self._hold:
            self._hold(paused)
        return Reply(True, "paused" if paused else "resumed")

    def _refusal(self, action: str) -> Reply | None:
        if not self.can_step:
            return Reply(False, f"cannot {action} on the wall clock; only the backend sim can")
        return OVER if self.is_over else None


def offer_pace(ros_node: RosNode, pace: Pace) -> None:
    def offer(kind: Any, name: str, answer: Callable[[Any], Reply]) -> None:
        ros_node.create_service(kind, name, lambda request, _: kind.Response(**answer(request)._asdict()))

    offer(Trigger, "pause", lambda _: pace.pause())
    offer(Trigger, "resume", lambda _: pace.resume())
    offer(Trigger, "step", lambda _: pace.step())
    offer(SetSpeed, "set_speed", lambda request: pace.set_speed(request.speed))
