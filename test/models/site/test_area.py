import json

import pytest
import shapely

from coop_search.core.errors import SettingError
from coop_search.formats.scenario_file import write_scenario
from coop_search.jobs.loading import open_mission
from coop_search.models.site.area import Area
from coop_search.models.site.settings import AreaSettings

SQUARE = shapely.box(1000, 1000, 5000, 5000)
INSIDE, NOTCH, OUTSIDE = (shapely.box(x_m, 2000, x_m + 600, 2600) for x_m in (2000, 4700, 6000))
RING = shapely.box(7000, 0, 9000, 2000) - shapely.box(7500, 500, 8500, 1500)


def corners(polygon):
    return list(polygon.exterior.coords)


def test_zones_are_cut_out_of_a_size_and_kept_whole():
    zones = [corners(zone) for zone in (INSIDE, NOTCH, OUTSIDE)]
    area = Area.of(AreaSettings(size_m=4000, centre_m=(3000, 3000), no_fly_m=zones))
    assert area.shape.equals(SQUARE - INSIDE - NOTCH)
    assert area.no_fly.equals(INSIDE | NOTCH | OUTSIDE)


def test_holes_are_zones_but_their_islands_are_not():
    island = INSIDE.buffer(-100)
    area = Area.of(AreaSettings(polygons_m=[[corners(SQUARE), corners(INSIDE)], [corners(island)]]))
    assert area.no_fly.equals(INSIDE - island)
    assert Area(SQUARE).no_fly.is_empty


@pytest.mark.parametrize(
    ("ring", "cause"),
    [(corners(SQUARE), "covers the whole area"), ([(0, 0), (9, 9)], "three corners"), ([], "no polygon")],
)
def test_bad_zones_are_refused(ring, cause):
    with pytest.raises(SettingError, match=f"area.no_fly_m: .*{cause}"):
        Area.of(AreaSettings(polygons_m=[[corners(INSIDE)]], no_fly_m=[ring]))


def test_a_files_zones_survive_in_the_resolved_scenario(tmp_path):
    slanted = shapely.Point(1000, 3000).buffer(333.333)
    zones = [INSIDE, NOTCH, OUTSIDE, RING, slanted]
    features = [
        {"type": "Feature", "properties": {"no_fly": shape in zones}, "geometry": shape.__geo_interface__}
        for shape in (SQUARE, *zones)
    ]
    (tmp_path / "area.json").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    mission = open_mission("sparse", {"area.file": tmp_path / "area.json"})
    write_scenario(mission.scenario, tmp_path / "scenario.yaml")
    area = open_mission(tmp_path / "scenario.yaml").briefing.area
    assert (area.no_fly ^ shapely.union_all(zones)).area < 20
    assert area.polygons_m == mission.scenario.area.polygons_m
