"""Strategies that are one function, in a file or in a program."""

import inspect
import json

import numpy as np
import pytest
import shapely

import coop_search
from coop_search.core.errors import CoopSearchError
from coop_search.sources.baselines import RandomWalk
from coop_search.targets import chaser

SQUARE = [[-2000, -2000], [2000, -2000], [2000, 2000], [-2000, 2000]]
WALL = [[-200, -900], [200, -900], [200, 900], [-200, 900]]


@pytest.fixture(scope="module")
def town():
    return coop_search.load("chatsworth").change(duration_s=30)


@pytest.mark.parametrize("kind", ["fixed-wing", "multirotor"])
@pytest.mark.parametrize(
    ("goal_m", "nearest_m"), [((1200, 0), (1200, 0)), ((9e5, 0), (1800, 0)), ((50, 0), (400, 0))]
)
def test_a_uav_goes_round_zones_to_the_nearest_place_that_it_may(kind, goal_m, nearest_m):
    settings = {
        "area.polygons_m": [[SQUARE, WALL]],
        "team.kind": kind,
        "team.vehicles": [{"start_m": [-1200, 100], "speed_mps": 30}],
        "team.count": 1,
    }
    path_m = (
        coop_search.load("sparse")
        .change(settings, duration_s=220)
        .run(lambda now: goal_m)
        .paths["uav_0"][:, 1:3]
    )
    assert shapely.Polygon(SQUARE, [WALL]).contains(shapely.LineString(path_m))
    assert np.hypot(*(path_m[-40:] - nearest_m).T).max() < (450 if kind == "fixed-wing" else 250)


def test_what_a_function_is_shown(town):
    shown = []

    def spy(now):
        now.memory["calls"] = now.figures["calls"] = now.memory.get("calls", 0) + 1
        shown.append(
            (now.now_s, now.uav, now.teammates, now.tracks, now.density(), now.in_view_s(), now.unseen_s())
        )
        return (now.now_s, 100) if now.uav.name == "uav_0" else None

    run = town.run(spy)
    now_s, uav, (mate,), tracks, density, in_view_s, unseen_s = shown[-1]
    assert (now_s, uav.name, mate.name, mate.waypoint_m.tolist()) == (30, "uav_1", "uav_0", [30, 100])
    assert uav.position_m == pytest.approx(run.paths["uav_1"][-1, 1:3])
    assert uav.waypoint_m == pytest.approx(run.paths["uav_1"][0, 1:3])
    assert density == pytest.approx(run.density.ravel())
    assert in_view_s == pytest.approx(run.seen_s.ravel(), abs=1)
    assert np.isfinite(unseen_s).mean() == pytest.approx(run.figures["coverage"])
    last = run.tracks.filter(t=30)
    assert len(last) > 3
    assert set(last["track"]) <= set(tracks.ids.tolist())
    assert run.figures["strategy.calls"] == len(shown) == 22


@pytest.mark.parametrize("waypoint", [(1, 2, 3), (np.nan, 0), "north", 5])
def test_a_bad_waypoint_is_named(town, waypoint):
    with pytest.raises(CoopSearchError, match="gave the waypoint"):
        town.run(lambda now: waypoint)


def test_a_bad_figure_or_setting_is_named(town):
    with pytest.raises(CoopSearchError, match="metric 'gain' is nan"):
        town.run(lambda now: now.figures.update(gain=float("nan")))
    with pytest.raises(coop_search.InputError, match="no default for lead_s"):
        town.run(lambda now, lead_s: None)
    with pytest.raises(coop_search.InputError, match=r"chaser\.lead_s"):
        town.change({"chaser.lead_s": "soon"}, strategy="chaser")


def test_the_chaser_is_a_short_plugin_whose_setting_can_be_swept(town, tmp_path):
    source = inspect.getsource(chaser)
    assert len(source.splitlines()) < 25
    (tmp_path / "mine.py").write_text(source.replace("def chaser", "def mine"))
    runs = town.compare(["chaser", f"{tmp_path}/mine.py:mine"], 1, sweep={"mine.lead_s": [6, 40]}, jobs=1)
    built_in, copied, again, changed = runs["map_rmse"]
    assert built_in == copied == again != changed


def test_the_chaser_sees_more_than_a_sweep():
    seen = coop_search.load("chatsworth").change(duration_s=200).compare(["chaser", "lawnmower"], 2, jobs=1)
    assert seen["seen_fraction"][:2].mean() > 1.2 * seen["seen_fraction"][2:].mean()


def test_strategies_of_a_program_go_to_workers_with_their_settings_and_figures(town, tmp_path):
    north_m = 500

    def easterly(now, east_m=100):
        now.figures["goal_m"] = east_m + north_m
        return east_m, north_m

    runs = town.compare(
        [easterly, "lawnmower"], 2, sweep={"easterly.east_m": [0.5, 900]}, out=tmp_path, jobs=2
    )
    assert runs["strategy.goal_m"].to_list() == [500.5, 500.5, None, None, 1400, 1400, None, None]
    assert "strategy.goal_m" in (tmp_path / "report.html").read_text()
    alone = town.change({"easterly.east_m": 900}, strategy=easterly).run(seed=1)
    assert runs["map_rmse"][5] == alone.figures["map_rmse"]
    north_m = 0
    with pytest.raises(coop_search.InputError, match="before the code of python:easterly changed"):
        town.compare([easterly, "lawnmower"], 3, sweep={"easterly.east_m": [0.5, 900]}, out=tmp_path, jobs=1)


def test_two_strategies_of_one_name_are_not_mixed_up(town):
    east, west = (town.change(strategy=each) for each in (lambda now: (2000, 0), lambda now: (-2000, 0)))
    assert east.run().paths["uav_0"][-1, 1] > west.run().paths["uav_0"][-1, 1] + 300


def test_a_class_of_a_program_reports_its_figures_and_is_not_saved(tmp_path, cli):
    class Counted(RandomWalk):
        def decide(self, picture):
            self.figures = {"readings": len(picture.readings)}
            return super().decide(picture)

    coop_search.load("illumination").change(duration_s=4).run(Counted).save(tmp_path / "out")
    assert json.loads((tmp_path / "out" / "summary.json").read_text())["strategy.readings"] == 20
    assert "python:Counted was defined in a Python program" in cli("run", "out/scenario.yaml").stderr
