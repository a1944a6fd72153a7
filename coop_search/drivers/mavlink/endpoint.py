"""Where an autopilot is reached."""

import re
from typing import Any, NamedTuple

from coop_search.core.autopilot_settings import AutopilotSettings
from coop_search.core.errors import CoopSearchError, SettingError
from coop_search.core.scenario import DriverSettings

FIRST_PORT = 14540  # where PX4 sends to a companion computer
DEFAULT_BAUD = 115_200
NETWORK = re.compile(r"(udpin|udpout|tcp):([\w.-]+):(\d{1,5})", re.ASCII)
SERIAL = re.compile(r"(/dev/[^,]+)(?:, ?([1-9]\d{2,6}))?", re.ASCII)


class Endpoint(NamedTuple):
    """A network address or a serial port that carries MAVLink."""

    kind: str  # udpin, udpout, tcp or serial
    place: str  # a host or a device
    number: int  # a port or a baud rate

    def __str__(self) -> str:
        return self.place if self.kind == "serial" else f"{self.kind}:{self.place}:{self.number}"

    def open(self) -> Any:
        """A pymavlink connection. Its own parser of addresses would also run programs and replay files."""
        from pymavlink import mavutil

        address = f"{self.place}:{self.number}"
        try:
            if self.kind == "serial":
                return mavutil.mavserial(self.place, self.number, autoreconnect=True)
            if self.kind == "tcp":
                return mavutil.mavtcp(address, autoreconnect=True, retries=1)
            connection = mavutil.mavudp(address, input=self.kind == "udpin")
            if self.kind == "udpout":  # or else its first send would have it listen on every interface
                connection.port.connect((self.place, self.number))
        except OSError as error:
            raise CoopSearchError(f"cannot open {self}: {error}; check driver.autopilots") from None
        return connection


def autopilot_of(settings: DriverSettings, index: int) -> tuple[Endpoint, int | None]:
    """A UAV's endpoint, and its system id if one is given."""
    own = settings.autopilots[index] if index < len(settings.autopilots) else AutopilotSettings()
    if own.endpoint is None:
        return Endpoint("udpin", "127.0.0.1", FIRST_PORT + index), own.system_id
    if (match := NETWORK.fullmatch(own.endpoint)) and 0 < int(match[3]) < 2**16:
        return Endpoint(match[1], match[2], int(match[3])), own.system_id
    if match := SERIAL.fullmatch(own.endpoint):
        return Endpoint("serial", match[1], int(match[2] or DEFAULT_BAUD)), own.system_id
    raise SettingError(
        f"driver.autopilots.{index}.endpoint",
        f"cannot be {own.endpoint!r}; write udpin:HOST:PORT, udpout:HOST:PORT, tcp:HOST:PORT "
        "or /dev/DEVICE,BAUD",
    )
