"""Limiting one number. np.clip is slower for that, and gives a numpy type."""


def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
