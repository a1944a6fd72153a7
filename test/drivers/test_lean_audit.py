from dataclasses import replace

import pytest

from coop_search.core.messages import Header
from coop_search.drivers.motion_audit import audit_motion
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.multirotor.model import Multirotor
from coop_search.models.site.terrain import Raster

ROTORS = Multirotor(10.0, 3.0, 0.26, 3.0)
LEAN = "lean disagrees with motion"


def findings(distort=lambda flight: flight, edit=lambda state: state, ground_m=0.0, turns=True):
    flight, states = Flight(0.0, 0.0, 0.0, 0.0, 3.0, -2.0, east_mps=7.0), []
    for step in range(100):
        flight = ROTORS.advance(flight, (-2.0, 7.0) if turns and 20 < step < 60 else (7.0, 0.0), 0.1)
        states.append(edit(ROTORS.odometry(Header(step / 10, "uav_0", step), distort(flight), 100.0)))
    return [
        each.name for each in audit_motion(states, ROTORS, (-500, -500, 500, 500), Raster.level(ground_m))
    ]


@pytest.mark.parametrize(
    ("distort", "expected"),
    [
        (lambda flight: flight, []),
        (lambda flight: flight._replace(pitch_rad=-flight.pitch_rad), [LEAN]),
        (lambda flight: flight._replace(bank_rad=-flight.bank_rad), [LEAN]),
        (lambda flight: flight._replace(bank_rad=0.0, pitch_rad=0.0), [LEAN]),
        (lambda flight: flight._replace(x_m=flight.y_m, y_m=flight.x_m), ["velocity disagrees with motion"]),
    ],
)
def test_a_multirotors_wrong_lean_or_axes_are_named(distort, expected):
    assert findings(distort) == expected


def test_a_twist_that_points_backward_a_height_above_home_and_steady_flight_are_named():
    def backward(state):
        return replace(state, velocity_mps=tuple(-each for each in state.velocity_mps))

    assert findings(edit=backward) == ["velocity disagrees with motion"]
    assert findings(ground_m=900.0) == ["wrong frame"]
    assert findings(turns=False) == ["lean not checked"]
