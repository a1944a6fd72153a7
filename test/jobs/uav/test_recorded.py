"""A recorded flight, tracked and mapped again."""

import json
from dataclasses import replace

import pytest

import coop_search
from coop_search.core.messages import Odometry
from coop_search.engine.graph import Channel
from coop_search.formats.bag import Bag
from coop_search.formats.output import claim
from coop_search.jobs.loading import open_mission
from coop_search.models.messages import Scan

SETTINGS = {"duration_s": 40, "area.size_m": 2500, "sensor.false_alarms": 2}


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def test_the_same_settings_give_the_same_results_and_others_do_not(cli, tmp_path):
    sets = [f"--set={key}={value}" for key, value in SETTINGS.items()]
    assert cli("run", "chatsworth", *sets, "--record", "--out", "first").returncode == 0
    replay = "run", "first/scenario.yaml", "--recording", "first/recording", "--out"
    assert cli(*replay, "again").returncode == 0
    assert summary(tmp_path / "again") == summary(tmp_path / "first")
    for name in ("tracks.csv", "counts.csv", "map.csv", "vehicles.csv"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "first" / name).read_bytes()

    runs = coop_search.load(tmp_path / "again" / "scenario.yaml").compare(
        ["forecast"], 1, sweep={"tracker.confirm_hits": [2, 8]}, jobs=1
    )
    assert runs["seen_fraction"].to_list() == [summary(tmp_path / "first")["seen_fraction"]] * 2
    assert runs["tracked_fraction"][0] > runs["tracked_fraction"][1]
    assert runs["map_rmse"][0] != runs["raw_map_rmse"][0]

    over_its_input = cli("run", "again/scenario.yaml", "--out", "first", "--overwrite")
    assert over_its_input.returncode == 0, over_its_input.stderr
    assert (tmp_path / "first" / "recording" / "metadata.yaml").exists()
    assert "a recording can only be reprocessed" in cli("launch", "again/scenario.yaml").stderr


def record_in_the_field(folder, speed=1, parked=(), scanned_until_s=1e9):
    """Only the drivers' topics, stamped by the wall clock. Returns the recorder of the run."""
    (host, recorder), messages = open_mission("chatsworth", SETTINGS).start(), []
    for name in ("uav_0", "uav_1"):
        for kind in (Odometry, Scan):
            host.tap(Channel(kind, name), messages)
    list(host.steps())
    messages = [
        each for each in messages if isinstance(each, Odometry) or each.header.stamp_s <= scanned_until_s
    ]
    with claim(folder, ()) as output:
        bag = Bag(output.ledger, lambda time_s: 1_800_000_000_123_456_789 + round(time_s / speed * 1e9))
        for message in messages:
            if isinstance(message, Odometry) and message.header.source in parked:
                message = replace(message, position_m=(0.0, 0.0, 0.0), velocity_mps=(0.0, 0.0, 0.0))
            bag.write(Channel.of(message).topic, message)
        bag.close()
    return recorder


def test_a_field_recording_gives_tracks_and_no_scores(tmp_path):
    flown = record_in_the_field(tmp_path)
    again = coop_search.load("chatsworth").change(
        SETTINGS | {"recording.file": tmp_path / "recording"}, duration_s=500
    )
    run = again.run()
    assert (run.summary["elapsed_s"], run.figures.keys()) == (40, {"coverage", "max_idle_s"})
    assert run.tracks[:, :6].equals(flown.tracks_table()[:, :6])
    assert "lasts 40 s, of which duration_s takes 9" in again.change(duration_s=9).mission.notes[-1]
    for change, complaint in (
        ({"team.count": 3}, "has nothing on /uav_2/odom"),
        ({"sensor.kind": "camera"}, "has nothing on /uav_0/camera_scan"),
        ({"recording.file": tmp_path}, "is not a whole rosbag2"),
        ({"recording.file": tmp_path / "nowhere"}, "is not a whole rosbag2"),
    ):
        with pytest.raises(coop_search.InputError, match=complaint):
            again.change(change)


@pytest.mark.parametrize("parked", [(), ("uav_0",), ("uav_1",)])
def test_a_recording_that_was_sped_up_is_refused(tmp_path, parked):
    record_in_the_field(tmp_path, speed=5, parked=parked)
    with pytest.raises(coop_search.InputError, match=r"5\.0 times as fast"):
        coop_search.load("chatsworth").change(SETTINGS | {"recording.file": tmp_path / "recording"})


def test_a_recording_of_format_1_gives_its_stored_figures(shared_data):
    stored = shared_data / "format-1" / "uav_run"
    figures = (
        coop_search.load(stored / "scenario.yaml")
        .change({"recording.file": stored / "recording"})
        .run()
        .figures
    )
    for name in ("seen_fraction", "found_fraction", "coverage", "raw_map_rmse"):
        assert figures[name] == pytest.approx(summary(stored)[name])


def test_ground_flown_over_after_the_scans_have_stopped_is_not_covered(tmp_path):
    record_in_the_field(tmp_path, scanned_until_s=10)
    town = coop_search.load("chatsworth").change(SETTINGS)
    covered = town.change({"recording.file": tmp_path / "recording"}).run().figures["coverage"]
    least, most, whole = (town.change(duration_s=each).run().figures["coverage"] for each in (10, 12, 40))
    assert least <= covered <= most < 0.8 * whole
