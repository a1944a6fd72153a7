import numpy as np
import shapely

from coop_search.models.site.routes import Router


def test_the_shortest_way_goes_around_a_zone():
    airspace = Router(shapely.box(0, 0, 100, 100) - shapely.box(40, 10, 60, 60))
    route_m = airspace.route_m(np.array([10.0, 50.0]), np.array([90.0, 50.0]))
    assert route_m.tolist() == [[10, 50], [40, 60], [60, 60], [90, 50]]
