"""A study's tables as CSV."""

import re
from pathlib import Path

import polars as pl

FORMULA_START = r"^(\s*[=+\-@])"


def write_runs(path: Path, runs: pl.DataFrame) -> None:
    """Text that a spreadsheet would take for a formula gets the apostrophe that keeps it text."""
    runs = runs.with_columns(pl.col(pl.String).str.replace(FORMULA_START, "'${1}"))
    runs.rename(lambda title: re.sub(FORMULA_START, r"'\1", title)).write_csv(path)
