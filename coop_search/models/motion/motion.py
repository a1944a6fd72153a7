"""What any kind of vehicle must answer."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

from coop_search.core.messages import Header, Message, Odometry

Command = tuple[float, ...]  # each kind of motion defines what the numbers mean
State = TypeVar("State")


class Motion(ABC, Generic[State]):
    """How one vehicle moves. It is immutable, and equal to any other with the same limits."""

    command_type: ClassVar[type[Message]]  # in which its driver takes commands
    idle: ClassVar[Command]  # what it does before its first command
    flies: ClassVar[bool] = False

    speed_mps: float

    @abstractmethod
    def advance(self, state: State, command: Command, duration_s: float) -> State:
        """The state after holding a command, within the vehicle's limits."""

    @abstractmethod
    def command_in(self, message: Any) -> Command:
        """The numbers in a message of `command_type`."""

    @abstractmethod
    def odometry(self, header: Header, state: State, z_m: float) -> Odometry:
        """The state as a driver would report it."""

    def fits(self, state: Odometry) -> bool:
        """Whether this model can be in a reported state. A vehicle in any other does not search."""
        return True
