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


class Scenario(Settings):
    """Every setting of one run."""

    format: Literal[1] = Field(1, description="Version of the scenario format")
    job: str = Field(description="uav or source")
    name: str = Field(
        "scenario", coerce_numbers_to_str=True, max_length=200, description="Name shown in the results"
    )
    strategy: str = Field(description="How the team searches")
    seed: int = Field(0, ge=0, lt=2**63, description="Seed of every random stream")
