"""The tables of a source search."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from coop_search.models.fields.field import Field
from coop_search.models.site.earth import to_degrees
from coop_search.models.site.settings import Origin

READINGS, SOURCES = "readings.csv", "sources.csv"


def write_readings(path: Path, rows: Sequence[tuple[Any, ...]], timed: bool) -> None:
    """The last column is kept only for readings that are `timed`."""
    import polars as pl

    schema = {"t": float, "vehicle": str, "x": float, "y": float, "reading": float, "live_time_s": float}
    table = pl.DataFrame(rows, schema, orient="row").with_columns(pl.col("t", "x", "y").round(6))
    (table if timed else table.drop("live_time_s")).write_csv(path)


def write_sources(
    path: Path, sources: Iterable[Sequence[float]], field: Field, origin: Origin | None = None
) -> None:
    """From rows of x, y, level at 1 m, radius and probability. One of the last three that is 0 is unknown."""
    rows = [
        (
            x_m,
            y_m,
            radius_m or None,
            field.shown(np.array(level)).item() if level else None,
            probability or None,
        )
        for x_m, y_m, level, radius_m, probability in sources
    ]
    write_places(path, ("x", "y", "radius_m", "strength", "probability"), rows, origin)


def write_places(path: Path, columns: Sequence[str], rows: Sequence[Any], origin: Origin | None) -> None:
    """Each row starts with x and y. Other numbers keep four figures."""
    import polars as pl

    table = pl.DataFrame(rows, dict.fromkeys(columns, float), orient="row")
    table = table.with_columns(pl.col("x", "y").round(6), pl.exclude("x", "y").round_sig_figs(4))
    if origin:
        longitudes, latitudes = to_degrees(origin, table["x", "y"].to_numpy()).round(8).T
        table = table.with_columns(longitude=longitudes, latitude=latitudes)
    table.write_csv(path)
