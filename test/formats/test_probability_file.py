import numpy as np
import pytest
import rasterio
from geotiffs import write_geotiff

from coop_search.formats.probability_file import read_chances
from coop_search.models.site.grid import Grid
from coop_search.models.site.settings import Origin

GRID = Grid(-15_000.0, -15_000.0, 500.0, 60, 60)


@pytest.mark.parametrize(("latitude", "longitude"), [(0, 40), (0, -85), (50, 0)])
def test_a_wide_map_keeps_its_probability_far_from_its_middle(tmp_path, latitude, longitude):
    values = np.zeros((1200, 1800), np.float32)
    values[10 * (60 - latitude) - 1, 10 * (longitude + 90)] = 0.5
    path = write_geotiff(tmp_path / "map.tif", values, "EPSG:4326", rasterio.Affine(0.1, 0, -90, 0, -0.1, 60))
    chances = read_chances(path, GRID, Origin(latitude_deg=latitude, longitude_deg=longitude))
    assert chances.sum() == pytest.approx(0.5, rel=0.02)
    assert chances.reshape(GRID.shape)[29:, 29:].sum() == pytest.approx(chances.sum())


def test_a_map_whose_projection_does_not_reach_the_area_gives_it_no_probability(tmp_path):
    transform = rasterio.Affine(30, 0, 500_000, 0, -30, 1000)
    path = write_geotiff(tmp_path / "map.tif", np.ones((9, 9), np.float32), "EPSG:32631", transform)
    assert not read_chances(path, GRID, Origin(latitude_deg=0, longitude_deg=90)).any()
