"""Trained networks, run without torch."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.formats.weights_file import Layers, Weights, read_weights

PLUME = "dhp-plume"  # the critic for gas, which a file may lack
SIZES = {"dhp": (18, 2), "dhp-paper": (5, 1), PLUME: (19, 1)}  # inputs and outputs
BUNDLED = Path(str(files("coop_search.data") / "dhp_weights.npz"))


def read_networks(path: Path) -> Weights:
    return read_weights(path, SIZES, optional=(PLUME,))


@cache
def bundled_weights() -> Weights:
    return read_networks(BUNDLED)


def network_of(weights: Weights | None, name: str) -> Layers:
    return weights[name] if weights and name in weights else bundled_weights()[name]


def logsig(values: Floats) -> Floats:
    """The logistic function."""
    return (1 + np.tanh(values / 2)) / 2


def silu(values: Floats) -> Floats:
    return values * logsig(values)


def forward(layers: Layers, inputs: Floats, activation: Callable[[Floats], Floats]) -> Floats:
    """The last layer is linear."""
    for layer in layers[:-1]:
        inputs = activation(inputs @ layer[:-1] + layer[-1])
    return inputs @ layers[-1][:-1] + layers[-1][-1]
