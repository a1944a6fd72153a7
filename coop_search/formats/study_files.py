"""The files of a study that people open: runs.csv, and text such as report.html."""

import os
from pathlib import Path

import polars as pl

FORMULA_START = r"^(\s*[=+\-@])"


def write_runs(path: Path, runs: pl.DataFrame) -> None:
    """Text that a spreadsheet would take for a formula gets the apostrophe that keeps it text."""
    replace_text(path, runs.with_columns(pl.col(pl.String).str.replace(FORMULA_START, "'${1}")).write_csv())


def replace_text(path: Path, text: str) -> None:
    """A reader finds the old file or the new one, never half of one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(text, encoding="utf-8", newline="")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
