import json

import numpy as np
import pytest

import coop_search
from coop_search.core.messages import Finished, Header, Inbox, Odometry
from coop_search.formats.frames_file import read_frames
from coop_search.jobs.loading import open_mission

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
    assert recorded().figures() == pytest.approx(
        expected | {"success": True, "wrong_stop": False, "source_found": True, "model_fits": True}
    )


@pytest.mark.parametrize("how", [{"steps": 2}, {"stopped": False}])
def test_success_takes_both_a_stop_and_every_robot_at_the_target(how):
    figures = recorded(**how).figures()
    assert (figures["success"], figures["spl"]) == (False, 0)


def test_a_replay_holds_the_field_the_right_way_up(tmp_path):
    settings = {"field.sources": 1, "field.positions_m": [[3.5, 0.5]], "area.size_m": [4, 2], "duration_s": 3}
    coop_search.load("illumination").change(SETTINGS | settings).run().save(tmp_path)
    contents = read_frames(tmp_path).contents
    assert {"target source", "other sources", "estimates", "area"} <= contents.keys()
    (light,) = contents["true field"]
    rows, columns = np.nonzero(light == light.max())
    assert ((columns.mean() + 0.5) / 100, (rows.mean() + 0.5) / 50) == pytest.approx(
        (3.5 / 4, 0.5 / 2), abs=0.01
    )


def test_real_robots_are_scored_and_drawn_without_truth(tmp_path, save):
    recorder = recorded(simulated=False)
    assert recorder.truth is None
    save(open_mission("illumination"), recorder, tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert not {"success", "spl", "shortest_length", "sources"} & set(summary)
    assert (summary["stopped"], summary["route_length"]) == (True, pytest.approx(0.34))
    of_orders = {"added no-fly zones", "marks", "ordered places", "orders"}
    assert read_frames(tmp_path).contents.keys() == {"area", "estimates"} | of_orders
