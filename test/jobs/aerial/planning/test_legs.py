import numpy as np
import shapely

from coop_search.jobs.aerial.planning.legs import simplified_m
from coop_search.models.site.routes import Router

OPEN = shapely.box(-1000, -1000, 1000, 1000)


def test_a_lane_that_is_flown_back_and_forth_keeps_its_turns():
    east_m = np.interp(np.arange(301), [0, 100, 200, 300], [0, 400, 100, 500])
    corners_m = simplified_m(np.column_stack([east_m, np.zeros(301)]), Router(OPEN), 5)
    assert corners_m[:, 0].tolist() == [0, 400, 100, 500]


def test_legs_stay_near_a_path_and_never_cut_the_zone_that_it_goes_around():
    angles = np.linspace(0, 3, 100)
    path_m = 103 * np.column_stack([np.cos(angles), np.sin(angles)])
    zone = shapely.Point(0, 0).buffer(100)
    free, kept_out = (
        shapely.LineString(simplified_m(path_m, Router(each), 30)) for each in (OPEN, OPEN - zone)
    )
    assert free.intersects(zone.buffer(-1))
    assert not kept_out.intersects(zone.buffer(-1))
    assert shapely.distance(free, shapely.points(path_m)).max() <= 30
    assert len(free.coords) < len(kept_out.coords) < 12
