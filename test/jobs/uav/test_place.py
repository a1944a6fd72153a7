"""From users' files to a resolved mission: one frame, a fitted area and duration, and each seed's window."""

import json
import pickle
from pathlib import Path

import numpy as np
import pyproj
import pytest

from coop_search.core.errors import InputError
from coop_search.formats.scenario_file import write_scenario
from coop_search.jobs.loading import open_mission
from coop_search.jobs.uav.mission import UavMission
from coop_search.jobs.uav.scenario import UavScenario

AREAS = Path(__file__).parents[2] / "data" / "areas"
LINE = [(t, "a", 7000 + 5 * t, -300) for t in range(41)]
BUS = [(t, "bus", 8.5 + t / 20_000, 47.4) for t in range(0, 700, 10)]


@pytest.fixture
def traffic_file(tmp_path):
    def write(rows, header="t,id,x,y"):
        (tmp_path / "cars.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
        return {"traffic.file": tmp_path / "cars.csv"}

    return write


@pytest.fixture
def area_file(tmp_path):
    def write(west, south, side=0.04):
        ring = [(west, south), (west + side, south), (west + side, south + side), (west, south + side)]
        (tmp_path / "area.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
        return {"area.file": tmp_path / "area.geojson"}

    return write


def test_each_seed_has_its_own_window_of_the_bundled_traffic():
    mission = open_mission("chatsworth")
    assert (mission.scenario.duration_s, mission.briefing.area.bounds_m) == (550, (-2500, -2500, 2500, 2500))
    starts_s = np.sort([mission.windows.start_s(seed) for seed in range(100)])
    assert np.diff(starts_s).min() > 20
    targets = mission.variant("gp", 7).targets()
    assert np.mean([len(targets.at(float(t))[0]) for t in range(551)]) == pytest.approx(181, abs=2)
    assert mission.traffic.roads_m
    assert len(pickle.dumps(mission.variant("gp", 1))) < 20_000


def test_a_traffic_file_overrides_camps(traffic_file):
    assert len(open_mission("sparse").targets().at(0.0)[0]) == 20
    mission = open_mission("sparse", traffic_file(LINE))
    assert mission.scenario.world.kind == "traffic"
    assert mission.targets().at(2.5)[1].tolist() == [[7012.5, -300]]


@pytest.mark.parametrize(
    "team", [{}, {"team.speed_mps": 80, "team.max_bank_deg": 10}, {"area.margin_m": 900}]
)
def test_short_traffic_on_one_line_gets_a_short_mission_with_room_to_turn(traffic_file, team):
    mission = open_mission("chatsworth", traffic_file(LINE) | team | {"step_s": 3})
    assert mission.scenario.duration_s == 39
    assert mission.briefing.area.contains(mission.traffic.positions_m).all()


def test_the_users_own_settings_are_kept(traffic_file):
    scenario = open_mission(
        "chatsworth", traffic_file(LINE) | {"area.size_m": 2000, "duration_s": 7}
    ).scenario
    assert (scenario.area.size_m, scenario.area.centre_m, scenario.duration_s) == (2000, (7100, -300), 7)


def test_a_wild_fix_does_not_stretch_the_area(traffic_file):
    wild = [*LINE[:20], (20, "a", 90_000, 90_000), *LINE[21:]]
    assert open_mission("chatsworth", traffic_file(wild)).scenario.area.size_m == 900


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        (LINE, {"duration_s": 41}, "duration_s: runs past the recording.*use 40 or less"),
        (LINE, {"duration_s": 20, "traffic.start_s": 30}, "duration_s: .*use 10 or less"),
        (LINE, {"traffic.start_s": 40}, "traffic.start_s: is too late"),
        (LINE[:1], {}, "lasts 0 s"),
        (LINE, {"area.size_m": 2000, "area.centre_m": [0, 0]}, "area: holds none of the traffic"),
        ([(300 * t, *fix) for t, *fix in LINE], {}, "traffic.max_gap_s: most fixes are over 120 s"),
        (
            [*LINE, (5000, "b", 7000, 0)],
            {"traffic.start_s": 900, "traffic.time_unit": "s"},
            "traffic.start_s: .*no target",
        ),
    ],
)
def test_what_the_recording_cannot_give_is_refused(traffic_file, rows, settings, message):
    with pytest.raises(InputError, match=message):
        open_mission("chatsworth", traffic_file(rows) | settings)


def test_no_seed_gets_an_empty_window(traffic_file):
    days = [
        (day * 86_400 + t, f"car {day}", x + 9000 * (day == 2), y) for day in range(4) for t, _, x, y in LINE
    ]
    area = {"area.size_m": 2000, "area.centre_m": [7000, 0], "duration_s": 30}
    mission = open_mission("chatsworth", traffic_file(days) | area)
    seen = [mission.variant("gp", seed).targets().at(0.0)[0].tolist() for seed in range(30)]
    assert set(map(tuple, seen)) == {(0,), (1,), (3,)}


def test_gps_and_area_line_up_and_resolve_for_good(traffic_file, area_file, tmp_path):
    mission = open_mission("chatsworth", traffic_file(BUS, "t,id,lon,lat") | area_file(8.5, 47.4 - 0.04))
    corners_m = mission.briefing.area.rings_m[0]
    assert np.linalg.norm(corners_m - mission.traffic.positions_m[0], axis=1).min() < 0.02
    write_scenario(mission.scenario, tmp_path / "scenario.yaml")
    (tmp_path / "area.geojson").unlink()
    again = open_mission(tmp_path / "scenario.yaml")
    assert again.scenario == mission.scenario
    assert np.array_equal(again.traffic.positions_m, mission.traffic.positions_m)
    (tmp_path / "cars.csv").unlink()
    assert UavMission(mission.scenario).graph().last_step == 550
    assert len(pickle.loads(pickle.dumps(mission)).variant("gp", 3).targets().at(0.0)[0]) == 1


def test_metres_need_a_place_to_meet_an_area(traffic_file, area_file):
    longitude, latitude, _ = pyproj.Geod(ellps="WGS84").fwd(8.5, 47.4, 90, 6000)
    files = traffic_file(LINE) | area_file(longitude, latitude - 0.02)
    with pytest.raises(InputError, match=r"unknown place.*traffic\.network.*area\.origin"):
        open_mission("chatsworth", files)
    mission = open_mission(
        "chatsworth", files | {"area.origin": {"latitude_deg": 47.4, "longitude_deg": 8.5}}
    )
    assert mission.briefing.area.bounds_m[0] == pytest.approx(6000, abs=3)


def test_an_area_far_from_the_traffic_is_refused(traffic_file, area_file):
    with pytest.raises(InputError, match=r"far from the traffic at 47\.400.*swapped"):
        open_mission("chatsworth", traffic_file(BUS, "t,id,lon,lat") | area_file(47.4, 8.5))


def test_the_schematic_stays_at_chatsworth_or_moves_under_the_area(area_file):
    assert open_mission("chatsworth", area_file(-118.603, 34.265)).briefing.area.bounds_m[:2] == (0, 0)
    assert open_mission("chatsworth", area_file(8.5, 47.4)).scenario.area.origin.longitude_deg == 8.52


def test_a_tiny_field_gets_smaller_cells():
    settings = {"area.file": AREAS / "tiny_field.geojson", "duration_s": 30}
    settings |= {"team.speed_mps": 5, "team.max_bank_deg": 60, "area.margin_m": 5}
    mission = open_mission("sparse", settings)
    assert mission.scenario.grid.cell_m == 5
    assert mission.run().figures()["coverage"] == 1
    with pytest.raises(InputError, match=r"grid\.cell_m: .*use 5"):
        open_mission("sparse", settings | {"grid.cell_m": 100})


@pytest.mark.parametrize("area", [{}, {"area.file": AREAS.parent / "positions" / "square_60n.geojson"}])
def test_an_origin_must_give_true_metres(area):
    place = area | {"area.origin": {"latitude_deg": 60, "longitude_deg": 10}}
    with pytest.raises(InputError, match="true metres"):
        open_mission("sparse", place | {"area.origin.projection": "EPSG:3857"})
    open_mission("sparse", place | {"area.origin.projection": "EPSG:32632"})


@pytest.mark.parametrize("prepare", [UavMission.prepare, UavMission.prepare_for_field])
def test_roles_are_set_reported_and_resolved_for_good(prepare):
    area = {"file": AREAS / "three_parts.geojson", "roles": {"no_fly": [3]}}
    mission = prepare(UavScenario(area=area, world={"kind": "camps"}))
    assert "polygon 3: no-fly zone" in mission.notes[0]
    assert (len(mission.scenario.area.polygons_m), len(mission.scenario.area.no_fly_m)) == (2, 1)
    assert prepare(mission.scenario).scenario == mission.scenario
    with pytest.raises(InputError, match=r"area\.roles: .*there is none"):
        prepare(UavScenario(area={"roles": area["roles"]}))


REFUSED = {
    "denver_no_time.csv": "no time column",
    "aerpaw_orbit.plan": "too tight",
    "mavsdk_survey.plan": "too tight",
}


def test_every_real_file_opens_or_is_refused_for_its_reason(shared_data):
    files = [("traffic.file", path) for path in shared_data.glob("traffic/*")]
    files += [("area.file", path) for path in shared_data.glob("areas/*")]
    assert len(files) > len(REFUSED)
    for key, path in files:
        if path.name in REFUSED:
            with pytest.raises(InputError, match=f"{path.name}: .*{REFUSED[path.name]}"):
                open_mission("chatsworth", {key: path})
        else:
            mission = open_mission("chatsworth", {key: path})
            assert len(mission.targets().at(0.0)[0])
            assert UavMission.prepare(mission.scenario).scenario == mission.scenario
