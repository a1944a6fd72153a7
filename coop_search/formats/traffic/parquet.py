"""Parquet tables, streamed."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from coop_search.core.errors import InputError
from coop_search.formats.traffic.columns import Columns
from coop_search.formats.traffic.delimited import Batch
from coop_search.formats.traffic.fixes import MAX_FIXES, Fixes, check_count
from coop_search.formats.traffic.note import NOTE_NAME, Note
from coop_search.formats.traffic.settings import TrafficSettings
from coop_search.formats.traffic.table import read_table

BATCH_ROWS = 500_000


def read_parquet(path: Path, settings: TrafficSettings) -> Fixes:
    try:
        table = pl.scan_parquet(path, glob=False)
        count = table.select(pl.len()).collect().item()
        check_count(count, MAX_FIXES, "fixes")
        names = [
            name
            for name, kind in table.collect_schema().items()
            if kind != pl.Binary and not kind.is_nested()
        ]
        table = table.select(pl.selectors.by_name(names))
        with path.open("rb") as file:
            text = pl.read_parquet_metadata(file).get(NOTE_NAME)
        note = Note.parse(text) if text else None
        return read_table(Columns.of(names, settings.columns), _batches(table, count), settings, note)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(f"is cut short or damaged ({error}); export or copy it again") from error


def _batches(table: pl.LazyFrame, count: int) -> Iterator[Batch]:
    for first in range(0, count, BATCH_ROWS):
        rows = table.slice(first, BATCH_ROWS).collect()
        yield Batch(rows, pl.int_range(first + 1, first + 1 + len(rows), eager=True).alias("row"))
