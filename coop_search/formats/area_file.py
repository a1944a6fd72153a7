"""Search areas and no-fly zones from users' files."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.area_layers import layer_shapes, shapefile_parts, unzipped
from coop_search.formats.area_roles import listed, refuse_overlaps, with_roles
from coop_search.formats.area_shapes import (
    DrawnShape,
    geojson_shapes,
    into_degrees,
    plan_shapes,
    poly_shape,
)
from coop_search.formats.streams import open_bytes, reading
from coop_search.models.site.area import PRECISION_M, Area
from coop_search.models.site.earth import MAX_METRES, MAX_REACH_M, are_degrees, origin_amid, to_metres
from coop_search.models.site.settings import Origin, Roles

MAX_FILE_BYTES = 50_000_000
MAX_FILE_CORNERS = 500_000
MAX_CORNERS = 20_000  # of the joined area, and again of the joined zones
MAX_LINES_PRINTED = 12
MAX_SPAN_DEG = 10  # of an area that is written with longitudes past 180
SLIVER_M2 = 1.0
CIRCLE_SIDES = 128
SLIP_SHARE = 0.01  # of a polygon's area
ROLE_WORDS = {
    "search": "searched",
    None: "searched (not marked)",
    "fence": "fence",
    "no_fly": "no-fly zone",
    "ignore": "passed over",
}


@dataclass(frozen=True)
class AreaFile:
    """The shapes in an area file, each with its role."""

    path: Path
    shapes: list[DrawnShape] = field(repr=False)
    in_degrees: bool

    @classmethod
    def read(cls, path: Path, roles: Roles | None = None) -> "AreaFile":
        with reading(path, MAX_FILE_BYTES):
            shapes, in_degrees, order = _shapes_in(path)
            if not any(shape.has_inside for shape in shapes):
                raise InputError("holds no polygon, inclusion fence or survey to search; draw one")
            shapes.sort(key=lambda shape: not shape.has_inside)
            numbered = [replace(shape, number=number) for number, shape in enumerate(shapes, 1)]
            area = cls(path, with_roles(numbered, roles or Roles()), in_degrees)
            if all(shape.role == "no_fly" for shape in area._used):
                raise InputError(
                    "holds no polygon to search, only no-fly zones or ignored shapes "
                    f"({listed(area.shapes)}); draw the search area in it, or name it in area.roles.search"
                )
            if len(area._corners) > MAX_FILE_CORNERS:
                raise InputError(f"has over {MAX_FILE_CORNERS:,} corners, which is the limit; simplify it")
            if in_degrees:
                area._wrap_longitudes()
                if not are_degrees(area._corners).all():
                    raise InputError(f"has corners that are not degrees on Earth; write each as [{order}]")
        return area

    @property
    def notes(self) -> tuple[str, ...]:
        """Each shape's name and role; in a long file, the first few of each role."""
        if len(self.shapes) <= MAX_LINES_PRINTED:
            lines = [f"  {shape.label}: {ROLE_WORDS[shape.role]}" for shape in self.shapes]
        else:
            groups = {role: [each for each in self.shapes if each.role == role] for role in ROLE_WORDS}
            lines = [f"  {listed(group)}: {ROLE_WORDS[role]}" for role, group in groups.items() if group]
        return ("\n".join([f"Read from {self.path.name!r}:", *lines]),)

    @property
    def middle(self) -> Origin:
        return origin_amid(self._corners)

    def is_near(self, origin: Origin, point_m: Floats, reach_m: float = MAX_REACH_M) -> bool:
        """Whether the box around the area comes within reach of a point."""
        corners_m = to_metres(origin, self._corners) - point_m
        beyond_m = np.maximum(corners_m.min(axis=0), -corners_m.max(axis=0))
        return bool(np.isfinite(corners_m).all() and beyond_m.max() < reach_m)

    def area(self, origin: Origin | None, fenced_off: bool = False) -> Area:
        """What is to be searched, within the fences and outside every hole and zone.

        With `fenced_off`, all that lies outside the fences is a zone too.
        """
        with reading(self.path, MAX_FILE_BYTES):
            grounds: dict[str, list[BaseGeometry]] = {"search": [], "fence": [], "no_fly": []}
            holes = []
            for shape in self._used:
                ground, own = self._ground_m(shape, origin)
                grounds[shape.role or "search"].append(ground)
                holes += own if shape.role != "no_fly" else []
            searched, fences, zones = grounds.values()
            refuse_overlaps(self._to_search, searched, holes)
            islands = shapely.STRtree(searched)
            for hole in holes:
                within = islands.geometries[islands.query(hole, "contains")]
                zones.append(hole.difference(shapely.union_all(within)))
            ground = shapely.union_all(searched or fences)
            if fences:
                common = shapely.intersection_all(fences)
                allowed = common if common.area else shapely.union_all(fences)
                ground = ground.intersection(allowed)
                zones += [allowed.envelope.buffer(MAX_REACH_M, join_style="mitre") - allowed] * fenced_off
            no_fly = shapely.union_all(zones)
            ground = _within_limit(shapely.set_precision(ground.difference(no_fly), PRECISION_M), "outline")
            parts = [part for part in shapely.get_parts(ground) if part.area > SLIVER_M2]
            if not parts:
                raise InputError(
                    "leaves nothing to search inside its fences and outside its zones; redraw it"
                )
            no_fly = _within_limit(shapely.set_precision(no_fly, PRECISION_M), "no-fly zones")
        return Area(shapely.MultiPolygon(parts).normalize(), [] if no_fly.is_empty else [no_fly])

    def searched(self, origin: Origin | None) -> list[tuple[DrawnShape, BaseGeometry]]:
        """Each shape that is to be searched, in metres and without its holes."""
        return [(shape, self._ground_m(shape, origin)[0]) for shape in self._to_search]

    def _ground_m(self, shape: DrawnShape, origin: Origin | None) -> tuple[BaseGeometry, list[BaseGeometry]]:
        """The shape with its holes cut out, and those holes."""
        outline, *holes = _polygons_m(shape, origin if self.in_degrees else None)
        return outline.difference(shapely.union_all(holes)) if holes else outline, holes

    @property
    def _to_search(self) -> list[DrawnShape]:
        return [shape for shape in self.shapes if shape.role in ("search", None)]

    @property
    def _used(self) -> list[DrawnShape]:
        return [shape for shape in self.shapes if shape.role != "ignore"]

    @property
    def _corners(self) -> Floats:
        return np.vstack([ring for shape in self._used for ring in shape.rings])

    def _wrap_longitudes(self) -> None:
        """Web maps count on past 180 degrees, east or west."""
        if np.ptp(self._corners[:, 0] % 360) < MAX_SPAN_DEG:
            for ring in (ring for shape in self._used for ring in shape.rings):
                ring[:, 0] -= 360 * np.round(ring[:, 0] / 360)


def _shapes_in(path: Path) -> tuple[list[DrawnShape], bool, str]:
    """Also whether they are in degrees, and the order in which the format writes those."""
    name = Path(path.name.lower().removesuffix(".gz"))
    try:
        if name.suffix in (".zip", ".kmz"):
            return layer_shapes(unzipped(path, MAX_FILE_BYTES)), True, "longitude, latitude"
        if name.suffix in (".kml", ".gpkg", ".shp"):
            paths = shapefile_parts(path) if name.suffix == ".shp" else [path]
            files = {each.name.lower().removesuffix(".gz"): _content(each) for each in paths}
            return layer_shapes(files), True, "longitude, latitude"
        if name.suffix == ".poly":
            shape = poly_shape(_content(path).decode("utf-8-sig"))
            return [replace(shape, layers=(name.stem,))], True, "latitude longitude"
        document = json.loads(_content(path))
        if "geoFence" in document or "mission" in document:
            return list(plan_shapes(document)), True, "latitude, longitude"
        shapes = list(geojson_shapes(document, (name.stem,)))
        return shapes, into_degrees(shapes, document.get("crs")), "longitude, latitude"
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno}: is cut short or not JSON ({error.msg}); export it again, "
            "or if it is .kml, .kmz, .shp, .zip, .gpkg or .poly, give its name that ending"
        ) from error
    except UnicodeError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"is not GeoJSON or another area file ({error!r:.120}); export it again") from error


def _content(path: Path) -> bytes:
    with open_bytes(path) as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"holds over {MAX_FILE_BYTES:,} bytes, which is the limit; export a smaller part")
    return content


def _within_limit(ground: BaseGeometry, what: str) -> BaseGeometry:
    """Points along a straight edge are not corners."""
    if shapely.get_num_coordinates(ground) > MAX_CORNERS:
        ground = ground.simplify(PRECISION_M)
    if shapely.get_num_coordinates(ground) - len(shapely.get_rings(shapely.get_parts(ground))) > MAX_CORNERS:
        raise InputError(f"has over {MAX_CORNERS:,} corners in its {what}, which is the limit; simplify it")
    return ground


def _polygons_m(shape: DrawnShape, origin: Origin | None) -> list[BaseGeometry]:
    """One for each ring. A zone's circle is drawn around the true one, and a fence's inside it."""
    rings_m = [to_metres(origin, ring) if origin else ring for ring in shape.rings]
    if not all(np.abs(ring_m).max() < MAX_METRES for ring_m in rings_m):
        raise InputError(f"{shape.label}: has a corner that is invalid or far from the others; correct it")
    if shape.radius_m:
        radius_m = shape.radius_m / (np.cos(np.pi / CIRCLE_SIDES) if shape.role == "no_fly" else 1)
        return [shapely.Point(rings_m[0][0]).buffer(radius_m, quad_segs=CIRCLE_SIDES // 4)]
    if min(len(np.unique(ring_m, axis=0)) for ring_m in rings_m) < 3:
        raise InputError(f"{shape.label}: has a ring of under three corners; redraw it")
    return [_untwisted(shapely.Polygon(ring_m), shape) for ring_m in rings_m]


def _untwisted(polygon: shapely.Polygon, shape: DrawnShape) -> BaseGeometry:
    """A slip of the mouse leaves a tiny loop, which is no doubt about the area. A figure of eight is."""
    if polygon.is_valid:
        return polygon
    mended = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
    if not polygon.area > (1 - SLIP_SHARE) * mended.area > 0:
        raise InputError(f"{shape.label}: its outline crosses itself or has no inside; redraw it")
    return mended
