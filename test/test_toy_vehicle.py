"""An aircraft that the package knows nothing of: an airship that flies along the compass or stops."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl
import pytest
import shapely

import coop_search
from coop_search.core.messages import Message, Odometry
from coop_search.models.motion.aircraft import Aircraft, Moves, Pursuit
from coop_search.models.motion.fence import clearance_m
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.route import point_along, progress_after

OUTLINE = [(-1000, -1000), (1000, -1000), (1000, 1000), (-1000, 1000)]
ZONE = [(-200, -200), (200, -200), (200, 200), (-200, 200)]
SETTINGS = {"area.polygons_m": [[OUTLINE, ZONE]], "sensor.radius_m": 300, "duration_s": 120}


@dataclass(frozen=True)
class Velocity(Message):
    topic, onboard = "velocity", True

    east_mps: float
    north_mps: float
    z_m: float
    handing_back: bool


@dataclass(frozen=True)
class Airship(Aircraft):
    command_type, idle, most_moves = Velocity, (0.0, 0.0), 4

    speed_mps: float
    climb_mps: float

    @classmethod
    def of(cls, settings):
        return cls(settings.speed_mps, settings.climb_mps)

    def advance(self, state, command, duration_s):
        east_m, north_m = command[0] * duration_s, command[1] * duration_s
        return state._replace(
            x_m=state.x_m + east_m, y_m=state.y_m + north_m, heading_rad=math.atan2(north_m, east_m)
        )

    def command_in(self, message):
        return message.east_mps, message.north_mps

    def message(self, header, command, z_m, handing_back, reason):
        return Velocity(header, *command, z_m, handing_back)

    def odometry(self, header, state, z_m):
        return Odometry.level(header, (state.x_m, state.y_m, z_m), state.heading_rad)

    def flight_of(self, state):
        return Flight.posed(state)

    def coast(self, flight, duration_s):
        return flight

    def hold(self, flight, step_s):
        return self.idle

    def toward(self, flight, x_m, y_m):
        east_m, north_m = x_m - flight.x_m, y_m - flight.y_m
        along_x = abs(east_m) > abs(north_m)
        return (
            (math.copysign(self.speed_mps, east_m), 0.0)
            if along_x
            else (0.0, math.copysign(self.speed_mps, north_m))
        )

    def turn_radius_m(self, wind_mps=0.0):
        return self.speed_mps

    def free_clearance_m(self):
        return 0.0

    def check_gap_m(self, step_s):
        return self.speed_mps * step_s

    def room_m(self, flight, fence):
        return clearance_m(fence, flight.x_m, flight.y_m)

    def guarded(self, flight, fence, wish, step_s):
        return wish if self.room_m(self.advance(flight, wish, step_s), fence) >= 0 else self.idle

    def moves(self, states, fence, tick_s, ticks):
        rows, speed_mps = [], self.speed_mps
        compass = [(speed_mps, 0.0), (0.0, speed_mps), (-speed_mps, 0.0), (0.0, -speed_mps)]
        for parent, flight in enumerate(Flight(*state) for state in states.tolist()):
            safe = [each for each in compass if self.guarded(flight, fence, each, tick_s * ticks) == each]
            rows += [
                (self.advance(flight, each, tick_s * ticks), each, parent) for each in safe or [self.idle]
            ]
        return Moves(*map(np.array, zip(*rows, strict=True)))

    def pursue(self, flight, fence, route, progress_m, tick_s, ticks):
        rows, stride_m = [], self.speed_mps * tick_s
        for _ in range(ticks):
            wish = self.toward(flight, *point_along(route, progress_m + 2 * stride_m))
            flight = self.advance(flight, command := self.guarded(flight, fence, wish, tick_s), tick_s)
            progress_m = progress_after(route, progress_m, flight.x_m, flight.y_m, stride_m)
            rows.append((flight[:2], command))
        return Pursuit(*map(np.array, zip(*rows, strict=True)), ticks)


@pytest.fixture(autouse=True)
def _installed(install):
    install("coop_search.aircraft", "airship", __file__, "Airship")


@pytest.mark.parametrize("strategy", ["gp", "forecast", "lawnmower"])
def test_every_planner_flies_it_beside_a_fixed_wing(strategy):
    team = {"team.vehicles": [{"kind": "airship", "speed_mps": 20}, {}]}
    paths = coop_search.load("sparse").change(SETTINGS | team).run(strategy).paths
    airship_m, wing_m = (np.abs(np.diff(paths[name][:, 1:3], axis=0)) for name in ("uav_0", "uav_1"))
    assert set(map(tuple, airship_m.round(6))) <= {(20, 0), (0, 20), (0, 0)}
    assert np.hypot(*wing_m.T) == pytest.approx(30, rel=0.01)
    assert np.ptp(paths["uav_0"][:, 1:3], axis=0).max() > 500
    assert shapely.Polygon(OUTLINE, [ZONE]).contains(shapely.LineString(paths["uav_0"][:, 1:3]))


def test_it_flies_in_run_compare_and_the_replay(cli, tmp_path):
    (tmp_path / "ships.yaml").write_text("world: {kind: camps}\nteam: {kind: airship}\nduration_s: 10\n")
    assert cli("run", "ships.yaml", "--out=out").returncode == 0
    headings = pl.read_csv(tmp_path / "out/vehicles.csv").filter(pl.col("t") > 0)["heading"].to_numpy()
    assert np.sin(2 * headings) == pytest.approx(0, abs=1e-5)
    assert cli("replay", "out").returncode == 0
    done = cli(
        "compare", "ships.yaml", "--strategies=uniform,lawnmower", "--runs=2", "--jobs=2", "--out=study"
    )
    assert done.returncode == 0, done.stderr
    assert pl.read_csv(tmp_path / "study/runs.csv")["coverage"].min() > 0.05
