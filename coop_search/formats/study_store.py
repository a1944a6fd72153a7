"""study.sqlite: what a study is, and each of its runs from the moment that it ends."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from coop_search.core.errors import CoopSearchError, InputError

STORE_NAME = "study.sqlite"
STORE_FILES = (STORE_NAME, f"{STORE_NAME}-journal")
STORE_FORMAT = 2  # its pictures are scenes; the tables are as in format 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS manifest (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS runs (
    point INTEGER, strategy TEXT, seed INTEGER, figures TEXT, curve TEXT, portrait BLOB, error TEXT,
    PRIMARY KEY (point, strategy, seed)
);
PRAGMA user_version = {STORE_FORMAT};
COMMIT;
"""


class RunKey(NamedTuple):
    """Which run of a study it is."""

    point: int  # an index into the manifest's points
    strategy: str
    seed: int


@dataclass(frozen=True)
class StoredRun:
    """What a study keeps of one run."""

    key: RunKey
    figures: dict[str, float] = field(default_factory=dict)
    curve: list[list[float]] = field(default_factory=list)  # times, and the estimate's error at each
    picture: bytes | None = None  # its last scene; see formats/frames.py
    error: str | None = None


@dataclass
class Manifest:
    """What a study is of, so that unlike runs are never mixed."""

    name: str
    job: str
    code: str  # digest of the code that flew the runs
    points: list[dict[str, Any]] = field(default_factory=list)  # the swept values; [{}] without a sweep
    settings: list[dict[str, str]] = field(default_factory=list)  # of each point, as resolved
    strategies: dict[str, str] = field(default_factory=dict)  # each with the digest of a user's code


class Store:
    """The tables of an open study.sqlite."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing."""
        with self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def manifest(self) -> Manifest | None:
        row = self._database.execute("SELECT json FROM manifest").fetchone()
        return Manifest(**json.loads(row[0])) if row else None

    def set_manifest(self, manifest: Manifest) -> None:
        self._database.execute("REPLACE INTO manifest VALUES (0, ?)", (json.dumps(asdict(manifest)),))

    def add(self, run: StoredRun) -> None:
        row = (*run.key, json.dumps(run.figures), json.dumps(run.curve), run.picture, run.error)
        self._database.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def forget_failed_strategies(self) -> None:
        """Delete the runs of every strategy that has failed in all of them."""
        working = "SELECT strategy FROM runs WHERE error IS NULL"
        self._database.execute(f"DELETE FROM runs WHERE strategy NOT IN ({working})")

    def rename_strategy(self, old: str, new: str) -> None:
        self._database.execute("UPDATE OR REPLACE runs SET strategy = ? WHERE strategy = ?", (new, old))

    def finished(self) -> set[RunKey]:
        rows = self._database.execute("SELECT point, strategy, seed FROM runs WHERE error IS NULL")
        return set(map(RunKey._make, rows))

    def runs(self) -> list[StoredRun]:
        return [
            StoredRun(RunKey(*key), json.loads(figures), json.loads(curve), picture, error)
            for *key, figures, curve, picture, error in self._database.execute("SELECT * FROM runs")
        ]


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    path = folder / STORE_NAME
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > STORE_FORMAT:
                raise InputError(f"{path}: has format {version}, from a later release; upgrade coop_search")
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            if tables and not tables >= {"manifest", "runs"}:
                raise InputError(f"{path}: is not a study of coop_search's; move it, or choose another --out")
            if version < STORE_FORMAT:
                database.executescript(SCHEMA)
            yield Store(database)
    except sqlite3.OperationalError as error:
        raise CoopSearchError(f"{path}: {error}; fix that, and repeat the command to resume") from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path}: is damaged ({error}); delete it, or choose another --out") from error
