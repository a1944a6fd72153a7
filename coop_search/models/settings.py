"""The settings of aircraft and their sensors."""

from typing import Annotated

from pydantic import Field

from coop_search.core.settings import Settings
from coop_search.models.site.settings import Names

FieldOfView = Annotated[float, Field(ge=1, le=150)]
TOPIC = r"/?[A-Za-z]\w*(/[A-Za-z]\w*)*"


class SensorModelSettings(Settings):
    """What a sensor sees, and how well."""

    kind: str = Field("disc", description="disc, camera, or a kind from an installed package")
    radius_m: float = Field(650.0, ge=3, le=1e5, description="Radius of a disc's footprint on the ground")
    range_noise_m: float = Field(5.0, ge=0, le=1e3, description="Standard deviation of a disc's range")
    azimuth_noise_deg: float = Field(1.0, ge=0, le=20, description="Standard deviation of a disc's azimuth")
    detection_probability: float = Field(
        1.0, gt=0, le=1, description="Probability of detecting a large, uncovered target that is in view"
    )
    false_alarms: float = Field(0.0, ge=0, le=1000, description="Mean number of false detections per scan")
    fov_deg: tuple[FieldOfView, FieldOfView] = Field(
        (70.0, 50.0), description="A camera's field of view, as [across, along]"
    )
    tilt_deg: float = Field(0.0, ge=0, le=75, description="A camera's tilt forward; 0 looks straight down")
    stabilised: bool = Field(
        True, description="A gimbal keeps the camera level; if not, it leans with the body"
    )
    width_px: float = Field(
        1920.0, ge=16, le=1e5, description="Width in pixels of the image that the detector gets"
    )
    target_size_m: float = Field(
        2.0, ge=0.05, le=1000, description="Width of a target; about 0.75 for a person"
    )
    half_chance_px: float = Field(
        6.0,
        ge=0.1,
        le=1000,
        description="Width of a target, in pixels, at which the detection probability is halved",
    )
    position_noise_m: float = Field(
        1.5, ge=0, le=100, description="Standard deviation of a camera's position"
    )
    height_noise_m: float = Field(
        3.0, ge=0, le=100, description="Standard deviation of a camera's height above the terrain"
    )
    pointing_noise_deg: float = Field(
        1.0, ge=0, le=10, description="Standard deviation of a camera's pointing"
    )


class SensorSettings(SensorModelSettings):
    """An aircraft's sensor, as the searchers assume it, and where a real camera's detections come from."""

    boxes_topic: str = Field(
        "boxes",
        pattern=f"^({TOPIC})?$",
        description='Where a real detector publishes its boxes; "" if you publish camera_scan yourself',
    )
    camera_info_topic: str = Field(
        "camera_info",
        pattern=f"^{TOPIC}$",
        description="Topic of the sensor_msgs/CameraInfo of the detector's images",
    )
    gimbal_topic: str = Field(
        "gimbal",
        pattern=f"^({TOPIC})?$",
        description='Topic of a stabilised camera\'s attitude; "" if it always holds the heading and '
        "tilt_deg",
    )
    rectified: bool = Field(False, description="The detector's images are already undistorted")
    classes: Names = Field((), description="The class ids of vision_msgs that are targets; by default all")
    target_height_m: float = Field(
        1.5, ge=0, le=100, description="Height of a target; the middle of its box is half as high"
    )
    timing_noise_s: float = Field(
        0.03,
        ge=0,
        le=0.3,
        description="Standard deviation of a real image's time stamp, relative to the odometry's",
    )


class AircraftSettings(Settings):
    """An aircraft's kind and limits, as the searchers assume them."""

    kind: str = Field("fixed-wing", description="fixed-wing, multirotor, or a kind from an installed package")
    speed_mps: float | None = Field(
        None, ge=1, le=300, description="Airspeed; by default 30, or 10 for a multirotor"
    )
    max_bank_deg: float = Field(30.0, ge=1, le=80, description="A fixed wing's bank limit")
    roll_rate_dps: float = Field(
        45.0, ge=1, le=720, description="A fixed wing's roll-rate limit, in degrees per second"
    )
    acceleration_mps2: float = Field(3.0, ge=0.2, le=30, description="A multirotor's acceleration limit")
    lean_deg: float = Field(
        15.0,
        ge=1,
        le=60,
        description="A multirotor's tilt at full speed in still air, from which it estimates the wind",
    )
    climb_mps: float = Field(3.0, ge=0.1, le=100, description="Limit on climbing and on descending")
    endurance_s: float | None = Field(
        None,
        ge=30,
        le=1e6,
        description="Flight time until the battery is empty; if not set, the UAV never returns for a battery",
    )
    turnaround_s: float = Field(120.0, ge=0, le=86_400, description="Time to change a battery")
