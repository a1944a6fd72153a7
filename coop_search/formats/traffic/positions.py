"""A table's two columns of position, with the hemispheres that it gives as letters."""

import re
from dataclasses import dataclass

import polars as pl

from coop_search.formats.traffic.columns import Columns
from coop_search.formats.traffic.delimited import Batch
from coop_search.formats.traffic.headings import words_of
from coop_search.formats.traffic.numbers import read_numbers, refuse_cells, without_blanks

SIDES = {"x": ("e|east", "w|west"), "y": ("n|north", "s|south")}  # the positive and the negative
SIDE_COLUMN = r"hemi|^(ns|ew|northsouth|eastwest)|(lat|lon|lng).*(ns|ew|dir|ref|ind|side|sign)"


@dataclass(frozen=True)
class Axis:
    """One column of position. Its hemisphere may stand in its cells, in another column or in its name."""

    name: str
    sides: tuple[str, str] | None = None  # None for lengths
    side_column: str | None = None

    def read(self, batch: Batch, mark: str) -> pl.Series:
        """Null where a cell is blank."""
        cells = batch.rows[self.name]
        if self.sides is None:
            return read_numbers(cells, mark, batch.lines)
        either = "|".join(self.sides)
        stated = []
        if (
            cells.dtype == pl.String
            and cells.cast(pl.Float64, strict=False).null_count() > cells.null_count()
        ):
            lettered = rf"(?i)^\s*(?:({either})\s*([-\d].*)|(.*[\d°])\s*({either}))\s*$"
            own = cells.str.replace(lettered, "${1}${4}")
            stated.append(own.set(own.eq_missing(cells), None))
            cells = cells.str.replace(lettered, "${2}${3}")
        numbers = read_numbers(cells, mark, batch.lines)
        if self.side_column:
            letters = without_blanks(batch.rows[self.side_column].cast(pl.String))
            unclear = ~_match(letters, either) & (numbers > 0).fill_null(False)
            refuse_cells(unclear, letters, batch.lines, "which is not a hemisphere; correct it")
            stated.append(letters)
        for letters in stated:
            problem = "though its hemisphere is north or east; correct one of them"
            refuse_cells(_match(letters, self.sides[0]) & (numbers < 0), cells, batch.lines, problem)
            numbers = (-numbers.abs()).zip_with(_match(letters, self.sides[1]), numbers).alias(self.name)
        named = [word for word in words_of(self.name) if re.fullmatch(either, word)]
        return -numbers.abs() if len(named) == 1 and re.fullmatch(self.sides[1], named[0]) else numbers


def find_axes(columns: Columns, sample: pl.DataFrame, degrees: bool) -> tuple[Axis, Axis]:
    """Letters are hemispheres if their column's name says so, or if both axes have a column of them."""
    if not degrees:
        return Axis(columns.only("x")), Axis(columns.only("y"))
    lettered = {role: _columns_of(sample, "|".join(sides)) for role, sides in SIDES.items()}
    named = [name for name in sample.columns if re.search(SIDE_COLUMN, "".join(words_of(name)))]
    unfilled = [name for name in named if any(lettered.values()) and not sample[name].count()]

    def axis(role: str) -> Axis:
        found = [name for name in lettered[role] if name in named]
        found = found or (lettered[role] if all(lettered.values()) else unfilled)
        after = [
            name for name in found if sample.columns.index(name) > sample.columns.index(columns.only(role))
        ]
        return Axis(columns.only(role), SIDES[role], next(iter(after or found), None))

    return axis("x"), axis("y")


def read_positions(axes: tuple[Axis, Axis], batch: Batch, mark: str) -> tuple[pl.Series, pl.Series]:
    east, north = (axis.read(batch, mark) for axis in axes)
    for axis, own, other in zip(axes, (east, north), (north, east), strict=True):
        problem = "though the row has its other coordinate; complete or delete the row"
        refuse_cells(own.is_null() & other.is_not_null(), batch.rows[axis.name], batch.lines, problem)
    return east, north


def _columns_of(sample: pl.DataFrame, letters: str) -> list[str]:
    """The columns that hold these letters in most rows that they fill."""
    texts = (without_blanks(each.drop_nulls().head(1000).cast(pl.String)).drop_nulls() for each in sample)
    return [text.name for text in texts if _match(text, letters).sum() > 0.9 * len(text)]


def _match(cells: pl.Series, letters: str) -> pl.Series:
    return cells.str.contains(f"(?i)^({letters})$").fill_null(False)
