"""What planners that look ahead share: a small sample of the belief, and what readings would make of it."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.sources.estimator.posterior import Posterior
from coop_search.sources.estimator.resampling import resample

SAMPLE_SIZE = 200
LOCATED_ENTROPY = math.log(8)  # the belief then covers about two thirds of the circle of the stop radius
TINY = 1e-30


class Belief(NamedTuple):
    """Some hypotheses that stand for all. Places count as one within a cell of half the stop radius."""

    rows: Ints  # in the posterior
    targets: Floats
    weights: Floats
    surprisals: Floats  # minus the log of the whole belief in each one's cell; their mean is the entropy

    @classmethod
    def of(cls, posterior: Posterior, random: np.random.Generator) -> "Belief":
        cell = posterior.assumptions.resolution / 2
        columns, rows = (posterior.targets / cell).astype(np.int64).T
        _, cells = np.unique(rows * (columns.max() + 1) + columns, return_inverse=True)
        chosen, counts = np.unique(
            resample(posterior.weights, SAMPLE_SIZE, random.random()), return_counts=True
        )
        surprisals = -np.log(np.bincount(cells, posterior.weights)[cells[chosen]] + TINY)
        return cls(chosen, posterior.targets[chosen], counts / SAMPLE_SIZE, surprisals)

    @property
    def is_located(self) -> bool:
        """Whether all that is left is to drive there and check."""
        return bool(self.weights @ self.surprisals < LOCATED_ENTROPY)


def count_chances(means: Floats) -> Floats:
    """Of no count, one, and more, along a new last axis but one."""
    none = np.exp(-means)
    return np.stack([none, means * none, np.maximum(1 - none - means * none, 0)], -2)


def thinned(means: Floats, weights: Floats) -> Floats:
    """Scales high expected counts down, so that the outcomes 0, 1 and more still separate the hypotheses."""
    return means / max(float((means @ weights).min()), 1.0)


def after_outcomes(belief: Belief, chances: Floats) -> tuple[Floats, Floats, Floats]:
    """Bayes' rule, for the chances of outcomes as [..., outcome, hypothesis].

    Gives each outcome's chance, and the weights and surprisals of the hypotheses after it.
    """
    joint = belief.weights * chances + TINY
    totals = joint.sum(-1, keepdims=True)
    return totals[..., 0], joint / totals, belief.surprisals - np.log((chances + TINY) / totals)


def ring_of(count: int, first_rad: float = 0.0) -> Floats:
    """Unit vectors, evenly spread."""
    angles_rad = first_rad + 2 * np.pi * np.arange(count) / count
    return np.column_stack([np.cos(angles_rad), np.sin(angles_rad)])
