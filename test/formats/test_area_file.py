import json

import numpy as np
import pyproj
import pytest
import shapely
from drawn_areas import ORIGIN, collection, feature, lonlat, ring

from coop_search.core.errors import InputError
from coop_search.formats.area_file import AreaFile


def fence(*box_m, inclusion=True):
    return {"inclusion": inclusion, "polygon": [corner[::-1] for corner in ring(*box_m)[:-1]]}


def plan(polygons=(), circles=(), survey=None):
    items = [{"complexItemType": "survey", "polygon": fence(*survey)["polygon"]}] if survey else []
    return {"geoFence": {"polygons": polygons, "circles": circles}, "mission": {"items": items}}


@pytest.fixture
def shape_of(tmp_path):
    def call(document, encoding="utf-8"):
        text = document if isinstance(document, str) else json.dumps(document)
        (tmp_path / "area.json").write_text(text, encoding)
        return AreaFile.read(tmp_path / "area.json").area(ORIGIN).shape

    return call


BIG, ZONE, ISLAND = (0, 0, 3000, 2000), (500, 500, 1500, 1500), (900, 900, 1100, 1100)
APART, ACROSS = (4000, 0, 5000, 1000), (1000, -500, 4000, 1000)
big, zone, island, apart, across = (shapely.box(*box) for box in (BIG, ZONE, ISLAND, APART, ACROSS))
TO_UTM = pyproj.Transformer.from_crs("OGC:CRS84", "EPSG:32632", always_xy=True).transform
UTM = {"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32632"}}}

AREAS = {
    "bare polygon": (feature(ring(*BIG))["geometry"], big),
    "open ring with heights": (feature([[*corner, 400] for corner in ring(*BIG)[:-1]], kind="POLYGON"), big),
    "hole": (feature(ring(*BIG), ring(*ZONE)), big - zone),
    "parts": (feature([ring(*BIG)], [ring(*APART)], kind="MultiPolygon"), big | apart),
    "island": (collection(feature(ring(*BIG), ring(*ZONE)), feature(ring(*ISLAND))), big - zone | island),
    "hole under a neighbour": (
        collection(feature(ring(*BIG), ring(*ZONE), role="search"), feature(ring(*ACROSS), role="search")),
        (big | across) - zone,
    ),
    "flagged zone": (
        collection(feature(ring(*BIG), no_fly=False), feature(ring(*ZONE), no_fly=True)),
        big - zone,
    ),
    "named zone": (collection(feature(ring(*BIG)), feature(ring(*ACROSS), Name="No-fly 1")), big - across),
    "launch site": (collection(feature(ring(*BIG)), feature(8.5, 47.4, kind="Point")), big),
    "UTM": (feature([TO_UTM(*corner) for corner in ring(*BIG)]) | UTM, big),
    "fence and exclusion": (plan([fence(*BIG), fence(*ZONE, inclusion=False)]), big - zone),
    "overlapping fences": (plan([fence(*BIG), fence(*ACROSS)]), big & across),
    "separate fences": (plan([fence(*BIG), fence(*APART)]), big | apart),
    "survey": (plan(survey=BIG), big),
    "survey in a fence": (plan([fence(*BIG)], survey=ACROSS), big & across),
}


@pytest.mark.parametrize("name", AREAS)
def test_areas(shape_of, name):
    document, expected = AREAS[name]
    assert (shape_of(document) ^ expected).area < 1e-4 * expected.area


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks(shape_of, encoding):
    assert shape_of(AREAS["hole"][0], encoding).equals(shape_of(AREAS["hole"][0]))


def test_circles_err_on_the_safe_side(shape_of):
    circles = [
        {"inclusion": inside, "circle": {"center": lonlat(200, 100)[::-1], "radius": radius_m}}
        for inside, radius_m in ((True, 2000), (False, 300))
    ]
    shape = shape_of(plan(circles=circles))
    assert 299.98 < shape.distance(shapely.Point(200, 100)) < 302
    assert np.hypot(*(shapely.get_coordinates(shape) - (200, 100)).T).max() == pytest.approx(2000, abs=0.02)


REFUSALS = {
    "is empty": "",
    "line 1: is cut short": json.dumps(feature(ring(*BIG)))[:-9],
    "is not GeoJSON": "[1, 2]",
    "holds no polygon": plan([fence(*ZONE, inclusion=False)]),
    "crosses itself": feature([ring(*BIG)[corner] for corner in (0, 2, 1, 3)]),
    "under three corners": feature(ring(*BIG)[:2]),
    "not a finite number": feature([*ring(*BIG)[:3], [float("nan"), 47.4]]),
    r"\[longitude, latitude\]": feature([[34.2, -118.6], [34.3, -118.6], [34.3, -118.5]]),
    "polygon 1 and polygon 2 overlap": collection(feature(ring(*BIG)), feature(ring(*ZONE))),
    "point 2 seems to be a no-fly zone": collection(
        feature(ring(*BIG)), feature(8.5, 47.4, kind="Point", no_fly=True)
    ),
    "leaves nothing": plan([fence(*ZONE), fence(*BIG, inclusion=False)]),
    "is not known": feature(ring(*BIG)) | {"crs": "Mars"},
    "20,000 corners": feature(
        [[8.5 + n * 1e-5, 47.4 + n % 2 * 1e-5] for n in range(21_000)] + [[8.6, 47.5]],
    ),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals_name_the_file_and_the_cause(shape_of, cause):
    with pytest.raises(InputError, match=rf"area\.json: .*{cause}"):
        shape_of(REFUSALS[cause])
