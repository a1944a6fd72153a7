"""An order as a user writes it: in a scenario, in a call of the service, or by a click."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from coop_search.core.degrees import LatitudeLongitude
from coop_search.core.settings import Settings

MAX_ORDERS = 1000
MAX_CORNERS = 100
Metres = Annotated[float, Field(ge=-1e7, le=1e7)]
PLACE, CORNERS = ("place_m", "place"), ("corners_m", "corners")
# The settings that each kind takes
USES = {
    "look": (*PLACE, "vehicle", "stay_s"),
    "likely": (*PLACE, "radius_m", "probability"),
    "cleared": (*PLACE, "radius_m", "probability"),
    "no-fly": (*PLACE, "radius_m", *CORNERS),
    "lift": PLACE,
    "recall": ("vehicle",),
    "release": ("vehicle",),
    "confirm": (*PLACE, "radius_m"),
    "dismiss": (*PLACE, "radius_m"),
}


class OrderSettings(Settings):
    """One order of the operator."""

    at_s: float = Field(0.0, ge=0, description="When it takes effect")
    kind: Literal[
        "look", "likely", "cleared", "no-fly", "lift", "recall", "release", "confirm", "dismiss"
    ] = Field(description=f"One of {', '.join(USES)}")
    vehicle: str | None = Field(
        None,
        max_length=100,
        description="The vehicle that it is for; by default the nearest for a look, and all for a recall "
        "or a release",
    )
    place_m: tuple[Metres, Metres] | None = Field(None, description="Where, in metres east and north")
    place: LatitudeLongitude | None = Field(None, description="The same as [latitude, longitude]")
    radius_m: float | None = Field(
        None,
        gt=0,
        le=1e6,
        description="Radius of the circle around that place; by default 5% of the area's side",
    )
    corners_m: tuple[tuple[Metres, Metres], ...] | None = Field(
        None, min_length=3, max_length=MAX_CORNERS, description="A no-fly zone's outline, instead of a circle"
    )
    corners: tuple[LatitudeLongitude, ...] | None = Field(
        None, min_length=3, max_length=MAX_CORNERS, description="The same as [latitude, longitude]"
    )
    probability: float | None = Field(
        None,
        gt=0,
        lt=1,
        description="Probability that a mark is right; by default 0.5 for likely and 0.9 for cleared",
    )
    stay_s: float | None = Field(
        None, ge=0, description="How long a look lasts; by default 30 s for a UAV and 5 steps for a robot"
    )

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        uses = USES[self.kind]
        given = [name for name, value in self if value is not None and name not in ("at_s", "kind")]
        if stray := [name for name in given if name not in uses]:
            raise ValueError(f"{self.kind} takes no {stray[0]}; leave it out")
        places = [name for name in uses if name in PLACE + CORNERS]
        if places and sum(name in given for name in places) != 1:
            raise ValueError(f"{self.kind} needs exactly one of {', '.join(places)}")
        if self.radius_m and (self.corners_m or self.corners):
            raise ValueError("a zone with corners takes no radius_m; leave it out")
        return self
