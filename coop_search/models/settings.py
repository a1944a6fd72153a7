"""The settings of aircraft and their sensors."""

from pydantic import Field

from coop_search.core.settings import Settings


class SensorSettings(Settings):
    """An aircraft's sensor, as the searchers assume it."""

    kind: str = Field("disc", description="disc, or a kind from an installed package")
    radius_m: float = Field(650.0, ge=3, le=1e5, description="Radius of the footprint on the ground")
    range_noise_m: float = Field(5.0, ge=0, le=1e3, description="Standard deviation of range")
    azimuth_noise_deg: float = Field(1.0, ge=0, le=20, description="Standard deviation of azimuth")
    detection_probability: float = Field(1.0, gt=0, le=1, description="Chance to detect a target in view")
    false_alarms: float = Field(0.0, ge=0, le=1000, description="Mean number of false detections per scan")


class AircraftSettings(Settings):
    """An aircraft's kind and limits, as the searchers assume them."""

    kind: str = Field("fixed-wing", description="fixed-wing, or a kind from an installed package")
    speed_mps: float = Field(30.0, ge=1, le=300, description="Airspeed")
    max_bank_deg: float = Field(30.0, ge=1, le=80, description="Bank limit")
    roll_rate_dps: float = Field(45.0, ge=1, le=720, description="Roll-rate limit, in degrees per second")
