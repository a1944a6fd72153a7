"""The publisher in a real node, with its messages read by rclpy as RViz would get them."""

import os
import time
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("coop_search.msg")

from rclpy.executors import SingleThreadedExecutor
from rclpy.serialization import deserialize_message
from visualization_msgs.msg import Marker, MarkerArray

from coop_search.core.scene import Notice, Points, VehicleState
from coop_search.jobs.loading import open_mission
from coop_search.ros.qos import latched
from coop_search.ros.timebase import Timebase
from coop_search.ros.views.markers import serialised
from coop_search.ros.views.page import MAP_CENTRE, Mesh, Page, Text
from coop_search.ros.views.publisher import REFRESH_S, ViewPublisher
from coop_search.ros.views.transforms import vehicle_transforms

pytestmark = pytest.mark.xdist_group("ros")
TEAM = f"/team_{os.getpid()}"


@pytest.fixture
def node(create_node):
    ros_node = create_node("recorder", namespace=TEAM)
    executor = SingleThreadedExecutor(context=ros_node.context)
    executor.add_node(ros_node)
    yield ros_node
    executor.shutdown()


@pytest.fixture
def recorder():
    host, recorder = open_mission("illumination").start()
    host.run_step(3)
    return recorder


def listen(node, topic):
    heard = []
    node.create_subscription(
        MarkerArray, f"{TEAM}/view/{topic}", lambda each: heard.append(each.markers), latched()
    )
    return heard


def await_news(node, *inboxes):
    counts, deadline_s = list(map(len, inboxes)), time.monotonic() + 30
    while any(len(inbox) == count for inbox, count in zip(inboxes, counts, strict=True)):
        assert time.monotonic() < deadline_s
        node.executor.spin_once(0.05)


def words(markers):
    return " ".join(marker.text.strip() for marker in markers)


@pytest.mark.parametrize("name", ["a", "ab", "abcde", "é北"])
def test_rclpy_reads_the_corners_and_colours_that_were_put_in(name):
    random = np.random.default_rng(0)
    corners, colours = random.uniform(-300, 300, (5, 3, 2)), random.random((5, 4))
    corners[4, 1, 0] = np.nan
    parts = [
        Mesh(name, MAP_CENTRE + corners, colours, 1),
        Mesh("nothing", corners[4:], colours[0], 2),
        Text(name, "Zoë: 3 µSv/m² 北", tuple(MAP_CENTRE), "#ff0000", 10, 3),
        Mesh("one", MAP_CENTRE + corners[:1], np.ones(4), 4),
    ]
    message = deserialize_message(serialised(parts, Page(np.array([7.0, 9.0]), 2.0), {}), MarkerArray)
    clear, text, mesh, one = message.markers
    assert clear.action == Marker.DELETEALL
    assert text.text == "Zoe: 3 uSv/m2 ?"
    assert (mesh.ns, mesh.pose.position.x, mesh.pose.position.y, len(one.points)) == (name, 7, 9, 3)
    assert np.allclose([(each.x, each.y) for each in mesh.points], corners[:4].reshape(-1, 2) * (2, -2))
    assert np.allclose([(each.r, each.g, each.b, each.a) for each in mesh.colors], colours[:4])
    assert mesh.color.a < 0.9998 < one.color.a  # RViz's limit for blending


def test_while_time_stands_still_all_is_sent_again_and_leftovers_are_cleared(node, recorder):
    view = ViewPublisher(node, recorder, Timebase())
    inboxes = scenery, vehicles, leftovers = [
        listen(node, each) for each in ("scenery", "vehicles", "tracks")
    ]
    await_news(node, *inboxes)
    await_news(node, scenery, vehicles)
    assert "area" in {marker.ns for marker in scenery[-1]}
    assert "robot_0" in words(vehicles[-1])
    assert [marker.action for marker in leftovers[-1]] == [Marker.DELETEALL]
    assert not view.topics["trails"].cost_s, "nobody watches it"


def test_news_of_the_team_is_drawn_at_once_while_time_stands_still(node, recorder):
    team, notices = {"robot_0": VehicleState("searching", None, 0)}, []
    recorder.scene = replace(recorder.scene, team=team.copy, notices=notices.copy)
    view, heard = ViewPublisher(node, recorder, Timebase()), listen(node, "team")
    await_news(node, heard)
    topic = view.topics["team"]

    def is_redrawn():
        topic.cost_s, earlier_s = 0.0, topic.drawn_s
        topic.show_if_due(earlier_s + REFRESH_S / 10)
        return topic.drawn_s > earlier_s

    assert not is_redrawn()
    notices.append(Notice("order taken"))
    assert is_redrawn()
    team["robot_0"] = VehicleState("searching", None, 0, "silent")
    assert is_redrawn()
    while "silent" not in words(heard[-1]):
        await_news(node, heard)
    assert "order taken" in words(heard[-1])


def test_the_title_expires_until_it_holds_the_verdict(node, recorder):
    view, heard = ViewPublisher(node, recorder, Timebase()), listen(node, "score")
    await_news(node, heard)
    assert {marker.ns for marker in heard[-1] if marker.lifetime.sec} == {"title"}
    recorder.complete = True
    view.show_all()
    await_news(node, heard)
    assert "Mission over" in words(heard[-1])
    assert not any(marker.lifetime.sec for marker in heard[-1])


def test_a_picture_that_is_slow_to_draw_is_drawn_less_often(node, recorder, monkeypatch):
    costs_s = []
    monkeypatch.setattr(time, "thread_time", lambda: sum(costs_s))

    def slowly():
        costs_s.append(0.02)
        return np.zeros((1, 2))

    layers = tuple(Points(f"slow_{number}", slowly) for number in range(8))
    recorder.scene = replace(recorder.scene, layers=layers)
    view = ViewPublisher(node, recorder, Timebase())
    await_news(node, *(listen(node, layer.name) for layer in layers))
    start_s = time.monotonic()
    costs_s.clear()
    for tick in range(200):
        recorder.time_s += 1
        view.show(start_s + tick / 10)
    assert 0.1 < sum(costs_s) / 20 < 0.17


def test_a_real_vehicle_gets_a_frame_that_its_own_tree_cannot_have(recorder):
    simulated = vehicle_transforms(recorder, Timebase())[0]
    recorder.simulated = False
    real = vehicle_transforms(recorder, Timebase())[0]
    assert (simulated.child_frame_id, real.child_frame_id) == ("robot_0/base_link", "robot_0/reported")
    assert real.transform.translation.x == recorder.poses()["robot_0"][-1, 1]
