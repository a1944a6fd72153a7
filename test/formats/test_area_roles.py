"""Zones as people and their programs mark them: each is kept out of, or the file is refused."""

import json
import math
from pathlib import Path

import pytest
import shapely
from drawn_areas import ORIGIN, collection, feature, lonlat, ring

from coop_search.core.errors import InputError
from coop_search.formats.area_file import AreaFile
from coop_search.formats.scenario_file import ScenarioDraft
from coop_search.models.site.settings import Roles

DATA = Path(__file__).parents[1] / "data" / "areas"
FIELD, ACROSS, APART = (0, 0, 2000, 2000), (1500, 500, 3000, 1500), (3000, 0, 4000, 1000)
field = feature(ring(*FIELD))


@pytest.fixture
def read(tmp_path):
    def call(*features, name="area.geojson", **roles):
        (tmp_path / name).write_text(json.dumps(collection(*features)))
        return AreaFile.read(tmp_path / name, Roles(**roles))

    return call


def km2(drawn):
    return drawn.area(drawn.middle).shape.area / 1e6


@pytest.mark.parametrize(
    ("name", "expected_km2"),
    [
        ("zone_fence_type.geojson", 6.26),
        ("zone_title_overlap.geojson", 3.5),
        ("zone_name_overlap.geojson", 9.62),
        ("zone_circle.geojson", 3.5),
        ("square.kml", 4.0),
        ("square.poly", 4.0),
        ("east_of_180.geojson", 14.157),  # on the ellipsoid
        ("many_corners.geojson.gz", 3.38),
    ],
)
def test_samples(name, expected_km2):
    assert km2(AreaFile.read(DATA / name)) == pytest.approx(expected_km2, rel=0.003)


@pytest.mark.parametrize(
    "marks",
    [
        {"title": "Helipad (no fly)"},
        {"title": "NO-FLY", "class": "Assignment"},
        {"NAME": "AirportNFZ_2"},
        {"label": "Do not fly"},
        {"zoneType": "keepOut"},
        {"type": "PROHIBITED"},
        {"layer": "Restricted airspace"},
        {"is_nofly": "Y"},
        {"NFZ": 1.0},
        {"inclusion": False},
    ],
    ids=str,
)
def test_a_marked_zone_is_kept_whole(read, marks):
    area = read(field, feature(ring(*ACROSS), **marks)).area(ORIGIN)
    assert area.shape.area == pytest.approx(3.5e6, rel=1e-4)
    assert shapely.Polygon(*area.no_fly_m).area == pytest.approx(1.5e6, rel=1e-4)


@pytest.mark.parametrize(
    "marks",
    [
        {"name": "Flugverbotszone"},
        {"name": "Airport"},
        {"name": "Do not search"},
        {"name": "Search outside the NFZ"},
        {"name": "Not restricted"},
        {"description": "A no-fly zone on Sundays"},
        {"geofence_type": "new"},
        {"type": "R-2508"},
        {"gesloten": True},
        {"flyable": False},
        {"name": "Segment 2", "no_fly": "weekends"},
    ],
    ids=str,
)
def test_a_doubtful_mark_is_refused_even_apart_from_the_area_until_settled(read, marks):
    features = field, feature(ring(*APART), **marks)
    with pytest.raises(InputError, match=r"polygon 2.*area\.roles\.no_fly=\[2\]"):
        read(*features)
    assert km2(read(*features, no_fly=2)) == pytest.approx(4, rel=1e-3)
    assert km2(read(*features, search=2)) == pytest.approx(5, rel=1e-3)


@pytest.mark.parametrize(
    ("role", "expected"), [("no_fly", 3.5), ("ignore", 4), ("fence", 0.5), ("search", 5)]
)
def test_the_setting_settles_an_overlap(read, role, expected):
    features = feature(ring(*FIELD), name="Farm"), feature(ring(*ACROSS), name="Lake")
    with pytest.raises(InputError, match="polygon 1 'Farm' and polygon 2 'Lake' overlap"):
        km2(read(*features))
    roles = {"search": ["Farm"]}
    roles.setdefault(role, []).append("Lake")
    assert km2(read(*features, **roles)) == pytest.approx(expected, rel=1e-3)


def test_neighbours_drawn_by_hand_are_joined(read):
    north, creek = feature(ring(*FIELD), name="Ridge"), feature(ring(1980, 0, 3000, 2000), name="Creek No. 2")
    assert km2(read(north, creek, north)) == pytest.approx(6, rel=1e-3)


CENTRE = lonlat(1000, 1000)


@pytest.mark.parametrize(
    "circle",
    [
        feature(*CENTRE, kind="Point", name="NFZ", radius="400"),
        feature(*CENTRE, kind="Point", name="NFZ", shape="Circle", _mRadius=400),
        feature(no_fly=True) | {"geometry": {"type": "Circle", "coordinates": CENTRE, "radius": 400}},
        feature(type="PROHIBITED")
        | {"geometry": {"type": "Point", "coordinates": CENTRE, "extent": {"radius": 400}}},
    ],
)
def test_circles(read, circle):
    assert km2(read(field, circle)) == pytest.approx(4 - math.pi * 0.4**2, rel=1e-3)


REFUSALS = {
    "marked for search, but not polygon 2": [
        feature(ring(*FIELD), name="Search area"),
        feature(ring(*APART)),
    ],
    "fills a hole": [feature(ring(*FIELD), ring(9, 9, 99, 99)), feature(ring(9, 9, 99, 99))],
    "only no-fly zones": [feature(ring(*FIELD), name="Farm NFZ")],
    "line 2 'No-fly' seems to be a no-fly": [
        field,
        feature(*ring(*ACROSS), kind="LineString", name="No-fly"),
    ],
    "empty shape 2 seems to be a no-fly": [field, feature(no_fly=True) | {"geometry": None}],
    "polygon 1 and circle 2 differ": [field, feature(*lonlat(5000, 0), kind="Point", radius=400)],
    "not in metres": [field, feature(*CENTRE, kind="Point", no_fly=True, radius=1, radius_units="km")],
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals(read, cause):
    with pytest.raises(InputError, match=cause):
        km2(read(*REFUSALS[cause]))


def test_a_file_named_for_zones_is_not_searched(read):
    with pytest.raises(InputError, match="may be a no-fly zone, going by 'no fly zones'"):
        read(field, name="no_fly_zones.geojson")
    assert km2(read(field, name="farm_with_nfz.geojson")) == pytest.approx(4, rel=1e-3)


def test_the_setting_must_name_each_shape_once(read):
    with pytest.raises(InputError, match="no shape with the name or number 'Lkae'"):
        read(field, no_fly="Lkae")
    with pytest.raises(InputError, match="polygon 1 is in both"):
        read(field, no_fly=1, search=1)


@pytest.mark.parametrize(
    "boxes", [[(-180.02, -179.98)], [(179.98, 180), (-180, -179.98)], [(299.98, 300.02)]]
)
def test_longitudes_at_and_past_the_date_line(read, boxes):
    rings = [list(shapely.box(west, -16.8, east, -16.77).exterior.coords) for west, east in boxes]
    drawn = read(*map(feature, rings))
    assert km2(drawn) == pytest.approx(14.16, rel=1e-3)
    assert len(drawn.area(drawn.middle).polygons_m) == 1


def test_thousands_of_tiles_make_one_outline_and_a_short_note(read):
    boxes = [(8 + n / 1e5, 47, 8 + (n + 1) / 1e5, 47.02) for n in range(5001)]
    drawn = read(*(feature(list(shapely.box(*box).exterior.coords)) for box in boxes))
    assert km2(drawn) == pytest.approx(8.455, rel=1e-3)
    assert "and 4,996 more: searched" in drawn.notes[0]


def test_notes_give_each_name_and_role_as_text(read):
    zone, pad = feature(ring(*ACROSS), name="NFZ\x1b[2J\n"), feature(*CENTRE, kind="Point", name="Helipad")
    assert read(pad, field, zone).notes[0].splitlines()[1:] == [
        "  polygon 1: searched (not marked)",
        r"  polygon 2 'NFZ\x1b[2J': no-fly zone",
        "  point 3 'Helipad': passed over",
    ]


def test_roles_written_for_one_file_do_not_pass_to_another(tmp_path):
    (tmp_path / "farm.yaml").write_text("area: {file: farm.kml, roles: {search: [1, 2]}}")
    draft = ScenarioDraft.read(tmp_path / "farm.yaml")
    draft.override({"area.file": DATA / "zone_title_overlap.geojson"})
    assert "roles" not in draft.settings["area"]
