"""Keeps wild readings from a least-squares fit, which one of them would spoil."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass
from statistics import median_low

from coop_search.sources.estimator.pool import Pool

WINDOW = 5
SIGMAS = 5.0  # of the noise, by which a reading may differ from its neighbours
LEEWAY = 0.02  # and by this besides, in logarithms
STEEPEST = 10.0  # and by this for each side between them, since the field itself changes


@dataclass
class _Entry:
    """A recent reading, and whether it is in the pool."""

    x: float
    y: float
    log_level: float
    pooled: bool = False


class SpikeFilter:
    """Hampel's filter along each sensor's path: a reading far from the median of five is left out.

    So that there is no delay, a reading that continues the last ones is pooled at once, and taken back if
    the next two show it to be a spike.
    """

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._recent: dict[int, deque[_Entry]] = defaultdict(lambda: deque(maxlen=WINDOW))

    def add(self, x: float, y: float, sensor: int, log_level: float, noise: float) -> None:
        recent, new = self._recent[sensor], _Entry(x, y, log_level)
        guesses = [entry.log_level for entry in list(recent)[-2:]]
        if len(guesses) == 2:
            guesses.append(2 * guesses[1] - guesses[0])
        plausible = not recent or any(_is_near(new, guess, recent[-1], noise) for guess in guesses)
        self._set(sensor, new, plausible)
        recent.append(new)
        if len(recent) > WINDOW // 2:
            judged, middle = recent[-3], median_low(entry.log_level for entry in recent)
            self._set(sensor, judged, _is_near(judged, middle, new, noise))

    def _set(self, sensor: int, entry: _Entry, pooled: bool) -> None:
        if sign := pooled - entry.pooled:
            self._pool.add(entry.x, entry.y, sensor, sign * entry.log_level, float(sign))
        entry.pooled = pooled


def _is_near(entry: _Entry, log_level: float, neighbour: _Entry, noise: float) -> bool:
    distance = math.hypot(entry.x - neighbour.x, entry.y - neighbour.y)
    return abs(entry.log_level - log_level) <= SIGMAS * noise + LEEWAY + STEEPEST * distance
