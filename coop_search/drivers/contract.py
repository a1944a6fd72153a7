"""The driver contract: all that passes between a vehicle's node and the vehicle, simulated or real."""

from typing import NamedTuple

from coop_search.core.messages import Battery, Message, Odometry
from coop_search.core.source_messages import DriveCommand, Illuminance
from coop_search.core.uav_messages import BankCommand, Scan

MAP_FRAME = "map"


def body_frame(vehicle: str) -> str:
    return f"{vehicle}/base_link"


class Term(NamedTuple):
    """One topic. Unless it is optional, a message is due at least once a step."""

    kind: type[Message]
    type_name: str
    jobs: tuple[str, ...]
    is_command: bool = False  # the driver subscribes to it; it publishes the others
    is_optional: bool = False
    is_perception: bool = False  # it comes from the user's own node, whatever the driver

    def topic(self, vehicle: str) -> str:
        return f"/{vehicle}/{self.kind.topic}"


CONTRACT = (
    Term(Odometry, "nav_msgs/msg/Odometry", ("uav", "source")),
    Term(Battery, "sensor_msgs/msg/BatteryState", ("uav", "source"), is_optional=True),
    Term(Scan, "coop_search/msg/Scan", ("uav",), is_perception=True),
    Term(BankCommand, "coop_search/msg/BankCommand", ("uav",), is_command=True),
    Term(Illuminance, "sensor_msgs/msg/Illuminance", ("source",)),
    Term(DriveCommand, "geometry_msgs/msg/TwistStamped", ("source",), is_command=True),
)


def terms_of(job: str) -> list[Term]:
    return [term for term in CONTRACT if job in term.jobs]
