"""The packed form (.npz): second differences of whole decimetres and milliseconds, a byte or so a fix."""

from pathlib import Path
from typing import BinaryIO

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.formats.traffic.note import NOTE_NAME, Note
from coop_search.formats.traffic.recorded import Traffic

TICKS = {"t": 1000, "x": 10, "y": 10}  # in a second or a metre
ESCAPE = -128  # stands for the next of the differences that do not fit a byte


def write_packed(traffic: Traffic, file: BinaryIO) -> None:
    arrays = {NOTE_NAME: np.array(Note.on(traffic).encode()), "fix_counts": np.bincount(traffic.vehicles)}
    for name, values in zip(TICKS, (traffic.times_s, *traffic.positions_m.T), strict=True):
        changes = np.diff(np.rint(values * TICKS[name]).astype(np.int64), 2, prepend=(0, 0))
        large = np.abs(changes) >= -ESCAPE
        arrays |= {name: np.where(large, ESCAPE, changes).astype(np.int8), f"large_{name}": changes[large]}
    np.savez_compressed(file, allow_pickle=False, **arrays)


def read_packed(path: Path) -> Traffic:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        note = Note.parse(arrays[NOTE_NAME].item())

        def unpack(name: str) -> Floats:
            changes = arrays[name]
            values = changes.astype(np.float64)
            values[changes == ESCAPE] = arrays[f"large_{name}"]
            return np.divide(values.cumsum(out=values).cumsum(out=values), TICKS[name], out=values)

        counts, times_s = arrays["fix_counts"], unpack("t")
        if counts.sum() != len(times_s):
            raise ValueError("its arrays differ in length")
        positions_m = np.column_stack([unpack("x"), unpack("y")])
    return Traffic(
        np.repeat(np.arange(len(counts), dtype=np.int32), counts),
        times_s,
        positions_m,
        note.roads,
        note.origin,
    )
