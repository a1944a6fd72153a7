import numpy as np

from coop_search.models.site.grid import Grid, cells_at, footprint_cells

GRID = Grid(-130.0, 40.0, 25.0, 17, 23)


def test_a_footprint_is_the_cells_whose_centres_it_holds():
    random = np.random.default_rng(0)
    for x_m, y_m, radius_m in random.uniform((-400, -200, 5), (700, 700, 600), (200, 3)):
        expected = np.flatnonzero(np.hypot(*(GRID.centres_m() - (x_m, y_m)).T) <= radius_m)
        assert footprint_cells(GRID, x_m, y_m, radius_m).tolist() == expected.tolist()


def test_points_fall_in_their_cells_or_off_the_grid():
    assert cells_at(GRID, GRID.centres_m() + 12).tolist() == list(range(GRID.size))
    assert cells_at(GRID, np.array([[-131.0, 50], [0, 39], [446, 50], [np.nan, 50]])).tolist() == [-1] * 4
