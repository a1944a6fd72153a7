"""What the scenarios of all jobs have in common."""

from typing import Literal

from pydantic import Field

from coop_search.core.autopilot_settings import AutopilotSettings
from coop_search.core.order_settings import MAX_ORDERS, OrderSettings
from coop_search.core.rover_settings import RoverSettings
from coop_search.core.settings import Point, Settings

JOB_CHOICES = "uav, find, source, or a job from an installed package"


class OutageSettings(Settings):
    """A time during which some nodes are cut off from the rest."""

    start_s: float = Field(ge=0, description="When the outage begins")
    end_s: float = Field(ge=0, description="When it ends")
    nodes: tuple[str, ...] = Field(
        min_length=1, description="The nodes that are cut off; they still hear each other"
    )


class LinkSettings(Settings):
    """The simulated radio between the searching nodes."""

    loss: float = Field(0.0, ge=0, le=1, description="Chance that a message between two nodes is lost")
    delay_s: float = Field(0.0, ge=0, le=60, description="Time that a message takes")
    range_m: float | None = Field(None, gt=0, description="Radio range; by default unlimited")
    base_m: Point | None = Field(
        None, description="Position of the ground station; by default the centre of the vehicles' starts"
    )
    outages: tuple[OutageSettings, ...] = Field(
        (), max_length=1000, description="Periods in which some nodes are cut off from the rest"
    )


class FailsafeSettings(Settings):
    """When a vehicle leaves the search."""

    low_battery: float = Field(
        0.2, ge=0, le=1, description="Battery reserve, from 0 to 1, at which a vehicle stops searching"
    )
    handback_s: float = Field(
        30.0,
        ge=0,
        le=3600,
        description="How long after the mission a real vehicle is kept loitering or stopped, for the "
        "pilot to take over",
    )


class DriverSettings(Settings):
    """How the drivers reach real vehicles."""

    autopilots: tuple[AutopilotSettings, ...] = Field(
        (), max_length=128, description="For the backend mavlink: the aircraft, in order from uav_0"
    )
    rovers: tuple[RoverSettings, ...] = Field(
        (), max_length=128, description="For the backend rover: the robots, in order from robot_0"
    )


class Scenario(Settings):
    """Every setting of one run."""

    format: Literal[1] = Field(1, description="Version of the scenario format")
    job: str = Field(description=JOB_CHOICES)
    name: str = Field(
        "scenario", coerce_numbers_to_str=True, max_length=200, description="Name shown in the results"
    )
    strategy: str = Field(description="The search strategy: a name, or FILE.py:NAME for your own")
    seed: int = Field(0, ge=0, lt=2**63, description="Seed of every random stream")
    link: LinkSettings = LinkSettings()
    failsafe: FailsafeSettings = FailsafeSettings()
    driver: DriverSettings = DriverSettings()
    orders: tuple[OrderSettings, ...] = Field(
        (), max_length=MAX_ORDERS, description="An operator's orders, each given at its time"
    )
