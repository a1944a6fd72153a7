import re
import zipfile
from pathlib import Path

import numpy as np
import pyogrio.raw
import pyproj
import pytest
import shapely
from drawn_areas import ORIGIN, ring

from coop_search.core.errors import InputError
from coop_search.formats.area_file import AreaFile

FIELD, ZONE = (0, 0, 2000, 2000), (1500, 500, 3000, 1500)
EXPECTED = shapely.box(*FIELD) - shapely.box(*ZONE)


def assert_field_less_zone(path):
    assert (AreaFile.read(path).area(ORIGIN).shape ^ EXPECTED).area < 1e-4 * EXPECTED.area


def placemark(box, inner="", beside=""):
    corners = " ".join(f"{longitude},{latitude},0" for longitude, latitude in ring(*box))
    outline = (
        f"<outerBoundaryIs><LinearRing><coordinates>{corners}</coordinates></LinearRing></outerBoundaryIs>"
    )
    polygon = f"<Polygon>{outline}</Polygon>"
    shape = f"<MultiGeometry>{beside}{polygon}</MultiGeometry>" if beside else polygon
    return f"<Placemark>{inner}{shape}</Placemark>"


def folder(name, inner):
    return f"<Folder><name>{name}</name>{inner}</Folder>"


def kml(inner):
    return (
        f'<kml xmlns="http://earth.google.com/kml/2.1"><Document>{placemark(FIELD)}{inner}</Document></kml>'
    )


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_layer(path, boxes, layer=None, **columns):
    to_utm = pyproj.Transformer.from_crs("OGC:CRS84", "EPSG:32632", always_xy=True).transform
    shapes = shapely.to_wkb([shapely.Polygon([to_utm(*corner) for corner in ring(*box)]) for box in boxes])
    values = list(map(np.array, columns.values()))
    pyogrio.raw.write(
        path, shapes, values, list(columns), layer=layer, geometry_type="Polygon", crs="EPSG:32632"
    )
    return path


ZONES = {
    "name": placemark(ZONE, "<name>Airport NFZ</name>"),
    "label": placemark(ZONE, "<name>NFZ</name>", "<Point><coordinates>8.5,47.4</coordinates></Point>"),
    "data": placemark(ZONE, '<ExtendedData><Data name="no_fly"><value>1</value></Data></ExtendedData>'),
    "outer folder": folder("No-fly zones", folder("East", placemark(ZONE))),
}


@pytest.mark.parametrize("mark", ZONES)
def test_zones_in_kml_and_kmz(tmp_path, mark):
    (tmp_path / "a!b.KML").write_text(kml(ZONES[mark]))
    assert_field_less_zone(tmp_path / "a!b.KML")
    assert_field_less_zone(zipped(tmp_path / "a.kmz", {"doc.kml": kml(ZONES[mark]), "icon.png": "x"}))


def test_zones_in_a_layer_of_their_own(tmp_path):
    for layer, box in (("farm", FIELD), ("no_fly", ZONE)):
        write_layer(tmp_path / "a.gpkg", [box], layer)
        write_layer(tmp_path / f"{layer}.shp", [box])
    assert_field_less_zone(tmp_path / "a.gpkg")
    files = {f"export/{part.name}": part.read_bytes() for part in tmp_path.glob("[fn]*")}
    assert_field_less_zone(zipped(tmp_path / "a.zip", files | {"__MACOSX/._farm.shp": "x"}))
    with pytest.raises(InputError, match="may be a no-fly zone"):
        AreaFile.read(tmp_path / "no_fly.shp")


@pytest.mark.parametrize("suffix", [".shp", ".shx", ".dbf", ".prj"])
@pytest.mark.parametrize("share_kept", [0, 0.6, 0.9])
def test_a_damaged_shapefile_never_loses_its_zone(tmp_path, suffix, share_kept):
    path = write_layer(tmp_path / "a.shp", [FIELD, ZONE], NO_FLY=[0, 1])
    assert_field_less_zone(path)
    content = path.with_suffix(suffix).read_bytes()
    path.with_suffix(suffix).unlink()
    if share_kept:
        path.with_suffix(suffix).write_bytes(content[: int(share_kept * len(content))])
    with pytest.raises(InputError):
        AreaFile.read(path).area(ORIGIN)


@pytest.mark.parametrize("suffix", [".kml", ".gpkg", ".shp", ".vrt", ".zip"])
def test_a_file_that_points_at_another_is_not_followed(tmp_path, suffix):
    source = f"<SrcDataSource>{write_layer(tmp_path / 'b.gpkg', [FIELD])}</SrcDataSource>"
    path = tmp_path / f"a{suffix}"
    path.write_text(f'<OGRVRTDataSource><OGRVRTLayer name="b">{source}</OGRVRTLayer></OGRVRTDataSource>')
    with pytest.raises(InputError):
        AreaFile.read(path)


REFUSALS = [
    ("a.kml", kml("<NetworkLink><Link><href>zones.kml</href></Link></NetworkLink>"), "network link"),
    ("a.kml", kml(ZONES["name"])[:-30], "cut short"),
    ("a.kml", kml("<Placemark><name>NFZ</name><Polygon/></Placemark>"), "empty"),
    ("a.poly", "#saved by Mission Planner\n47 8\n47,1 8,1", "line 3: .* not a latitude and a longitude"),
    ("a.poly", "#saved by Mission Planner", "holds no polygon"),
]


@pytest.mark.parametrize(("name", "text", "cause"), REFUSALS, ids=[cause for *_, cause in REFUSALS])
def test_refusals(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        AreaFile.read(tmp_path / name).area(ORIGIN)


def test_a_mistyped_kml_coordinate_is_not_read_as_zero(tmp_path):
    square = (Path(__file__).parents[1] / "data" / "areas" / "square.kml").read_text()
    (tmp_path / "typo.kml").write_text(square.replace("<coordinates>", "<coordinates>x"))
    with pytest.raises(InputError, match="which is not a number"):
        AreaFile.read(tmp_path / "typo.kml")


def test_holes_that_share_one_boundary_element_are_all_kept(tmp_path):
    rings = [
        re.search("<LinearRing>.*</LinearRing>", placemark((x, 500, x + 500, 1000)))[0] for x in (200, 900)
    ]
    holes = f"<innerBoundaryIs>{''.join(rings)}</innerBoundaryIs></Polygon>"
    (tmp_path / "a.kml").write_text(kml("").replace("</Polygon>", holes))
    assert AreaFile.read(tmp_path / "a.kml").area(ORIGIN).shape.area == pytest.approx(3.5e6, rel=1e-4)
