"""The tables of a source search."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

READINGS, SOURCES = "readings.csv", "sources.csv"
SOURCE_COLUMNS = ("x", "y", "radius_m", "strength", "probability")


def write_readings(
    path: Path, rows: Sequence[tuple[float, str, float, float, float, float]], timed: bool
) -> None:
    """The last column is kept only for readings that are `timed`."""
    import polars as pl

    schema = {"t": float, "vehicle": str, "x": float, "y": float, "reading": float, "live_time_s": float}
    table = pl.DataFrame(rows, schema, orient="row").with_columns(pl.col("t", "x", "y").round(6))
    (table if timed else table.drop("live_time_s")).write_csv(path)


def write_places(path: Path, columns: Sequence[str], rows: Iterable[Any]) -> None:
    """Coordinates keep their decimals, and other numbers four figures."""
    import polars as pl

    table = pl.DataFrame(list(rows), dict.fromkeys(columns, float), orient="row")
    figures = pl.exclude("x", "y", "longitude", "latitude").round_sig_figs(4)
    table.with_columns(figures).with_columns(pl.col("x", "y").round(6)).write_csv(path)
