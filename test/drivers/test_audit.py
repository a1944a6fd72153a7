import math
import re
from dataclasses import replace
from pathlib import Path

import pytest

from coop_search.core.messages import Header, Odometry
from coop_search.drivers.contract import topics_of
from coop_search.drivers.motion_audit import audit_motion
from coop_search.jobs.loading import open_mission
from coop_search.models.motion.fixed_wing.model import FixedWing
from coop_search.models.motion.fixed_wing.turning import Airframe, fly, ground_velocity_mps
from coop_search.models.motion.flight import Flight

AIRFRAME = Airframe(30.0, 0.6, 1.0)
BOUNDS_M = (-2500, -2500, 2500, 2500)


def findings(
    heading_rad, bank_rad, distort=lambda flight: flight, period_s=0.1, edit=lambda state: state, height_m=100
):
    flight, states = Flight(0.0, 0.0, heading_rad, bank_rad, 8.0, -6.0), []
    for step in range(round(6 / period_s)):
        told = distort(flight)
        header, velocity_mps = Header(step * period_s, "uav_0", step), ground_velocity_mps(flight, AIRFRAME)
        states.append(
            edit(Odometry.level(header, (*told[:2], height_m), told.heading_rad, told.bank_rad, velocity_mps))
        )
        flight = fly(flight, AIRFRAME, bank_rad, period_s)
    return [finding.name for finding in audit_motion(states, FixedWing(*AIRFRAME), BOUNDS_M)]


@pytest.mark.parametrize("heading_rad", [step * math.pi / 4 for step in range(8)])
def test_a_crab_in_the_wind_passes_but_mixed_up_frames_do_not(heading_rad):
    for bank_rad in (-0.5, 0.0, 0.5):
        assert findings(heading_rad, bank_rad) == findings(heading_rad, bank_rad, period_s=1.0) == []
    for distort in (
        lambda flight: flight._replace(heading_rad=math.pi / 2 - flight.heading_rad),  # a compass heading
        lambda flight: flight._replace(x_m=flight.y_m, y_m=flight.x_m),
        lambda flight: flight._replace(heading_rad=flight.heading_rad + math.pi),
    ):
        assert findings(heading_rad, 0.4, distort) == ["heading disagrees with motion"]
    assert findings(heading_rad, 0.4, lambda flight: flight._replace(bank_rad=-0.4)) == [
        "bank disagrees with motion"
    ]


def test_a_twist_in_the_map_frame_another_origin_and_standing_still_are_named():
    def in_map_frame(state):
        return replace(state, velocity_mps=(*state.ground_velocity_mps, 0.0))

    def standing_still(state):
        return replace(state, position_m=(0, 0, state.position_m[2]), velocity_mps=(0, 0, 0))

    assert findings(2.0, 0.0, edit=in_map_frame) == ["velocity disagrees with motion"]
    assert findings(0.0, 0.0, lambda flight: flight._replace(x_m=flight.x_m + 4e5)) == ["wrong frame"]
    for height_m, finding in ((0, "heading not checked"), (100, "hovering")):
        assert findings(0.0, 0.0, edit=standing_still, height_m=height_m) == [finding]


@pytest.mark.parametrize("scenario", ["sparse", "illumination"])
def test_the_contract_is_what_the_simulator_and_the_vehicles_exchange(scenario):
    mission = open_mission(scenario)
    terms, graph = topics_of(mission.contracts().popitem()[1]), mission.graph()
    (step,) = graph.node("simulator").tasks
    assert {each.kind for each in step.reads} == {term.kind for term in terms if term.is_command}
    due = {term.kind for term in terms if not term.is_command and not term.is_optional}
    assert {each.kind for each in step.writes if each.kind.onboard} == due
    used = {
        each.kind for _, task in graph.tasks() for each in (*task.reads, *task.writes) if each.kind.onboard
    }
    assert used <= {term.kind for term in terms}


def test_the_manuals_table_is_the_contract():
    page = (Path(__file__).parents[2] / "docs" / "reference" / "drivers.md").read_text()
    rows = re.findall(
        r"^\| `(/NAME/\w+)` \| `([\w/]+)` \| ([\w, ]+) \| (\w+) \| ([\w ]+) \|", page, re.MULTILINE
    )
    jobs = {}
    multirotors = open_mission("sparse", {"team.kind": "multirotor"})
    robots = [open_mission("illumination", {"field.kind": kind}) for kind in ("light", "radiation", "radio")]
    for mission in (open_mission("sparse"), multirotors, *robots):
        for topic in topics_of(mission.contracts().popitem()[1]):
            jobs.setdefault(topic, {})[mission.scenario.job] = None
    assert rows == [
        (
            topic.name("NAME"),
            topic.type_name,
            ", ".join(names),
            "subscribes" if topic.is_command else "publishes",
            "optional" if topic.is_optional else "each step",
        )
        for topic, names in jobs.items()
    ]
