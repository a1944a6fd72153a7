"""Numbers as spreadsheets write them, and the refusal of cells that are none."""

from collections.abc import Iterable

import polars as pl

from coop_search.core.errors import InputError

MARKS = {"point": (r"\.", ","), "comma": (",", r"\.")}  # patterns of the decimal and the thousands mark
BLANKS = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"]


def refuse_cells(bad: pl.Series, cells: pl.Series, lines: pl.Series, problem: str) -> None:
    """Raises if any cell is bad. `lines` is named line or row."""
    if bad.any():
        index = bad.arg_true()[0]
        value = "nothing" if cells[index] is None else repr(str(cells[index])[:60])
        raise InputError(f"{lines.name} {lines[index]}: column {cells.name} holds {value}, {problem}")


def without_blanks(cells: pl.Series) -> pl.Series:
    cells = cells.str.strip_chars()
    return cells.set(cells.str.to_lowercase().is_in(BLANKS).fill_null(False), None)


def decimal_mark(columns: Iterable[pl.Series], separator: str, setting: str | None) -> str:
    """The mark that the values prove: 1,234 could be either, but 1,23 and 1234,567 and 0,123 could not."""
    texts = [column.drop_nulls().str.strip_chars() for column in columns if column.dtype == pl.String]
    for name in ("comma", "point"):
        mark, other = MARKS[name]
        proof = rf"^[^:]*({mark}(\d\d?|\d{{4,}})$|\d{{4}}{mark}\d+$|{other}\d{{3}}{mark}\d+$)|^-?0{mark}"
        if any(text.str.contains(proof).any() for text in texts):
            return name
    for text in texts:
        commas, points = (
            text.str.contains(rf"^-?\d+{MARKS[name][0]}\d{{3}}$") for name in ("comma", "point")
        )
        doubtful = commas | (points & (separator == ";" and not points.all()))
        if doubtful.any():
            advice = f"give the decimal mark with --set {setting}=comma (or point)"
            raise InputError(
                f"column {text.name} holds {text.filter(doubtful)[0]}, whose mark could set off decimals or "
                f"thousands; {advice if setting else 'write numbers like 1250.5'}"
            )
    return "point"


def to_numbers(cells: pl.Series, mark: str) -> pl.Series:
    """Null where a cell is no number."""
    if cells.dtype != pl.String:
        return cells.cast(pl.Float64, strict=False).fill_nan(None)
    numbers = cells.cast(pl.Float64, strict=False)
    if mark == "comma" or numbers.null_count() > cells.null_count():
        decimal, thousands = MARKS[mark]
        text = cells.str.strip_chars().str.replace("\N{MINUS SIGN}", "-").str.strip_suffix("\N{DEGREE SIGN}")
        separators = rf"[{thousands}\s'\u2019]"
        grouped = text.str.contains(rf"^[+-]?[1-9]\d{{0,2}}({separators}\d{{3}})+({decimal}\d*)?$")
        text = text.str.replace_all(separators, "").zip_with(grouped.fill_null(False), text)
        numbers = text.str.replace(decimal, ".").cast(pl.Float64, strict=False)
    return numbers.fill_nan(None)


def read_numbers(cells: pl.Series, mark: str, lines: pl.Series) -> pl.Series:
    """Null where a cell is blank. Anything else that is not a finite number is refused."""
    numbers = to_numbers(cells, mark)
    bad = numbers.is_infinite().fill_null(False)
    if cells.dtype == pl.String and numbers.null_count() > cells.null_count():
        bad |= numbers.is_null() & without_blanks(cells).is_not_null()
    refuse_cells(bad, cells, lines, "which is not a number; correct it")
    return numbers
