"""The driver contract: all that passes between a vehicle's node and the vehicle, simulated or real."""

from typing import NamedTuple

from coop_search.core.messages import Battery, Message, Odometry
from coop_search.core.source_messages import DriveCommand, Illuminance
from coop_search.core.uav_messages import BankCommand, Scan
from coop_search.formats import ros_encoding


class Term(NamedTuple):
    """One topic. Unless it is optional, a message is due at least once a step."""

    kind: type[Message]
    jobs: tuple[str, ...]
    is_command: bool = False  # the driver subscribes to it; it publishes the others
    is_optional: bool = False
    is_perception: bool = False  # it comes from the user's own node, whatever the driver

    @property
    def type_name(self) -> str:
        return ros_encoding.type_name(self.kind)

    def topic(self, vehicle: str) -> str:
        return f"/{vehicle}/{self.kind.topic}"


CONTRACT = (
    Term(Odometry, ("uav", "source")),
    Term(Battery, ("uav", "source"), is_optional=True),
    Term(Scan, ("uav",), is_perception=True),
    Term(BankCommand, ("uav",), is_command=True),
    Term(Illuminance, ("source",)),
    Term(DriveCommand, ("source",), is_command=True),
)


def terms_of(job: str) -> list[Term]:
    return [term for term in CONTRACT if job in term.jobs]
