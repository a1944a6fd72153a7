"""The paths, roads, water and buildings in an OpenStreetMap file."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.formats.osm_file import read_osm
from coop_search.models.site.earth import to_metres
from coop_search.models.site.settings import Origin
from coop_search.models.subject.features import Features

KEYS = ("highway", "railway", "power", "waterway", "natural", "building")
PATHS = ("path", "track", "footway", "bridleway", "cycleway", "steps", "pedestrian", "via_ferrata")
NOT_BUILT = ("proposed", "construction", "no")


def read_features(path: Path, origin: Origin) -> Features:
    features = defaultdict[str, list[Floats]](list)
    for tags, line_deg in read_osm(path, KEYS).lines_deg():
        if kind := _kind_of({key: value for key, value in tags.items() if value not in NOT_BUILT}):
            line_m = to_metres(origin, line_deg)
            features[kind] += [line_m] * bool(np.isfinite(line_m).all())
    return features


def _kind_of(tags: dict[str, str]) -> str | None:
    """Railways and power lines count as paths, since a lost person follows them too."""
    if tags.get("tunnel") or tags.get("railway") == "subway":
        return None
    if tags.get("highway") in PATHS or "railway" in tags or tags.get("power") in ("line", "minor_line"):
        return "path"
    if tags.get("natural") in ("water", "coastline"):
        return "shore"
    kinds = {"highway": "road", "waterway": "stream", "building": "building"}
    return next((kind for key, kind in kinds.items() if key in tags), None)
