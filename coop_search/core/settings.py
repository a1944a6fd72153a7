"""What the scenarios of both jobs have in common."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

Point = tuple[float, float]


class Settings(BaseModel):
    """A section of a scenario: immutable, finite, and with no unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_stray_booleans(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, bool) and cls.model_fields[str(info.field_name)].annotation is not bool:
            raise ValueError("true and false are not values of this setting")
        return value


class OutageSettings(Settings):
    start_s: float = Field(ge=0, description="When the outage begins")
    end_s: float = Field(ge=0, description="When it ends")
    nodes: tuple[str, ...] = Field(min_length=1, description="Nodes that hear only each other meanwhile")


class LinkSettings(Settings):
    loss: float = Field(0.0, ge=0, le=1, description="Chance that a message between two nodes is lost")
    delay_s: float = Field(0.0, ge=0, le=60, description="Time that a message takes")
    range_m: float | None = Field(None, gt=0, description="Reach of a radio; by default unlimited")
    base_m: Point | None = Field(
        None, description="Where the ground nodes are; by default amid the vehicles' starts"
    )
    outages: tuple[OutageSettings, ...] = Field((), max_length=1000, description="Partitions of the team")


class FailsafeSettings(Settings):
    low_battery: float = Field(0.2, ge=0, le=1, description="Charge at which a vehicle is handed back")
    handback_s: float = Field(
        30.0, ge=0, le=3600, description="How long a real vehicle is still held after the mission"
    )


class AutopilotSettings(Settings):
    endpoint: str | None = Field(
        None,
        description="udpin:HOST:PORT, udpout:HOST:PORT, tcp:HOST:PORT or /dev/DEVICE,BAUD; "
        "by default udpin:127.0.0.1:14540 for uav_0, 14541 for uav_1, and so on",
    )
    system_id: int | None = Field(
        None, ge=1, le=254, description="MAVLink system id; needed if the endpoint carries several aircraft"
    )


class RoverSettings(Settings):
    namespace: str | None = Field(
        None, description="Where the robot's own topics are; by default /robot_0/base, and so on"
    )
    odometry_topic: str = Field("odom", description="The robot's nav_msgs/Odometry")
    illuminance_topic: str = Field("illuminance", description="Its sensor_msgs/Illuminance")
    battery_topic: str = Field("battery_state", description="Its sensor_msgs/BatteryState, if it has one")
    command_topic: str = Field("cmd_vel", description="Where it takes a Twist or a TwistStamped")
    heading_deg: float = Field(0.0, description="Heading at its start, anticlockwise from east")
    localised: bool = Field(False, description="Its odometry is in the area's frame, so it needs no start")


class DriverSettings(Settings):
    autopilots: tuple[AutopilotSettings, ...] = Field(
        (), max_length=128, description="For the backend mavlink: the aircraft, in order from uav_0"
    )
    rovers: tuple[RoverSettings, ...] = Field(
        (), max_length=128, description="For the backend rover: the robots, in order from robot_0"
    )


class Scenario(Settings):
    """Every setting of one run."""

    format: Literal[1] = Field(1, description="Version of the scenario format")
    job: str = Field(description="uav or source")
    name: str = Field(
        "scenario", coerce_numbers_to_str=True, max_length=200, description="Name shown in the results"
    )
    strategy: str = Field(description="How the team searches")
    seed: int = Field(0, ge=0, lt=2**63, description="Seed of every random stream")
    link: LinkSettings = LinkSettings()
    failsafe: FailsafeSettings = FailsafeSettings()
    driver: DriverSettings = DriverSettings()
