"""Settings of the MAVLink driver."""

from pydantic import Field

from coop_search.core.settings import Settings


class AutopilotSettings(Settings):
    """How to reach one aircraft's autopilot."""

    endpoint: str | None = Field(
        None,
        description="udpin:HOST:PORT, udpout:HOST:PORT, tcp:HOST:PORT or /dev/DEVICE,BAUD; "
        "by default udpin:127.0.0.1:14540 for uav_0, 14541 for uav_1, and so on",
    )
    system_id: int | None = Field(
        None, ge=1, le=254, description="MAVLink system id; needed if the endpoint carries several aircraft"
    )
