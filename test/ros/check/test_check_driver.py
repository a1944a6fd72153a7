import re

import pytest

pytest.importorskip("coop_search.msg")

from rigs.broken_driver import FLAWS
from rigs.field import Field
from waiting import wait_until

pytestmark = pytest.mark.xdist_group("ros")


def test_each_fault_of_a_broken_driver_is_named_and_nothing_moves(tmp_path):
    with Field(tmp_path) as field:
        field.start("rigs.broken_driver", log="driver")
        wait_until(lambda: "ready" in field.log("driver"))
        assert field.check("illumination", "--set", f"team.count={len(FLAWS)}", "--seconds", 3).wait(90) == 1
    found = set(re.findall(r"^FAULT +/robot_(\d+)/(\w+): ([^:]+):", field.log("check"), re.MULTILINE))
    assert found == {(str(index), *each) for index, each in enumerate(FLAWS.values()) if each}, field.log(
        "check"
    )
    assert "moved" not in field.log("driver")


def test_the_mavlink_driver_passes_with_either_autopilot(tmp_path):
    with Field(tmp_path) as field:
        scenario = field.start_aircraft(("arduplane", "px4"))
        for start in field.plan_drivers(scenario, "mavlink"):
            start()
        wait_until(lambda: field.log("drivers").count("no search commands, loitering") >= 2)
        assert field.check(scenario, "--seconds", 3).wait(90) == 0, field.log("check")
    assert field.log("check").endswith("No faults.\n")


@pytest.mark.acceptance
def test_a_multirotor_does_not_pass_for_a_fixed_wing(tmp_path):
    with Field(tmp_path) as field:
        scenario = field.start_aircraft(("px4-multirotor",))
        for start in field.plan_drivers(scenario, "mavlink"):
            start()
        wait_until(lambda: "not a fixed-wing" in field.log("drivers"))
        assert field.check(scenario, "--seconds", 3).wait(90) == 1
    assert "FAULT  /uav_0/odom: silent topic" in field.log("check")


@pytest.mark.acceptance
@pytest.mark.parametrize(("scenario", "vehicle"), [("sparse", "uav_1"), ("illumination", "robot_1")])
def test_the_simulator_keeps_the_contract(tmp_path, scenario, vehicle):
    with Field(tmp_path) as field:
        field.launch(scenario, "rehearsal", "--set", "team.count=2")
        wait_until(lambda: any((tmp_path / "out").glob("*.csv")))
        assert field.check(scenario, "--vehicles", vehicle).wait(90) == 0, field.log("check")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("--vehicles", "uav_7"), "uav_7 is not in the team"), (("--seconds", "nan"), "use 3 to 3600")],
)
def test_bad_options_are_refused(cli, arguments, message):
    result = cli("check-driver", "sparse", *arguments)
    assert result.returncode == 2
    assert message in result.stderr
