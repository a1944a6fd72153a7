"""The base of every section of a scenario."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, create_model, field_validator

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


AnySettings = TypeVar("AnySettings", bound=Settings)


def departures_from(section: type[Settings]) -> type[Settings]:
    """A section with the same numbers, each of which is null unless the truth departs from the assumption."""
    fields: dict[str, Any] = {}
    for name, info in section.model_fields.items():
        if info.annotation not in (str, bool):
            meaning = f"True value of {name} in the simulator; by default the one that searchers assume"
            number: Any = info.annotation
            fields[name] = Annotated[(number | None, *info.metadata, Field(description=meaning))], None
    return create_model(f"{section.__name__}Departures", __base__=Settings, **fields)


def departed(assumed: AnySettings, departures: Settings) -> AnySettings:
    """The true settings."""
    return assumed.model_copy(update=departures.model_dump(exclude_none=True))
