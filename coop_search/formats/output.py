"""An output folder, held by one command at a time. Earlier results stay until the new ones are complete."""

import json
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

from filelock import BaseFileLock, FileLock, Timeout

from coop_search.core.errors import CoopSearchError, InputError
from coop_search.formats.atomic import replace_text
from coop_search.formats.ledger import STATE, Ledger, files_in, new_folder

UNFINISHED = "unfinished"
CLAIM = "claim.json"
COMMAND_LOCK, WRITER_LOCK = "command.lock", "writer.lock"


@dataclass
class Output:
    """Files go straight into the folder, or wait in `unfinished/` while something is in their way."""

    final: Ledger
    ledger: Ledger  # of the folder that holds the new files at present
    earlier: list[str]  # the files that the new ones supersede
    finished: bool = False
    obstacle: str = ""  # why the new files had to go elsewhere, and must stay there

    @property
    def folder(self) -> Path:
        """Where the new files are at present."""
        return self.ledger.folder

    @property
    def is_waiting(self) -> bool:
        return self.ledger != self.final

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yields an empty folder. What is written there is published when the block ends."""
        with self.final.drafts() as drafts:
            yield drafts
            files = files_in(drafts)
            try:
                self.ledger.check(files)
            except InputError as error:
                self.obstacle = str(error)
                self.ledger = replace(self.final, folder=new_folder(self.final.folder / UNFINISHED))
                self._store()
            self.ledger.publish(files)

    def finish(self, rewrite: Callable[[Path], None] = lambda drafts: None) -> None:
        """Let the new files replace the earlier ones. `rewrite` writes those that change by being moved."""
        if self.is_waiting and not self.obstacle:
            try:
                self._move_in(rewrite)
            except InputError as error:
                self.obstacle = str(error)
        if self.obstacle:
            raise CoopSearchError(f"{self.obstacle}. The new results are in {self.folder}")
        self.ledger, self.finished = self.final, True
        self._store()

    @classmethod
    def read(cls, folder: Path) -> Self:
        """The output of the command that has claimed the folder, as another of its processes left it."""
        stored = json.loads((folder / STATE / CLAIM).read_bytes())
        final = Ledger(
            folder, stored["kind"], frozenset(folder.resolve() / each for each in stored["inputs"])
        )
        ledger = replace(final, folder=folder / stored["now"])
        return cls(final, ledger, stored["earlier"], stored["finished"], stored["obstacle"])

    def _move_in(self, rewrite: Callable[[Path], None]) -> None:
        names = self.ledger.ours()
        with self.final.drafts() as drafts:
            rewrite(drafts)
            self.final.publish({name: self.folder / name for name in names} | files_in(drafts), self.earlier)
        self.ledger.publish({}, names)
        _remove_if_empty(self.folder)

    def _store(self) -> None:
        folder = self.final.folder.resolve()
        stored = {
            "kind": self.final.kind,
            "inputs": [str(each.relative_to(folder)) for each in self.final.inputs if folder in each.parents],
            "now": str(self.folder.relative_to(self.final.folder)),
            "earlier": self.earlier,
            "finished": self.finished,
            "obstacle": self.obstacle,
        }
        replace_text(folder / STATE / CLAIM, json.dumps(stored))


@contextmanager
def claim(
    folder: Path,
    names: Collection[str],
    *,
    kind: str = "results",
    inputs: Iterable[Path] = (),
    overwrite: bool = False,
    extend: bool = False,
    resumable: Callable[[Path], bool] = lambda unfinished: False,
) -> Iterator[Output]:
    """Lock the folder, or raise InputError before any work is done.

    `names` are files that will be written, as far as is known: another file in their place is refused now
    instead of at the end. To `extend` earlier results is to add to them. `resumable` says whether to carry on
    in an `unfinished/` that an earlier command left.
    """
    final = Ledger(folder, kind, frozenset(path.resolve() for path in inputs))

    def superseded() -> list[str]:
        final.check(names)
        earlier = [] if extend else final.ours()
        if earlier and not overwrite:
            raise InputError(
                f"{folder}: holds earlier results ({earlier[0]}); choose another --out, or add --overwrite"
            )
        return earlier

    with ExitStack() as locks:
        with _writable(folder):
            if not (folder / STATE).exists():
                superseded()  # so that a refusal leaves nothing behind
            (folder / STATE).mkdir(parents=True, exist_ok=True)
            locks.enter_context(_lock(folder, COMMAND_LOCK))
            with _lock(folder, WRITER_LOCK), TemporaryFile(dir=folder):
                final.discard_drafts()
            output = Output(final, final, superseded())
            if output.earlier:
                left = next(filter(resumable, sorted(folder.glob(f"{UNFINISHED}*"))), None)
                output.ledger = replace(final, folder=left or new_folder(folder / UNFINISHED))
                output.ledger.check(names)
            output._store()
        try:
            yield output
        finally:
            if output.is_waiting:
                _remove_if_empty(output.folder)


def lock_for_writer(folder: Path) -> BaseFileLock:
    """For a process that writes on a command's behalf, and may outlive it. Keep the lock while writing."""
    lock = _lock(folder, WRITER_LOCK)
    with _writable(folder):
        lock.acquire()
    return lock


def default_folder(title: str) -> Path:
    return Path("results", re.sub(r"[^\w-]+", "_", title)[:200])


def new_default_folder(title: str) -> Path:
    with _writable(default_folder(title)):
        return new_folder(default_folder(title))


def _lock(folder: Path, name: str) -> BaseFileLock:
    return FileLock(folder / STATE / name, timeout=0, thread_local=False)


@contextmanager
def _writable(folder: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise InputError(
            f"{folder}: another command is writing there; wait for it, or choose another --out"
        ) from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}); choose another --out") from error


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        if all(path.name == STATE for path in folder.iterdir()):
            shutil.rmtree(folder)
