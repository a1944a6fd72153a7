"""Whether a multirotor's pitch and roll agree with how it moves. The search tells the wind from them."""

from collections.abc import Iterator, Sequence

import numpy as np

from coop_search.core.messages import Odometry
from coop_search.drivers.audit import Finding
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.multirotor.dynamics import push_mps2
from coop_search.models.motion.multirotor.model import Multirotor

LEAST_CHANGE_MPS2 = 0.5  # a steady lean could be any wind's
MUCH_BETTER = 0.6  # of the misfit
LEVEL_RAD = 1e-3
ADVICE = "give the true attitude: a positive pitch lowers the nose, and a positive roll the right side"


def audit_lean(states: Sequence[Odometry], motion: Multirotor) -> Iterator[Finding]:
    """But for a steady wind, the lean must explain acceleration and drag as well as its mirror images do."""
    flights = [Flight.posed(state) for state in states]
    velocities_mps = np.array([complex(*state.ground_velocity_mps) for state in states])
    needed_mps2 = np.gradient(velocities_mps, [state.header.stamp_s for state in states])
    needed_mps2 += motion.limits.drag_per_s * velocities_mps

    def misfit_mps2(pitch_sign: int, bank_sign: int) -> float:
        mirrored = [
            each._replace(pitch_rad=pitch_sign * each.pitch_rad, bank_rad=bank_sign * each.bank_rad)
            for each in flights
        ]
        return float(np.std(needed_mps2 - [complex(*push_mps2(each)) for each in mirrored]))

    if max(abs(each.pitch_rad) + abs(each.bank_rad) for each in flights) < LEVEL_RAD:
        yield Finding("lean disagrees with motion", f"it moves, but is always level; {ADVICE}")
    elif np.std(needed_mps2) < LEAST_CHANGE_MPS2:
        yield Finding(
            "lean not checked", "it flew steadily; check again while it starts, stops and turns", False
        )
    elif min(misfit_mps2(-1, 1), misfit_mps2(1, -1), misfit_mps2(-1, -1)) < MUCH_BETTER * misfit_mps2(1, 1):
        yield Finding("lean disagrees with motion", ADVICE)
