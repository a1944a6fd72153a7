"""Search areas from GeoJSON and from QGroundControl plans."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.area import PRECISION_M, Area
from coop_search.core.arrays import Floats
from coop_search.core.earth import MAX_METRES, MAX_REACH_M, are_degrees, origin_amid, to_metres
from coop_search.core.errors import InputError
from coop_search.core.place_settings import Origin
from coop_search.formats.area_figures import Figure, geojson_figures, into_degrees, plan_figures
from coop_search.formats.streams import open_bytes, reading

MAX_FILE_BYTES = 50_000_000
MAX_CORNERS = 20_000
SLIVER_M2 = 1.0
CIRCLE_SIDES = 32
SLIP_SHARE = 0.01  # of a polygon's area


@dataclass(frozen=True)
class AreaFile:
    path: Path
    figures: list[Figure] = field(repr=False)
    in_degrees: bool

    @classmethod
    def read(cls, path: Path) -> "AreaFile":
        with reading(path, MAX_FILE_BYTES), open_bytes(path) as file:
            try:
                document = json.loads(file.read(MAX_FILE_BYTES))
                is_plan = "geoFence" in document or "mission" in document
                figures = list(plan_figures(document) if is_plan else geojson_figures(document))
                if all(figure.role == "zone" for figure in figures):
                    raise InputError("holds no polygon, inclusion fence or survey to search; draw one")
                in_degrees = is_plan or into_degrees(figures, document.get("crs"))
            except json.JSONDecodeError as error:
                raise InputError(
                    f"line {error.lineno}: is cut short or not JSON ({error.msg}); export it again"
                ) from error
            except UnicodeError:
                raise
            except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
                raise InputError(
                    f"is not GeoJSON or a QGroundControl plan ({error!r}); export it again"
                ) from error
            area = cls(path, figures, in_degrees)
            if len(area._corners) > MAX_CORNERS:
                raise InputError(f"has over {MAX_CORNERS:,} corners, which is the limit; simplify it")
            if in_degrees and not are_degrees(area._corners).all():
                order = "latitude, longitude" if is_plan else "longitude, latitude"
                raise InputError(f"has corners that are not degrees on Earth; write each as [{order}]")
        return area

    @property
    def middle(self) -> Origin:
        return origin_amid(self._corners)

    def is_near(self, origin: Origin, point_m: Floats, reach_m: float = MAX_REACH_M) -> bool:
        """Whether the box around the area comes within reach of a point."""
        corners_m = to_metres(origin, self._corners) - point_m
        beyond_m = np.maximum(corners_m.min(axis=0), -corners_m.max(axis=0))
        return bool(np.isfinite(corners_m).all() and beyond_m.max() < reach_m)

    def area(self, origin: Origin | None) -> Area:
        """What is to be searched, within the fences and outside every hole and zone."""
        with reading(self.path, MAX_FILE_BYTES):
            shapes: dict[str, list[BaseGeometry]] = {"search": [], "fence": [], "zone": []}
            holes = []
            for figure in self.figures:
                outline, *own = _polygons_m(figure, origin if self.in_degrees else None)
                shapes[figure.role].append(outline.difference(shapely.union_all(own)) if own else outline)
                holes += own if figure.role == "search" else []
            searched, fences = shapes["search"], shapes["fence"]
            self._refuse_unmarked_zones(searched)
            islands = shapely.STRtree(searched)
            for hole in holes:
                within = islands.geometries[islands.query(hole, "contains")]
                shapes["zone"].append(hole.difference(shapely.union_all(within)))
            shape = shapely.union_all(searched or fences)
            if fences:
                common = shapely.intersection_all(fences)
                shape = shape.intersection(common if common.area else shapely.union_all(fences))
            shape = shapely.set_precision(shape.difference(shapely.union_all(shapes["zone"])), PRECISION_M)
            parts = [part for part in shapely.get_parts(shape) if part.area > SLIVER_M2]
            if not parts:
                raise InputError(
                    "leaves nothing to search inside its fences and outside its zones; redraw it"
                )
        return Area(
            shapely.MultiPolygon(parts).normalize(), [*shapely.set_precision(shapes["zone"], PRECISION_M)]
        )

    @property
    def _corners(self) -> Floats:
        return np.vstack([ring for figure in self.figures for ring in figure.rings])

    def _refuse_unmarked_zones(self, searched: list[BaseGeometry]) -> None:
        """A GeoJSON polygon inside another adds nothing to search, so it may well be meant as a zone."""
        labels = [figure.label for figure in self.figures if figure.role == "search"]
        for outer, inner in shapely.STRtree(searched).query(np.array(searched, object), "contains").T:
            if labels[inner].startswith("polygon") and not searched[inner].equals(searched[outer]):
                raise InputError(
                    f"{labels[inner]} lies inside {labels[outer]}; if it is a no-fly zone, give it "
                    'the property "no_fly": true or make it a hole, and otherwise delete it'
                )


def _polygons_m(figure: Figure, origin: Origin | None) -> list[BaseGeometry]:
    """One for each ring. A zone's circle is drawn around the true one, and a fence's inside it."""
    rings_m = [to_metres(origin, ring) if origin else ring for ring in figure.rings]
    if not all(np.abs(ring_m).max() < MAX_METRES for ring_m in rings_m):
        raise InputError(f"{figure.label}: has a corner that is not a place near the others; correct it")
    if figure.radius_m:
        radius_m = figure.radius_m / (np.cos(np.pi / CIRCLE_SIDES) if figure.role == "zone" else 1)
        return [shapely.Point(rings_m[0][0]).buffer(radius_m, quad_segs=CIRCLE_SIDES // 4)]
    if min(len(np.unique(ring_m, axis=0)) for ring_m in rings_m) < 3:
        raise InputError(f"{figure.label}: has a ring of under three corners; redraw it")
    return [_untwisted(shapely.Polygon(ring_m), figure) for ring_m in rings_m]


def _untwisted(polygon: shapely.Polygon, figure: Figure) -> BaseGeometry:
    """A slip of the mouse leaves a tiny loop, which is no doubt about the area. A figure of eight is."""
    if polygon.is_valid:
        return polygon
    mended = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
    if not polygon.area > (1 - SLIP_SHARE) * mended.area > 0:
        raise InputError(f"{figure.label}: its outline crosses itself or has no inside; redraw it")
    return mended
