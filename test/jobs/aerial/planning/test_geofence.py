import numpy as np
import pytest
import shapely

from coop_search.jobs.aerial.planning.geofence import allowed_by, geofence_of


def ragged(random, centre_m, radius_m, corners):
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    waves = sum(np.sin(count * angles + random.uniform(0, 7)) / count for count in range(2, 12))
    radii_m = radius_m * (1 + 0.25 * waves + 0.01 * random.standard_normal(corners))
    return shapely.Polygon(centre_m + radii_m[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.acceptance) for seed in range(4, 60))]
)
def test_a_fence_fits_the_autopilots_is_never_looser_and_keeps_home_and_most_ground(seed):
    random = np.random.default_rng(seed)
    zones = [ragged(random, random.uniform(-1500, 1500, 2), 70, 30) for _ in range([0, 3, 9, 40][seed % 4])]
    parts = shapely.get_parts(ragged(random, np.zeros(2), 2500, 200).difference(shapely.union_all(zones)))
    airspace = max(parts, key=shapely.area)
    home = shapely.Point(random.choice(shapely.get_coordinates(airspace.buffer(-30)))).buffer(10)
    fence = geofence_of(airspace, home, np.zeros((1, 2)))
    rings_m = [fence.outline_m, *fence.zones_m]
    assert sum(map(len, rings_m)) <= 64
    assert len(rings_m) <= 11
    assert all(shapely.Polygon(ring_m).is_valid for ring_m in rings_m)
    assert airspace.contains(allowed_by(fence))
    assert allowed_by(fence).contains(home)
    assert allowed_by(fence).area > (0.7 if len(zones) > 10 else 0.9) * airspace.area


def test_a_plain_area_keeps_its_corners():
    airspace = shapely.box(0, 0, 1000, 1000).difference(shapely.box(400, 400, 600, 600))
    fence = geofence_of(airspace, shapely.Point(100, 100), np.zeros((1, 2)))
    assert [len(fence.outline_m), *map(len, fence.zones_m)] == [4, 4]
    assert allowed_by(fence).hausdorff_distance(airspace) < 1
