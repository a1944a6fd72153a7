"""The packed form (.npz): second differences of whole decimetres and milliseconds, a byte or so a fix."""

from pathlib import Path
from typing import BinaryIO

import numpy as np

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
        counts, changes = arrays["fix_counts"], {name: arrays[name] for name in TICKS}
        if any(len(each) != counts.sum() for each in changes.values()):
            raise ValueError("its arrays differ in length")
        times_s, positions_m = np.empty(counts.sum()), np.empty((counts.sum(), 2))
        ticks = np.empty(counts.sum(), np.int64)
        for name, values in zip(TICKS, (times_s, *positions_m.T), strict=True):
            ticks[:] = changes[name]
            ticks[changes[name] == ESCAPE] = arrays[f"large_{name}"]
            np.divide(ticks.cumsum(out=ticks).cumsum(out=ticks), TICKS[name], out=values)
    return Traffic(
        np.repeat(np.arange(len(counts), dtype=np.int32), counts),
        times_s,
        positions_m,
        note.roads,
        note.origin,
    )
