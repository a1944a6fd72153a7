"""The paper's stochastic optimisation (its section 3): a model that grows until it fits the readings."""

import math

import numpy as np

from coop_search.sources.baselines import in_levels
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.estimator.hypotheses import Hypotheses, Prior, each_source, put_strongest_first
from coop_search.sources.estimator.lamp_samples import NOISE_FLOOR, LampSamples
from coop_search.sources.estimator.least_squares import fit_each
from coop_search.sources.estimator.power_law import misfit, terms_for
from coop_search.sources.estimator.weighting import weigh
from coop_search.sources.gathering import assign, distances, gather
from coop_search.sources.strategy import Decision, Estimate, Picture, SourceStrategy

RESTARTS = 10  # in one Monte Carlo search
FIT_STEPS = np.array([40])
FRESH_LOG_STRENGTH = -1.0
SMALL_SIGMAS = 1.0  # SmallErr is the misfit that noise alone gives, plus this many of its deviations
BIG_FACTOR, BIG_FLOOR = 1.5, 0.01  # BigErr, from SmallErr
STEADY_STEPS = 3  # for which the model must hold before the team gathers
PATIENCE = 25  # steps, after which the best fit must do
VISIT_RADII, GATHER_RADII = 0.4, 0.5


class StochasticSearch(SourceStrategy):
    """Fits one model of the field, visits each of its sources, and gathers at the strongest.

    The model is the paper's law of light, whatever the field.
    """

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        super().__init__(briefing, random)
        self._noise = max(briefing.noise, NOISE_FLOOR)
        self._lamps = LampSamples(self._noise)
        dimmest = briefing.bounds.decoy_ratio[0]
        self._prior = Prior.uniform(
            briefing.extent,
            briefing.assumptions.altitudes,
            (dimmest / 3, 1 / dimmest),
            briefing.bounds.max_sources,
        )
        self._priors = self._prior.repeated(1)
        self._model = self._prior.sample(np.array([1]), random)
        self._steady_steps = self._unfitted_steps = 0

    def decide(self, picture: Picture) -> Decision:
        log = in_levels(self.briefing, picture).log
        self._samples = weigh(self._lamps.update(log, self._noise, 0.0), self._noise, gain_spread=0.0)
        self._train()
        estimates = self._estimates()
        briefing, places = self.briefing, np.array(estimates)[: len(picture.robots), :2]
        goals, gathered = gather(briefing, picture.positions, places[0], GATHER_RADII * briefing.stop_radius)
        reach = VISIT_RADII * briefing.stop_radius + briefing.separation
        unvisited = places[distances(places, picture.places).min(1) > reach]
        robots, visits = assign(picture.positions, unvisited)
        goals[robots] = unvisited[visits]
        trusted = self._steady_steps >= STEADY_STEPS or self._unfitted_steps >= PATIENCE
        return Decision(goals, gathered and trusted and not len(unvisited), estimates)

    def _estimates(self) -> tuple[Estimate, ...]:
        """The model's sources, the strongest first."""
        count, parameters = self._model.counts[0], self._model.parameters[0]
        _, log_scale = misfit(
            count, parameters, self._samples, terms_for(len(parameters), len(self._samples.x))
        )
        sources = sorted(each_source(parameters)[:count].tolist(), key=lambda source: -source[2])
        return tuple(Estimate(x, y, self._lamps.unit * math.exp(log_scale + log)) for x, y, log in sources)

    def _train(self) -> None:
        """The flowchart of the paper's figure 3. An error is the RMS of the relative errors."""
        spread = math.sqrt(2 / len(self._samples.x))
        small_error = self._noise * math.sqrt(1 + SMALL_SIGMAS * spread)
        big_error = max(BIG_FACTOR * small_error, BIG_FLOOR)
        error = self._fit(self._model)
        self._steady_steps = self._steady_steps + 1 if error <= small_error else 0
        count = self._model.counts.item()
        if small_error < error:
            error = self._monte_carlo(count, error)
        if count < self.briefing.bounds.max_sources and error > (
            big_error if self._unfitted_steps == 0 else small_error
        ):
            error = self._monte_carlo(count + 1, error)
        self._unfitted_steps = self._unfitted_steps + 1 if error > small_error else 0

    def _monte_carlo(self, count: int, error: float) -> float:
        """Train from new weights: all random, or the model's own with one source placed afresh."""
        restarts = self._prior.sample(np.full(RESTARTS, count), self.random)
        for trial in range(RESTARTS):
            model = restarts.take(slice(trial, trial + 1))
            if trial % 2 and count > 1:
                fresh = count - 1 if count > self._model.counts.item() else self.random.integers(count)
                x, y, _ = each_source(model.parameters)[0, fresh].item()
                model.parameters[:] = self._model.parameters
                each_source(model.parameters)[0, fresh] = x, y, FRESH_LOG_STRENGTH
            if (found := self._fit(model)) < error:
                self._model, error = model, found
        return error

    def _fit(self, model: Hypotheses) -> float:
        squares = fit_each(model, self._samples, self._priors, FIT_STEPS).costs.item()
        put_strongest_first(model.counts[0], model.parameters[0])
        return self._noise * math.sqrt(squares / len(self._samples.x))
