"""Rows that a table itself marks as bad, as Movebank and GPS loggers do."""

import re
from collections.abc import Sequence

import polars as pl

from coop_search.formats.traffic.delimited import Batch
from coop_search.formats.traffic.headings import Heading

YES = ("true", "t", "yes", "y", "1", "1.0")
NO = ("false", "f", "no", "n", "0", "0.0")
NO_FIX = ("no fix", "nofix", "no_fix", "none", "invalid", "void", "v")
# For each pattern of a column's name, the values that mark a row as bad.
BAD_VALUES = {
    r"(is|\w*marked)?(outlier|invalid)(flag)?": YES,
    r"(is|gps|fix|position)?(visible|valid|validity)": NO + NO_FIX,
    r"(gps)?fix(type|quality|status)|gps(fix|quality)": ("0", "0.0", *NO_FIX),
    r"fix|gpsstatus": NO_FIX,
    r"status": ("v",),
}


def without_marked(batch: Batch, names: Sequence[str]) -> tuple[Batch, dict[str, int]]:
    """The rows that none of these columns marks as bad, and how many were left out for each reason."""
    left_out = {}
    for name, values in _find_marks(names).items():
        marked = _is_marked(batch.rows[name], values)
        left_out[f"marked as bad in column {name}"] = int(marked.sum())
        batch = batch.where(~marked)
    return batch, left_out


def _find_marks(names: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The values that mark a bad row, by column."""
    stems = {name: Heading.of(name).stem for name in names}
    if "visible" in stems.values():  # Movebank's verdict, in which a person may have overruled the others
        stems = {name: stem for name, stem in stems.items() if "marked" not in stem}
    return {
        name: values
        for name, stem in stems.items()
        for pattern, values in BAD_VALUES.items()
        if re.fullmatch(pattern, stem)
    }


def _is_marked(cells: pl.Series, values: tuple[str, ...]) -> pl.Series:
    return cells.cast(pl.String).str.strip_chars().str.to_lowercase().is_in(values).fill_null(False)
