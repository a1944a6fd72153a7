"""A track's score: the log-likelihood ratio of its being a target to its being false alarms.

With b and f the densities of new targets and of false alarms, a track starts at log(b / f). A scan that
would detect it with probability Pd adds log(1 - Pd + Pd L / (b + f)), where L is the likelihood of its
detection, or 0 if it has none. Two thresholds confirm and delete it, as in Wald's sequential test.
"""

import math
from typing import NamedTuple

from coop_search.core.compiled import compiled
from coop_search.targets.messages import Detections

NEW_TARGETS_PER_SCAN = 1.0
LEAST_FALSE_ALARMS = 1e-9  # keeps the score finite
SURVIVAL_PER_S = 0.99
CONFIRM_ABOVE = math.log(0.95 / 0.05)
REPORT_ABOVE = 0.0
DELETE_BELOW = math.log(0.02 / 0.98)
DELETE_AFTER_FALL = 2.0  # in heavy clutter a track starts below DELETE_BELOW, and must fall this much further


class Background(NamedTuple):
    """The densities of a scan's detections that belong to no track."""

    new_per_m2: float
    false_per_m2: float

    @classmethod
    def of(cls, scan: Detections) -> "Background":
        area_m2 = math.pi * scan.footprint.radius_m**2
        return cls(NEW_TARGETS_PER_SCAN / area_m2, max(scan.false_alarms, LEAST_FALSE_ALARMS) / area_m2)


@compiled
def first_score(background: Background) -> float:
    return math.log(background.new_per_m2 / background.false_per_m2)


@compiled
def after_time(score: float, dt_s: float) -> float:
    """Any target may vanish, which caps the score, so that a few misses end even an old track."""
    survival = SURVIVAL_PER_S ** max(dt_s, 0.0)
    return math.log(survival / (math.exp(-score) + (1 - survival)))


@compiled
def after_scan(score: float, detectability: float, likelihood: float, background: Background) -> float:
    unexplained_per_m2 = background.new_per_m2 + background.false_per_m2
    return score + math.log(1 - detectability + detectability * likelihood / unexplained_per_m2)


@compiled
def is_hopeless(score: float, background: Background) -> bool:
    return score < min(DELETE_BELOW, first_score(background) - DELETE_AFTER_FALL)


@compiled
def pairing_gain(score: float, detectability: float, likelihood: float, background: Background) -> float:
    """The log of the odds that a detection is this track's rather than a new target's, or 0 to leave it.

    False alarms do not count against it, or a young track in clutter could never gather its evidence. They
    only rule out a detection that is less likely than a miss.
    """
    if detectability * likelihood <= (1 - detectability) * background.false_per_m2:
        return 0.0
    expected = detectability / (1 + math.exp(-score))
    return max(math.log(expected * likelihood / ((1 - expected) * background.new_per_m2)), 0.0)
