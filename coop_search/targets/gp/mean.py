"""The posterior mean (equation 4) of a rectangle of cells, without forming K.

f = K (K + E)^-1 y is the solution of f = K E^-1 (y - f). On a grid, multiplying by K is a convolution, which
an FFT does exactly. Starting from the last mean, a few preconditioned corrections reach the new one.
"""

from functools import cache, lru_cache
from itertools import count

import numpy as np
from numpy import fft

from coop_search.core.arrays import Floats
from coop_search.targets.gp.kernel import Kernel
from coop_search.targets.gp.sparse_prior import solve_roughly, sparse_prior, times_precision

TOLERANCE = 3e-3  # of the last correction, relative to the largest mean
NEGLIGIBLE_MEAN = 1e-6  # far from any target, the mean dwindles until its squares underflow
MAX_CORRECTIONS = 60


def solve_mean(guess: Floats, values: Floats, noise: Floats, kernel: Kernel, filters: Floats) -> Floats:
    """Generalised conjugate residuals on W' W (I + K E^-1) f = W' W K E^-1 y, which is well conditioned."""
    shape = guess.shape
    prior, precision, mean = sparse_prior(filters, *shape), 1 / noise.ravel(), guess.flatten()

    def image_of(field: Floats, source: Floats) -> Floats:
        return times_precision(prior, field + _times_kernel(kernel, (precision * source).reshape(shape)))

    residual = image_of(-mean, values.ravel() - mean)
    earlier: list[tuple[Floats, Floats]] = []
    for _ in range(MAX_CORRECTIONS):
        correction = solve_roughly(prior, precision, residual)
        if np.abs(correction).max() <= TOLERANCE * max(np.abs(mean).max(), NEGLIGIBLE_MEAN):
            return (mean + correction).reshape(shape)
        image = image_of(correction, correction)
        for earlier_correction, earlier_image in earlier:
            overlap = image @ earlier_image
            correction -= overlap * earlier_correction
            image -= overlap * earlier_image
        size = np.sqrt(image @ image)
        earlier.append((correction / size, image / size))
        stride = residual @ image / size**2
        mean += stride * correction
        residual -= stride * image
    return mean.reshape(shape)


def _times_kernel(kernel: Kernel, field: Floats) -> Floats:
    """It pads the arrays itself, which numpy's transforms do at half the speed."""
    rows, columns = field.shape
    padded_rows, padded_columns = _quick_length(2 * rows - 1), _quick_length(2 * columns - 1)
    padded, spectrum = (
        np.zeros((rows, padded_columns)),
        np.zeros((padded_rows, padded_columns // 2 + 1), complex),
    )
    padded[:, :columns] = field
    spectrum[:rows] = fft.rfft(padded)
    spectrum = fft.fft(spectrum, axis=0)
    spectrum *= _kernel_spectrum(kernel, padded_rows, padded_columns)
    return fft.irfft(fft.ifft(spectrum, axis=0)[:rows], padded_columns)[:, :columns].ravel()


@cache
def _quick_length(least: int) -> int:
    """The next length with no prime factors but 2, 3 and 5."""
    return next(length for length in count(least) if 30 ** length.bit_length() % length == 0)


@lru_cache(maxsize=64)
def _kernel_spectrum(kernel: Kernel, rows: int, columns: int) -> Floats:
    offsets = fft.fftfreq(rows)[:, None] * rows, fft.fftfreq(columns) * columns
    return fft.rfft2(kernel.at(*offsets)).real.copy()
