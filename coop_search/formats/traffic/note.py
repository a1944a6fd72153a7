"""What our own traffic files say beside their fixes: a version, the place and the roads."""

from typing import Literal

import numpy as np
from pydantic import ValidationError

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.core.settings import Point, Settings
from coop_search.formats.traffic.recorded import Traffic
from coop_search.models.site.settings import Origin

NOTE_NAME = "coop_search_traffic"


class Note(Settings):
    """The roads and the place on Earth that a traffic file carries."""

    format: Literal[1] = 1
    origin: Origin | None = None
    roads_m: tuple[tuple[Point, ...], ...] = ()

    @classmethod
    def on(cls, traffic: Traffic) -> str:
        roads_m = tuple(road_m.round(1).tolist() for road_m in traffic.roads_m)
        return cls(origin=traffic.origin, roads_m=roads_m).model_dump_json()

    @classmethod
    def parse(cls, text: str | bytes) -> "Note":
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise InputError(
                f"its {NOTE_NAME} note is damaged or from a later release; make the file again, or upgrade"
            ) from error

    @property
    def roads(self) -> tuple[Floats, ...]:
        return tuple(np.array(road_m) for road_m in self.roads_m)
