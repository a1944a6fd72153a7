"""The whole course of training: rounds of practice, model fitting and adaptation, for both learners."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Protocol

import torch
from threadpoolctl import threadpool_limits
from torch import nn

from coop_search.core.seeds import random_stream
from coop_search.formats.weights_file import Weights
from coop_search.training.adaptive_critic import layers_of
from coop_search.training.belief_dhp import BeliefLearner
from coop_search.training.paper_dhp import PaperLearner

PRACTICE, MODEL, CRITIC = "route wasted in practice", "model error, share", "critic error, share"
STRAYINGS = (0.6, 0.45, 0.35)  # how far practice strays from the actor, in each round

Curves = dict[str, dict[str, list[float]]]  # by strategy, then by quantity


class Learner(Protocol):
    """The networks of one strategy. Each method trains them, and yields a measure of progress."""

    @property
    def actor(self) -> nn.Module: ...

    def practise(self, episodes: int, straying: float) -> Iterator[float]: ...

    def fit_model(self, steps: int) -> Iterator[float]: ...

    def adapt(self, discount: float, steps: int) -> Iterator[float]: ...


class Round(NamedTuple):
    """The length of each part of one round of training."""

    episodes: int
    model_steps: int
    adaptations: int


ROUNDS = {"dhp": Round(200, 1200, 1500), "dhp-paper": Round(300, 1000, 1000)}


def train(
    seed: int, discount: float, effort: float, on_progress: Callable[[float], None] = lambda share: None
) -> tuple[Weights, Curves]:
    """On one thread, which suits such small networks and gives one result on any number of cores."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    learners: dict[str, Learner] = {
        "dhp": BeliefLearner(random_stream(seed, "dhp")),
        "dhp-paper": PaperLearner(random_stream(seed, "dhp-paper")),
    }
    curves: Curves = {name: defaultdict(list) for name in learners}
    lessons = [
        (curves[name][quantity], length, values)
        for name, learner in learners.items()
        for quantity, length, values in _lessons(learner, ROUNDS[name], discount, effort)
    ]
    with threadpool_limits(1):
        for done, (curve, length, values) in enumerate(lessons):
            for step, value in enumerate(values, 1):
                curve.append(value)
                on_progress((done + step / length) / len(lessons))
    return {name: layers_of(learner.actor) for name, learner in learners.items()}, curves


def _lessons(
    learner: Learner, full: Round, discount: float, effort: float
) -> Iterator[tuple[str, int, Iterable[float]]]:
    """Each lesson's quantity, its length, and a generator that gives the lesson when it is read."""
    episodes, model_steps, adaptations = (max(round(effort * length), 2) for length in full)
    for straying in STRAYINGS:
        yield PRACTICE, episodes, learner.practise(episodes, straying)
        yield MODEL, model_steps, learner.fit_model(model_steps)
        yield CRITIC, adaptations, learner.adapt(discount, adaptations)
