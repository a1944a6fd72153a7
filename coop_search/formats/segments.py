"""The weights that an area file gives its shapes, as the segments of a search."""

import math

import shapely

from coop_search.core.errors import InputError
from coop_search.formats.area_file import AreaFile
from coop_search.formats.area_shapes import DrawnShape
from coop_search.models.site.area import Area
from coop_search.models.site.settings import Origin
from coop_search.models.subject.settings import Segment

WEIGHT_KEY, PROBABILITY_KEYS = "weight", ("poa", "probability")
ROUNDING = 1.02  # by which probabilities that should sum to all may be over


def read_segments(drawn: AreaFile, origin: Origin | None) -> tuple[tuple[Segment, ...], float | None]:
    """Also the chance that the subject is in any of them, if they have probabilities and not mere weights."""
    searched = drawn.searched(origin)
    keys = [key for key in (*PROBABILITY_KEYS, WEIGHT_KEY) if any(_text(shape, key) for shape, _ in searched)]
    if not keys:
        return (), None
    # The parts of one feature share its properties, and so its weight.
    weights = {id(shape.properties): _number(drawn, shape, keys[0]) for shape, _ in searched}
    sizes_m2 = dict.fromkeys(weights, 0.0)
    for shape, ground in searched:
        sizes_m2[id(shape.properties)] += ground.area
    segments = tuple(
        Segment(
            polygon_m=Area(part).polygons_m[0],
            weight=weights[id(shape.properties)] * part.area / sizes_m2[id(shape.properties)],
        )
        for shape, ground in searched
        for part in shapely.get_parts(ground)
    )
    if keys[0] == WEIGHT_KEY:
        return segments, None
    total = sum(weights.values())
    in_percent = total > ROUNDING or any("%" in _text(shape, keys[0]) for shape, _ in searched)
    if total > 100 * ROUNDING or (in_percent and max(weights.values()) < 1 < total):
        raise InputError(
            f"{drawn.path}: the values of {keys[0]!r} sum to {total:g}, which is more than 100%; "
            f"correct them, or call the property {WEIGHT_KEY!r}"
        )
    return segments, min(total / (100 if in_percent else 1), 1.0) or None


def _text(shape: DrawnShape, key: str) -> str:
    text = str(shape.properties.get(key)).strip()
    return "" if text in ("None", "nan") else text


def _number(drawn: AreaFile, shape: DrawnShape, key: str) -> float:
    try:
        number = float(_text(shape, key).removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise InputError(
            f"{drawn.path}: {shape.label} has no {key!r} of 0 or more; give every shape to be searched one"
        )
    return number
