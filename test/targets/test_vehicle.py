import numpy as np
import pytest
from random_areas import stays_inside

from coop_search.core.messages import Battery, Header, Hold, Inbox, Odometry
from coop_search.core.orders import VehicleStatus
from coop_search.engine.graph import Channel
from coop_search.engine.runner import NodeRunner
from coop_search.jobs.loading import open_mission
from coop_search.models.messages import Scan
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.messages import Detections
from coop_search.targets.vehicle import Vehicle


def outage(start_s, end_s, *nodes):
    return {"link.outages": [{"start_s": start_s, "end_s": end_s, "nodes": nodes}]}


def component(host, name):
    return host.runners[name].component


def tallies(cop, grid):
    heat = HeatMap(grid)
    heat.replace((None, patch) for patch in cop.patches.values())
    return heat.tallies


def restart(host, name):
    host.runners[name].component = NodeRunner(host.graph.node(name)).component


def tell(host, name, message):
    host.runners[name].mailboxes[Channel.of(message)][0].append(message)


def test_targets_that_two_uavs_see_have_one_track():
    together = [{"start_m": [0, 0], "heading_deg": 0}, {"start_m": [100, 50], "heading_deg": 10}]
    camp = {"world.camps.count": 1, "world.camps.radius_m": 380, "world.camps.targets": 6, "area.size_m": 900}
    host, recorder = open_mission("sparse", camp | {"team.vehicles": together, "duration_s": 100}).start()
    excess = [sum(len(each.ids) for each in recorder.tracks.values()) - 6 for _ in host.steps()]
    assert recorder.figures()["tracked_fraction"] > 0.9
    assert np.mean(np.maximum(excess, 0)) < 0.15


def test_a_second_after_a_plan_was_due_it_searches_by_itself_until_the_planner_is_back():
    mission = open_mission("sparse", outage(29, 200, "planner") | {"duration_s": 220})
    host, recorder = mission.start()
    states = [component(host, "uav_0").state for _ in host.steps()]
    assert [step for step, state in enumerate(states) if "own plans" in state] == list(range(31, 201))
    assert all(stays_inside(mission.briefing.area, poses[:, 1:3]) for poses in recorder.poses().values())
    assert (
        recorder.figures()["coverage"]
        > 0.9 * open_mission("sparse", {"duration_s": 220}).run().figures()["coverage"]
    )


def test_planning_aboard_needs_no_ground_nodes():
    mission = open_mission("chatsworth", {"planner.aboard": True, "duration_s": 100})
    assert [node.name for node in mission.hosted_graph().nodes] == ["simulator", "uav_0", "uav_1", "recorder"]
    figures = mission.run().figures()
    assert figures["coverage"] > 0.3
    assert figures["map_rmse"] == pytest.approx(
        figures["raw_map_rmse"], rel=0.01
    )  # the peer's last look is on its way


def test_the_team_plans_without_a_lost_uav_and_takes_it_back():
    host, recorder = open_mission("sparse", outage(10, 40, "uav_1") | {"duration_s": 50}).start()
    planned = [[plan.vehicle for plan in recorder.plans] for _ in host.steps()]
    assert [planned[step] for step in (18, 21, 39, 42)] == [
        ["uav_0", "uav_1"],
        ["uav_0"],
        ["uav_0"],
        ["uav_0", "uav_1"],
    ]


def test_all_cops_agree_again_after_a_partition():
    mission = open_mission("chatsworth", outage(60, 120, "uav_1") | {"team.count": 3, "duration_s": 150})
    (host, recorder), grid = mission.start(), mission.briefing.grid
    for step in host.steps():
        if step in (117, 150):
            cops = [component(host, name).cop for name in ("uav_0", "uav_1", "uav_2", "reward_map")]
            assert [np.array_equal(tallies(cop, grid), recorder.heat.tallies) for cop in cops] == [
                step == 150
            ] * 4


@pytest.mark.parametrize("node", ["reward_map", "planner", "uav_0"])
def test_nothing_learned_is_lost_when_a_node_restarts(node):
    mission = open_mission("chatsworth", {"duration_s": 180})
    host, recorder = mission.start()
    for step in host.steps():
        if step == 100:
            before = recorder.heat.tallies.copy()
            restart(host, node)
    assert (recorder.heat.tallies >= before).all()
    for name in ("reward_map", "uav_0", "uav_1"):
        assert np.array_equal(
            tallies(component(host, name).cop, mission.briefing.grid), recorder.heat.tallies
        )


def test_it_loiters_while_paused_and_for_good_on_a_low_battery():
    host, recorder = open_mission("sparse", {"duration_s": 200}).start()
    events = {
        10: Hold(Header(10.0, "operator", 0), True),
        80: Hold(Header(80.0, "operator", 1), False),
        81: Hold(Header(10.0, "operator", 0), True),  # a late repeat
        120: Battery(Header(120.0, "uav_0", 0), 0.15),
        130: Battery(Header(130.0, "uav_0", 0), 0.3),
    }
    states = []
    for step in host.steps():
        states.append(component(host, "uav_0").state)
        if step in events:
            tell(host, "uav_0", events[step])
    assert [states[step] for step in (50, 100, 190)] == ["paused", "searching", "handed back: low battery"]
    assert component(host, "uav_1").state == "handed back: mission over"
    spans_m = [
        np.ptp(recorder.poses()["uav_0"][steps, 1:3], axis=0).max() for steps in (np.s_[13:80], np.s_[123:])
    ]
    assert spans_m == pytest.approx([318, 318], abs=3)


def without_status(messages):
    return [each for each in messages if not isinstance(each, VehicleStatus)]


def test_a_scan_is_placed_once_from_where_the_uav_was_at_its_stamp():
    mission = open_mission("sparse", {"sensor.azimuth_noise_deg": 0})
    vehicle = Vehicle(mission.briefing, mission.strategy(), "uav_0")
    states = [
        Odometry.level(Header(t, "uav_0", 0), (30 * t, 0.0, 100.0), 0.0, 0.0, (30.0, 0.0)) for t in (5.0, 6.0)
    ]
    scan = Scan(Header(5.5, "uav_0", 0), np.array([100.0]), np.array([np.pi / 2]))
    (detections,) = without_status(vehicle.detect(6.0, Inbox({Odometry: states, Scan: [scan, scan]})))
    assert detections.positions_m == pytest.approx(np.array([[165, 100]]))
    assert vehicle.detect(6.1, Inbox({Odometry: states[:1], Scan: [scan]})) == []

    (update,) = vehicle.fuse(6.1, Inbox({Detections: [detections, detections]}))
    assert max(patch.tallies[0].max() for patch in update.patches) == 1
    assert len(vehicle.steer(6.2, Inbox({}))) == 1
    assert vehicle.steer(10.0, Inbox({})) == []


@pytest.mark.acceptance
def test_losing_three_messages_in_ten_costs_under_a_tenth_of_the_targets_seen():
    missions = (open_mission("chatsworth", {"link.loss": loss}) for loss in (0, 0.3))
    clear, lossy = (
        np.mean([each.variant("gp", seed).run().figures()["seen_fraction"] for seed in range(30)])
        for each in missions
    )
    assert lossy >= 0.9 * clear


def test_a_hovering_uav_is_off_duty_and_its_scans_do_not_count():
    mission = open_mission("sparse")
    vehicle = Vehicle(mission.briefing, mission.strategy(), "uav_0")
    header = Header(5.0, "uav_0", 0)
    state = Odometry.level(header, (0.0, 0.0, 100.0), 0.0, 0.0, (1.0, 0.0))
    inbox = Inbox({Odometry: [state], Scan: [Scan(header, np.array([100.0]), np.array([0.0]))]})
    assert without_status(vehicle.detect(5.0, inbox)) == vehicle.steer(5.0, inbox) == []
    assert not vehicle.fuse(5.0, inbox)[0].searching
    assert vehicle.state == "not searching: hovering or on the ground"


def test_a_command_says_why_the_uav_is_not_searching():
    mission = open_mission("sparse")
    vehicle = Vehicle(mission.briefing, mission.strategy(), "uav_0")
    header = Header(5.0, "uav_0", 0)
    state = Odometry.level(header, (0.0, 0.0, 100.0), 0.0, 0.0, (30.0, 0.0))
    (command,) = vehicle.steer(5.0, Inbox({Odometry: [state], Battery: [Battery(header, 0.05)]}))
    assert (command.handing_back, command.reason) == (True, "handed back: low battery")
