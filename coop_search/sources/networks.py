"""Trained action networks, run without torch."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path

from coop_search.core.arrays import Floats
from coop_search.core.source_briefing import Layers, SourceBriefing, Weights
from coop_search.formats.weights_file import read_weights

SIZES = {"dhp": (18, 2), "dhp-paper": (5, 1)}  # inputs and outputs
BUNDLED = Path(str(files("coop_search.data") / "dhp_weights.npz"))


@cache
def bundled_weights() -> Weights:
    return read_weights(BUNDLED, SIZES)


def own_weights(path: Path | None) -> Weights | None:
    return read_weights(path, SIZES) if path else None


def action_network(briefing: SourceBriefing, strategy: str) -> Layers:
    return (briefing.weights or bundled_weights())[strategy]


def forward(layers: Layers, inputs: Floats, activation: Callable[[Floats], Floats]) -> Floats:
    """The last layer is linear."""
    for layer in layers[:-1]:
        inputs = activation(inputs @ layer[:-1] + layer[-1])
    return inputs @ layers[-1][:-1] + layers[-1][-1]
