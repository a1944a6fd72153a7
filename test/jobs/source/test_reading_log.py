import pytest

from coop_search.core.messages import Header, Inbox, Odometry
from coop_search.jobs.loading import open_mission
from coop_search.models.messages import Illuminance

STEPS = 40


@pytest.mark.parametrize(
    ("levels", "unusable", "left_out"),
    [
        ([5.0] * 41, 0, []),
        ([5.0] * 39 + [0.0, -0.1], 2, []),
        ([0.0] * 41, 41, ["robot_1"]),
        ([-63.0] * 41, 41, ["robot_1"]),
        ([5.0] * 10 + [0.0] * 31, 31, ["robot_1"]),
        ([], 0, ["robot_1"]),
    ],
)
def test_a_run_is_not_complete_without_a_robots_readings(levels, unusable, left_out):
    _, recorder = open_mission(
        "illumination", {"team.count": 2, "duration_s": STEPS}, simulated=False
    ).start()
    for step in range(STEPS + 1):
        headers = [Header(step, name, step) for name in ("robot_0", "robot_1")]
        states = [Odometry.level(header, (0.5, 0.5, 0.0), 0.0) for header in headers]
        lights = list(map(Illuminance, headers, [5.0, *levels[step : step + 1]]))
        recorder.record(step, Inbox({Odometry: states, Illuminance: lights}))
    summary = recorder.figures() | recorder.facts()
    assert (summary["complete"], summary.get("left_out", [])) == (not left_out, left_out)
    assert (summary["unusable_readings"], summary["robots_left_out"]) == (unusable, len(left_out))
