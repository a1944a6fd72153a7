"""A MAVLink conversation with one autopilot."""

from collections.abc import Iterable
from typing import Any, Protocol

from pymavlink.dialects.v20 import ardupilotmega as mavlink

READ_BYTES = 65_535
MAX_READS = 1000  # in one turn, so that a flood cannot stop the commands
UNPAIRED_SYSTEM = 245  # not 255: ArduPlane would take our heartbeats for its ground station's
TEXT_BYTES = 50
AUTOPILOT = mavlink.MAV_COMP_ID_AUTOPILOT1


class Transport(Protocol):
    """A socket or a serial port."""

    def recv(self, size: int, /) -> bytes:
        """What has arrived, without waiting."""

    def write(self, data: bytes, /) -> object: ...


class Link:
    """Sends to one autopilot, and picks its messages from all that are heard."""

    def __init__(self, transport: Transport, system_id: int | None) -> None:
        self.send = mavlink.MAVLink(transport, UNPAIRED_SYSTEM, mavlink.MAV_COMP_ID_ONBOARD_COMPUTER)
        self.send.robust_parsing = True
        self._transport, self._wanted = transport, system_id
        self._systems: list[int] = []
        self._unwanted: set[int] = set()
        self._long_texts = 0

    @property
    def fault(self) -> str | None:
        """Why none of the autopilots that speak can be taken for ours."""
        if len(self._systems) > 1:
            return f"heard system ids {_listed(self._systems)}: set system_id"
        if self._unwanted and not self._systems:
            return f"system_id is {self._wanted}, but heard only {_listed(self._unwanted)}"
        return None

    @property
    def target(self) -> tuple[int, int]:
        return self._systems[0], AUTOPILOT

    def receive(self) -> list[Any]:
        """Our autopilot's messages. Those of ground stations, cameras and other aircraft are left out."""
        messages = []
        for _ in range(MAX_READS):
            if not (data := self._transport.recv(READ_BYTES)):
                break
            messages += [message for message in self.send.parse_buffer(data) or () if self._is_ours(message)]
        return messages

    def beat(self) -> None:
        self.send.heartbeat_send(
            mavlink.MAV_TYPE_ONBOARD_CONTROLLER, mavlink.MAV_AUTOPILOT_INVALID, 0, 0, mavlink.MAV_STATE_ACTIVE
        )

    def request(self, message_id: int, period_s: float) -> None:
        self.send.command_long_send(
            *self.target, mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, 0, message_id, period_s * 1e6, 0, 0, 0, 0, 0
        )

    def tell_pilot(self, text: str) -> None:
        """A long text goes in chunks that share an id, the last of which is not full."""
        data, text_id = text.encode(), 0
        if len(data) >= TEXT_BYTES:
            text_id = self._long_texts = self._long_texts % 0xFFFF + 1
        for chunk, start in enumerate(range(0, len(data) + 1, TEXT_BYTES)):
            self.send.statustext_send(
                mavlink.MAV_SEVERITY_WARNING, data[start : start + TEXT_BYTES], text_id, chunk
            )

    def _is_ours(self, message: Any) -> bool:
        system = message.get_srcSystem()
        if message.get_srcComponent() != AUTOPILOT:
            return False
        is_autopilot = (
            message.get_type() == "HEARTBEAT" and message.autopilot != mavlink.MAV_AUTOPILOT_INVALID
        )
        if is_autopilot and self._wanted not in (None, system):
            self._unwanted.add(system)
        elif is_autopilot and system not in self._systems:
            self._systems.append(system)
            self.send.srcSystem = self._systems[0]  # ground stations show an aircraft's own components' texts
        return self._systems == [system]


def _listed(systems: Iterable[int]) -> str:
    return ", ".join(map(str, sorted(systems)))
