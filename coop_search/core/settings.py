"""The base of every section of a scenario."""

from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator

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
