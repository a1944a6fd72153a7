import pytest
from rosbags.highlevel import AnyReader

pytest.importorskip("coop_search.msg")

from launches import Launch
from rclpy.serialization import deserialize_message

from coop_search.jobs.loading import open_mission
from coop_search.ros.conversion import ros_type, to_ros
from coop_search.ros.timebase import Timebase

pytestmark = pytest.mark.xdist_group("ros")


def recorded(folder, channels):
    """By topic, as rclpy reads them."""
    types, found = {f"/{each.topic}": ros_type(each.kind) for each in channels}, {}
    assert [path.suffix for path in sorted((folder / "recording").iterdir())] == [".yaml", ".mcap"]
    with AnyReader([folder / "recording"]) as reader:
        for connection, time_ns, data in reader.messages():
            message = deserialize_message(bytes(data), types[connection.topic])
            assert reader.deserialize(data, connection.msgtype).header.stamp.sec == time_ns // 10**9
            found.setdefault(connection.topic, []).append(message)
    return found


def published(scenario, duration_s):
    host, _ = open_mission(scenario, {"duration_s": duration_s}).start()
    sent = {channel: [] for _, task in host.graph.tasks() for channel in task.writes}
    for channel, mailbox in sent.items():
        host.tap(channel, mailbox)
    list(host.steps())
    return sent, {
        f"/{each.topic}": [to_ros(one, Timebase()) for one in box] for each, box in sent.items() if box
    }


@pytest.mark.parametrize("scenario", ["chatsworth", "illumination"])
def test_a_runs_recording_holds_what_was_published(cli, tmp_path, scenario):
    assert cli("run", scenario, "--set=duration_s=10", "--record", "--out=out").returncode == 0
    channels, expected = published(scenario, 10)
    assert recorded(tmp_path / "out", channels) == expected


@pytest.mark.acceptance
@pytest.mark.parametrize("scenario", ["chatsworth", "illumination"])
def test_so_does_a_launchs(tmp_path, scenario):
    with Launch(tmp_path, scenario, "--set=duration_s=100", "--record", "--speed=max") as launch:
        assert launch.finish() == 0, launch.log
    channels, expected = published(scenario, 100)
    assert recorded(launch.out, channels) == expected
