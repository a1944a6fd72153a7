"""The paper's stochastic optimisation (its section 3): a model that grows until it fits the readings."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.source_briefing import SourceBriefing
from coop_search.sources.fitting import fit, limits_of, random_models
from coop_search.sources.gathering import assign, distances, gather
from coop_search.sources.light_model import (
    COUNT,
    FIRST,
    NOISE_FLOOR,
    SampleGrid,
    put_brightest_first,
    sources_of,
)
from coop_search.sources.strategy import Decision, Picture, SourceStrategy

RESTARTS = 10  # in one Monte Carlo search
FIT_STEPS = 40
SMALL_SIGMAS = 1.0  # SmallErr is the misfit that noise alone gives, plus this many of its deviations
BIG_FACTOR, BIG_FLOOR = 1.5, 0.01  # BigErr, from SmallErr
STEADY_STEPS = 3  # for which the model must hold before the team gathers
PATIENCE = 25  # steps, after which the best fit must do
VISIT_RADII, GATHER_RADII = 0.4, 0.5


class StochasticSearch(SourceStrategy):
    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        super().__init__(briefing, random)
        self._noise = max(briefing.noise, NOISE_FLOOR)
        self._grid = SampleGrid(self._noise)
        dimmest = briefing.decoy_range[0]
        self._limits = limits_of(briefing, (dimmest / 3, 1 / dimmest))
        self._model = random_models(np.array([1]), self._limits, random)[0]
        self._steady_steps = self._unfitted_steps = 0

    def decide(self, picture: Picture) -> Decision:
        samples = self._grid.update(picture)
        self._train(samples)
        estimates = tuple(sources_of(self._model, samples, self._grid.unit))
        briefing, places = self.briefing, np.array(estimates)[: len(picture.robots), :2]
        goals, gathered = gather(briefing, picture.positions, places[0], GATHER_RADII * briefing.stop_radius)
        reach = VISIT_RADII * briefing.stop_radius + briefing.separation_m / briefing.side_m
        unvisited = places[distances(places, samples[:2].T).min(1) > reach]
        robots, errands = assign(picture.positions, unvisited)
        goals[robots] = unvisited[errands]
        trusted = self._steady_steps >= STEADY_STEPS or self._unfitted_steps >= PATIENCE
        return Decision(goals, gathered and trusted and not len(unvisited), estimates)

    def _train(self, samples: Floats) -> None:
        """The flowchart of the paper's figure 3. An error is the RMS of the relative errors."""
        small_error = self._noise * math.sqrt(1 + SMALL_SIGMAS * math.sqrt(2 / samples.shape[1]))
        big_error = max(BIG_FACTOR * small_error, BIG_FLOOR)
        error = self._fit(self._model, samples)
        self._steady_steps = self._steady_steps + 1 if error <= small_error else 0
        count = int(self._model[COUNT])
        if small_error < error:
            error = self._monte_carlo(count, error, samples)
        if count < self.briefing.max_sources and error > (
            big_error if self._unfitted_steps == 0 else small_error
        ):
            error = self._monte_carlo(count + 1, error, samples)
        self._unfitted_steps = self._unfitted_steps + 1 if error > small_error else 0

    def _monte_carlo(self, count: int, error: float, samples: Floats) -> float:
        """Train from new weights: all random, or the model's own with one source placed afresh."""
        for trial, model in enumerate(random_models(np.full(RESTARTS, count), self._limits, self.random)):
            if trial % 2 and count > 1:
                at = FIRST + 3 * (count - 1 if count > self._model[COUNT] else self.random.integers(count))
                model[1:at], model[at + 2] = self._model[1:at], -1.0
                model[at + 3 :] = self._model[at + 3 :]
            if (found := self._fit(model, samples)) < error:
                self._model, error = model, found
        return error

    def _fit(self, model: Floats, samples: Floats) -> float:
        misfit = fit(model, samples, self._limits, FIT_STEPS, 0.1 * self._noise**2)[0]
        put_brightest_first(model)
        return math.sqrt(misfit / samples.shape[1])
