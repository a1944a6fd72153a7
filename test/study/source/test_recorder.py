import json

import numpy as np
import pytest

from coop_search.core.messages import Finished, Header, Inbox, Odometry
from coop_search.formats.film import Film
from coop_search.study.jobs import open_mission

SETTINGS = {"team.count": 2, "field.positions_m": [[0.5, 0.5]], "strategy": "gradient"}
# One robot goes round a 3-4-5 corner, and the other starts within the stop radius.
PATHS_M = {"robot_0": [(0.2, 0.1), (0.5, 0.1), (0.5, 0.48)], "robot_1": [(0.5, 0.53)] * 3}


def recorded(steps=3, stopped=True, simulated=True):
    _, recorder = open_mission("illumination", SETTINGS, simulated).start()
    for t in range(steps):
        states = [Odometry.level(Header(t, name, t), (*path[t], 0.0), 0.0) for name, path in PATHS_M.items()]
        finished = [Finished(Header(t, "controller", 0))] * (stopped and t == steps - 1)
        recorder.record(t, Inbox({Odometry: states, Finished: finished}))
    return recorder


def test_the_figures_match_a_calculation_by_hand():
    expected = {"route_length": 0.34, "shortest_length": 0.225, "spl": 0.225 / 0.34, "search_time_s": 2}
    assert recorded().figures() == pytest.approx(expected | {"success": True})


@pytest.mark.parametrize("how", [{"steps": 2}, {"stopped": False}])
def test_success_takes_both_a_stop_and_every_robot_at_the_target(how):
    figures = recorded(**how).figures()
    assert (figures["success"], figures["spl"]) == (False, 0)


def test_a_replay_holds_the_field_the_right_way_up(tmp_path):
    settings = {"field.sources": 1, "field.positions_m": [[3.5, 0.5]], "area.size_m": [4, 2], "duration_s": 3}
    open_mission("illumination", SETTINGS | settings).run().save(tmp_path)
    film = Film.read(tmp_path / "frames.npz")
    assert [*film.points_m, *film.lines_m] == ["target source", "other sources", "estimates", "area"]
    rows, columns = np.nonzero(film.maps["illumination"][0] == 255)
    assert (columns.mean(), rows.mean()) == pytest.approx((87, 24.5), abs=1)


def test_real_robots_are_scored_and_drawn_without_truth(tmp_path):
    recorder = recorded(simulated=False)
    recorder.field = None
    recorder.save(tmp_path)
    summary, film = json.loads((tmp_path / "summary.json").read_text()), Film.read(tmp_path / "frames.npz")
    assert not {"success", "spl", "shortest_length", "sources"} & set(summary)
    assert (summary["stopped"], summary["route_length"]) == (True, pytest.approx(0.34))
    assert (list(film.points_m), film.maps) == (["estimates"], {})
