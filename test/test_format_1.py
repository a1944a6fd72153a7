"""Everything that the first release stored still opens whole."""

import json
import shutil

import numpy as np
import polars as pl
import pytest
from PIL import Image
from rosbags.highlevel import AnyReader

import coop_search
from coop_search.formats.frames_file import read_frames
from coop_search.formats.traffic.settings import TrafficSettings
from coop_search.formats.traffic_file import read_traffic


@pytest.fixture
def stored(shared_data, tmp_path):
    """A copy that may be written to."""
    folder = shutil.copytree(shared_data / "format-1", tmp_path / "stored", copy_function=shutil.copyfile)
    for path in (folder, *folder.rglob("*/")):
        path.chmod(0o755)
    return folder


@pytest.mark.parametrize(
    ("name", "bundled", "then"), [("uav", "sparse", {}), ("source", "illumination", {"prior.max_sources": 6})]
)
def test_a_commented_scenario_runs_as_the_one_that_it_was_made_from(stored, name, bundled, then):
    old, new = coop_search.load(stored / f"{name}_scenario.yaml"), coop_search.load(bundled).change(then)
    assert old.change(duration_s=10).run().figures == new.change(duration_s=10).run().figures


def test_a_resolved_source_scenario_searches_its_stored_world_again(stored):
    """The estimator has changed since, and so have the paths."""
    run = coop_search.load(stored / "source_run" / "scenario.yaml").run()
    summary = json.loads((stored / "source_run" / "summary.json").read_text())
    assert run.figures["success"]
    assert run.figures["shortest_length"] == pytest.approx(summary["shortest_length"])
    assert run.figures.keys() >= {"route_length", "spl", "search_time_s"}


def test_a_resolved_scenario_flies_its_stored_paths_again(stored):
    run = coop_search.load(stored / "uav_run" / "scenario.yaml").run()
    table = pl.read_csv(stored / "uav_run" / "vehicles.csv")
    for vehicle, path in run.paths.items():
        assert path == pytest.approx(table.filter(vehicle=vehicle).drop("vehicle").to_numpy(), abs=1e-5)
    assert "coverage" in run.figures


@pytest.mark.parametrize("name", ["uav_run", "source_run"])
def test_a_run_is_replayed_with_every_stored_layer(cli, stored, name):
    assert cli("replay", stored / name).returncode == 0
    frames, page = read_frames(stored / name), (stored / name / "replay.html").read_text()
    with (
        np.load(stored / name / "frames.npz") as arrays,
        Image.open(stored / name / "replay.gif") as animation,
    ):
        assert animation.n_frames == min(len(arrays["times_s"]), 92)
        for kind, _, layer in (key.partition("/") for key in arrays):
            old = arrays[f"{kind}/{layer}"] if layer else None
            if kind == "points":
                assert np.array_equal(np.vstack(frames.contents[layer]), old)
            elif kind == "lines":
                assert np.array_equal(np.vstack(frames.contents[layer][0]), old[~np.isnan(old[:, 0])])
            elif kind == "maps":
                assert np.array_equal((255 * np.sqrt(frames.contents[layer])).round(), old)
            assert not layer or f'"name":"{layer}"' in page


def test_the_recording_is_read_without_our_messages(stored):
    with AnyReader([stored / "uav_run/recording"]) as reader:
        messages = [
            (each.topic, reader.deserialize(data, each.msgtype)) for each, _, data in reader.messages()
        ]
    last = [message.pose.pose.position for topic, message in messages if topic == "/uav_0/odom"][-1]
    table = pl.read_csv(stored / "uav_run/vehicles.csv").filter(vehicle="uav_0")
    assert (last.x, last.y) == pytest.approx(table.select("x", "y").row(-1), abs=1e-5)
    assert {"/detections", "/cop_updates", "/plans"} <= {topic for topic, _ in messages}


def test_a_studys_report_is_written_again_from_its_runs(cli, stored):
    rows = (stored / "study/runs.csv").read_text()
    options = ["--strategies=uniform,gp", "--runs=2", "--set=duration_s=15", f"--out={stored / 'study'}"]
    done = cli("compare", "sparse", *options)
    assert (done.returncode, "4 runs kept, 0 to run" in done.stderr) == (0, True), done.stderr
    assert (stored / "study/runs.csv").read_text() == rows
    report = (stored / "study/report.html").read_text()
    assert all(text in report for text in ("Map error over time", "Paths and maps of seed 0"))
    assert (
        "gp.signal_variance = 0.1" in cli("compare", "sparse", *options, "--set=gp.signal_variance=2").stderr
    )


def test_both_traffic_files_load_and_are_searched(stored):
    table, packed = (
        read_traffic(stored / name, TrafficSettings(), None) for name in ("traffic.csv.gz", "traffic.npz")
    )
    assert table.origin == packed.origin is not None
    assert len(table.roads_m) == len(packed.roads_m) > 0
    assert table.positions_m == pytest.approx(packed.positions_m, abs=0.1)
    run = coop_search.load("chatsworth").change({"traffic.file": stored / "traffic.npz"}, duration_s=5).run()
    assert np.nansum(run.true_density) > 0


def test_the_weights_steer_both_networks(stored):
    room = coop_search.load("illumination").change({"dhp.file": stored / "dhp_weights.npz"})
    assert all(room.run(strategy).figures["route_length"] > 0 for strategy in ("dhp", "dhp-paper"))


@pytest.mark.parametrize(
    ("scenario", "plugin", "figure"),
    [
        ("chatsworth", "optimist.py:optimist", "seen_fraction"),
        ("illumination", "swarm.py:Swarm", "route_length"),
    ],
)
def test_both_plugins_run(stored, scenario, plugin, figure):
    assert coop_search.load(scenario).change(duration_s=20).run(f"{stored}/{plugin}").figures[figure] > 0
