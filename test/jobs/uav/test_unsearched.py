"""Ground never searched is told from searched ground in every output."""

import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import cdist

from coop_search.formats.frames import Frames
from coop_search.formats.frames_file import read_frames
from coop_search.jobs.loading import open_mission

CORNERS_M = 50 * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])


def seconds_in_view(recorder, names):
    """For how long all four corners of each cell were in the footprint of one of these UAVs."""
    corners_m = (recorder.briefing.grid.centres_m()[:, None] + CORNERS_M).reshape(-1, 2)
    paths_m = [recorder.poses()[name][:, 1:3] for name in names]
    whole = [(cdist(path_m, corners_m) <= 650).reshape(len(path_m), -1, 4).all(axis=2) for path_m in paths_m]
    return np.minimum(np.any(whole, axis=0).sum(axis=0) * recorder.briefing.step_s, recorder.time_s)


@pytest.mark.parametrize(("strategy", "step_s"), [("gp", 0.5), ("forecast", 1.0)])
def test_the_table_the_report_and_the_replay_agree_with_the_flights(tmp_path, save, strategy, step_s):
    mission = open_mission("chatsworth", {"strategy": strategy, "duration_s": 60, "step_s": step_s})
    save(mission, recorder := mission.run(), tmp_path)
    expected_s = seconds_in_view(recorder, ["uav_0", "uav_1"])
    assert pl.read_csv(tmp_path / "map.csv")["seen_s"].to_numpy() == pytest.approx(expected_s)
    for frames in (read_frames(tmp_path), Frames.still(recorder.scene, 60.0)):
        assert np.array_equal(frames.contents["never searched"][-1].ravel(), expected_s == 0)
        assert not frames.contents["heat map"][-1].ravel()[expected_s == 0].any()


@pytest.mark.parametrize("aboard", [False, True])
def test_scans_that_never_reached_the_map_do_not_count(aboard):
    cut_off = {"link.outages": [{"start_s": 0, "end_s": 100, "nodes": ["uav_1"]}]}
    recorder = open_mission("chatsworth", cut_off | {"planner.aboard": aboard, "duration_s": 30}).run()
    assert recorder.in_view_s == pytest.approx(seconds_in_view(recorder, ["uav_0"]))
