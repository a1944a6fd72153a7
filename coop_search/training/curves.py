"""The picture of the learning curves."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.ndimage import uniform_filter1d

from coop_search.training.curriculum import Curves

SMOOTHING = 0.15  # share of a round over which its running mean is taken


def draw_curves(curves: Curves, path: Path) -> None:
    figure = Figure(figsize=(10, 2.5 * len(curves)), layout="constrained")
    rows = figure.subfigures(len(curves), squeeze=False).ravel()
    for row, (name, quantities) in zip(rows, curves.items(), strict=True):
        for axes, (quantity, rounds) in zip(
            row.subplots(1, len(quantities)), quantities.items(), strict=True
        ):
            for done, values in enumerate(np.array(rounds, float)):
                means = uniform_filter1d(values, max(round(SMOOTHING * len(values)), 1))
                axes.plot(done + np.linspace(0, 1, len(values)), means, color="#0072b2")
            axes.set(title=f"{name}: {quantity}", xlabel="round")
            axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
    figure.savefig(path, dpi=80)
