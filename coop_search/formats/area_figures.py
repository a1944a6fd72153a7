"""The polygons and circles in a GeoJSON document or a QGroundControl plan."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.earth import MAX_REACH_M
from coop_search.core.errors import InputError

NO_FLY = re.compile(
    r"no[\W_]?(fly|go)|keep[\W_]?out|exclu(de|sion)|\bnfz|prohibited|restricted", re.IGNORECASE
)


@dataclass(frozen=True)
class Figure:
    """A polygon, or a circle about a single point. Its role is search, fence or zone."""

    label: str
    role: str
    rings: list[Floats]
    radius_m: float = 0.0


def _ring(points: Any) -> Floats:
    """Without heights."""
    ring = np.array([(float(point[0]), float(point[1])) for point in points]).reshape(-1, 2)
    if not np.isfinite(ring).all():
        raise InputError("has a corner that is not a finite number; correct it")
    return ring


def geojson_figures(document: Any) -> Iterator[Figure]:
    for number, (rings, role) in enumerate(_geojson_polygons(document, "search"), 1):
        yield Figure(f"polygon {number}", role, list(map(_ring, rings)))


def _geojson_polygons(node: Any, role: str) -> Iterator[tuple[Any, str]]:
    """Points and lines, such as a launch site, are passed over."""
    kind = node["type"].lower()
    if kind in ("featurecollection", "geometrycollection"):
        for member in node["features" if kind == "featurecollection" else "geometries"]:
            yield from _geojson_polygons(member, role)
    elif kind == "feature" and node["geometry"]:
        yield from _geojson_polygons(node["geometry"], _role(node.get("properties") or {}))
    elif kind in ("polygon", "multipolygon"):
        polygons = [node["coordinates"]] if kind == "polygon" else node["coordinates"]
        yield from ((rings, role) for rings in polygons if rings and all(rings))
    elif role == "zone":
        raise InputError(f"marks a {node['type']} as a no-fly zone; draw the zone as a polygon")


def _role(properties: dict[str, Any]) -> str:
    for name, value in properties.items():
        key, text = name.lower(), str(value).lower()
        if (
            (NO_FLY.match(key) and text in ("true", "yes", "1"))
            or (key == "inclusion" and text in ("false", "no", "0"))
            or (key in ("name", "type", "kind", "role", "zone", "class") and NO_FLY.match(text))
        ):
            return "zone"
    return "search"


def into_degrees(figures: list[Figure], crs: Any) -> bool:
    """Convert from the system that `crs` names. False if it names none and the corners can only be metres."""
    rings = [ring for figure in figures for ring in figure.rings]
    if not crs:
        return bool(np.abs(np.vstack(rings)).max() <= 360)
    import pyproj

    name = crs if isinstance(crs, str) else crs["properties"]["name"]
    try:
        transform = pyproj.Transformer.from_crs(name, "OGC:CRS84", always_xy=True).transform
    except pyproj.exceptions.ProjError as error:
        raise InputError(f"its crs, {name!r:.80}, is not known; export it in WGS 84 (EPSG:4326)") from error
    for ring in rings:
        ring[:] = np.column_stack(transform(*ring.T))
    return True


def plan_figures(plan: dict[str, Any]) -> Iterator[Figure]:
    """QGroundControl writes latitude first."""
    fence = plan.get("geoFence") or {}
    if fence.get("polygon"):  # version 1 has a single fence
        yield Figure("the fence", "fence", [_ring(fence["polygon"])[:, ::-1]])
    for number, entry in enumerate([*fence.get("polygons", ()), *fence.get("circles", ())], 1):
        label, role = f"fence {number}", {True: "fence", False: "zone"}[entry["inclusion"]]
        if circle := entry.get("circle"):
            if not 0 < (radius_m := float(circle["radius"])) < MAX_REACH_M:
                raise InputError(f"{label}: cannot have a radius of {radius_m:g} m; correct it")
            yield Figure(label, role, [_ring([circle["center"]])[:, ::-1]], radius_m)
        else:
            yield Figure(label, role, [_ring(entry["polygon"])[:, ::-1]])
    for number, item in enumerate((plan.get("mission") or {}).get("items", ()), 1):
        if str(item.get("complexItemType")).lower() == "survey":
            yield Figure(f"survey (item {number})", "search", [_ring(item["polygon"])[:, ::-1]])
