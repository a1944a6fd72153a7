"""The settings of simulated targets."""

from pydantic import Field

from coop_search.core.settings import Settings


class CampSettings(Settings):
    """Groups of targets that each wander around one place."""

    count: int = Field(2, ge=1, le=100, description="Number of camps")
    targets: int = Field(10, ge=1, le=10_000, description="Targets in each camp")
    radius_m: float = Field(400.0, gt=0, le=1e6, description="How far targets wander from their camp")
    max_speed_mps: float = Field(8.0, ge=0, le=100, description="Top speed of a target")
    separation_m: float = Field(
        2500.0, ge=0, description="Minimum distance between camps, as far as the area allows"
    )
