"""The whole course of training: rounds of practice, model fitting and adaptation, for each network."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from coop_search.core.seeds import random_stream
from coop_search.formats.weights_file import Weights
from coop_search.sources.networks import PLUME
from coop_search.training.belief_dhp import BeliefLearner
from coop_search.training.paper_dhp import PaperLearner
from coop_search.training.plume_dhp import PlumeLearner

STRAYINGS = (0.6, 0.45, 0.35)  # how far practice strays from the best action, in each round

Curves = dict[str, dict[str, list[list[float]]]]  # by network, then by quantity, then by round


class Course(NamedTuple):
    """How one network is trained. Each lesson of a round is a quantity to plot, a length, and a method.

    The method takes the learner, the length and the straying, and yields the quantity as it trains.
    """

    learner: Callable[[np.random.Generator, float], Any]
    discount: float
    lessons: tuple[tuple[str, int, Callable[[Any, int, float], Iterable[float]]], ...]
    strayings: tuple[float, ...] = STRAYINGS


def _practise(learner: Any, episodes: int, straying: float) -> Iterable[float]:
    return learner.practise(episodes, straying)


def _fit_model(learner: Any, batches: int, _: float) -> Iterable[float]:
    return learner.fit_model(batches)


def _adapt(learner: Any, batches: int, _: float) -> Iterable[float]:
    return learner.adapt(batches)


WASTE, MODEL, CRITIC = "route wasted in practice", "model error, share", "critic error, share"
COURSES = {
    "dhp": Course(
        BeliefLearner, 0.9, ((WASTE, 80, _practise), (MODEL, 700, _fit_model), (CRITIC, 900, _adapt))
    ),
    "dhp-paper": Course(
        PaperLearner, 0.9, ((WASTE, 300, _practise), (MODEL, 1000, _fit_model), (CRITIC, 1000, _adapt))
    ),
    PLUME: Course(
        PlumeLearner,
        0.99,
        (("runs taken in practice", 160, _practise), ("critic error, squared runs", 1600, _adapt)),
        (0.0375, 0.0375, 0.025, 0.025),
    ),
}


def train(
    seed: int,
    discount: float | None,
    effort: float,
    on_progress: Callable[[float], None] = lambda share: None,
    names: Sequence[str] = tuple(COURSES),
) -> tuple[Weights, Curves]:
    """On one thread, which suits such small networks and gives one result on any number of cores.

    With no `discount`, each network has its own.
    """
    torch.set_num_threads(1)
    weights, curves = {}, Curves()
    with threadpool_limits(1):
        for trained, name in enumerate(names):
            torch.manual_seed(seed)
            course, curves[name] = COURSES[name], defaultdict(list)
            learner = course.learner(
                random_stream(seed, name), course.discount if discount is None else discount
            )
            lessons = list(product(course.strayings, course.lessons))
            for done, (straying, (quantity, full_length, give)) in enumerate(lessons):
                length = max(round(effort * full_length), 2)
                curves[name][quantity].append(curve := [])
                for value in give(learner, length, straying):
                    curve.append(value)
                    on_progress((trained + (done + len(curve) / length) / len(lessons)) / len(names))
            weights[name] = learner.layers()
    return weights, curves
