import pytest
import shapely

from coop_search.jobs.loading import open_mission

# Two rooms joined by a passage only a little wider than a turn.
DUMBBELL = shapely.union_all(
    [shapely.box(0, 0, 1500, 1500), shapely.box(0, 500, 4000, 950), shapely.box(2500, 0, 4000, 1500)]
)


@pytest.mark.parametrize("seed", range(2))
def test_two_uavs_see_all_of_the_papers_square_in_one_mission(seed):
    assert open_mission("sparse", {"strategy": "lawnmower", "seed": seed}).run().figures()["coverage"] == 1


def test_it_threads_a_narrow_passage():
    settings = {"area.polygons_m": [[list(DUMBBELL.exterior.coords)]], "team.count": 1, "duration_s": 700}
    assert open_mission("sparse", settings | {"strategy": "lawnmower"}).run().figures()["coverage"] > 0.99
