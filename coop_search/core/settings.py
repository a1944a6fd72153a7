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
