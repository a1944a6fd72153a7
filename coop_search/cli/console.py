"""What commands show in the terminal."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the amount done. The bar shows only on a terminal."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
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


def print_results(folder: Path) -> bool:
    """Returns whether the mission ran to its end."""
    from coop_search.formats.results import read_summary

    summary = read_summary(folder)
    ending = "" if summary["complete"] else f", stopped at {summary['elapsed_s']:g} s"
    print(f"{summary['scenario']}, strategy {summary['strategy']}, seed {summary['seed']}{ending}")
    for name, value in summary.items():
        if isinstance(value, float | bool) and name not in ("complete", "elapsed_s"):
            print(f"  {name:<18}{value if isinstance(value, bool) else format(value, '.4g')}")
    print(f"Results: {folder}\nPicture: {folder / 'run.png'}")
    return summary["complete"]
