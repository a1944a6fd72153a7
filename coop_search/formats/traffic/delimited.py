"""CSV and its kin, streamed: any usual separator, with or without title rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO, NamedTuple, TextIO

import polars as pl

from coop_search.core.errors import InputError

SEPARATORS = ",;\t| "
TITLE_LINES = 100
CHUNK_CHARACTERS = 4 << 20
MAX_HEADER_CHARACTERS = 20_000
MAX_LINE_CHARACTERS = 64 << 20  # our own note holds all the roads
REMARK = r"(?i)^(#(\s|$)|\s*(grand )?(totals?|sum|average):?\s*$)"  # starts a row that holds no data
SURPLUS = "after the last"  # a column for what overlong rows spill


class Batch(NamedTuple):
    """Some rows of a table, and where each stands in the file."""

    rows: pl.DataFrame
    lines: pl.Series

    def where(self, kept: pl.Series) -> "Batch":
        return self if kept.all() else Batch(self.rows.filter(kept), self.lines.filter(kept))


@dataclass(frozen=True)
class Delimited:
    """A text table whose header has been read. It has no `names` if no line is a header."""

    title: list[str]  # the lines above the header
    names: list[str]
    separator: str
    start: str  # what has been read below the header
    text: TextIO

    def batches(self, numeric: str, record: str) -> Iterator[Batch]:
        """Cells as text. `numeric` is any column of numbers, and `record` says what a row holds."""
        start, first_line = self.start, len(self.title) + 2
        while chunk := self._whole_rows(start):
            if not chunk.endswith("\n") and chunk.rpartition("\n")[2].count('"') % 2 == 0:
                _check_ending(chunk, first_line, self.separator, len(self.names))
            rows = self._split(chunk, first_line)
            batch = Batch(rows, pl.int_range(first_line, first_line + len(rows), eager=True).alias("line"))
            remarks = rows[self.names[0]].str.contains(REMARK).fill_null(False)
            batch = batch.where(rows[numeric].ne_missing(numeric) & ~remarks)
            if batch.rows[SURPLUS].null_count() < len(batch.rows):
                self._refuse_surplus(batch, chunk, first_line, record)
            yield batch
            start, first_line = "", first_line + chunk.count("\n")

    def _whole_rows(self, start: str) -> str:
        chunk = start + self.text.read(CHUNK_CHARACTERS) + _line(self.text)
        while '"' in chunk and chunk.count('"') % 2 and len(chunk) < 2 * CHUNK_CHARACTERS:
            if not (more := self.text.readlines(1 << 16)):
                break
            chunk += "".join(more)
        return chunk

    def _split(self, chunk: str, first_line: int) -> pl.DataFrame:
        names, separator = [*self.names, SURPLUS], self.separator
        if separator == " ":
            chunk = re.sub(r"(?m)^ +| +$|(?<= ) +", "", chunk)
        elif '"' in chunk:  # one character is found far sooner than three
            chunk = chunk.replace(f'{separator} "', f'{separator}"')
        header = separator.join(map(str, range(len(names)))) + "\n"
        try:
            return pl.read_csv(
                (header + chunk).encode(),
                separator=separator,
                infer_schema=False,
                new_columns=names,
                truncate_ragged_lines=True,
                null_values=[""],
            )
        except pl.exceptions.PolarsError as error:
            raise InputError(
                f"from line {first_line} on, has a stray quotation mark or is cut short; correct it"
            ) from error

    def _refuse_surplus(self, batch: Batch, chunk: str, first_line: int, record: str) -> None:
        """Unquoted separators add a few fields to a row. More than that are further records."""
        spilled = batch.lines.filter(batch.rows[SURPLUS].str.strip_chars() != "")
        if len(spilled):
            fields = chunk.split("\n")[spilled[0] - first_line].count(self.separator) + 1
            own_row, quote = f"each {record} needs its own row", f"quote any that hold {self.separator!r}"
            advice = own_row if fields > 2 * len(self.names) else f"{quote}, and note that {own_row}"
            raise InputError(f"line {spilled[0]}: has more fields than the header; {advice}")


@contextmanager
def open_delimited(file: BinaryIO, found: Callable[[list[str]], int], needed: int) -> Iterator[Delimited]:
    """`found` counts how many of the `needed` columns are among some names."""
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors="backslashreplace") as text:
        head = list(islice(iter(lambda: _line(text), ""), TITLE_LINES))
        index, separator, names = _find_header(head, found, needed)
        yield Delimited(head[:index], names, separator, "".join(head[index + 1 :]), text)


def _line(text: TextIO) -> str:
    line = text.readline(MAX_LINE_CHARACTERS)
    if "\0" in line or len(line) == MAX_LINE_CHARACTERS:
        raise InputError("is not UTF-8 text, XML or Parquet; save it as CSV in UTF-8")
    return line


def _find_header(
    head: list[str], found: Callable[[list[str]], int], needed: int
) -> tuple[int, str, list[str]]:
    """The first line, and the separator, that give the most of the columns needed."""
    best_score, best = 0.0, (0, ",", list[str]())
    for index, line in enumerate(head):
        for separator in SEPARATORS if len(line) < MAX_HEADER_CHARACTERS else "":
            names = _names(line, separator)
            score = found(names) - (separator == " ") / 2
            if len(names) > 1 and score > best_score:
                best_score, best = score, (index, separator, names)
            if best_score == needed:
                return best
    return best


def _names(line: str, separator: str) -> list[str]:
    """Distinct names: a repeat is padded with spaces, so that it still fits its role."""
    names: list[str] = []
    for cell in next(
        csv.reader([line.lstrip("#").strip("\n ")], delimiter=separator, skipinitialspace=True), []
    ):
        name = cell.strip() or "unnamed"
        while name in names:
            name += " "
        names.append(name)
    return names


def _check_ending(chunk: str, first_line: int, separator: str, fields: int) -> None:
    """A last line with no newline is cut short if it lacks fields, or decimals that all before it have."""
    *before, last = chunk.rsplit("\n", 21)[-21:]
    row = next(csv.reader([last[:MAX_HEADER_CHARACTERS]], delimiter=separator), [])
    decimals = [len(tail[1]) if (tail := re.search(r"\d\.(\d+)$", line)) else 0 for line in (*before, last)]
    lacks_fields = len(row) < fields and (len(row) > 1 or last[:1].isdigit())
    lacks_decimals = len(before) == 20 and len(set(decimals[:-1])) == 1 and decimals[-1] < decimals[0]
    padded = any(re.search(r"\d\.\d*0$", line) for line in before)
    if lacks_fields or (lacks_decimals and padded and len(row) == fields):
        line = first_line + chunk.count("\n")
        raise InputError(f"line {line}: stops partway, so the file is cut short; export or copy it again")
