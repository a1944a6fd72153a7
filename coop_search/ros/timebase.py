"""Mission time and ROS stamps."""

from collections.abc import Callable
from dataclasses import dataclass

from builtin_interfaces.msg import Time
from rclpy.clock import Clock, ClockType
from rclpy.node import Node as RosNode


@dataclass
class Timebase:
    """In lockstep, stamps are mission time. On the wall clock they count from 1970."""

    start_ns: int = 0
    speed: float = 1.0

    def ros_time_ns(self, time_s: float) -> int:
        return self.start_ns + round(time_s / self.speed * 1e9)

    def stamp(self, time_s: float) -> Time:
        seconds, nanoseconds = divmod(self.ros_time_ns(time_s), 10**9)
        return Time(sec=seconds, nanosec=nanoseconds)

    def time_s(self, ros_time_ns: int) -> float:
        return (ros_time_ns - self.start_ns) / 1e9 * self.speed

    def stamp_s(self, stamp: Time) -> float:
        return self.time_s(stamp.sec * 10**9 + stamp.nanosec)


def steady_timer(ros_node: RosNode, period_s: float, callback: Callable[[], None]) -> None:
    """A timer in real seconds, even where the node's clock is simulated."""
    ros_node.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))
