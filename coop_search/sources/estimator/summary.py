"""A posterior in a few numbers: where the sources are, and how sure that is."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.sources.estimator.misfit import separations
from coop_search.sources.estimator.posterior import Posterior
from coop_search.sources.estimator.resampling import resample

CLUSTER_WIDTH = 0.2
CANDIDATES = 48  # for the centre of a cluster
MOST_POINTS = 1000  # more are thinned
RIVAL_RADII = 1.5  # a hypothesis whose target is this many resolutions from the estimate is its rival
SAME_SOURCE = 0.15  # within which two hypotheses are taken to mean one source
LEAST_PROBABILITY = 0.75  # of another source that is reported
PEAK_SHARE, PEAK_RADII = 0.97, 4  # places this loud and near are part of the readings' peak


class Source(NamedTuple):
    """One source, as far as the posterior knows it."""

    place: Floats
    strength: float  # the level at 1 m
    radius: float  # holds it with 95% probability
    probability: float  # that it exists


class Summary(NamedTuple):
    """The estimate of the target, the other sources, and the hypotheses that disagree."""

    target: Source
    others: tuple[Source, ...]
    rivals: Floats  # the weights of the hypotheses that have the target elsewhere, and 0 for the rest
    error: float  # of the target, RMS, leaving out its rivals
    core_radius: float  # its 95% radius, likewise


def densest(points: Floats, weights: Floats) -> Floats:
    """The centre of the heaviest cluster."""
    candidates = points[resample(weights, CANDIDATES)]
    if len(points) > MOST_POINTS:
        kept, counts = np.unique(resample(weights, MOST_POINTS // 4), return_counts=True)
        points, weights = points[kept], counts.astype(float)
    east, north = (candidates[:, :1] - points[:, 0]), (candidates[:, 1:] - points[:, 1])
    nearness = np.maximum(1 - (east**2 + north**2) / CLUSTER_WIDTH**2, 0)
    members = nearness[(nearness @ weights).argmax()] ** 2 * weights
    return members @ points / members.sum()


def summarise(posterior: Posterior) -> Summary:
    """If the model does not fit, the target is the peak of the readings, and its radius is wider."""
    weights = posterior.weights
    centre, least_radius = (densest(posterior.targets, weights), 0.0) if posterior.fits else _peak(posterior)
    offsets = np.hypot(*(posterior.targets - centre).T)
    rivals = weights * (offsets > RIVAL_RADII * posterior.assumptions.resolution)
    allies = weights - rivals + 1e-300 * weights
    error = math.sqrt(allies @ (offsets**2 + posterior.variances) / allies.sum())
    strength = _quantile(posterior.layouts.strengths[:, 0], allies, 0.5)
    radius = max(_radius(offsets, posterior.variances, weights), least_radius)
    target = Source(centre, strength, radius, 1 - posterior.absence)
    others = _others(posterior, allies) if posterior.fits else ()
    return Summary(target, others, rivals, error, _radius(offsets, posterior.variances, allies))


def all_sources(posterior: Posterior) -> tuple[Source, ...]:
    """The strongest first. Its radius leaves out the chance that another source is the stronger."""
    target, others, *_ = summarise(posterior)
    if posterior.fits:
        offsets = _offsets(posterior, target.place[None])[0]
        target = _source_near(posterior, target.place, offsets, math.inf)
    return tuple(sorted((target, *others), key=lambda source: -source.strength))


def _offsets(posterior: Posterior, places: Floats) -> Floats:
    """As [place, hypothesis, source]; infinite where the source is unused, or nearer to another place."""
    layouts, (x, y) = posterior.layouts, places.T[:, :, None, None]
    offsets = np.sqrt((layouts.places[..., 0] - x) ** 2 + (layouts.places[..., 1] - y) ** 2)
    return np.where((offsets > offsets.min(0)) | (layouts.strengths == 0), np.inf, offsets)


def _source_near(posterior: Posterior, place: Floats, offsets: Floats, within: float) -> Source:
    """What the hypotheses say of their source nearest to a place."""
    _, strengths, variances = posterior.layouts
    nearest = np.arange(len(offsets)), offsets.argmin(1)
    weights = posterior.weights * (offsets[nearest] <= within)
    radius = _radius(offsets[nearest], variances[nearest], weights)
    return Source(
        place, _quantile(strengths[nearest], weights, 0.5), radius, (1 - posterior.absence) * weights.sum()
    )


def _others(posterior: Posterior, allies: Floats) -> tuple[Source, ...]:
    """The weaker sources of a typical hypothesis, as far as the other hypotheses share them."""
    places, strengths, _ = posterior.layouts
    counts = (strengths > 0).sum(1)
    typical = (allies * (counts == np.bincount(counts, allies).argmax())).argmax()
    if counts[typical] < 2:
        return ()
    listed = places[typical, : counts[typical]]
    offsets = _offsets(posterior, listed)
    chances = (1 - posterior.absence) * ((offsets.min(2) <= SAME_SOURCE) @ posterior.weights)
    others = (
        _source_near(posterior, listed[index], offsets[index], SAME_SOURCE)
        for index in range(1, len(listed))
        if chances[index] >= LEAST_PROBABILITY
    )
    return tuple(sorted(others, key=lambda other: -other.strength))


def _peak(posterior: Posterior) -> tuple[Floats, float]:
    """The loudest place, and the radius that holds every place that is as loud within the model's error."""
    samples, resolution = posterior.samples, posterior.assumptions.resolution
    distances, places = separations(samples.x, samples.y), np.column_stack([samples.x, samples.y])
    nearness = np.exp(-((2 * distances / resolution) ** 2))
    levels = posterior.assumptions.field.levels(nearness @ samples.total, nearness @ samples.exposure)
    peak = (levels >= PEAK_SHARE * levels.max()) & (distances[levels.argmax()] < PEAK_RADII * resolution)
    centre, loud = places[peak].mean(0), levels >= levels.max() * math.exp(-posterior.noise)
    return centre, max(float(np.hypot(*(places[loud] - centre).T).max()), resolution)


def _radius(offsets: Floats, variances: Floats, weights: Floats) -> float:
    return _quantile(np.sqrt(offsets**2 + 3 * variances), weights, 0.95)


def _quantile(values: Floats, weights: Floats, share: float) -> float:
    order = values.argsort()
    return float(values[order[np.searchsorted(weights[order].cumsum(), share * weights.sum())]])
