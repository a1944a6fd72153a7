"""What a replay shows, and in which colours."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.formats.film import Film
from coop_search.formats.results import read_rows, read_summary
from coop_search.study.palette import UNSEEN_COLOUR


class Style(NamedTuple):
    """A line's width or a point's radius is in pixels. A map's size is its greatest opacity."""

    colour: str
    size: float
    hollow: bool = False
    shown: bool = True


STYLES: dict[str, Style] = defaultdict(
    lambda: Style("#555555", 2),
    {
        "never searched": Style(UNSEEN_COLOUR, 1.0),
        "reward map": Style("#37474f", 0.5, shown=False),
        "heat map": Style("#ff8f00", 0.9),
        "illumination": Style("#ffb300", 0.9),
        "roads": Style("#b0b8bf", 1),
        "area": Style("#455a64", 1.5),
        "targets": Style("#546e7a", 2),
        "detected": Style("#d62728", 2.6),
        "tracks": Style("#1b9e3e", 5, hollow=True),
        "target source": Style("#d62728", 7),
        "other sources": Style("#546e7a", 5),
        "estimates": Style("#1b9e3e", 11, hollow=True),
    },
)


@dataclass(frozen=True)
class Show:
    title: str
    film: Film
    poses: dict[str, Floats]  # rows of time, x, y and heading

    @classmethod
    def read(cls, folder: Path) -> "Show":
        import polars as pl

        film, rows = Film.read(folder / "frames.npz"), defaultdict(list)
        try:
            title = "{scenario}, {strategy}, seed {seed}".format_map(read_summary(folder))
            for time_s, vehicle, *pose in read_rows(folder / "vehicles.csv"):
                rows[vehicle].append((time_s, *pose))
            poses = {name: np.array(rows[name], float).reshape(-1, 4) for name in film.radii_m}
        except (OSError, ValueError, KeyError, pl.exceptions.PolarsError) as error:
            raise InputError(
                f"{folder}: summary.json or vehicles.csv is missing or was changed; run it again"
            ) from error
        return cls(title, film, poses)

    @property
    def view_m(self) -> Floats:
        """West, south, east and north, with a border."""
        bounds_m = self.film.bounds_m
        return bounds_m + 0.02 * (bounds_m[2:] - bounds_m[:2]).max() * np.array([-1, -1, 1, 1])
