"""The MAVLink driver over hills. The rig's heights are above its home."""

import numpy as np
import pytest

pytest.importorskip("jsbsim")
pytest.importorskip("pymavlink")

from rigs.airframe import GROUND_M
from rigs.bench import MULTIROTORS, Bench

POSTS_M = np.arange(-3000, 3001, 50)


def over_hills(folder, dialect, ground_m, **rig):
    header = f"ncols {len(POSTS_M)}\nnrows {len(POSTS_M)}\nxllcenter -3000\nyllcenter -3000\ncellsize 50"
    np.savetxt(
        folder / "hills.asc", np.tile(ground_m(POSTS_M), (len(POSTS_M), 1)), header=header, comments=""
    )
    return Bench(dialect, {"terrain.file": str(folder / "hills.asc"), "area.size_m": 4000}, **rig)


@pytest.mark.parametrize("dialect", MULTIROTORS)
def test_a_multirotor_follows_a_valley_below_its_home_in_a_raster_with_another_datum(tmp_path, dialect):
    def ground_m(x_m):
        return np.interp(x_m, (0, 250, 400), (1000, 880, 940))

    bench = over_hills(tmp_path, dialect, ground_m).hand_over().run(80, (10.0, 0.0))
    x_m, _, above_home_m = np.array(bench.track).T
    assert above_home_m.min() < -10
    assert x_m[-1] > 380
    assert bench.state.position_m[2] == pytest.approx(1000 + above_home_m[-1], abs=0.5)
    layer_m = [bench.uav.height_at_m(each, 0.0) for each in x_m]
    assert np.abs(1000 + above_home_m - layer_m).max() < 3
    assert (1000 + above_home_m - ground_m(x_m)).min() > 95


@pytest.mark.parametrize("dialect", ["arduplane", "px4"])
def test_a_fixed_wing_follows_a_slope_with_commands_and_without(tmp_path, dialect):
    bench = (
        over_hills(tmp_path, dialect, lambda x_m: 1000 + 0.04 * x_m, heading_deg=165).hand_over().run(45, 0.0)
    )
    assert bench.driver.state == "running"
    assert bench.aircraft.height_m > 135
    assert bench.run(45).driver.state == "no search commands, loitering"
    x_m, _, above_home_m = np.array(bench.track[100:]).T
    assert np.abs(above_home_m - 0.04 * x_m - 100).max() < 6


def test_a_hill_that_comes_near_is_told_and_the_climb_goes_on(tmp_path):
    def ground_m(x_m):
        return np.interp(x_m, (200, 300, 350, 450), (1000, 1035, 1035, 1000))

    bench = over_hills(tmp_path, "px4", ground_m, height_m=30.0, heading_deg=165).hand_over().run(25, 0.0)
    x_m, _, above_home_m = np.array(bench.track).T
    assert (1000 + above_home_m - ground_m(x_m)).min() < 20
    assert "uav_0: too near the ground, climbing" in bench.aircraft.texts
    assert bench.driver.state == "running"


def test_a_ground_stations_height_stands_over_hills(tmp_path):
    bench = over_hills(tmp_path, "arduplane", lambda x_m: 1000 + 0.04 * x_m).hand_over().run(10, 0.0)
    bench.aircraft.goal_m = 200
    assert bench.run(5, 0.0).aircraft.goal_m == 200
    assert bench.driver.state == "handed back: another command took over"


@pytest.mark.parametrize(("level_m", "is_believed"), [(GROUND_M, True), (GROUND_M + 40, False)])
def test_a_home_outside_the_area_must_agree_with_the_terrain(tmp_path, level_m, is_believed):
    bench = over_hills(tmp_path, "arducopter", lambda x_m: level_m + 0.001 * x_m)
    bench.aircraft.home_m = (0.0, 9000.0)
    assert bench.run(4).located(1) == is_believed
    assert bench.driver.state.startswith("ready" if is_believed else "terrain's height at home is unsure")
