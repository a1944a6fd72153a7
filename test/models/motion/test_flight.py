import numpy as np
import pytest
from scipy.integrate import solve_ivp

from coop_search.models.motion.fixed_wing.turning import Airframe, fly, turn_radius_m
from coop_search.models.motion.flight import Flight

AIRFRAME = Airframe(30.0, np.radians(30), np.radians(45))


@pytest.mark.parametrize("seed", range(12))
def test_motion_matches_an_ode_solver(seed):
    random = np.random.default_rng(seed)
    airframe = Airframe(random.uniform(15, 60), random.uniform(0.2, 1.0), random.uniform(0.2, 2))
    bank, command = airframe.max_bank_rad * random.uniform(-1, 1), random.uniform(-1.5, 1.5)
    start, duration_s = (
        Flight(10.0, -20.0, random.uniform(-3, 3), bank, *random.uniform(-5, 5, 2)),
        random.uniform(0.1, 6),
    )
    goal = np.clip(command, -airframe.max_bank_rad, airframe.max_bank_rad)

    def bank_at(t):
        return bank + np.clip(goal - bank, -airframe.roll_rate_radps * t, airframe.roll_rate_radps * t)

    def rates(t, state):
        velocity = airframe.speed_mps * np.array([np.cos(state[2]), np.sin(state[2])]) + start[4:6]
        return *velocity, -9.80665 * np.tan(bank_at(t)) / airframe.speed_mps

    x_m, y_m, heading = solve_ivp(rates, (0, duration_s), start[:3], rtol=1e-10, atol=1e-10).y[:, -1]
    end = fly(start, airframe, command, duration_s)
    assert end[:2] == pytest.approx((x_m, y_m), abs=2e-3)
    assert np.exp(1j * end.heading_rad) == pytest.approx(np.exp(1j * heading), abs=1e-6)
    assert end.bank_rad == pytest.approx(bank_at(duration_s))


def test_a_full_right_bank_circles_clockwise_at_the_turn_radius():
    flight = fly(Flight(0.0, 0.0, 0.0, AIRFRAME.max_bank_rad), AIRFRAME, 9.0, np.pi * 158.96 / 30)
    assert turn_radius_m(AIRFRAME, 0.0) == pytest.approx(158.96, abs=0.01)
    assert flight[:2] == pytest.approx((0, -2 * 158.96), abs=0.05)
