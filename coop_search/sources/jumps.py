"""Reversible-jump Markov chain moves over models of the field, whose number of sources is unknown.

Each proposal changes a model in place and returns the log of its Hastings ratio times its prior ratio.
"""

import math

import numpy as np
from numpy.random import Generator

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.sources.light_model import (
    ALTITUDE,
    COUNT,
    FIRST,
    Bounds,
    copy_model,
    factorise,
    misfit_and_gain,
    normal_equations,
    put_brightest_first,
    solve_lower,
    solve_upper,
)

SPLIT_SPREAD = 0.15  # of each part of the offset between the halves of a split source
REFUSED = -math.inf


@compiled
def is_allowed(model: Floats, bounds: Bounds) -> bool:
    """Whether a model with its brightest source first is within the prior."""
    for at in range(FIRST, FIRST + 3 * int(model[COUNT]), 3):
        if not (0 <= model[at] <= bounds.width and 0 <= model[at + 1] <= bounds.height):
            return False
        if at > FIRST and not bounds.dimmest <= model[at + 2] <= bounds.brightest:
            return False
    return bounds.lowest <= model[ALTITUDE] <= bounds.highest


@compiled
def _any_source(model: Floats, random: Generator) -> int:
    return FIRST + 3 * int(random.random() * model[COUNT])


@compiled
def _add(model: Floats, x: float, y: float, log_intensity: float) -> None:
    at = FIRST + 3 * int(model[COUNT])
    model[at], model[at + 1], model[at + 2] = x, y, log_intensity
    model[COUNT] += 1


@compiled
def _remove(model: Floats, at: int) -> None:
    model[COUNT] -= 1
    for part in range(3):
        model[at + part] = model[FIRST + 3 * int(model[COUNT]) + part]


@compiled
def _birth_odds(count: float, bounds: Bounds) -> float:
    """Of one more source beside `count`, whose log intensity is drawn from a range of twice `dimmest`."""
    return math.log(count / (count + 1) * 2 * bounds.dimmest / (bounds.dimmest - bounds.brightest))


@compiled
def _split_odds(count: float, share: float, east: float, north: float, bounds: Bounds) -> float:
    volume = bounds.width * bounds.height * (bounds.brightest - bounds.dimmest)
    odds = count / (count + 1) * math.tau * SPLIT_SPREAD**2 / (volume * share * (1 - share))
    return math.log(odds) + (east * east + north * north) / (2 * SPLIT_SPREAD**2)


@compiled
def _birth_or_death(model: Floats, bounds: Bounds, random: Generator) -> float:
    count = model[COUNT]
    if random.random() < 0.5:
        if count == bounds.max_sources:
            return REFUSED
        log_intensity = bounds.dimmest * (2 * random.random() - 1)
        _add(model, random.random() * bounds.width, random.random() * bounds.height, log_intensity)
        return _birth_odds(count, bounds)
    if count == 1:
        return REFUSED
    _remove(model, _any_source(model, random))
    return -_birth_odds(count - 1, bounds)


@compiled
def _split_or_merge(model: Floats, bounds: Bounds, random: Generator) -> float:
    """Both keep the total intensity and its centre, and so the light far away."""
    count, at = model[COUNT], _any_source(model, random)
    if random.random() < 0.5:
        if count == bounds.max_sources:
            return REFUSED
        share = random.random()
        east, north = SPLIT_SPREAD * random.standard_normal(), SPLIT_SPREAD * random.standard_normal()
        _add(
            model,
            model[at] - share * east,
            model[at + 1] - share * north,
            model[at + 2] + math.log(1 - share),
        )
        model[at] += (1 - share) * east
        model[at + 1] += (1 - share) * north
        model[at + 2] += math.log(share)
        return _split_odds(count, share, east, north, bounds)
    if count == 1:
        return REFUSED
    other = FIRST + 3 * int(random.random() * (count - 1))
    other += 3 * (other >= at)
    share = 1 / (1 + math.exp(model[other + 2] - model[at + 2]))
    east, north = model[at] - model[other], model[at + 1] - model[other + 1]
    model[at] -= (1 - share) * east
    model[at + 1] -= (1 - share) * north
    model[at + 2] -= math.log(share)
    _remove(model, other)
    return -_split_odds(count - 1, share, east, north, bounds)


@compiled
def _swing(model: Floats, x: float, y: float, random: Generator) -> float:
    """Turn a source about a point, and trade its distance for intensity: the light there hardly changes."""
    at, size = _any_source(model, random), 2.0 * 0.03 ** random.random()
    stretch, turn_rad = 0.5 * size * random.standard_normal(), size * random.standard_normal()
    east, north = math.exp(stretch) * (model[at] - x), math.exp(stretch) * (model[at + 1] - y)
    cos, sin = math.cos(turn_rad), math.sin(turn_rad)
    model[at], model[at + 1] = x + cos * east - sin * north, y + sin * east + cos * north
    model[at + 2] += 2 * stretch
    return 2 * stretch


@compiled
def _reflect(model: Floats, x: float, y: float, east: float, north: float, random: Generator) -> float:
    """Mirror one source or all in a line: readings along a straight path cannot tell the two apart."""
    first, end = FIRST, FIRST + 3 * int(model[COUNT])
    if random.random() < 0.7:
        first = _any_source(model, random)
        end = first + 3
    for at in range(first, end, 3):
        across = 2 * ((model[at + 1] - y) * east - (model[at] - x) * north) / (east * east + north * north)
        model[at] += across * north
        model[at + 1] -= across * east
    return 0.0


@compiled
def _nudge(model: Floats, random: Generator) -> float:
    at, size = _any_source(model, random), 0.3 * 0.02 ** random.random()
    model[at] += size * random.standard_normal()
    model[at + 1] += size * random.standard_normal()
    model[at + 2] += 3 * size * random.standard_normal()
    return 0.0


@compiled
def _propose(model: Floats, samples: Floats, bounds: Bounds, random: Generator) -> float:
    kind, i = random.random(), int(random.random() * samples.shape[1])
    if kind < 0.25:
        return _birth_or_death(model, bounds, random)
    if kind < 0.45:
        return _split_or_merge(model, bounds, random)
    if kind < 0.75:
        return _swing(model, samples[0, i], samples[1, i], random)
    if kind < 0.83:
        j = int(random.random() * samples.shape[1])
        east, north = samples[0, j] - samples[0, i], samples[1, j] - samples[1, i]
        return REFUSED if i == j else _reflect(model, samples[0, i], samples[1, i], east, north, random)
    if kind < 0.87:
        model[ALTITUDE] += 0.3 * random.standard_normal()
        return 0.0
    return _nudge(model, random)


@compiled
def jump(
    models: Floats,
    misfits: Floats,
    samples: Floats,
    precision: float,
    bounds: Bounds,
    moves: int,
    random: Generator,
) -> None:
    """Metropolis-Hastings moves, which keep the density exp(-precision * misfit / 2) within the bounds."""
    light, trial = np.empty(samples.shape[1]), np.empty(models.shape[1])
    for m in range(len(models)):
        model = models[m]
        for _ in range(moves):
            copy_model(model, trial)
            odds = _propose(trial, samples, bounds, random)
            put_brightest_first(trial)
            if odds > REFUSED and is_allowed(trial, bounds):
                misfit = misfit_and_gain(trial, samples, light)[0]
                if odds + precision * (misfits[m] - misfit) / 2 > -random.standard_exponential():
                    copy_model(trial, model)
                    misfits[m] = misfit


@compiled
def glide(
    models: Floats,
    misfits: Floats,
    samples: Floats,
    precision: float,
    bounds: Bounds,
    moves: int,
    random: Generator,
) -> None:
    """Crank-Nicolson moves about each model's Gauss-Newton approximation of the posterior.

    They change all sources at once along the narrow valleys that precise readings leave, where `jump` is
    nearly always refused. The approximation is taken where the model starts, so the balance is not exact.
    """
    light, trial = np.empty(samples.shape[1]), np.empty(models.shape[1])
    for m in range(len(models)):
        model = models[m]
        factor, slope = normal_equations(model, samples, light)
        size = len(slope)
        white, step = np.empty(size), np.empty(size)  # the model's offset from the mode, whitened
        for i in range(size):
            white[i] = precision * slope[i]
            for j in range(i + 1):
                factor[i, j] *= precision
            factor[i, i] += 8.0 if i % 3 == 0 else 60.0  # keeps the steps well within the prior
        factorise(factor)
        solve_lower(factor, white)
        fresh = np.empty(size)
        for _ in range(moves):
            share, odds = 0.1 ** random.random(), 0.0
            kept = math.sqrt(1 - share * share)
            for i in range(size):
                fresh[i] = kept * white[i] + share * random.standard_normal()
                step[i] = fresh[i] - white[i]
                odds += (fresh[i] ** 2 - white[i] ** 2) / 2
            solve_upper(factor, step)
            copy_model(model, trial)
            for i in range(size):
                trial[ALTITUDE + i] += step[i]
            for at in range(FIRST + 3 * int(model[COUNT]) - 1, FIRST, -3):
                trial[at] -= trial[FIRST + 2]
            if is_allowed(trial, bounds):
                misfit = misfit_and_gain(trial, samples, light)[0]
                if odds + precision * (misfits[m] - misfit) / 2 > -random.standard_exponential():
                    copy_model(trial, model)
                    copy_model(fresh, white)
                    misfits[m] = misfit
