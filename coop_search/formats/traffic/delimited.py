"""CSV and its kin, streamed: any usual separator, with or without title rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO, TextIO

import polars as pl

from coop_search.core.errors import InputError
from coop_search.core.traffic_settings import ColumnSettings, TrafficSettings
from coop_search.formats.traffic.columns import Columns
from coop_search.formats.traffic.fixes import Fixes, check_pace
from coop_search.formats.traffic.note import NOTE_NAME, Note
from coop_search.formats.traffic.table import Batch, read_table

SEPARATORS = ",;\t| "
TITLE_LINES = 100
CHUNK_CHARACTERS = 4 << 20
MAX_HEADER_CHARACTERS = 20_000
MAX_LINE_CHARACTERS = 64 << 20  # our own note holds all the roads
REMARK = r"(?i)^(#(\s|$)|\s*(grand )?(totals?|sum|average):?\s*$)"  # starts a row that is no fix
SURPLUS = "after the last"  # a column for what overlong rows spill


def read_delimited(file: BinaryIO, settings: TrafficSettings) -> Fixes:
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors="backslashreplace") as text:
        head = list(islice(iter(lambda: _line(text), ""), TITLE_LINES))
        index, separator, columns = _find_header(head, settings.columns)
        batches = _batches("".join(head[index + 1 :]), text, index + 2, separator, columns)
        fixes = read_table(columns, batches, settings, separator)
    for line in head[:index]:
        if line.startswith(f"# {NOTE_NAME} "):
            fixes.note = Note.parse(line.removeprefix(f"# {NOTE_NAME} "))
    return fixes


def _line(text: TextIO) -> str:
    line = text.readline(MAX_LINE_CHARACTERS)
    if "\0" in line or len(line) == MAX_LINE_CHARACTERS:
        raise InputError("is not UTF-8 text, XML or Parquet; save it as CSV in UTF-8")
    return line


def _find_header(head: list[str], settings: ColumnSettings) -> tuple[int, str, Columns]:
    """The first line, and the separator, that give the most of the columns needed."""
    best = None
    for index, line in enumerate(head):
        for separator in SEPARATORS if len(line) < MAX_HEADER_CHARACTERS else "":
            names = _names(line, separator)
            columns = Columns.of(names, settings)
            score = columns.roles_found - (separator == " ") / 2, -index
            if len(names) > 1 and (best is None or score > best[0]):
                best = score, (index, separator, columns)
            if columns.roles_found == 4 and separator != " ":
                return index, separator, columns
    if best is None or not best[1][2].roles_found:
        raise InputError(
            "has no header row that names its columns, such as time,id,x,y or timestamp,id,lat,lon; "
            "add one, or name them with --set traffic.columns.time=NAME (and id, x, y)"
        )
    return best[1]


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


def _batches(start: str, text: TextIO, first_line: int, separator: str, columns: Columns) -> Iterator[Batch]:
    names, x = [*columns.names, SURPLUS], columns.only("x")
    header = separator.join(map(str, range(len(names)))) + "\n"
    while chunk := start + text.read(CHUNK_CHARACTERS) + _line(text):
        start = ""
        while (
            chunk.count('"') % 2 and len(chunk) < 2 * CHUNK_CHARACTERS and (more := text.readlines(1 << 16))
        ):
            chunk += "".join(more)
        if not chunk.endswith("\n") and chunk.rpartition("\n")[2].count('"') % 2 == 0:
            _check_ending(chunk, first_line, separator, len(columns.names))
        if separator == " ":
            chunk = re.sub(r"(?m)^ +| +$|(?<= ) +", "", chunk)
        elif f'{separator} "' in chunk:
            chunk = chunk.replace(f'{separator} "', f'{separator}"')
        try:
            rows = pl.read_csv(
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
        batch = Batch(rows, pl.int_range(first_line, first_line + len(rows), eager=True).alias("line"))
        batch = batch.where(rows[x].ne_missing(x) & ~rows[names[0]].str.contains(REMARK).fill_null(False))
        if batch.rows[SURPLUS].null_count() < len(batch.rows):
            spilled = batch.lines.filter(batch.rows[SURPLUS].str.strip_chars() != "")
            if len(spilled):
                raise InputError(
                    f"line {spilled[0]}: has more fields than the header; quote any that hold {separator!r}"
                )
        yield batch
        first_line += chunk.count("\n")
        check_pace(first_line, text.buffer)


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
