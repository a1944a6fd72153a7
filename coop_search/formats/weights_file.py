"""Trained networks as plain arrays in a NumPy .npz file, named `NETWORK/LAYER`."""

import zipfile
import zlib
from collections.abc import Collection, Mapping
from functools import partial
from itertools import count, takewhile
from pathlib import Path

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.formats.streams import inflated_bytes

WEIGHTS_FORMAT = 1
MAX_BYTES = 50_000_000
FIX = "make one with `coop-search train`"

Layers = tuple[Floats, ...]  # of a network; each has a row for each input, then one of biases
Weights = Mapping[str, Layers]  # each network, by its name


def write_weights(path: Path, weights: Weights) -> None:
    arrays = {f"{name}/{i}": layer for name, layers in weights.items() for i, layer in enumerate(layers)}
    with path.open("wb") as file:
        np.savez(file, format=WEIGHTS_FORMAT, **arrays)  # type: ignore[arg-type]


def read_weights(path: Path, sizes: Mapping[str, tuple[int, int]], optional: Collection[str] = ()) -> Weights:
    """The networks named in `sizes`, which gives the inputs and outputs that each must have."""

    refuse = partial(SettingError, "dhp.file")
    try:
        if inflated_bytes(path) > MAX_BYTES:
            raise refuse(f"holds over {MAX_BYTES:,} bytes, which is too large for weights; check the name")
        with np.load(path, allow_pickle=False) as file:
            version = int(file["format"])
            arrays = {name: np.asarray(file[name], float) for name in file.files if "/" in name}
    except OSError as error:
        raise refuse(f"{error.strerror}; check the path, or {FIX}") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, OverflowError, TypeError, ValueError) as error:
        raise refuse(f"is not a file of weights; {FIX}") from error
    if version != WEIGHTS_FORMAT:
        raise refuse(f"has format {version}, but this release reads {WEIGHTS_FORMAT}; upgrade, or {FIX}")
    weights = {}
    for name, (width, outputs) in sizes.items():
        if name in optional and not any(key.startswith(f"{name}/") for key in arrays):
            continue
        weights[name] = tuple(
            arrays[key] for key in takewhile(arrays.__contains__, (f"{name}/{i}" for i in count()))
        )
        for layer in weights[name]:
            fits = layer.ndim == 2 and len(layer) == width + 1 and np.isfinite(layer).all()
            width = layer.shape[1] if fits else -2
        if not weights[name] or width != outputs:
            raise refuse(f"holds no valid network for {name}; {FIX}")
    return weights
