import numpy as np
import pyproj
import pytest
import rasterio
import shapely
from geotiffs import write_geotiff
from random_terrain import random_hills, write_asc

from coop_search.core.errors import InputError
from coop_search.formats.terrain_file import read_terrain
from coop_search.models.site.earth import to_degrees
from coop_search.models.site.settings import Origin, TerrainSettings
from coop_search.models.site.terrain import values_at

AREA = shapely.box(-500, -400, 500, 400)
ORIGIN = Origin(latitude_deg=34.3, longitude_deg=-118.15)
PLACES_M = np.random.default_rng(0).uniform((-500, -400), (500, 400), (200, 2))


def ground_of(path, origin=None, **settings):
    return read_terrain(TerrainSettings(file=path, **settings), origin, AREA).ground


def plane_m(longitude, latitude):
    return 900 + 9000 * (longitude + 118.15) - 20_000 * (latitude - 34.3)


def write_plane(path, crs, pixel, unit_m=1.0, scale=1.0, units=None, south_up=False, count=1):
    to_map = pyproj.Transformer.from_crs("OGC:CRS84", crs, always_xy=True)
    x, y = to_map.transform(-118.15, 34.3)
    down = pixel if south_up else -pixel
    transform = rasterio.Affine(pixel, 0, x - 60 * pixel, 0, down, y - 60 * down)
    columns, rows = np.meshgrid(np.arange(120) + 0.5, np.arange(120) + 0.5)
    heights = plane_m(
        *to_map.transform(x + (columns - 60) * pixel, y + (rows - 60) * down, direction="INVERSE")
    )
    with rasterio.open(path, "w", "GTiff", 120, 120, count, crs, transform, "float32") as file:
        file.write(heights / unit_m / scale, 1)
        file.scales, file.units = [scale] * count, [units] * count
    return path


@pytest.mark.parametrize(
    ("form", "settings"),
    [
        ({"crs": "EPSG:4326", "pixel": 1 / 3600}, {}),
        ({"crs": "EPSG:32611", "pixel": 30}, {}),
        ({"crs": "EPSG:32611", "pixel": 30, "south_up": True}, {}),
        ({"crs": "EPSG:3857", "pixel": 40, "scale": 0.1}, {}),
        ({"crs": "EPSG:32611", "pixel": 30, "unit_m": 0.3048, "units": "ft"}, {}),
        ({"crs": "EPSG:32611", "pixel": 30, "unit_m": 0.3048, "units": "US survey feet"}, {}),
        ({"crs": "EPSG:2229", "pixel": 100, "unit_m": 0.3048, "units": "ftUS"}, {}),
        ({"crs": "EPSG:2229", "pixel": 100, "units": "Meters"}, {}),
        ({"crs": "EPSG:32611", "pixel": 30, "unit_m": 0.01, "units": "cm"}, {}),
        ({"crs": "EPSG:2229", "pixel": 100, "unit_m": 0.3048}, {"unit": "ft"}),
    ],
)
def test_any_map_gives_the_same_ground(tmp_path, form, settings):
    ground = ground_of(write_plane(tmp_path / "dem.tif", **form), ORIGIN, **settings)
    assert values_at(ground, PLACES_M) == pytest.approx(plane_m(*to_degrees(ORIGIN, PLACES_M).T), abs=0.7)


def test_a_grid_with_no_crs_is_in_the_run_s_metres(tmp_path):
    heights_at = random_hills(tmp_path / "hills.asc", np.random.default_rng(1), 3000, 400)
    assert values_at(ground_of(tmp_path / "hills.asc", ORIGIN), PLACES_M) == pytest.approx(
        heights_at(PLACES_M), abs=0.01
    )


@pytest.mark.parametrize(("mark", "declared"), [(-9999, -9999), (-32768, -9999), (0, 0), (32767, -9999)])
def test_a_void_is_refused_in_the_area_and_filled_outside(tmp_path, mark, declared):
    heights_m = np.full((40, 40), 200.0)
    heights_m[2, 3] = mark
    assert ground_of(
        write_asc(tmp_path / "out.asc", heights_m, 50, -1000, -1000, declared)
    ).values == pytest.approx(200)
    heights_m[21, 24] = mark
    with pytest.raises(InputError, match=r"void.*\[225, 75\] m"):
        ground_of(write_asc(tmp_path / "in.asc", heights_m, 50, -1000, -1000, declared))


def test_a_raster_of_a_place_too_far_to_project_is_refused(tmp_path):
    transform = rasterio.Affine(0.01, 0, -30, 0, -0.01, 0)
    write_geotiff(tmp_path / "far.tif", np.ones((9, 9), np.int16), "EPSG:4326", transform)
    with pytest.raises(InputError, match="another place"):
        ground_of(tmp_path / "far.tif", ORIGIN)


def test_a_fine_raster_is_coarsened_without_losing_a_peak(tmp_path):
    heights_m = np.zeros((1500, 1500), np.int16)
    heights_m[700, 800] = 80
    write_geotiff(tmp_path / "lidar.tif", heights_m, None, rasterio.Affine(1, 0, -750, 0, -1, 750))
    ground = ground_of(tmp_path / "lidar.tif")
    assert (ground.post_m, ground.values.max()) == (2, 80)


def test_files_that_cannot_serve_say_why(tmp_path):
    (tmp_path / "notes.tif").write_text("not a raster")
    plane = write_plane(tmp_path / "dem.tif", "EPSG:32611", 30)
    (tmp_path / "dem.vrt").write_text(
        '<VRTDataset rasterXSize="9" rasterYSize="9"><VRTRasterBand band="1"><SimpleSource>'
        f"<SourceFilename>{plane}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
    )
    for path, origin, message in [
        (tmp_path / "absent.tif", None, "there is no file"),
        (tmp_path / "notes.tif", None, "cannot be read as a raster"),
        (tmp_path / "dem.vrt", None, "cannot be read as a raster"),
        (plane, None, r"set area\.origin"),
        (plane, Origin(latitude_deg=34.315, longitude_deg=-118.15), "misses part of the area"),
        (write_asc(tmp_path / "small.asc", np.ones((9, 9)), 50, 0, 0), None, "covers x 0 to 450 m"),
        (write_plane(tmp_path / "photo.tif", "EPSG:32611", 30, count=3), ORIGIN, "has 3 bands"),
        (write_plane(tmp_path / "feet.tif", "EPSG:2229", 100), ORIGIN, r"terrain\.unit"),
        (
            write_plane(tmp_path / "bare.tif", "EPSG:2229", 100, units="unspecified"),
            ORIGIN,
            r"terrain\.unit",
        ),
    ]:
        with pytest.raises(InputError, match=message):
            ground_of(path, origin)


@pytest.mark.parametrize("written", [0.6, 60])
def test_cover_is_a_share_or_a_percentage(tmp_path, written):
    path = write_asc(tmp_path / "trees.asc", np.full((30, 30), written), 50, -750, -750)
    assert read_terrain(TerrainSettings(cover_file=path), None, AREA).cover.values == pytest.approx(0.6)


@pytest.mark.parametrize("slope", [0.05, 0.4, 1.0])
def test_an_envelope_clears_the_ground_and_is_no_steeper_than_asked(tmp_path, slope):
    random_hills(tmp_path / "hills.asc", np.random.default_rng(2), 600, 500)
    ground = ground_of(tmp_path / "hills.asc")
    floor, nearby_m = ground.envelope(slope), PLACES_M + np.random.default_rng(3).normal(0, 5, PLACES_M.shape)
    assert (values_at(floor, PLACES_M) >= values_at(ground, PLACES_M)).all()
    slopes = np.abs(values_at(floor, PLACES_M) - values_at(floor, nearby_m)) / np.hypot(
        *(PLACES_M - nearby_m).T
    )
    assert 0.6 * slope < slopes.max() <= floor.steepest_slope() + 1e-9 <= slope + 2e-9
    assert floor.values.max() == pytest.approx(ground.values.max())
