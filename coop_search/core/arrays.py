"""Names for the array types in use."""

from typing import Any

import numpy as np

# Spelt out, since messages are converted by reading these hints and numpy's NDArray varies by release.
Floats = np.ndarray[Any, np.dtype[np.float64]]
Singles = np.ndarray[Any, np.dtype[np.float32]]
Ints = np.ndarray[Any, np.dtype[np.int64]]
Bools = np.ndarray[Any, np.dtype[np.bool_]]
