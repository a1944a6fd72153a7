"""The polygons and circles in GeoJSON, a QGroundControl plan or a Mission Planner polygon."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.models.site.earth import MAX_REACH_M
from coop_search.models.site.settings import Role

NAME_KEYS = ("name", "title", "label")
RADIUS_KEYS = ("radius", "radius_m", "_radius", "_mradius")
RADIUS_UNIT_KEY = re.compile(r"(radius_?)?(units?|uom)")
MAX_NAME_LENGTH = 60


@dataclass(frozen=True)
class DrawnShape:
    """A polygon, circle, line or point. Its role is None until the format, a mark or a setting gives one."""

    kind: str
    rings: list[Floats]
    properties: dict[str, Any] = field(default_factory=dict)  # with lower-case keys
    layers: tuple[str, ...] = ()  # or folders, outermost first
    radius_m: float = 0.0
    role: Role | None = None
    number: int = 0

    @property
    def name(self) -> str:
        return next((str(self.properties[key]).strip() for key in NAME_KEYS if self.properties.get(key)), "")

    @property
    def label(self) -> str:
        return f"{self.kind} {self.number}" + (f" {self.name[:MAX_NAME_LENGTH]!r}" if self.name else "")

    @property
    def has_inside(self) -> bool:
        return self.kind in ("polygon", "circle")


def _ring(points: Any) -> Floats:
    """Without heights."""
    ring = np.array([(float(point[0]), float(point[1])) for point in points]).reshape(-1, 2)
    if not np.isfinite(ring).all():
        raise InputError("has a corner that is not a finite number; correct it")
    return ring


def _radius_m(written: Any) -> float:
    if not 0 < float(written) < MAX_REACH_M:
        raise InputError(f"has a circle with a radius of {float(written):g} m; correct it")
    return float(written)


def geojson_shapes(node: Any, layers: tuple[str, ...] = ()) -> Iterator[DrawnShape]:
    if node["type"].lower() == "featurecollection":
        for member in node["features"]:
            yield from geojson_shapes(member, (*layers, str(node["name"])) if "name" in node else layers)
        return
    geometry = node["geometry"] if node["type"].lower() == "feature" else node
    # DJI writes its mark beside the properties, and others write a circle's radius in the geometry.
    sources = (node, geometry, (geometry or {}).get("extent"), {"type": None}, node.get("properties"))
    properties = {key.lower(): value for source in sources if source for key, value in source.items()}
    for key in ("geometry", "geometries", "coordinates", "properties"):
        properties.pop(key, None)
    yield from feature_shapes(geometry, properties, layers)


def feature_shapes(geometry: Any, properties: dict[str, Any], layers: tuple[str, ...]) -> list[DrawnShape]:
    """Those of one GeoJSON geometry. A point that comes with a polygon only places its label."""
    parts = list(_parts(geometry)) if geometry else []
    if any(kind == "polygon" for kind, _ in parts):
        return [DrawnShape(kind, rings, properties, layers) for kind, rings in parts if kind != "point"]
    radius = next((properties[key] for key in RADIUS_KEYS if properties.get(key)), None)
    units = {str(unit).lower() for key, unit in properties.items() if unit and RADIUS_UNIT_KEY.fullmatch(key)}
    if radius and units - {"m", "meter", "meters", "metre", "metres"}:
        raise InputError("has a circle whose radius is not in metres; convert it")
    return [
        DrawnShape("circle", rings, properties, layers, _radius_m(radius))
        if kind == "point" and radius
        else DrawnShape(kind, rings, properties, layers)
        for kind, rings in parts or [("empty shape", [])]
    ]


def _parts(geometry: Any) -> Iterator[tuple[str, list[Floats]]]:
    kind = geometry["type"].lower()
    if kind == "geometrycollection":
        for member in geometry["geometries"]:
            yield from _parts(member)
        return
    members = geometry["coordinates"] if kind.startswith("multi") else [geometry["coordinates"]]
    for member in filter(None, members):
        match kind.removeprefix("multi"):
            case "polygon":
                if any(member):
                    yield "polygon", list(map(_ring, filter(None, member)))
            case "linestring":
                yield "line", [_ring(member)]
            case "point" | "circle":
                yield "point", [_ring([member])]
            case _:
                raise InputError(f"has a shape of the unknown type {kind!r:.40}; draw it as a polygon")


def into_degrees(shapes: list[DrawnShape], crs: Any) -> bool:
    """Convert from the system that `crs` names. False if it names none and the corners can only be metres."""
    rings = [ring for shape in shapes for ring in shape.rings]
    if not crs:
        return all(np.abs(ring).max() <= 360 for ring in rings)
    import pyproj

    name = crs if isinstance(crs, str) else crs["properties"]["name"]
    try:
        transform = pyproj.Transformer.from_crs(name, "OGC:CRS84", always_xy=True).transform
    except pyproj.exceptions.ProjError as error:
        raise InputError(f"its crs, {name!r:.80}, is not known; export it in WGS 84 (EPSG:4326)") from error
    for ring in rings:
        ring[:] = np.column_stack(transform(*ring.T))
    return True


def plan_shapes(plan: dict[str, Any]) -> Iterator[DrawnShape]:
    """QGroundControl writes latitude first."""
    fence = plan.get("geoFence") or {}
    if fence.get("polygon"):  # version 1 has a single fence
        yield DrawnShape("polygon", [_ring(fence["polygon"])[:, ::-1]], role="fence")
    roles: dict[bool, Role] = {True: "fence", False: "no_fly"}
    for entry in [*fence.get("polygons", ()), *fence.get("circles", ())]:
        role = roles[entry["inclusion"]]
        if circle := entry.get("circle"):
            centre = _ring([circle["center"]])[:, ::-1]
            yield DrawnShape("circle", [centre], radius_m=_radius_m(circle["radius"]), role=role)
        else:
            yield DrawnShape("polygon", [_ring(entry["polygon"])[:, ::-1]], role=role)
    for item in (plan.get("mission") or {}).get("items", ()):
        if str(item.get("complexItemType")).lower() == "survey":
            yield DrawnShape("polygon", [_ring(item["polygon"])[:, ::-1]], {"name": "survey"}, role="search")


def poly_shape(text: str) -> DrawnShape:
    """Mission Planner writes a latitude and a longitude on each line, and comments after #."""
    corners = []
    for number, line in enumerate(text.splitlines(), 1):
        if words := line.partition("#")[0].replace(",", " ").split():
            try:
                latitude, longitude = map(float, words)
            except ValueError as error:
                raise InputError(
                    f"line {number}: {line!r:.60} is not a latitude and a longitude; "
                    "write each corner as Mission Planner does, such as 47.25 8.5"
                ) from error
            corners.append((longitude, latitude))
    return DrawnShape("polygon", [_ring(corners)]) if corners else DrawnShape("empty shape", [])
