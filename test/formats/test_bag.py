import random
import signal
import subprocess
import sys
import time

import pytest
from rosbags.highlevel import AnyReader

import coop_search
from coop_search.core.messages import Header, Odometry
from coop_search.formats import bag, bag_parts
from coop_search.formats.ledger import Ledger


def stamps_s(path):
    with AnyReader([path]) as reader:
        found = [
            (connection.topic, reader.deserialize(data, connection.msgtype).header.stamp.sec)
            for connection, _, data in reader.messages()
        ]
        assert reader.message_count == sum(each.msgcount for each in reader.connections) == len(found)
        assert reader.end_time // 10**9 == found[-1][1]
    return found


def test_an_open_bag_holds_every_message_up_to_its_last_checkpoint_in_few_files(tmp_path, monkeypatch):
    monkeypatch.setattr(bag, "CHECKPOINT_S", 0)
    monkeypatch.setattr(bag_parts, "SHORTS_IN_A_LONG", 4)
    recording, written = bag.Bag(Ledger(tmp_path), lambda time_s: round(time_s * 1e9)), []
    draw = random.Random(0)
    for time_s in range(11):
        for name in draw.sample("abc", 2):
            recording.write(name, Odometry.level(Header(time_s, name, time_s), (0, 0, 0), 0))
            written.append((f"/{name}", time_s))
        recording.checkpoint_if_due()
        assert stamps_s(tmp_path / "recording") == written
    assert len(list(tmp_path.glob("recording/*.mcap"))) == 2 + 3
    recording.close()
    assert stamps_s(tmp_path / "recording") == written
    assert sorted(path.name for path in tmp_path.glob("recording/*")) == ["metadata.yaml", "recording.mcap"]


def test_a_killed_run_leaves_a_bag_that_opens_and_can_be_overwritten(tmp_path):
    short = coop_search.load("sparse").change(duration_s=7).run("uniform")
    words = ["run", "sparse", "--strategy=uniform", "--set=duration_s=500000", "--record", "--out=out"]
    with subprocess.Popen([sys.executable, "-m", "coop_search", *words], cwd=tmp_path) as run:
        try:
            while run.poll() is None and len(list(tmp_path.glob("out/recording/*.mcap"))) < 2:
                time.sleep(0.05)
            with pytest.raises(coop_search.InputError, match="another command is writing"):
                short.save(tmp_path / "out", overwrite=True)
        finally:
            run.kill()
    assert run.returncode == -signal.SIGKILL
    times_s = [time_s for topic, time_s in stamps_s(tmp_path / "out/recording") if topic == "/uav_0/odom"]
    assert len(times_s) > 1
    assert times_s == list(range(len(times_s)))
    short.save(tmp_path / "out", overwrite=True)
    assert not (tmp_path / "out/recording").exists()
