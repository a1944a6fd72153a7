"""The record of which files in a folder we wrote, so that no other file is ever replaced or deleted."""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

from coop_search.core.errors import InputError
from coop_search.formats.atomic import replace_text
from coop_search.formats.format_1_files import format_1_files

STATE = ".coop-search"
LEDGER_FORMAT = 1
ANY_CONTENT = "*"


@dataclass(frozen=True)
class Ledger:
    """A file is ours while its SHA-256 is on record. Names count from the folder, with forward slashes."""

    folder: Path
    kind: str = "results"  # each kind has a record of its own, and leaves the other kinds' files alone
    inputs: Collection[Path] = ()  # resolved; they are never ours

    def ours(self) -> list[str]:
        """The files that may be replaced."""
        record = self._read()
        return [name for name in [*record, *self._unrecorded(record)] if self._is_ours(name, record)]

    def check(self, names: Iterable[str]) -> None:
        """Raises InputError if writing these files would harm another."""
        record = self._read()
        for name in names:
            path = self.folder / name
            for parent in (self.folder / each for each in Path(name).parents[:-1]):
                if parent.is_symlink() or parent.is_file():
                    raise InputError(f"{parent}: is not a plain folder; move it, or choose another --out")
            if path.resolve() in self.inputs:
                raise InputError(f"{path}: is an input, and would be replaced; choose another --out")
            if (path.exists() or path.is_symlink()) and not self._is_ours(name, record):
                why = "was changed since coop_search wrote it" if name in record else "is not coop_search's"
                raise InputError(f"{path}: {why}, and would be replaced; move it, or choose another --out")

    @contextmanager
    def drafts(self) -> Iterator[Path]:
        """A temporary folder from which files can be moved into this one."""
        (self.folder / STATE / "drafts").mkdir(parents=True, exist_ok=True)
        folder = Path(mkdtemp(dir=self.folder / STATE / "drafts"))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def discard_drafts(self) -> None:
        """Those that a killed process has left."""
        shutil.rmtree(self.folder / STATE / "drafts", ignore_errors=True)

    def publish(self, files: Mapping[str, Path], outdated: Iterable[str] = ()) -> None:
        """Move `files` in, in their order, and then delete those of `outdated` that are still ours.

        The record lists both versions meanwhile, so that a kill leaves no file unaccounted for.
        """
        self.check(files)
        record = self._read()
        outdated = [name for name in outdated if name not in files]
        doomed = [name for name in outdated if self._is_ours(name, record)]
        unrecorded = self._unrecorded(record)
        self._set_aside([name for name in (*files, *doomed) if name in unrecorded])
        digests = {name: [_digest(draft)] for name, draft in files.items()}
        self._write(record | {name: record.get(name, []) + digests[name] for name in files})
        for name, draft in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(self.folder / name)
        for name in doomed:
            (self.folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (self.folder / parent).rmdir()
        self._write({name: known for name, known in record.items() if name not in doomed} | digests)

    @contextmanager
    def changing(self, *names: str) -> Iterator[None]:
        """For files that are changed in place, such as a database. One that was not ours stays so."""
        record = self._read()
        own = [
            name
            for name in names
            if not (self.folder / name).exists() or (name in record and self._is_ours(name, record))
        ]
        self._write(record | {name: [ANY_CONTENT] for name in own})
        try:
            yield
        finally:
            others = {name: known for name, known in self._read().items() if name not in own}
            paths = {name: self.folder / name for name in own}
            self._write(others | {name: [_digest(path)] for name, path in paths.items() if path.exists()})

    def _is_ours(self, name: str, record: Mapping[str, list[str]]) -> bool:
        path = self.folder.resolve() / name
        if not (path.is_file() and path.resolve() == path and path.is_relative_to(self.folder.resolve())):
            return False
        if path in self.inputs:
            return False
        if name in record:
            return ANY_CONTENT in record[name] or _digest(path) in record[name]
        return name in self._unrecorded(record)

    def _unrecorded(self, record: Collection[str]) -> list[str]:
        return format_1_files(self.folder, self.kind, record)

    def _set_aside(self, names: Collection[str]) -> None:
        """With no digest to tell whether a user has edited them, these files are kept."""
        if names:
            earlier = new_folder(self.folder / "earlier")
            for name in names:
                (earlier / name).parent.mkdir(exist_ok=True)
                (self.folder / name).replace(earlier / name)

    @property
    def _path(self) -> Path:
        return self.folder / STATE / f"{self.kind}.json"

    def _read(self) -> dict[str, list[str]]:
        if not self._path.exists():
            return {}
        try:
            return dict(json.loads(self._path.read_bytes())["sha256"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self._path}: is damaged; delete it, or choose another --out") from error

    def _write(self, record: Mapping[str, list[str]]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        replace_text(self._path, json.dumps({"format": LEDGER_FORMAT, "sha256": record}, indent=1))


def new_folder(wanted: Path) -> Path:
    """Makes `wanted`, or else `wanted-2` and so on. No two processes get the same one."""
    wanted.parent.mkdir(parents=True, exist_ok=True)
    folder, copies = wanted, count(2)
    while True:
        try:
            folder.mkdir()
        except FileExistsError:
            folder = wanted.with_name(f"{wanted.name}-{next(copies)}")
        else:
            return folder


def files_in(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
