"""The picture of the learning curves."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.ndimage import uniform_filter1d

from coop_search.training.curriculum import PRACTICE, STRAYINGS, Curves

SMOOTHING = 0.05  # share of a curve over which its running mean is taken


def draw_curves(curves: Curves, path: Path) -> None:
    figure = Figure(figsize=(10, 5), layout="constrained")
    for row, (strategy, quantities) in zip(figure.subplots(len(curves), 3), curves.items(), strict=True):
        for axes, (quantity, values) in zip(row, quantities.items(), strict=True):
            for steps in np.split(np.arange(len(values)), len(STRAYINGS)):
                means = uniform_filter1d(np.take(values, steps), max(round(SMOOTHING * len(values)), 1))
                axes.plot(steps, means, color="#0072b2")
            axes.set(title=f"{strategy}: {quantity}", xlabel="episode" if quantity == PRACTICE else "batch")
            axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
    figure.savefig(path, dpi=80)
