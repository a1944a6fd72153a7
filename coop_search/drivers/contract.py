"""The driver contract: all that passes between a vehicle's node and the vehicle, simulated or real."""

from typing import Any, NamedTuple

from coop_search.core.messages import Battery, Message, Odometry
from coop_search.formats import ros_encoding
from coop_search.jobs.mission import DriverContract, Mission
from coop_search.models.messages import CameraScan

RUNNING = "running"  # the state of a driver with nothing to report
AIRBORNE_M = 20.0  # the height over the ground from which an aircraft counts as flying


class ContractTopic(NamedTuple):
    """Unless it is optional, a message is due on it at least once a step."""

    kind: type[Message]
    is_command: bool = False  # the driver subscribes to it; it publishes the others
    is_optional: bool = False

    @property
    def type_name(self) -> str:
        return ros_encoding.type_name(self.kind)

    def name(self, vehicle: str) -> str:
        return f"/{vehicle}/{self.kind.topic}"


def topics_of(contract: DriverContract) -> list[ContractTopic]:
    return [
        ContractTopic(Odometry),
        ContractTopic(Battery, is_optional=True),
        *map(ContractTopic, contract.senses),
        ContractTopic(contract.motion.command_type, is_command=True),
    ]


def takes_boxes(mission: Mission[Any], vehicle: str) -> bool:
    """Whether our camera driver makes this vehicle's scans, from a real detector's boxes."""
    has_camera = CameraScan in mission.contracts()[vehicle].senses
    return has_camera and bool(mission.briefing.team[vehicle].sensor.settings.boxes_topic)
