from pathlib import Path

import pytest
import shapely
from shapely import box

from coop_search.core.errors import InputError
from coop_search.jobs.loading import open_mission

THREE_PARTS = {"area.file": Path(__file__).parents[2] / "data" / "areas" / "three_parts.geojson"}
WEST, EAST = box(0, 0, 2000, 2000), box(2500, 0, 4500, 2000)
NECK = box(0, 950, 4500, 1050)


def area(*shapes):
    parts = shapely.get_parts(shapely.union_all(shapes))
    return {"area.polygons_m": [[list(ring.coords) for ring in shapely.get_rings(part)] for part in parts]}


def test_each_separate_part_needs_a_uav():
    with pytest.raises(InputError, match=r"3 separate parts.*2\.1 km2.*longitude 8\.07.*team\.count"):
        open_mission("sparse", THREE_PARTS)
    open_mission("sparse", THREE_PARTS | {"team.count": 3})


@pytest.mark.parametrize("seed", range(4))
def test_a_narrow_neck_is_refused_wherever_the_seed_puts_the_uavs(seed):
    with pytest.raises(InputError, match="too narrow"):
        open_mission("sparse", area(WEST, NECK, EAST) | {"seed": seed})


@pytest.mark.parametrize(
    "settings",
    [
        area(WEST, EAST) | {"team.vehicles": [{"start_m": [1000, 1000]}, {"start_m": [900, 900]}]},
        area(WEST, box(9000, 0, 9100, 100)),
        area(WEST, box(0, 0, 8000, 100)),
        {"team.count": 1, "area.no_fly_m": [list(box(0, -3000, 50, 3000).exterior.coords)]},
    ],
    ids=["both in one part", "a far speck", "a long tail", "cut by a zone"],
)
def test_ground_out_of_reach_is_refused(settings):
    with pytest.raises(InputError, match=r"no UAV (starts|can reach)"):
        open_mission("sparse", settings)


@pytest.mark.parametrize(
    "settings",
    [
        area(WEST, NECK, EAST) | {"team.vehicles": [{"start_m": [1000, 1000]}, {"start_m": [3500, 1000]}]},
        area(WEST, NECK, EAST) | {"team.speed_mps": 8, "area.margin_m": 10},
        area(shapely.Polygon([(0, 0), (6000, 0), (0, 1500)])),
        area(WEST, box(2020, 0, 2100, 100)),
        {"area.size_m": 500, "sensor.radius_m": 15},
    ],
    ids=["one on each side", "slow enough", "a sharp corner", "a speck in sight", "corners out of sight"],
)
def test_what_can_be_reached_or_is_harmless_is_accepted(settings):
    open_mission("sparse", settings)
