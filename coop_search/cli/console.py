"""What commands show in the terminal."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager


def print_notes(notes: Iterable[str]) -> None:
    """Say how the inputs were read, before anything flies."""
    for note in notes:
        print(note, file=sys.stderr, flush=True)


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the amount done. The bar shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task(escape(title), total=total)
        yield lambda done: progress.update(bar, completed=done)


@contextmanager
def stop_requests() -> Iterator[list[int]]:
    """Yields a list to which Ctrl-C and SIGTERM add their numbers, instead of ending the process."""
    received: list[int] = []
    earlier = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
