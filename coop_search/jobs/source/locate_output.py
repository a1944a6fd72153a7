"""What `locate` writes, draws and says."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.palette import DEEP_HEAT, HEAT_PEAK, OPERATOR
from coop_search.core.scene import Labels, Lines, Points, Scene
from coop_search.formats.readings.survey import Survey
from coop_search.formats.source_results import SOURCES, write_places, write_sources
from coop_search.jobs.source.locate import Located
from coop_search.jobs.source.scene import (
    circles_m,
    floor_layers,
    readings_layer,
    strength_label,
)
from coop_search.models.fields.field import Field
from coop_search.models.site.earth import to_degrees
from coop_search.models.site.floor_plan import FloorPlan

NEXT, PICTURE = "next.csv", "sources.png"
FILES = SOURCES, NEXT, PICTURE
MISFIT = "The model does not fit the readings, so this is their peak, with a wider radius."


def write_tables(folder: Path, located: Located, survey: Survey, field: Field) -> None:
    write_sources(folder / SOURCES, located.sources, field, survey.origin)
    write_places(folder / NEXT, ("x", "y"), located.next_m.tolist(), survey.origin)


def scene_of(title: str, located: Located, survey: Survey, field: Field, floor: FloorPlan | None) -> Scene:
    sources = located.sources
    readings = readings_layer(
        field, located.bounds_m, lambda: (survey.places, survey.values, survey.exposures_s)
    )
    layers = (
        replace(readings, colour=HEAT_PEAK, peak_colour=DEEP_HEAT),
        *(floor_layers(floor, located.bounds_m) if floor else ()),
        Points(
            "sources",
            lambda: np.reshape([each[:2] for each in sources], (-1, 2)),
            radius_px=4,
        ),
        Lines("95% radius", lambda: circles_m(sources)),
        Labels("strengths", lambda: [strength_label(field, each) for each in sources]),
        Points("measure next", lambda: located.next_m, colour=OPERATOR, radius_px=6, hollow=True),
    )
    return Scene(title, located.bounds_m, layers, dict, status=lambda: _headline(located))


def describe(located: Located, survey: Survey, field: Field) -> str:
    def place(point_m: Floats) -> str:
        if survey.origin is None:
            return f"x {point_m[0]:.2f} m, y {point_m[1]:.2f} m"
        longitude, latitude = to_degrees(survey.origin, point_m[None])[0]
        return f"latitude {latitude:.6f}, longitude {longitude:.6f}"

    sources = [
        f"  {place(np.array(each[:2]))}, within {each.radius_m:.3g} m (95%); "
        f"{strength_label(field, each).text}; probability {each.probability:.0%}"
        for each in located.sources
    ]
    misfit = [MISFIT] * bool(sources and not located.fits)
    return "\n".join([_headline(located), *sources, *misfit, f"Measure next at {place(located.next_m[0])}"])


def _headline(located: Located) -> str:
    if count := len(located.sources):
        return f"{count} source{'s' * (count > 1)}"
    return f"No source found; the chance of one that these readings missed is {located.probability:.0%}"
