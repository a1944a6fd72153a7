"""log and exp for compiled loops, to a relative error of 1e-12.

A loop that calls the C library's handles one number at a time. With these, it handles several at once.
"""

import math

import numpy as np

from coop_search.core.compiled import compiled

LOG_2 = math.log(2)
MANTISSA_BITS, BIAS = 52, 1023
ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
WHOLE = 1.5 * 2**MANTISSA_BITS  # added to a number, it leaves the nearest whole number in the last bits
WHOLE_BITS = int(np.float64(WHOLE).view(np.int64))
ATANH_TERMS = tuple(2 / power for power in range(15, 0, -2))
EXP_TERMS = tuple(1 / math.factorial(power) for power in range(10, -1, -1))


@compiled
def log(value: float) -> float:
    """Of a number from 1e-300 to 1e300."""
    bits = np.float64(value).view(np.int64)
    exponent = (bits - ROOT_HALF_BITS) >> MANTISSA_BITS
    mantissa = np.int64(bits - (exponent << MANTISSA_BITS)).view(np.float64)
    ratio, total = (mantissa - 1) / (mantissa + 1), 0.0
    for term in ATANH_TERMS:
        total = total * (ratio * ratio) + term
    return float(LOG_2 * (np.int64(exponent + WHOLE_BITS).view(np.float64) - WHOLE) + ratio * total)


@compiled
def exp(value: float) -> float:
    """Of a number from -700 to 700."""
    rounded = np.float64(value * (1 / LOG_2) + WHOLE)
    rest, total = value - LOG_2 * (rounded - WHOLE), 0.0
    for term in EXP_TERMS:
        total = total * rest + term
    return float(total * np.int64((rounded.view(np.int64) + BIAS) << MANTISSA_BITS).view(np.float64))
