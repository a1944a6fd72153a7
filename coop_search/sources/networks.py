"""Trained action networks, run without torch."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path

from coop_search.core.arrays import Floats
from coop_search.formats.weights_file import Layers, Weights, read_weights

SIZES = {"dhp": (18, 2), "dhp-paper": (5, 1)}  # inputs and outputs
BUNDLED = Path(str(files("coop_search.data") / "dhp_weights.npz"))


def read_networks(path: Path) -> Weights:
    return read_weights(path, SIZES)


@cache
def bundled_weights() -> Weights:
    return read_networks(BUNDLED)


def action_network(weights: Weights | None, strategy: str) -> Layers:
    return (weights or bundled_weights())[strategy]


def forward(layers: Layers, inputs: Floats, activation: Callable[[Floats], Floats]) -> Floats:
    """The last layer is linear."""
    for layer in layers[:-1]:
        inputs = activation(inputs @ layer[:-1] + layer[-1])
    return inputs @ layers[-1][:-1] + layers[-1][-1]
