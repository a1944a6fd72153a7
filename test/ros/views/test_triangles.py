import numpy as np
import pytest
import shapely

from coop_search.core.scene import NO_POINTS, Raster, arrow
from coop_search.jobs.aerial.scene import outlines_m
from coop_search.ros.views import triangles
from coop_search.ros.views.styles import MOST_RUNS, raster_mesh
from coop_search.ros.views.trails import RAW_POINTS, Trail


def covered(corners):
    return shapely.union_all(shapely.polygons(corners))


def test_strokes_cover_their_lines_at_least_a_pixel_wide_and_do_not_join_them():
    random = np.random.default_rng(0)
    lines = [random.uniform(0, 100, (count, 2)) for count in (0, 5, 1, 2, 0, 9, 0)]
    drawn, wanted = (
        covered(triangles.strokes(lines, 0.3)),
        shapely.MultiLineString([each for each in lines if len(each) > 1]),
    )
    assert drawn.contains(wanted.buffer(0.5))
    assert wanted.buffer(1).contains(drawn)
    assert not len(triangles.strokes([], 1)) + len(triangles.dashes([NO_POINTS], 1))


def test_dashes_follow_the_line_and_leave_gaps():
    line = np.array([(0, 0), (103, 0), (103, 97.0)])
    drawn = covered(triangles.dashes([line], 1.5))
    assert len(shapely.get_parts(drawn)) == 20
    assert shapely.LineString(line).buffer(1.1).contains(drawn)


def test_a_zone_is_filled_but_not_its_holes():
    zone = shapely.box(0, 0, 10, 10) - shapely.box(1, 6, 3, 8) - shapely.box(6, 2, 9, 5) | shapely.box(
        20, 0, 22, 2
    )
    assert covered(triangles.fills(outlines_m(zone))).symmetric_difference(zone).area < 1e-9


@pytest.mark.parametrize("shape", [(1, 1), (7, 1), (1, 9), (12, 20)])
def test_runs_rebuild_their_raster(shape):
    levels, rebuilt = np.random.default_rng(0).integers(0, 3, shape), np.zeros(shape)
    boxes, of_boxes = triangles.runs(levels)
    for (left, low, right, high), level in zip(boxes.astype(int), of_boxes, strict=True):
        rebuilt[low:high, left:right] += level
    assert (rebuilt == levels).all()


def test_a_map_leaves_faint_values_clear_and_a_large_one_stays_small():
    layer, corners = Raster("heat", list, (0, 0, 1, 1)), np.array([(0, 0), (100, 100)])
    values = np.full((10, 10), 1e-4)
    values[2, 7] = 1
    assert covered(raster_mesh(layer, values, 1, corners, 0).triangles).bounds == (70, 20, 80, 30)
    rough = raster_mesh(layer, np.random.default_rng(0).random((1000, 1000)), 1, corners, 0)
    assert MOST_RUNS < len(rough.triangles) <= 2 * MOST_RUNS


def test_an_arrow_that_heads_north_points_up_the_page():
    assert arrow(np.zeros(2), np.pi / 2, 1.2)[0] == pytest.approx((0, -12))


def test_a_trail_keeps_to_its_path_and_stops_growing():
    turns = np.linspace(0, 60, 6000)
    path_m = (100 + turns[:, None]) * np.column_stack([np.cos(turns), np.sin(turns)])
    whole, short = Trail(0.5, 10_000), Trail(0.5, 100)
    for count in range(0, len(path_m) + 1, 8):
        corners_m, latest_m = whole.corners_m(path_m[:count]), short.corners_m(path_m[:count])
    assert len(corners_m) < len(path_m) / 10
    assert shapely.distance(shapely.points(path_m), shapely.LineString(corners_m)).max() <= 0.5
    assert len(latest_m) <= 100 + RAW_POINTS
    assert (latest_m[-1] == path_m[-1]).all()
